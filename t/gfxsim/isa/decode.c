#include "decode.h"

#include "../base/stop.h"

#include <stdio.h>
#include <string.h>

static decoder *const decoders[] = {decode_control, decode_scalar, decode_cross_lane,  decode_access,
                                    decode_packed,  decode_vector, decode_scalar_float};

static bool decode_text(const struct target *target, const char *text, struct instruction *instruction)
{
    struct syntax syntax;
    if (!syntax_parse(&syntax, text))
        return false;
    for (unsigned i = 0; i < syntax.operand_count; i++) {
        unsigned end = syntax.operand[i].index + syntax.operand[i].words;
        if (syntax.operand[i].kind == OPERAND_VGPR && end > instruction->vgprs_needed)
            instruction->vgprs_needed = end;
    }
    for (size_t i = 0; i < COUNT_OF(decoders); i++)
        if (decoders[i](target, &syntax, instruction))
            return all_modifiers_taken(&syntax);
    return false;
}

bool decode(const struct target *target, struct instruction *instruction)
{
    static const char separator[] = " :: ";
    const char *second = strstr(instruction->text, separator);
    if (!second)
        return decode_text(target, instruction->text, instruction);

    /* gfx11 issues two vector instructions as one. */
    char first[MAX_TEXT];
    snprintf(first, sizeof first, "%.*s", (int)(second - instruction->text), instruction->text);
    instruction->partner = allocate(sizeof *instruction);
    if (!decode_text(target, second + strlen(separator), instruction->partner))
        return false;
    instruction->vgprs_needed = instruction->partner->vgprs_needed;
    return decode_text(target, first, instruction);
}
