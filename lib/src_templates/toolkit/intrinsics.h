// Bits, indices, barriers, votes and shuffles.
#pragma once

#include "target.h"

#include "../wave/shuffle.h"

namespace jitprim
{
using lane_mask_type = jp::u64;
using dim = jp::dim;

JP_DEVICE int get_bit(int x, int i)
{
    return x >> i & 1;
}

template <class Bits> JP_DEVICE unsigned bit_count(Bits x)
{
    jp::u64 wide = jp::unsigned_of<sizeof x>(x);
    return jp::count_bits(jp::u32(wide)) + jp::count_bits(jp::u32(wide >> 32));
}

// x is not 0.
template <class Bits> JP_DEVICE unsigned ctz(Bits x)
{
    jp::u64 wide = jp::unsigned_of<sizeof x>(x);
    return jp::u32(wide) ? jp::trailing_zeros(jp::u32(wide)) : 32 + jp::trailing_zeros(jp::u32(wide >> 32));
}

namespace arch::wavefront
{
#ifdef JP_HOST_PASS
constexpr unsigned smallest = 32, largest = 64;
#else
constexpr unsigned smallest = jp::wave_size, largest = jp::wave_size;
#endif
JP_ANYWHERE constexpr unsigned min_size()
{
    return smallest;
}
JP_ANYWHERE constexpr unsigned max_size()
{
    return largest;
}
JP_DEVICE unsigned size()
{
    return jp::wave_size;
}
}

// jp_launch runs a flat block, and the shape is known when it compiles.
JP_DEVICE dim block_size()
{
#ifdef JP_SHAPED_BLOCKS
    return jp::launched_block_shape();
#else
    return {JP_BLOCK_X, JP_BLOCK_Y, JP_BLOCK_Z};
#endif
}
JP_DEVICE unsigned flat_block_size()
{
    return block_size().x * block_size().y * block_size().z;
}
JP_DEVICE unsigned flat_block_thread_id()
{
    return jp::thread_in_block();
}
JP_DEVICE dim block_thread_id()
{
    dim size = block_size();
    unsigned flat = flat_block_thread_id(), row = size.y * size.z > 1 ? flat / size.x : 0;
    return {flat - row * size.x, row % size.y, row / size.y};
}
JP_DEVICE dim block_id()
{
    return jp::block_in_grid();
}
JP_DEVICE dim grid_size()
{
    return jp::grid_shape();
}
JP_DEVICE unsigned flat_block_id()
{
    return block_id().x + grid_size().x * (block_id().y + grid_size().y * block_id().z);
}
JP_DEVICE unsigned flat_tile_size()
{
    return flat_block_size();
}
JP_DEVICE unsigned flat_tile_thread_id()
{
    return flat_block_thread_id();
}
JP_DEVICE unsigned lane_id()
{
    return jp::lane_id();
}
JP_DEVICE unsigned warp_id(unsigned flat_id = flat_block_thread_id())
{
    return flat_id / jp::wave_size;
}

JP_DEVICE lane_mask_type get_sreg_lanemask_lt()
{
    return (jp::lane_mask(1) << lane_id()) - 1;
}
JP_DEVICE lane_mask_type get_sreg_lanemask_le()
{
    return get_sreg_lanemask_lt() * 2 + 1;
}
JP_DEVICE lane_mask_type get_sreg_lanemask_gt()
{
    return jp::all_lanes ^ get_sreg_lanemask_le();
}
JP_DEVICE lane_mask_type get_sreg_lanemask_ge()
{
    return jp::all_lanes ^ get_sreg_lanemask_lt();
}

JP_DEVICE unsigned masked_bit_count(lane_mask_type lanes, unsigned add = 0)
{
    return add + jp::count_bits(lanes & get_sreg_lanemask_lt());
}

// True in the lowest of the mask's lanes.
JP_DEVICE bool group_elect(lane_mask_type lanes)
{
    return (lanes & -lanes) >> lane_id() == 1;
}

JP_DEVICE void syncthreads()
{
    jp::block_barrier();
}

// The rest are among the active lanes. Leave `line` out: it is how the CPU tells which those are.

JP_DEVICE void wave_barrier(unsigned line = JP_CALLING_LINE)
{
    jp::wave_barrier(jp::active_lanes(line));
}

JP_DEVICE lane_mask_type ballot(bool passes, unsigned line = JP_CALLING_LINE)
{
    return jp::ballot(passes, jp::active_lanes(line));
}

// The valid lanes whose labels agree with this one's in their low bits. An invalid lane gets 0.
JP_DEVICE lane_mask_type match_any(unsigned label, unsigned bits, bool valid = true,
                                   unsigned line = JP_CALLING_LINE)
{
    jp::lane_mask active = jp::active_lanes(line);
    jp::lane_mask agreeing = jp::lanes_with(label, label, bits, active) & jp::ballot(valid, active);
    return valid ? agreeing : 0;
}

template <unsigned Bits>
JP_DEVICE lane_mask_type match_any(unsigned label, bool valid = true, unsigned line = JP_CALLING_LINE)
{
    return match_any(label, Bits, valid, line);
}

// Lanes count within logical warps of `width`, a power of two. Where there is no such lane, `item` comes
// back.

template <class T>
JP_DEVICE T warp_shuffle(const T &item, unsigned lane, unsigned width = jp::wave_size,
                         unsigned line = JP_CALLING_LINE)
{
    return jp::from_any_lane(item, (lane_id() & -width) + (lane & (width - 1)), jp::active_lanes(line));
}

template <class T>
JP_DEVICE T warp_shuffle_up(const T &item, unsigned distance, unsigned width = jp::wave_size,
                            unsigned line = JP_CALLING_LINE)
{
    unsigned own = lane_id() & (width - 1);
    return warp_shuffle(item, own >= distance ? own - distance : own, width, line);
}

template <class T>
JP_DEVICE T warp_shuffle_down(const T &item, unsigned distance, unsigned width = jp::wave_size,
                              unsigned line = JP_CALLING_LINE)
{
    unsigned own = lane_id() & (width - 1);
    return warp_shuffle(item, distance < width - own ? own + distance : own, width, line);
}

template <class T>
JP_DEVICE T warp_shuffle_xor(const T &item, unsigned mask, unsigned width = jp::wave_size,
                             unsigned line = JP_CALLING_LINE)
{
    return warp_shuffle(item, mask < width ? lane_id() ^ mask : lane_id(), width, line);
}

// Sends the item to a lane. Of several that send to one, the highest wins.
template <class T>
JP_DEVICE T warp_permute(const T &item, unsigned lane, unsigned width = jp::wave_size,
                         unsigned line = JP_CALLING_LINE)
{
    jp::lane_mask active = jp::active_lanes(line);
    jp::lane_mask senders = jp::lanes_with((lane_id() & -width) + (lane & (width - 1)), lane_id(), 6, active);
    return jp::from_any_lane(item, senders ? 63 - jp::leading_zeros(senders) : lane_id(), active);
}

// For unsigned integers of 32 or 64 bits, in shared or device memory. Relaxed. Gives the old value.
template <class Word> JP_DEVICE Word atomic_add(Word *word, jp::bare<Word> amount)
{
    JP_REQUIRE(sizeof(Word) >= 4 && Word(1) / 2 == 0, "atomic_add takes integers of 32 or 64 bits");
    return Word(
        jp::add_anywhere((jp::unsigned_of<sizeof(Word)> *)word, jp::unsigned_of<sizeof(Word)>(amount)));
}
}
