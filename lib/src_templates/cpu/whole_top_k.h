// The kernels of jp_topk, for a small k and for a large one.
#pragma once

#include "nth_element.h"
#include "top_k.h"
