/* Plain C, shared with the host library: run lengths. */
#pragma once

#include "tiles_interface.h"

JP_SETTINGS(run_lengths, non_trivial);

JP_KERNEL_ARGS(measure_runs)
{
    jp_u64 n;
    jp_zeroed_scratch tile_states;
};
