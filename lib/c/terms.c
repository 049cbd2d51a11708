/* Making terms, and what is known of each by itself. */
#include "lib/c/terms.h"

#include <stddef.h>

#include "lib/base/sizes.h"

enum { MOST_STEPS = 100000, DEEPEST_TERM = 200 };

void jpi_c_step(struct jpi_c_terms *terms)
{
    if (++terms->steps > MOST_STEPS)
        jpi_c_give_up(terms, JPI_C_TOO_INTRICATE);
}

const struct jpi_c_type *jpi_c_term_type(struct jpi_c_terms *terms, const struct jpi_c_type *type)
{
    if (type->kind == JPI_C_LONG_DOUBLE)
        jpi_c_give_up(terms, "works with long double");
    if (type->kind == JPI_C_POINTER)
        return terms->pointer;
    if (jpi_c_is_integer(type) && type->kind != JPI_C_BOOL)
        return jpi_c_integer_of_size(type->size, type->is_signed);
    return type->kind <= JPI_C_DOUBLE ? &jpi_c_basic_types[type->kind] : jpi_c_unqualified(type);
}

static bool is_integer_constant(const struct jpi_c_term *term)
{
    return term->kind == JPI_C_TERM_CONSTANT && jpi_c_is_integer(term->type);
}

static bool keeps_every_value(const struct jpi_c_term *cast)
{
    const struct jpi_c_term *from = cast->operands[0];
    const struct jpi_c_type *to = cast->type;
    if (jpi_c_is_floating(from->type))
        return jpi_c_is_floating(to) && to->size > from->type->size;
    if (!jpi_c_is_integer(from->type) || !jpi_c_is_real(to))
        return false;
    if (jpi_c_is_floating(to))
        return from->bits <= (to->kind == JPI_C_DOUBLE ? 53 : to->kind == JPI_C_FLOAT ? 24 : 8);
    if (to->kind == JPI_C_BOOL)
        return jpi_c_is_flag(from);
    return from->may_be_negative ? to->is_signed && from->bits <= 8 * to->size
                                 : from->bits <= 8 * to->size - to->is_signed;
}

struct jpi_c_term *jpi_c_narrowest(struct jpi_c_term *term)
{
    while (term->kind == JPI_C_TERM_CAST && keeps_every_value(term))
        term = term->operands[0];
    return term;
}

/* The bits of an integer that is sure not to be negative, or 0. */
static unsigned bits_if_natural(const struct jpi_c_term *term)
{
    return term->may_be_negative ? 0 : term->bits;
}

static unsigned natural_bits_of_binary(const struct jpi_c_term *term)
{
    if (jpi_c_gives_truth(term->op))
        return 1;
    unsigned left = bits_if_natural(term->operands[0]), right = bits_if_natural(term->operands[1]);
    unsigned __int128 count = is_integer_constant(term->operands[1]) ? term->operands[1]->number : 0;
    switch (term->op) {
    case JPI_C_BIT_AND:
        return left && right ? jpi_min(left, right) : left + right;
    case JPI_C_REMAINDER:
        return left && count ? right : 0;
    case JPI_C_SHIFT_RIGHT:
        return count < left ? left - (unsigned)count : 0;
    default:
        return 0;
    }
}

static unsigned natural_bits(const struct jpi_c_term *term)
{
    unsigned bits = 1;
    switch (term->kind) {
    case JPI_C_TERM_CONSTANT:
        while (bits < 128 && term->number >> bits)
            bits++;
        return term->type->is_signed && bits == 128 ? 0 : bits;
    case JPI_C_TERM_BINARY:
        return natural_bits_of_binary(term);
    case JPI_C_TERM_CHOICE:
        return bits_if_natural(term->operands[1]) && bits_if_natural(term->operands[2])
                   ? jpi_max(term->operands[1]->bits, term->operands[2]->bits)
                   : 0;
    default:
        return term->type->kind == JPI_C_BOOL;
    }
}

static void find_range(struct jpi_c_term *term)
{
    unsigned natural = natural_bits(term);
    term->bits = natural ? natural : term->width ? term->width : 8 * term->type->size;
    term->may_be_negative = !natural && term->type->is_signed;
    if (term->kind == JPI_C_TERM_CAST && keeps_every_value(term)) {
        term->bits = term->operands[0]->bits;
        term->may_be_negative = term->operands[0]->may_be_negative;
    }
}

static uint64_t bytes_read(const struct jpi_c_term *read)
{
    return read->width ? (read->field_bit + read->width + 7u) / 8 : jpi_c_size(read->type);
}

static bool reads_within_object(const struct jpi_c_terms *terms, const struct jpi_c_term *read)
{
    uint64_t offset = 0, size = bytes_read(read);
    const struct jpi_c_term *base = jpi_c_base_of(read->operands[0], &offset);
    const struct jpi_c_type *object = base->kind == JPI_C_TERM_ARGUMENT ? terms->arguments[base->number]
                                      : base->kind == JPI_C_TERM_STATIC ? base->symbol->type
                                                                        : NULL;
    return object && offset <= jpi_c_size(object) && size <= jpi_c_size(object) - offset;
}

static bool may_fault(const struct jpi_c_terms *terms, const struct jpi_c_term *term)
{
    if (term->kind == JPI_C_TERM_READ)
        return !reads_within_object(terms, term);
    if (term->kind == JPI_C_TERM_CALL && term->symbol) {
        bool takes_pointer = false;
        for (size_t i = 0; i < term->count; i++)
            takes_pointer |= term->operands[i]->type == terms->pointer;
        return takes_pointer || !term->symbol->is_provided;
    }
    if (term->kind != JPI_C_TERM_BINARY || !jpi_c_is_integer(term->type) ||
        (term->op != JPI_C_DIVIDE && term->op != JPI_C_REMAINDER))
        return false;
    return !is_integer_constant(term->operands[1]) || term->operands[1]->number + 1 <= 1; /* 0 or -1 */
}

struct jpi_c_term *jpi_c_term(struct jpi_c_terms *terms, struct jpi_c_term shape)
{
    struct jpi_c_program *program = terms->program;
    jpi_c_step(terms);
    for (shape.count = 0; shape.count < JPI_C_MOST_TERM_OPERANDS && shape.operands[shape.count];)
        shape.count++;
    const struct jpi_c_name *identity =
        jpi_c_intern(program, (const char *)&shape, offsetof(struct jpi_c_term, sides));
    struct jpi_c_term *term = jpi_c_get(program, terms, identity);
    if (term)
        return term;
    term = jpi_c_allocate(program, sizeof *term);
    memcpy(term, &shape, offsetof(struct jpi_c_term, sides));
    term->sides = term->kind == JPI_C_TERM_ARGUMENT ? 1 << term->number & JPI_C_OF_BOTH : 0;
    term->is_transient = term->kind == JPI_C_TERM_ARGUMENT || term->kind == JPI_C_TERM_LOCAL;
    for (size_t i = 0; i < term->count; i++) {
        const struct jpi_c_term *operand = term->operands[i];
        term->sides |= operand->sides;
        term->is_transient |=
            operand->is_transient && term->kind != JPI_C_TERM_READ && term->type == terms->pointer;
        term->depth = jpi_max(term->depth, operand->depth + 1);
    }
    if (term->depth > DEEPEST_TERM)
        jpi_c_give_up(terms, JPI_C_TOO_INTRICATE);
    if (jpi_c_is_integer(term->type))
        find_range(term);
    term->may_fault = may_fault(terms, term);
    jpi_c_put(program, terms, identity, term);
    return term;
}

struct jpi_c_term *jpi_c_term_integer(struct jpi_c_terms *terms, const struct jpi_c_type *type,
                                      unsigned __int128 value)
{
    return JPI_C_TERM(terms, CONSTANT, .type = type, .number = jpi_c_wrap(value, type));
}

struct jpi_c_term *jpi_c_term_constant(struct jpi_c_terms *terms, const struct jpi_c_expression *constant)
{
    const struct jpi_c_type *type = jpi_c_term_type(terms, constant->type);
    if (constant->kind == JPI_C_INTEGER)
        return jpi_c_term_integer(terms, type, constant->integer);
    double real = (double)constant->real;
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return JPI_C_TERM(terms, CONSTANT, .type = type, .number = bits);
}

struct jpi_c_expression *jpi_c_constant_of(struct jpi_c_terms *terms, const struct jpi_c_term *constant)
{
    if (!jpi_c_is_floating(constant->type))
        return jpi_c_integer(terms->program, constant->type, constant->number);
    uint64_t bits = constant->number;
    double real;
    memcpy(&real, &bits, sizeof real);
    return jpi_c_real(terms->program, constant->type, real);
}

static void require_lasting(struct jpi_c_terms *terms, const struct jpi_c_term *term)
{
    if (term->is_transient)
        jpi_c_give_up(terms, "looks at an address");
}

struct jpi_c_term *jpi_c_term_cast(struct jpi_c_terms *terms, struct jpi_c_term *value,
                                   const struct jpi_c_type *type)
{
    type = jpi_c_term_type(terms, type);
    if (value->type == type)
        return value;
    require_lasting(terms, value);
    if (!jpi_c_is_scalar(type) || type->kind == JPI_C_COMPLEX || value->type->kind == JPI_C_COMPLEX)
        jpi_c_give_up(terms, JPI_C_TOO_INTRICATE);
    if (value->kind == JPI_C_TERM_CONSTANT)
        return jpi_c_term_constant(terms,
                                   jpi_c_fold_cast(terms->program, jpi_c_constant_of(terms, value), type));
    struct jpi_c_term *narrowest = jpi_c_narrowest(value);
    return narrowest->type == type ? narrowest : JPI_C_TERM(terms, CAST, .type = type, .operands = {value});
}

struct jpi_c_term *jpi_c_term_binary(struct jpi_c_terms *terms, enum jpi_c_operator op,
                                     struct jpi_c_term *left, struct jpi_c_term *right)
{
    if (left->type == terms->pointer) {
        left = jpi_c_term_cast(terms, left, JPI_C_TYPE(UNSIGNED_LONG));
        right = jpi_c_term_cast(terms, right, JPI_C_TYPE(UNSIGNED_LONG));
    }
    const struct jpi_c_expression *folded =
        left->kind == JPI_C_TERM_CONSTANT && right->kind == JPI_C_TERM_CONSTANT
            ? jpi_c_fold_binary(terms->program, op, jpi_c_constant_of(terms, left),
                                jpi_c_constant_of(terms, right))
            : NULL;
    if (folded)
        return jpi_c_term_constant(terms, folded);
    return JPI_C_TERM(terms, BINARY, .type = jpi_c_gives_truth(op) ? JPI_C_TYPE(INT) : left->type, .op = op,
                      .operands = {left, right});
}

struct jpi_c_term *jpi_c_term_choice(struct jpi_c_terms *terms, struct jpi_c_term *condition,
                                     struct jpi_c_term *first, struct jpi_c_term *second)
{
    if (first == second || condition->kind == JPI_C_TERM_CONSTANT)
        return condition->number ? first : second;
    return JPI_C_TERM(terms, CHOICE, .type = first->type, .operands = {condition, first, second});
}

struct jpi_c_term *jpi_c_base_of(struct jpi_c_term *address, uint64_t *offset)
{
    if (address->kind != JPI_C_TERM_BINARY || !is_integer_constant(address->operands[1]))
        return address;
    *offset += (uint64_t)address->operands[1]->number;
    return address->operands[0];
}

/* The constant offset stays outermost. */
struct jpi_c_term *jpi_c_term_moved(struct jpi_c_terms *terms, struct jpi_c_term *address,
                                    struct jpi_c_term *bytes)
{
    uint64_t offset = is_integer_constant(bytes) ? (uint64_t)bytes->number : 0;
    address = jpi_c_base_of(address, &offset);
    if (!is_integer_constant(bytes))
        address =
            JPI_C_TERM(terms, BINARY, .type = terms->pointer, .op = JPI_C_ADD, .operands = {address, bytes});
    if (!offset)
        return address;
    return JPI_C_TERM(terms, BINARY, .type = terms->pointer, .op = JPI_C_ADD,
                      .operands = {address, jpi_c_term_integer(terms, JPI_C_TYPE(LONG), offset)});
}

struct jpi_c_term *jpi_c_mirror(struct jpi_c_terms *terms, struct jpi_c_term *term)
{
    if (!term->sides || term->mirror)
        return term->sides ? term->mirror : term;
    struct jpi_c_term shape = *term;
    if (term->kind == JPI_C_TERM_ARGUMENT)
        shape.number = term->number == JPI_C_FIRST ? JPI_C_SECOND : JPI_C_FIRST;
    for (size_t i = 0; i < term->count; i++)
        shape.operands[i] = jpi_c_mirror(terms, term->operands[i]);
    term->mirror = jpi_c_term(terms, shape);
    term->mirror->mirror = term;
    return term->mirror;
}

bool jpi_c_is_safe(struct jpi_c_terms *terms, struct jpi_c_term *term)
{
    static const bool answers[] = {false, true};
    const bool *known = jpi_c_get(terms->program, answers, term);
    if (known)
        return *known;
    bool safe = !term->may_fault;
    for (size_t i = 0; i < term->count && safe; i++)
        safe = jpi_c_is_safe(terms, term->operands[i]);
    safe = safe || term->is_always_run || jpi_c_mirror(terms, term)->is_always_run;
    jpi_c_put(terms->program, answers, term, &answers[safe]);
    return safe;
}

/* What is no number may lead a call to any bytes. */
static bool is_source(const struct jpi_c_term *term)
{
    return term->kind == JPI_C_TERM_READ || !jpi_c_is_arithmetic(term->type);
}

static bool sources_overlap(const struct jpi_c_term *first, const struct jpi_c_term *second)
{
    uint64_t at[2] = {0};
    if (!jpi_c_is_arithmetic(first->type) || !jpi_c_is_arithmetic(second->type))
        return true;
    return jpi_c_base_of(first->operands[0], &at[0]) == jpi_c_base_of(second->operands[0], &at[1]) &&
           (at[1] - at[0] < bytes_read(first) || at[0] - at[1] < bytes_read(second));
}

bool jpi_c_share_bytes(struct jpi_c_terms *terms, struct jpi_c_term *first, struct jpi_c_term *second)
{
    static const bool answers[] = {false, true};
    if (!first->sides || !second->sides)
        return false;
    if (is_source(first))
        return is_source(second) ? sources_overlap(first, second) : jpi_c_share_bytes(terms, second, first);
    const bool *known = jpi_c_get(terms->program, first, second);
    if (known)
        return *known;
    jpi_c_step(terms);
    bool shared = false;
    for (size_t i = 0; i < first->count && !shared; i++)
        shared = jpi_c_share_bytes(terms, first->operands[i], second);
    jpi_c_put(terms->program, first, second, &answers[shared]);
    return shared;
}
