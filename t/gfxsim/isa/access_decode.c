/* A memory instruction's name spells its address space, its operation and its width. */
#include "access.h"
#include "decode.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *prefix;
    enum space space;
} spaces[] = {
    {"global_", SPACE_GLOBAL}, {"flat_", SPACE_FLAT}, {"scratch_", SPACE_SCRATCH},
    {"buffer_", SPACE_BUFFER}, {"ds_", SPACE_LDS},
};

static const struct width {
    const char *name;
    unsigned bytes;
    bool is_signed;
} widths[] = {
    {"byte", 1, false},     {"ubyte", 1, false},    {"sbyte", 1, true},     {"short", 2, false},
    {"ushort", 2, false},   {"sshort", 2, true},    {"dword", 4, false},    {"dwordx2", 8, false},
    {"dwordx3", 12, false}, {"dwordx4", 16, false}, {"dwordx8", 32, false}, {"dwordx16", 64, false},
    {"b8", 1, false},       {"u8", 1, false},       {"i8", 1, true},        {"b16", 2, false},
    {"u16", 2, false},      {"i16", 2, true},       {"b32", 4, false},      {"b64", 8, false},
    {"b96", 12, false},     {"b128", 16, false},    {"b256", 32, false},    {"b512", 64, false},
};

/* The atomics that have no type in their names before gfx11, and the LDS's own names. */
static const struct atomic_name {
    const char *name, *operation;
} atomic_names[] = {
    {"swap", "swap_b"},     {"cmpswap", "cmpswap_b"}, {"add", "add_u"},
    {"sub", "sub_u"},       {"inc", "inc_u"},         {"dec", "dec_u"},
    {"and", "and_b"},       {"or", "or_b"},           {"xor", "xor_b"},
    {"umin", "min_u"},      {"umax", "max_u"},        {"smin", "min_i"},
    {"smax", "max_i"},      {"fmin", "min_f"},        {"fmax", "max_f"},
    {"wrxchg_b", "swap_b"}, {"cmpst_b", "cmpswap_b"}, {"cmpstore_b", "cmpswap_b"},
};

static bool take_width(const char *name, struct access_form *form)
{
    const struct width *width = FIND_ROW(widths, name);
    if (!width)
        return false;
    form->bytes = width->bytes;
    form->sign_extend = width->is_signed;
    return true;
}

static void take_cache_policy(struct syntax *syntax, struct access_form *form)
{
    static const char *const coherent[] = {"glc", "dlc", "sc0", "sc1", "scc"};
    for (size_t i = 0; i < COUNT_OF(coherent); i++)
        form->coherent |= take_modifier(syntax, coherent[i]) != NULL;
    form->coherent |= take_modifier(syntax, "scope") != NULL;
    take_modifier(syntax, "th");
    take_modifier(syntax, "slc");
    take_modifier(syntax, "nt");
}

static bool decode_scalar_load(const char *width, struct syntax *syntax, struct instruction *instruction)
{
    instruction->execute = execute_scalar_load;
    instruction->unit = UNIT_SCALAR;
    instruction->result = syntax->operand[0];
    instruction->access.base = syntax->operand[1];
    instruction->access.address = typed_operand(syntax->operand[2], TYPE_u64);
    return take_width(width, &instruction->access) && instruction->result.kind == OPERAND_SGPR;
}

/* After any result come the address, the data, and a scalar base where the space has one. */
static void assign_operands(const struct syntax *syntax, struct instruction *instruction, bool has_result,
                            unsigned data_count)
{
    struct access_form *form = &instruction->access;
    const struct operand *next = syntax->operand;
    if (form->space == SPACE_BUFFER) {
        *(has_result ? &instruction->result : &instruction->source[0]) = next[0];
        form->address = next[1];
        form->base = typed_operand(next[3], TYPE_u32);
        return;
    }
    if (has_result)
        instruction->result = *next++;
    form->address = *next++;
    for (unsigned i = 0; i < data_count; i++)
        instruction->source[i] = *next++;
    form->base = *next;
}

static bool decode_transfer(char name[MAX_NAME], bool is_load, struct syntax *syntax,
                            struct instruction *instruction)
{
    struct access_form *form = &instruction->access;
    struct field half = respell(name, "_d16_hi", "") ? (struct field){16, 16}
                        : respell(name, "_d16", "")  ? (struct field){0, 16}
                                                     : (struct field){0, 0};
    const char *rest = name;
    form->parts = skip_prefix(&rest, "2") ? 2 : 1;
    unsigned stride = skip_prefix(&rest, "st64") ? 64 : 1;
    if (!skip_prefix(&rest, "_") || !take_width(rest, form))
        return false;
    if (form->parts == 2) {
        form->offset[0] = (int32_t)(take_number(syntax, "offset0", 0) * stride * form->bytes);
        form->offset[1] = (int32_t)(take_number(syntax, "offset1", 0) * stride * form->bytes);
    }
    assign_operands(syntax, instruction, is_load, is_load ? 0 : form->parts);
    (is_load ? &instruction->result : &instruction->source[0])->field = half;
    instruction->execute = is_load ? execute_load : execute_store;
    return true;
}

static bool decode_atomic(char name[MAX_NAME], struct syntax *syntax, struct instruction *instruction)
{
    struct access_form *form = &instruction->access;
    bool in_lds = form->space == SPACE_LDS;
    bool has_result = in_lds ? respell(name, "_rtn", "")
                             : syntax->operand_count == 3 + (form->space == SPACE_GLOBAL ? 1u : 0u);
    form->bytes = respell(name, "_x2", "") || respell(name, "64", "") ? 8 : 4;
    respell(name, "32", "");
    const struct atomic_name *other = FIND_ROW(atomic_names, name);
    form->atomic = find_atomic_operation(other ? other->operation : name);
    if (!form->atomic || form->space == SPACE_BUFFER)
        return false;

    bool compares = strncmp(name, "cmp", 3) == 0;
    assign_operands(syntax, instruction, has_result, compares && in_lds ? 2 : 1);
    struct operand first = instruction->source[0];
    if (compares && !in_lds) {
        instruction->source[1] = first;
        instruction->source[1].index += form->bytes / 4;
    } else if (strcmp(name, "cmpst_b") == 0) {
        /* The one form that names the expected value first. */
        instruction->source[0] = instruction->source[1];
        instruction->source[1] = first;
    }
    instruction->execute = execute_atomic;
    return true;
}

static bool skip_space(const char **name, struct access_form *form)
{
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        if (skip_prefix(name, spaces[i].prefix)) {
            form->space = spaces[i].space;
            return true;
        }
    }
    return false;
}

bool decode_access(const struct target *target, struct syntax *syntax, struct instruction *instruction)
{
    (void)target;
    struct access_form *form = &instruction->access;
    const char *rest = syntax->name;
    bool is_scalar = skip_prefix(&rest, "s_load_");
    if (!is_scalar && !skip_space(&rest, form))
        return false;
    form->offset[0] = (int32_t)take_number(syntax, "offset", 0);
    take_cache_policy(syntax, form);
    if (is_scalar)
        return decode_scalar_load(rest, syntax, instruction);
    if (form->space == SPACE_BUFFER)
        take_modifier(syntax, "offen");

    instruction->unit = form->space == SPACE_LDS ? UNIT_LDS : UNIT_MEMORY;
    bool is_load = skip_prefix(&rest, "load") || skip_prefix(&rest, "read");
    bool is_transfer = is_load || skip_prefix(&rest, "store") || skip_prefix(&rest, "write");
    skip_prefix(&rest, "atomic_");
    char name[MAX_NAME];
    snprintf(name, sizeof name, "%s", rest);
    return is_transfer ? decode_transfer(name, is_load, syntax, instruction)
                       : decode_atomic(name, syntax, instruction);
}
