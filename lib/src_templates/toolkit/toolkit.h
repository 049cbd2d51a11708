// jitprim's device toolkit: block, wave and thread primitives for your own kernels, under rocPRIM's names. It
// is there in every kernel that jp_launch runs, and hipcc and nvcc can include it from C++17. See
// docs/kernels.md. SPDX-License-Identifier: MIT
#pragma once

#include "target.h"

#include "block_neighbours.h"
#include "block_radix_sort.h"
#include "block_scan.h"
#include "histogram.h"
#include "load_store.h"
#include "run_length_decode.h"
#include "sort.h"
#include "thread.h"
#include "thread_memory.h"
#include "warp_scan.h"
