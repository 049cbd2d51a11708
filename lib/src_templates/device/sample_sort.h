// A stable sample sort of keys that compare as numbers. It moves an item about three times, however wide its key.
//
// Each level splits segments into up to 256 buckets, which a sample of the segment chooses. The first level
// has one segment. Buckets that fit a tile are then sorted in shared memory, and longer ones are the next
// level's segments. The samples are random, so no input can be made to mislead them. They change only the time.
#pragma once

#include "choose_buckets.h"
#include "count_buckets.h"
#include "finish_groups.h"
#include "scatter_buckets.h"
