/* The scratch of device/tile_prefix.h. */
#ifndef JPI_LOOK_BACK_H
#define JPI_LOOK_BACK_H

#include "lib/call/call.h"

/* Of a slot in which device/published.h leaves a total of `size` bytes. */
static inline unsigned jpi_packed_slot_words(size_t size)
{
    unsigned words = jpi_divide_up(size, sizeof(uint32_t));
    return words > 1 ? jpi_round_up(words, 2) : 1;
}

/* The same, with room between it and its neighbours. */
unsigned jpi_spaced_slot_words(const struct jpi_call *call, size_t size);

/* For tiles whose totals take `size` bytes. Passes `slot_words`. */
struct jpi_zeroed jpi_plan_look_back(struct jpi_call *call, uint64_t tiles, size_t size);

#endif
