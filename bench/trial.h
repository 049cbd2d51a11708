/* A row of the benchmark is a function that sets up a trial: the data, our call and the peer's. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include <cstdint>
#include <functional>
#include <jitprim.h>
#include <mutex>
#include <vector>

#include "bench/peers/runtime.h"

/* Throws jp_last_error(), unless the status is JP_OK. */
void check(jp_status status);

/* Rows may be set up on several threads. While one holds this, no other uses the device. */
struct Turn : std::lock_guard<std::recursive_mutex> {
    Turn();
};

template <class T> struct Output {
    T *ours, *theirs;
};

class Trial
{
public:
    static inline bool misaligns; /* inputs and outputs of narrow items then lie off 16-byte boundaries */

    jp_context *ctx = nullptr;
    const int n;
    std::function<jp_status()> ours;
    std::function<void(peer::Scratch &)> theirs; /* without one, `expect` each output, or set `agree` */
    std::function<void()> restore;               /* if set, it runs before each call, and is not timed */
    std::function<bool()> agree;                 /* if set, it replaces the comparison of bytes */
    size_t other_bytes_moved = 0;                /* besides the inputs and outputs */

    explicit Trial(int n);
    Trial(const Trial &) = delete;
    ~Trial();

    /* `count` items on the device, made in order by item(i). */
    template <class F> auto input(size_t count, F item)
    {
        using T = decltype(item(size_t{0}));
        size_t done = 0;
        return static_cast<T *>(add_input(sizeof(T), count, [&](void *items, size_t length) {
            for (size_t i = 0; i < length; i++)
                static_cast<T *>(items)[i] = item(done++);
        }));
    }

    /* n items, each made from 64 random bits. */
    template <class T> T *input(T (*item)(uint64_t bits))
    {
        return input(n, [&](size_t) { return item(random_bits()); });
    }

    template <class T> T *input(const std::vector<T> &items)
    {
        return input(items.size(), [&](size_t i) { return items[i]; });
    }

    /* Leaves the latest input out of the bytes moved, for it is the peer's alone. */
    template <class T> T *only_theirs(T *latest_input)
    {
        inputs.pop_back();
        return latest_input;
    }

    /* Two arrays on the device, which must end up with the same bytes: all, or the first `*used` items. */
    template <class T> Output<T> output(size_t count, const Output<int> &used = {})
    {
        Pair pair = add_output(sizeof(T), count, used.theirs);
        return {static_cast<T *>(pair.ours), static_cast<T *>(pair.theirs)};
    }

    /* Stands in for a peer's result. */
    template <class T> void expect(Output<T> out, const std::vector<T> &items)
    {
        Turn turn;
        check(jp_upload(ctx, out.theirs, items.data(), items.size() * sizeof(T)));
    }

    template <class T> std::vector<T> download(const T *device, size_t count) const
    {
        std::vector<T> items(count);
        Turn turn;
        check(jp_download(ctx, items.data(), device, count * sizeof(T)));
        return items;
    }

    uint64_t random_bits() /* SplitMix64 */
    {
        uint64_t bits = random_state += 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return bits ^ bits >> 31;
    }

    void *allocate(size_t bytes); /* freed with the trial */
    peer::Scratch peer_scratch();
    size_t input_bytes() const;
    size_t bytes_moved() const;
    void copy_inputs(void *to) const;
    void spoil_outputs() const;
    bool outputs_agree() const;

private:
    struct Input {
        void *items;
        size_t bytes;
    };
    struct Pair {
        void *ours, *theirs;
        size_t item_size, count;
        const int *used;
    };
    std::vector<void *> allocations;
    std::vector<Input> inputs;
    std::vector<Pair> outputs;
    uint64_t random_state = 0;

    char *allocate_items(size_t item_size, size_t count);
    void *add_input(size_t item_size, size_t count, const std::function<void(void *, size_t)> &generate);
    Pair add_output(size_t item_size, size_t count, const int *used);
    size_t used_bytes(const Pair &output) const;
};

/* The peer stays in its ordinary mode. */
template <void set_up(Trial &)> void deterministic(Trial &t)
{
    check(jp_set_deterministic(t.ctx, true));
    set_up(t);
}

struct Row {
    const char *name;
    void (*set_up)(Trial &);
    const char *uniform = nullptr; /* for a shape of data: the name of the row to compare it with */
};

/* Each file in rows/ defines one, which adds its rows to the rest. */
struct Family {
    explicit Family(const std::vector<Row> &rows);
};

const std::vector<Row> &all_rows();
const Row &row_named(const char *name);

#endif
