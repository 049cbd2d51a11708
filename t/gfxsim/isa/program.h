/* The instructions of a loaded code object, each decoded when a wave first reaches it. */
#ifndef GFXSIM_PROGRAM_H
#define GFXSIM_PROGRAM_H

#include "../base/memory.h"
#include "../base/target.h"
#include "instruction.h"

#include <stdio.h>

struct program *program_create(const struct target *target, const struct region *image);
void program_destroy(struct program *program);

/* The instruction at an address, perhaps not decoded yet. NULL outside the image. */
struct instruction *program_at(struct program *program, uint64_t address);

/* False if the instruction is unknown. Sets its text either way. */
bool program_decode(struct program *program, struct instruction *instruction);

/* The instruction's address as llvm-objdump shows it. */
uint64_t program_offset(const struct program *program, const struct instruction *instruction);

/* Prints each instruction that has run since the last listing, and how often. */
void program_list(struct program *program, FILE *file);

#endif
