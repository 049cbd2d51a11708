// A stable sample sort. It moves an item about three times, however wide its key.
//
// Each level splits segments into up to 256 buckets, which a sample of the segment chooses. The first level
// has one segment. Buckets that fit a tile form groups, and longer ones are the next level's segments. The
// samples are random, so no input can be made to mislead them, and they change only the time.
//
// The module that includes this file defines sample_order, and a kernel that sorts the groups.
#pragma once

#include "choose_buckets.h"
#include "count_buckets.h"
#include "scatter_buckets.h"
