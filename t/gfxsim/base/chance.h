/* Every arbitrary choice, drawn from GFXSIM_SEED so that a run can be repeated. */
#ifndef GFXSIM_CHANCE_H
#define GFXSIM_CHANCE_H

#include <stddef.h>
#include <stdint.h>

uint64_t chance_below(uint64_t bound);
void fill_with_junk(void *memory, size_t bytes);

#endif
