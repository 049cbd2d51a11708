/* The scratch of device/tile_prefix.h. */
#ifndef JPI_LOOK_BACK_H
#define JPI_LOOK_BACK_H

#include "lib/call.h"

struct jpi_look_back {
    size_t states, bytes;
};

/* For tiles whose totals take `size` bytes. Passes `slot_words`. */
struct jpi_look_back jpi_plan_look_back(struct jpi_call *call, uint64_t tiles, size_t size);
/* Launches device/ticket.h's clear, and gives the states' address. */
uint64_t jpi_clear_look_back(struct jpi_call *call, unsigned kernel, struct jpi_look_back plan);

#endif
