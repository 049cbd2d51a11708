/* Loads, stores and atomics, in every address space. */
#ifndef GFXSIM_ACCESS_H
#define GFXSIM_ACCESS_H

#include "wave.h"

enum intent { INTENT_READ = 1, INTENT_WRITE = 2, INTENT_UPDATE = INTENT_READ | INTENT_WRITE };

struct places {
    uint8_t *of_lane[MAX_LANES];
    uint64_t global_lanes;
    uint64_t first_global_address;
};

/* Finds the bytes that each active lane touches in one part of the access, and counts them. Stops the run if
 * any is out of bounds. */
void locate(struct wave *wave, const struct access_form *form, unsigned part, enum intent intent,
            struct places *places);

void execute_scalar_load(struct wave *wave, const struct instruction *instruction);
void execute_load(struct wave *wave, const struct instruction *instruction);
void execute_store(struct wave *wave, const struct instruction *instruction);
/* source[0] is the data, and source[1] what a compare-and-swap expects. */
void execute_atomic(struct wave *wave, const struct instruction *instruction);

/* By a name such as "add_u" or "min_i": the operation and the first letter of its type. */
const struct atomic_operation *find_atomic_operation(const char *name);

#endif
