/* The scratch of device/tile_prefix.h. */
#ifndef JPI_LOOK_BACK_H
#define JPI_LOOK_BACK_H

#include "lib/call.h"

/* Of a slot for a total of `size` bytes, with room between it and its neighbours. */
unsigned jpi_spaced_slot_words(const struct jpi_call *call, size_t size);

/* For tiles whose totals take `size` bytes. Passes `slot_words`. */
struct jpi_zeroed jpi_plan_look_back(struct jpi_call *call, uint64_t tiles, size_t size);

#endif
