/* From an instruction's text to the function that runs it. */
#ifndef GFXSIM_DECODE_H
#define GFXSIM_DECODE_H

#include "../base/target.h"
#include "syntax.h"

/* False if the instruction, or one of its modifiers, is not implemented. */
bool decode(const struct target *target, struct instruction *instruction);

/* Each family fills in the instruction, or gives false if the name is not one of its own. */
typedef bool decoder(const struct target *target, struct syntax *syntax, struct instruction *instruction);
decoder decode_control, decode_scalar, decode_cross_lane, decode_access, decode_packed, decode_vector,
    decode_scalar_float;

#endif
