// What the toolkit's test kernels share. Each compares with plain loops over data that is a function of its
// place. THREADS, ITEMS and LANES give the shape, and WIDE makes the items structs.
using namespace jitprim;

// x -> times * x + plus. Composing these does not commute.
struct affine {
    unsigned times, plus;
    unsigned short steps;

    __device__ bool operator==(const affine &other) const
    {
        return times == other.times && plus == other.plus && steps == other.steps;
    }
};

__device__ inline unsigned mixed(unsigned x)
{
    x = (x + 1) * 0x9E3779B1;
    return (x ^ x >> 15) * 0x85EBCA77 >> 4;
}

#if WIDE
using item = affine;
__device__ inline item item_at(unsigned place)
{
    return {mixed(place) | 1, mixed(~place), 1};
}
struct combine {
    __device__ item operator()(const item &f, const item &g) // not const, as many are not
    {
        return {f.times * g.times, f.plus * g.times + g.plus, (unsigned short)(f.steps + g.steps)};
    }
};
#else
// The same, on the halves of a word.
using item = unsigned;
__device__ inline item item_at(unsigned place)
{
    return mixed(place) | 1;
}
struct combine {
    __device__ item operator()(item f, item g) const
    {
        return (f * g & 0xffff) | ((f >> 16) * g + (g >> 16)) << 16;
    }
};
#endif

constexpr unsigned tile_items = THREADS * ITEMS, other_place = 1 << 20;

// The items of [begin, end), which is not empty.
__device__ __attribute__((noinline)) inline item combined(unsigned begin, unsigned end)
{
    item total = item_at(begin);
    while (++begin < end)
        total = combine()(total, item_at(begin));
    return total;
}

struct checker {
    unsigned *failed_line, *checks;
    item *memory; // room for a tile and one more item

    unsigned thread = flat_block_thread_id(), wave = arch::wavefront::size();
    unsigned lanes = THREADS - warp_id() * wave < wave ? THREADS - warp_id() * wave : wave; // in this wave
    unsigned member = lane_id() % LANES, leader = thread - member; // of the logical warp
    // Every third logical warp stays out, as do lanes that are left over.
    bool in_warp = lane_id() - member + LANES <= lanes && lane_id() / LANES % 3 != 1;
    unsigned done = 0;

    __device__ void check(bool holds, unsigned line)
    {
        done++;
        if (!holds)
            *failed_line = line;
    }

    __device__ unsigned blocked(unsigned i) const { return thread * ITEMS + i; }
    __device__ unsigned striped(unsigned i) const { return i * THREADS + thread; }
    __device__ unsigned warp_striped(unsigned i) const
    {
        return warp_id() * wave * ITEMS + i * lanes + lane_id();
    }
    __device__ void finish() const { atomic_add(checks, done); }
};

#define CHECK(...) t.check((__VA_ARGS__), __LINE__)
#define EACH_ITEM for (unsigned i = 0; i < ITEMS; i++)
#define CHECK_EACH(...) EACH_ITEM CHECK(__VA_ARGS__)
// Runs a block's collective, after a barrier that frees its storage.
#define TOGETHER(...) (syncthreads(), __VA_ARGS__)
