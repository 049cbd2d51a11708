/* The scratch of device/tile_prefix.h. */
#ifndef JPI_LOOK_BACK_H
#define JPI_LOOK_BACK_H

#include "lib/call.h"

/* For tiles whose totals take `size` bytes. Passes `slot_words`. */
struct jpi_zeroed jpi_plan_look_back(struct jpi_call *call, uint64_t tiles, size_t size);

#endif
