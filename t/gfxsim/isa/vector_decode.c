/* Matches a vector instruction's operands and modifiers to its row in the tables. */
#include "../base/stop.h"
#include "decode.h"
#include "lane_operations.h"
#include "vector.h"

#include <stdio.h>
#include <string.h>

static const struct field low_half = {0, 16}, high_half = {16, 16};
static const struct operand vcc = {OPERAND_SGPR, .index = REG_VCC};

static const struct condition {
    const char *name;
    unsigned bits;
} conditions[] = {
    {"f", 0},
    {"lt", IF_LESS},
    {"eq", IF_EQUAL},
    {"gt", IF_GREATER},
    {"le", IF_LESS | IF_EQUAL},
    {"ge", IF_GREATER | IF_EQUAL},
    {"lg", IF_LESS | IF_GREATER},
    {"ne", IF_LESS | IF_GREATER},
    {"o", IF_LESS | IF_EQUAL | IF_GREATER},
    {"u", IF_UNORDERED},
    {"t", ~0u},
    {"tru", ~0u},
    {"nlt", ~IF_LESS},
    {"neq", ~IF_EQUAL},
    {"ngt", ~IF_GREATER},
    {"nle", ~(IF_LESS | IF_EQUAL)},
    {"nge", ~(IF_GREATER | IF_EQUAL)},
    {"nlg", ~(IF_LESS | IF_GREATER)},
};

static void take_condition_from_name(char name[MAX_NAME], struct vector_form *form)
{
    char word[8], part[16];
    form->writes_exec = respell(name, "v_cmpx_", "v_cmp_");
    if (sscanf(name, "v_cmp_%7[a-z]", word) != 1)
        return;
    const struct condition *condition = FIND_ROW(conditions, word);
    if (condition) {
        form->condition = condition->bits;
        snprintf(part, sizeof part, "_%s_", word);
        respell(name, part, "_");
    }
}

static bool is_float(enum type type)
{
    return type == TYPE_f16 || type == TYPE_f32 || type == TYPE_f64;
}

static bool find_operation(struct syntax *syntax, struct vector_form *form)
{
    form->condition = take_number(syntax, "bitop3", 0);
    take_condition_from_name(syntax->name, form);
    form->operation = find_lane_operation(syntax->name);
    if (form->operation && take_modifier(syntax, "clamp")) {
        char saturating[MAX_NAME + sizeof "_clamp"];
        snprintf(saturating, sizeof saturating, "%s_clamp", syntax->name);
        form->clamp = is_float(form->operation->result);
        if (!form->clamp)
            form->operation = find_lane_operation(saturating);
    }
    return form->operation;
}

/* Gives the number of sources that the text names, or -1 if it has operands that the row does not expect. */
static int assign_operands(const struct syntax *syntax, struct instruction *instruction)
{
    struct vector_form *form = &instruction->vector;
    const struct lane_operation *operation = form->operation;
    const struct operand *next = syntax->operand, *end = next + syntax->operand_count;

    if (operation->result != TYPE_none)
        instruction->result = *next++;
    if (operation->result == TYPE_none && syntax->operand_count == 2)
        form->mask_out = form->writes_exec ? (struct operand){.kind = OPERAND_NONE} : vcc;
    else if (operation->shape == SHAPE_FLAG_OUT)
        form->mask_out = *next++;
    if (operation->shape == SHAPE_READS_VCC)
        form->mask_in = vcc;

    int named = 0;
    for (int i = 0; i < 3 && operation->source[i] != TYPE_none; i++) {
        if (operation->source[i] == TYPE_mask)
            form->mask_in = next < end ? *next++ : vcc;
        else if (i == 2 && operation->shape == SHAPE_ACCUMULATES)
            instruction->source[i] = instruction->result;
        else
            instruction->source[named++] = *next++;
    }
    return next == end ? named : -1;
}

static void take_sdwa_field(struct syntax *syntax, const char *name, struct field *field)
{
    const char *text = take_modifier(syntax, name);
    if (text && skip_prefix(&text, "BYTE_"))
        *field = (struct field){8 * (*text - '0'), 8};
    else if (text && skip_prefix(&text, "WORD_"))
        *field = (struct field){16 * (*text - '0'), 16};
}

static void take_sdwa(struct syntax *syntax, struct instruction *instruction)
{
    const char *unused = take_modifier(syntax, "dst_unused");
    if (unused) {
        instruction->result.field = (struct field){0, 0};
        instruction->vector.unused = strcmp(unused, "UNUSED_PAD") == 0    ? UNUSED_PAD
                                     : strcmp(unused, "UNUSED_SEXT") == 0 ? UNUSED_SEXT
                                                                          : UNUSED_PRESERVE;
    }
    take_sdwa_field(syntax, "dst_sel", &instruction->result.field);
    take_sdwa_field(syntax, "src0_sel", &instruction->source[0].field);
    take_sdwa_field(syntax, "src1_sel", &instruction->source[1].field);
}

/* op_sel has a bit for each source, then one for the result. */
static void take_halves(const struct target *target, struct syntax *syntax, struct instruction *instruction,
                        int sources)
{
    bool mixed = strstr(syntax->name, "_mix");
    uint32_t high = take_list(syntax, "op_sel", 1, 0);
    uint32_t halves = mixed ? take_list(syntax, "op_sel_hi", 1, 0) : 0;
    for (int i = 0; i < sources; i++) {
        instruction->source[i].from_half = halves >> i & 1;
        if (high >> i & 1)
            instruction->source[i].field = high_half;
    }

    /* From gfx10 on, a 16-bit result leaves the other half of its register alone. */
    instruction->vector.unused = UNUSED_PRESERVE;
    if (type_bits(instruction->vector.operation->result) != 16 || instruction->result.field.width)
        return;
    if (high >> sources & 1 || strstr(syntax->name, "_mixhi"))
        instruction->result.field = high_half;
    else if (mixed || target->generation >= 10)
        instruction->result.field = low_half;
}

static bool decode_swap(const struct target *target, struct syntax *syntax, struct instruction *instruction)
{
    struct syntax back = *syntax;
    back.operand[0] = syntax->operand[1];
    back.operand[1] = syntax->operand[0];
    instruction->partner = allocate(sizeof *instruction);
    return decode_vector(target, &back, instruction->partner) && decode_vector(target, syntax, instruction);
}

bool decode_vector(const struct target *target, struct syntax *syntax, struct instruction *instruction)
{
    if (respell(syntax->name, "v_swap_", "v_mov_"))
        return decode_swap(target, syntax, instruction);
    instruction->unit = UNIT_VECTOR;
    instruction->execute = respell(syntax->name, "v_movrels_", "v_mov_")   ? execute_indexed_source
                           : respell(syntax->name, "v_movreld_", "v_mov_") ? execute_indexed_result
                                                                           : execute_vector;
    struct vector_form *form = &instruction->vector;
    if (!find_operation(syntax, form))
        return false;
    int sources = assign_operands(syntax, instruction);
    if (sources < 0)
        return false;
    take_halves(target, syntax, instruction, sources);
    take_sdwa(syntax, instruction);
    form->has_dpp = dpp_decode(syntax, &form->dpp);
    for (int i = 0; i < sources; i++) {
        struct operand *source = &instruction->source[i];
        *source = typed_operand(*source, source->from_half ? TYPE_f16 : form->operation->source[i]);
    }
    return true;
}

/* gfx12's scalar floating point, and its v_s_ instructions, compute what their vector namesakes do. */
bool decode_scalar_float(const struct target *target, struct syntax *syntax, struct instruction *instruction)
{
    bool in_scalar_unit =
        syntax->name[0] == 's' && (strstr(syntax->name, "_f16") || strstr(syntax->name, "_f32"));
    if (in_scalar_unit)
        syntax->name[0] = 'v';
    else if (!respell(syntax->name, "v_s_", "v_"))
        return false;
    if (respell(syntax->name, "_cvt_hi_", "_cvt_"))
        syntax->operand[1].field = high_half;
    bool is_known = decode_vector(target, syntax, instruction);
    instruction->execute = execute_on_scalars;
    instruction->unit = in_scalar_unit ? UNIT_SCALAR : UNIT_VECTOR;
    return is_known;
}
