// What a kernel in C++ has of C's and the toolkit's names. The front end gives it the other constants.
#pragma once

#undef NULL
#define NULL nullptr
#undef offsetof
#ifdef JP_PLATFORM_NVIDIA
#define offsetof(T, member) jp::u64(__INTADDR__(&((T *)0)->member))
#else
#define offsetof(T, member) __builtin_offsetof(T, member)
#endif
#define INFINITY jp_c::infinity
#define HUGE_VALF INFINITY
#define HUGE_VAL double(INFINITY)
#define NAN jp_c::not_a_number

#define JP_NO_BOUNDS(...) // the launch gives them
#define jp_view auto
#define jp_op auto
#define jp_item_of(view) jp::item_of<decltype(view)>

#define JP_DIRECT jp::method<jp::by_direct>()
#define JP_STRIPED jp::method<jp::by_stripes>()
#define JP_VECTORIZE jp::method<jp::by_vectors>()
#define JP_TRANSPOSE jp::method<jp::by_transpose>()
#define JP_WARP_TRANSPOSE jp::method<jp::by_warp_transpose>()

#define JP_SUM jp::generic_op<jp::op_sum>()
#define JP_PRODUCT jp::generic_op<jp::op_product>()
#define JP_MIN jp::generic_op<jp::op_min>()
#define JP_MAX jp::generic_op<jp::op_max>()
#define JP_ARG_MIN jp::generic_arg_op<jp::op_arg_min>()
#define JP_ARG_MAX jp::generic_arg_op<jp::op_arg_max>()
#define JP_AND jp::generic_op<jp::op_and>()
#define JP_OR jp::generic_op<jp::op_or>()
#define JP_XOR jp::generic_op<jp::op_xor>()
#define JP_LESS jp::generic_op<jp::op_ranks_below>()
#define JP_GREATER jp::generic_op<jp::op_ranks_above>()

#define jp_get_bit jitprim::get_bit
#define jp_bit_count jitprim::bit_count
#define jp_ctz jitprim::ctz
#define jp_lane_id jitprim::lane_id
#define jp_warp_id jitprim::warp_id
#define jp_flat_block_thread_id jitprim::flat_block_thread_id
#define jp_flat_block_id jitprim::flat_block_id
#define jp_flat_block_size jitprim::flat_block_size
#define jp_flat_tile_thread_id jitprim::flat_tile_thread_id
#define jp_flat_tile_size jitprim::flat_tile_size
#define jp_syncthreads jitprim::syncthreads
#define jp_wave_barrier jitprim::wave_barrier
#define jp_ballot jitprim::ballot
#define jp_group_elect jitprim::group_elect
#define jp_masked_bit_count jitprim::masked_bit_count
#define jp_match_any jitprim::match_any
#define jp_warp_shuffle jitprim::warp_shuffle
#define jp_warp_shuffle_up jitprim::warp_shuffle_up
#define jp_warp_shuffle_down jitprim::warp_shuffle_down
#define jp_warp_shuffle_xor jitprim::warp_shuffle_xor
#define jp_warp_permute jitprim::warp_permute
#define jp_atomic_add jitprim::atomic_add

// HIP's own spellings, on every device.
#define threadIdx jp_block_thread_id()
#define blockIdx jp_block_id()
#define blockDim jp_block_size()
#define gridDim jp_grid_size()
#define warpSize JP_WAVE_SIZE
#define __syncthreads jitprim::syncthreads // NOLINT(bugprone-reserved-identifier)
