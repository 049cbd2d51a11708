#include "syntax.h"

#include "numbers.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Applied in order. They drop the encoding, and undo the renamings of gfx10 to gfx12. */
static const struct {
    const char *old, *replacement;
} spellings[] = {
    {"_e32", ""},
    {"_e64", ""},
    {"_sdwa", ""},
    {"_dpp", ""},
    {"v_dual_", "v_"},
    {"_nc_", "_"},
    {"_legacy_u16", "_u16"},
    {"_legacy_i16", "_i16"},
    {"_legacy_f16", "_f16"},
    {"add_co_ci", "addc_co"},
    {"sub_co_ci", "subb_co"},
    {"subrev_co_ci", "subbrev_co"},
    {"s_add_co_", "s_add_"},
    {"s_addc_co_", "s_addc_"},
    {"s_addk_co_", "s_addk_"},
    {"s_sub_co_", "s_sub_"},
    {"s_subb_co_", "s_subb_"},
    {"v_mad_co_", "v_mad_"},
    {"_num_", "_"},
    {"_not0", "n1"},
    {"_not1", "n2"},
    {"v_clz_i32_u32", "v_ffbh_u32"},
    {"v_ctz_i32_b32", "v_ffbl_b32"},
    {"v_cls_i32", "v_ffbh_i32"},
    {"s_clz_i32_u", "s_flbit_i32_b"},
    {"s_ctz", "s_ff1"},
    {"s_cls", "s_flbit"},
    {"pk_rtz", "pkrtz"},
    {"_fmaak", "_fma"},
    {"_fmamk", "_fma"},
    {"v_madak", "v_mad"},
    {"v_madmk", "v_mad"},
    {"v_accvgpr_read", "v_mov"},
    {"v_accvgpr_write", "v_mov"},
    {"v_accvgpr_mov", "v_mov"},
    {"ds_load", "ds_read"},
    {"ds_storexchg", "ds_wrxchg"},
    {"ds_store", "ds_write"},
    {"_2addr_stride64", "2st64"},
    {"_2addr", "2"},
};

static const struct named_operand {
    const char *name;
    struct operand operand;
} named_operands[] = {
    {"vcc", {OPERAND_SGPR, .index = REG_VCC, .words = 2}},
    {"vcc_lo", {OPERAND_SGPR, .index = REG_VCC, .words = 1}},
    {"vcc_hi", {OPERAND_SGPR, .index = REG_VCC + 1, .words = 1}},
    {"exec", {OPERAND_SGPR, .index = REG_EXEC, .words = 2}},
    {"exec_lo", {OPERAND_SGPR, .index = REG_EXEC, .words = 1}},
    {"exec_hi", {OPERAND_SGPR, .index = REG_EXEC + 1, .words = 1}},
    {"flat_scratch", {OPERAND_SGPR, .index = REG_FLAT_SCRATCH, .words = 2}},
    {"flat_scratch_lo", {OPERAND_SGPR, .index = REG_FLAT_SCRATCH, .words = 1}},
    {"flat_scratch_hi", {OPERAND_SGPR, .index = REG_FLAT_SCRATCH + 1, .words = 1}},
    {"ttmp7", {OPERAND_SGPR, .index = REG_BLOCK_Y_AND_Z, .words = 1}},
    {"ttmp9", {OPERAND_SGPR, .index = REG_BLOCK_X, .words = 1}},
    {"m0", {OPERAND_SGPR, .index = REG_M0, .words = 1}},
    {"src_scc", {OPERAND_SGPR, .index = REG_SCC, .words = 1}},
    {"src_shared_base", {OPERAND_CONSTANT, .value = (uint64_t)SHARED_APERTURE << 32}},
    {"src_private_base", {OPERAND_CONSTANT, .value = (uint64_t)PRIVATE_APERTURE << 32}},
    {"null", {.kind = OPERAND_NONE}},
    {"off", {.kind = OPERAND_NONE}},
};

const void *find_row(const void *table, size_t count, size_t row_size, const char *name)
{
    for (const char *row = table; count--; row += row_size)
        if (strcmp(*(const char *const *)row, name) == 0)
            return row;
    return NULL;
}

bool skip_prefix(const char **text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (strncmp(*text, prefix, length) != 0)
        return false;
    *text += length;
    return true;
}

bool respell(char name[MAX_NAME], const char *old, const char *replacement)
{
    char *at = strstr(name, old), rest[MAX_NAME];
    if (!at)
        return false;
    snprintf(rest, sizeof rest, "%s", at + strlen(old));
    int room = MAX_NAME - (int)(at - name);
    return snprintf(at, room, "%s%s", replacement, rest) < room;
}

static bool parse_register(const char *text, struct operand *operand)
{
    char file = *text++, *end;
    bool is_range = skip_prefix(&text, "[");
    if (!strchr("vsa", file) || !isdigit((unsigned char)*text))
        return false;
    unsigned long first = strtoul(text, &end, 10);
    unsigned long last = is_range ? strtoul(end + 1, &end, 10) : first;
    operand->kind = file == 's' ? OPERAND_SGPR : OPERAND_VGPR;
    operand->index = first + (file == 'a' ? FIRST_AGPR : 0);
    operand->words = last - first + 1;
    if (strcmp(end, ".h") == 0 || strcmp(end, ".l") == 0) {
        operand->field = (struct field){end[1] == 'h' ? 16 : 0, 16};
        return true;
    }
    return strcmp(end, is_range ? "]" : "") == 0;
}

/* Inline constants are printed in decimal, and literals in hexadecimal. */
static bool parse_number(const char *text, struct operand *operand)
{
    char *end;
    if (strchr(text, '.')) {
        operand->kind = OPERAND_REAL;
        operand->value = bits_of_double(strtod(text, &end));
    } else {
        operand->kind = strncmp(text, "0x", 2) == 0 ? OPERAND_LITERAL : OPERAND_CONSTANT;
        operand->value = strtoull(text, &end, 0);
    }
    return end != text && !*end;
}

static bool parse_operand(const char *token, struct operand *operand)
{
    bool negate = skip_prefix(&token, "neg(") ||
                  (token[0] == '-' && !isdigit((unsigned char)token[1]) && skip_prefix(&token, "-"));
    bool absolute = skip_prefix(&token, "|") || skip_prefix(&token, "abs(");
    bool sign_extend = skip_prefix(&token, "sext(");
    skip_prefix(&token, "lit("); /* a literal that could have been an inline constant */
    char core[MAX_MODIFIER];
    snprintf(core, sizeof core, "%.*s", (int)strcspn(token, "|)"), token);

    const struct named_operand *named = FIND_ROW(named_operands, core);
    *operand = named ? named->operand : (struct operand){.kind = OPERAND_NONE};
    operand->negate = negate;
    operand->absolute = absolute;
    operand->sign_extend = sign_extend;
    return named || (*core && (parse_register(core, operand) || parse_number(core, operand)));
}

static size_t token_length(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length] && (depth || !strchr(" ,", text[length])); length++)
        depth += !!strchr("([", text[length]) - !!strchr(")]", text[length]);
    return length;
}

bool syntax_parse(struct syntax *syntax, const char *text)
{
    memset(syntax, 0, sizeof *syntax);
    size_t length = token_length(text);
    snprintf(syntax->name, sizeof syntax->name, "%.*s", (int)length, text);
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        respell(syntax->name, spellings[i].old, spellings[i].replacement);

    for (text += length; *(text += strspn(text, " ,")); text += length) {
        char token[MAX_MODIFIER];
        struct operand operand;
        length = token_length(text);
        snprintf(token, sizeof token, "%.*s", (int)length, text);
        if (parse_operand(token, &operand) && syntax->operand_count < MAX_OPERANDS)
            syntax->operand[syntax->operand_count++] = operand;
        else if (syntax->modifier_count < MAX_MODIFIERS)
            memcpy(syntax->modifier[syntax->modifier_count++].text, token, sizeof token);
        else
            return false;
    }
    return true;
}

const char *take_modifier(struct syntax *syntax, const char *name)
{
    for (unsigned i = 0; i < syntax->modifier_count; i++) {
        const char *text = syntax->modifier[i].text;
        if (skip_prefix(&text, name) && (!*text || skip_prefix(&text, ":"))) {
            syntax->modifier[i].taken = true;
            return text;
        }
    }
    return NULL;
}

long take_number(struct syntax *syntax, const char *name, long fallback)
{
    const char *text = take_modifier(syntax, name);
    return text ? strtol(text, NULL, 0) : fallback;
}

uint32_t take_list(struct syntax *syntax, const char *name, unsigned item_bits, uint32_t fallback)
{
    const char *text = take_modifier(syntax, name);
    if (!text)
        return fallback;
    uint32_t packed = 0;
    for (unsigned shift = 0; *text; text++) {
        if (isdigit((unsigned char)*text)) {
            packed |= (uint32_t)(*text - '0') << shift;
            shift += item_bits;
        }
    }
    return packed;
}

void take_all_modifiers(struct syntax *syntax)
{
    for (unsigned i = 0; i < syntax->modifier_count; i++)
        syntax->modifier[i].taken = true;
}

bool all_modifiers_taken(const struct syntax *syntax)
{
    for (unsigned i = 0; i < syntax->modifier_count; i++)
        if (!syntax->modifier[i].taken)
            return false;
    return true;
}

struct operand typed_operand(struct operand operand, enum type type)
{
    if (operand.kind == OPERAND_REAL && type_bits(type) != 64) {
        double real = double_of_bits(operand.value);
        operand.value = type == TYPE_f16 ? half_of_double(real) : bits_of_float((float)real);
    } else if (operand.kind == OPERAND_LITERAL && operand.value >> 32 == 0) {
        /* A literal has 32 bits: the top half of a double, the bottom half of an integer. */
        if (type == TYPE_f64)
            operand.value <<= 32;
        else if (type == TYPE_i64)
            operand.value = (uint64_t)(int32_t)operand.value;
    }
    if (operand.kind == OPERAND_REAL || operand.kind == OPERAND_LITERAL)
        operand.kind = OPERAND_CONSTANT;
    return operand;
}
