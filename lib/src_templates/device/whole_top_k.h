// The kernels of jp_topk, for a small k and for a large one.
#pragma once

#include "partial_sort.h"
#include "top_k.h"
