/* comgr's text for an instruction, split into its name, operands and modifiers. */
#ifndef GFXSIM_SYNTAX_H
#define GFXSIM_SYNTAX_H

#include "instruction.h"

#include <stddef.h>

enum { MAX_TEXT = 256, MAX_NAME = 48, MAX_MODIFIERS = 8, MAX_MODIFIER = 64 };

struct modifier {
    char text[MAX_MODIFIER]; /* such as "glc" or "offset:16" */
    bool taken;
};

struct syntax {
    char name[MAX_NAME]; /* as gfx9 spells it, without the encoding's suffix */
    struct operand operand[MAX_OPERANDS];
    struct modifier modifier[MAX_MODIFIERS];
    unsigned operand_count, modifier_count;
};

bool syntax_parse(struct syntax *syntax, const char *text);

/* A decoder takes the modifiers that it implements. One that is left makes the instruction unknown, since
 * ignoring it would give wrong results. Gives what follows the colon, or NULL if the modifier is absent. */
const char *take_modifier(struct syntax *syntax, const char *name);
long take_number(struct syntax *syntax, const char *name, long fallback);
/* Packs a list such as [1,0,1], with its first item lowest. */
uint32_t take_list(struct syntax *syntax, const char *name, unsigned item_bits, uint32_t fallback);
void take_all_modifiers(struct syntax *syntax);
bool all_modifiers_taken(const struct syntax *syntax);

/* Gives a constant the bits that it has as an operand of this type. */
struct operand typed_operand(struct operand operand, enum type type);

/* If the text starts with the prefix, moves past it. */
bool skip_prefix(const char **text, const char *prefix);
/* Replaces the first occurrence in a name. False if there is none. */
bool respell(char name[MAX_NAME], const char *old, const char *replacement);

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The row of a table whose first member is this name, or NULL. */
#define FIND_ROW(table, name) find_row(table, COUNT_OF(table), sizeof *(table), name)
const void *find_row(const void *table, size_t count, size_t row_size, const char *name);

#endif
