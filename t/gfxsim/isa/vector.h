/* Running a vector instruction: its operands' modifiers, the exec mask and the write. */
#ifndef GFXSIM_VECTOR_H
#define GFXSIM_VECTOR_H

#include "syntax.h"
#include "wave.h"

void execute_vector(struct wave *wave, const struct instruction *instruction);
/* The same with M0 added to the first source's register number, or to the result's. */
void execute_indexed_source(struct wave *wave, const struct instruction *instruction);
void execute_indexed_result(struct wave *wave, const struct instruction *instruction);
/* For one lane, whatever the exec mask, with the result in a scalar register or a comparison's in SCC. */
void execute_on_scalars(struct wave *wave, const struct instruction *instruction);

/* False if the instruction has no DPP modifier. */
bool dpp_decode(struct syntax *syntax, struct dpp *dpp);
/* Moves a register across lanes, and gives the lanes whose results are to be written. */
uint64_t dpp_move(const struct wave *wave, const struct dpp *dpp, const uint32_t *from, uint32_t *to);

#endif
