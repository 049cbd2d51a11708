/* A v_pk_ instruction is two ordinary ones, each on one half of the operands. */
#include "../base/stop.h"
#include "decode.h"

#include <string.h>

static struct operand half_of(struct operand operand, bool high, bool wide)
{
    if (!wide) {
        operand.field = (struct field){high ? 16 : 0, 16};
    } else if (operand.kind == OPERAND_VGPR || operand.kind == OPERAND_SGPR) {
        operand.index += high;
        operand.words = 1;
    } else {
        operand = typed_operand(operand, TYPE_f32);
        operand.value = high ? operand.value >> 32 : operand.value;
    }
    return operand;
}

static bool decode_half(const struct target *target, struct syntax syntax, bool high,
                        struct instruction *instruction)
{
    bool wide = strstr(syntax.name, "32");
    uint32_t low_picks = take_list(&syntax, "op_sel", 1, 0),
             high_picks = take_list(&syntax, "op_sel_hi", 1, 7);
    uint32_t low_signs = take_list(&syntax, "neg_lo", 1, 0), high_signs = take_list(&syntax, "neg_hi", 1, 0);
    uint32_t picks = high ? high_picks : low_picks, signs = high ? high_signs : low_signs;

    /* A packed move takes its low half from the first source and its high half from the second. */
    if (strcmp(syntax.name, "v_mov_b32") == 0) {
        syntax.operand[1] = syntax.operand[1 + high];
        syntax.operand_count = 2;
        picks = low_picks >> high;
    }
    syntax.operand[0] = half_of(syntax.operand[0], high, wide);
    for (unsigned i = 1; i < syntax.operand_count; i++) {
        syntax.operand[i] = half_of(syntax.operand[i], picks >> (i - 1) & 1, wide);
        syntax.operand[i].negate = signs >> (i - 1) & 1;
    }

    /* The ordinary decoder would give op_sel another meaning. */
    unsigned kept = 0;
    for (unsigned i = 0; i < syntax.modifier_count; i++)
        if (!syntax.modifier[i].taken)
            syntax.modifier[kept++] = syntax.modifier[i];
    syntax.modifier_count = kept;
    return decode_vector(target, &syntax, instruction) && all_modifiers_taken(&syntax);
}

bool decode_packed(const struct target *target, struct syntax *syntax, struct instruction *instruction)
{
    struct syntax single = *syntax;
    if (!respell(single.name, "v_pk_", "v_"))
        return false;
    instruction->partner = allocate(sizeof *instruction);
    take_all_modifiers(syntax);
    return decode_half(target, single, true, instruction->partner) &&
           decode_half(target, single, false, instruction);
}
