/* Expressions in C++. Their operands already have the types that C would give them. */
#include <math.h>

#include "lib/base/sizes.h"
#include "lib/c/print.h"

#define SPELL(type) jpc_spell_object(printer->program, type)

static void print_place(struct jpc_printer *printer, const struct jpc_expression *place);

static void print_real(struct jpc_printer *printer, long double value, const struct jpc_type *type)
{
    const char *sign = signbit(value) ? "-" : "";
    if (!isfinite(value))
        jpc_emit(printer, "((%s)__builtin_bit_cast(float, %#xu))", SPELL(type),
                 (isnan(value) ? 0x7fc00000 : 0x7f800000) | (*sign ? 1u << 31 : 0));
    else if (jpc_is_short_float(type))
        jpc_emit(printer, "%s(%af)", SPELL(type), (double)value);
    else if (type->size <= sizeof(double))
        jpc_emit(printer, *sign ? "(%a%s)" : "%a%s", (double)value, type->kind == JPC_FLOAT ? "f" : "");
    else
        jpc_emit(printer, "(%LaL)", value);
}

void jpc_print_number(struct jpc_printer *printer, const struct jpc_expression *number)
{
    const struct jpc_type *type = number->type;
    if (number->kind == JPC_REAL) {
        print_real(printer, number->real, type);
        return;
    }
    uint64_t low = number->integer;
    if (type->kind >= JPC_INT && type->kind <= JPC_UNSIGNED_LONG && number->integer <= INT64_MAX)
        jpc_emit(printer, "%lu%s%s", low, type->is_signed ? "" : "u", type->size == sizeof(long) ? "l" : "");
    else if (type->size > sizeof(long))
        jpc_emit(printer, "((%s)((jp::u128)%#lxul << 64 | %#lxul))", SPELL(type),
                 (uint64_t)(number->integer >> 64), low);
    else if (type->kind == JPC_POINTER && !low)
        jpc_emit(printer, "((%s)nullptr)", SPELL(type));
    else
        jpc_emit(printer, "((%s)%#lxul)", SPELL(type), low);
}

static void print_list(struct jpc_printer *printer, const char *before,
                       const struct jpc_expression *expression, const char *after)
{
    jpc_emit(printer, "%s", before);
    for (size_t i = 0; i < expression->count; i++) {
        jpc_emit(printer, i ? ", " : "");
        jpc_print_expression(printer, expression->operands[i], JPC_ASSIGNMENT_PRECEDENCE);
    }
    jpc_emit(printer, "%s", after);
}

static bool is_misaligned(const struct jpc_expression *place)
{
    return place->kind != JPC_ITEM && jpc_known_align(place) < jpc_natural_align(place->type);
}

/* Whether C++ can name the member as C does. */
static bool is_named_member(const struct jpc_expression *place)
{
    const struct jpc_expression *whole = place->operands[0];
    return place->member->name && !place->member->is_nested && whole->type->record->is_regular &&
           !is_misaligned(whole);
}

/* Gives a pointer of no stated type, as a unary expression. */
static void print_pointer(struct jpc_printer *printer, const struct jpc_expression *place)
{
    if (place->kind == JPC_DEREFERENCE) {
        jpc_print_expression(printer, place->operands[0], JPC_UNARY_PRECEDENCE);
    } else if (place->kind == JPC_MEMBER && !is_named_member(place)) {
        jpc_emit(printer, "((char *)");
        print_pointer(printer, place->operands[0]);
        jpc_emit(printer, " + %lu)", place->member->offset);
    } else if (place->kind == JPC_SYMBOL && !jpc_has_own_type(place->symbol)) {
        jpc_emit(printer, "&%s", jpc_spell_symbol(printer->program, place->symbol));
    } else {
        jpc_emit(printer, place->type->kind == JPC_ARRAY ? "" : "&");
        print_place(printer, place);
    }
}

static void print_through_pointer(struct jpc_printer *printer, const struct jpc_expression *place,
                                  const char *qualifier)
{
    jpc_emit(printer, "(*(%s%s *)", SPELL(place->type), qualifier);
    print_pointer(printer, place);
    jpc_emit(printer, ")");
}

static void print_subscript(struct jpc_printer *printer, const struct jpc_expression *pair)
{
    jpc_print_expression(printer, pair->operands[0], JPC_POSTFIX_PRECEDENCE);
    jpc_emit(printer, "[");
    jpc_print_expression(printer, pair->operands[1], JPC_ASSIGNMENT_PRECEDENCE);
    jpc_emit(printer, "]");
}

/* As a postfix expression. */
static void print_place(struct jpc_printer *printer, const struct jpc_expression *place)
{
    const struct jpc_expression *inner = place->count ? place->operands[0] : place;
    if (place->kind == JPC_SYMBOL && jpc_has_own_type(place->symbol)) {
        jpc_emit(printer, "%s", jpc_spell_symbol(printer->program, place->symbol));
    } else if (place->kind == JPC_ITEM) {
        print_subscript(printer, place);
    } else if (place->kind == JPC_DEREFERENCE && inner->kind == JPC_BINARY && inner->op == JPC_ADD) {
        print_subscript(printer, inner);
    } else if (place->kind == JPC_DEREFERENCE) {
        jpc_emit(printer, "(*");
        jpc_print_expression(printer, inner, JPC_UNARY_PRECEDENCE);
        jpc_emit(printer, ")");
    } else if (place->kind == JPC_MEMBER && is_named_member(place)) {
        print_place(printer, inner);
        jpc_emit(printer, ".%s", jpc_spell_name(printer->program, place->member->name));
    } else {
        print_through_pointer(printer, place, "");
    }
}

static void print_access(struct jpc_printer *printer, const struct jpc_expression *place)
{
    const struct jpc_type *type = place->type;
    if (type->qualifiers & JPC_VOLATILE && (jpc_is_real(type) || type->kind == JPC_POINTER) &&
        !jpc_is_short_float(type))
        print_through_pointer(printer, place, " volatile");
    else
        print_place(printer, place);
}

/* Up to the pointer, which more arguments may follow. */
static void open_helper(struct jpc_printer *printer, const char *verb, const struct jpc_expression *place,
                        const struct jpc_type *type)
{
    const struct jpc_member *member = place->member;
    if (!jpc_is_bit_field(place)) {
        jpc_emit(printer, "jp_c::%s_unaligned<%s>(", verb, SPELL(type));
    } else {
        /* The least aligned word that holds all its bits, if there is one. */
        uint32_t align = jpi_min(jpc_known_align(place->operands[0]), sizeof(long)), word = 1;
        while (word <= align && 8 * (member->offset % word) + member->bit + member->width > 8ul * word)
            word *= 2;
        jpc_emit(printer, "jp_c::bit_field<%s, %s, %u, %u, %u, %lu>::%s(", SPELL(type),
                 member->type->is_signed ? "true" : "false", member->bit, member->width,
                 word <= align ? word : 0, member->offset % word, verb);
    }
    print_pointer(printer, place);
}

static void print_load(struct jpc_printer *printer, const struct jpc_expression *load)
{
    const struct jpc_expression *place = load->operands[0];
    if (jpc_is_bit_field(place) || (load->type->kind != JPC_ARRAY && is_misaligned(place))) {
        open_helper(printer, "load", place, load->type);
        jpc_emit(printer, ")");
    } else {
        print_access(printer, place);
    }
}

static bool assigns_plainly(const struct jpc_expression *place)
{
    return !jpc_is_bit_field(place) && place->type->kind != JPC_ARRAY && !jpc_is_large(place->type) &&
           !is_misaligned(place);
}

static void print_assignment(struct jpc_printer *printer, const struct jpc_expression *assignment)
{
    const struct jpc_expression *place = assignment->operands[0], *value = assignment->operands[1];
    if (assigns_plainly(place)) {
        print_access(printer, place);
        jpc_emit(printer, " = ");
        jpc_print_expression(printer, value, JPC_ASSIGNMENT_PRECEDENCE);
        return;
    }
    if (place->type->kind == JPC_ARRAY && !jpc_size(place->type)) {
        jpc_emit(printer, "void()");
        return;
    }
    if (jpc_is_bit_field(place) || is_misaligned(place)) {
        open_helper(printer, "store", place, assignment->type);
    } else {
        jpc_emit(printer, "jp_c::assign<%s>(", SPELL(place->type));
        print_pointer(printer, place);
    }
    jpc_emit(printer, ", ");
    jpc_print_expression(printer, value, JPC_ASSIGNMENT_PRECEDENCE);
    jpc_emit(printer, ")");
}

/* ROCm 5.2 cannot convert between floats and 128-bit integers, and the 16-bit floats are classes. */
static void print_cast(struct jpc_printer *printer, const struct jpc_expression *cast)
{
    const struct jpc_type *to = cast->type, *from = cast->operands[0]->type;
    bool is_wide = (jpc_is_floating(to) && jpc_is_integer(from) && from->size > sizeof(long) &&
                    to->size <= sizeof(double)) ||
                   (jpc_is_integer(to) && to->size > sizeof(long) && jpc_is_floating(from) &&
                    from->size <= sizeof(double));
    if (to->kind == JPC_VOID) {
        jpc_emit(printer, "(void)(");
        jpc_print_discarded(printer, cast->operands[0]);
        jpc_emit(printer, ")");
    } else if (is_wide || jpc_is_short_float(to) || jpc_is_short_float(from)) {
        jpc_emit(printer, "jp::convert<%s>(%s", SPELL(to), from->kind == JPC_LONG_DOUBLE ? "(double)" : "");
        jpc_print_expression(printer, cast->operands[0], JPC_UNARY_PRECEDENCE);
        jpc_emit(printer, ")");
    } else {
        bool via_long = (from->kind == JPC_POINTER) != (to->kind == JPC_POINTER) && to->kind != JPC_BOOL;
        jpc_emit(printer, "(%s)%s", SPELL(to), via_long ? "(long)" : "");
        jpc_print_expression(printer, cast->operands[0], JPC_UNARY_PRECEDENCE);
    }
}

/* NULL if it is printed as itself. */
static const char *guard_of(const struct jpc_printer *printer, const struct jpc_expression *binary)
{
    static const char *const guards[JPC_OR + 1] = {[JPC_ADD] = "sum",
                                                   [JPC_SUBTRACT] = "difference",
                                                   [JPC_BIT_XOR] = "bit_xor",
                                                   [JPC_MULTIPLY] = "multiply",
                                                   [JPC_DIVIDE] = "quotient",
                                                   [JPC_REMAINDER] = "remainder_of",
                                                   [JPC_SHIFT_LEFT] = "shift_left",
                                                   [JPC_BIT_OR] = "bit_or",
                                                   [JPC_LESS] = "below",
                                                   [JPC_GREATER] = "above",
                                                   [JPC_LESS_EQUAL] = "at_most",
                                                   [JPC_GREATER_EQUAL] = "at_least"};
    const struct jpc_type *type = binary->operands[0]->type;
    /* A counter's step must stay plain, or its loop is not unrolled in time. */
    bool is_step = (binary->op == JPC_ADD || binary->op == JPC_BIT_XOR) &&
                   (jpc_is_constant(binary->operands[0]) || jpc_is_constant(binary->operands[1]));
    size_t least_size = binary->op == JPC_SHIFT_LEFT || binary->op == JPC_SUBTRACT || is_step
                            ? sizeof(__int128)
                        : binary->op == JPC_MULTIPLY ? sizeof(long)
                                                     : 0;
    bool is_guarded = jpc_gives_truth(binary->op)
        ? printer->program->options.guards_comparisons && jpc_is_floating(type)
        : printer->program->options.guards_operators && jpc_is_integer(type) && type->size >= least_size;
    return is_guarded ? guards[binary->op] : NULL;
}

static void print_binary(struct jpc_printer *printer, const struct jpc_expression *binary)
{
    const struct jpc_operator_facts *op = &jpc_operators[binary->op];
    void (*print)(struct jpc_printer *, const struct jpc_expression *, int) =
        binary->op >= JPC_AND ? jpc_print_condition : jpc_print_expression;
    if (guard_of(printer, binary)) {
        jpc_emit(printer, "jp::guarded::%s", guard_of(printer, binary));
        print_list(printer, "(", binary, ")");
        return;
    }
    print(printer, binary->operands[0], op->precedence);
    jpc_emit(printer, " %s ", op->text);
    print(printer, binary->operands[1], op->precedence + 1);
}

void jpc_print_condition(struct jpc_printer *printer, const struct jpc_expression *condition, int precedence)
{
    if (condition->kind != JPC_BINARY || !jpc_gives_truth(condition->op)) {
        jpc_print_expression(printer, condition, precedence);
        return;
    }
    bool wraps = jpc_operators[condition->op].precedence < precedence;
    jpc_emit(printer, wraps ? "(" : "");
    print_binary(printer, condition);
    jpc_emit(printer, wraps ? ")" : "");
}

/* C++ would choose between two places, which keeps them out of registers. */
static void print_conditional(struct jpc_printer *printer, const struct jpc_expression *conditional)
{
    jpc_print_condition(printer, conditional->operands[0], jpc_operators[JPC_OR].precedence);
    for (size_t i = 1; i < conditional->count; i++) {
        const struct jpc_expression *arm = conditional->operands[i];
        bool copies = arm->kind == JPC_LOAD && jpc_is_scalar(arm->type);
        jpc_emit(printer, i == 1 ? " ? " : " : ");
        if (copies)
            jpc_emit(printer, "(%s)", SPELL(arm->type));
        jpc_print_expression(printer, arm, JPC_ASSIGNMENT_PRECEDENCE);
    }
}

/* Whether nothing that a function does can change the value while the function runs. */
static bool is_steady(const struct jpc_printer *printer, const struct jpc_expression *value)
{
    if (value->kind != JPC_LOAD || !printer->function->location.file)
        return value->kind == JPC_CALL || !printer->function->location.file;
    for (value = value->operands[0]; value->kind == JPC_MEMBER;)
        value = value->operands[0];
    return value->kind == JPC_SYMBOL && !value->symbol->is_exposed &&
           (value->symbol->storage <= JPC_TEMPORARY || !value->symbol->is_written);
}

static void print_call(struct jpc_printer *printer, const struct jpc_expression *call)
{
    const struct jpc_symbol *callee = jpc_callee(call->operands[0]);
    bool is_foreign = callee ? !callee->is_defined : call->operands[0]->type->opaque != NULL;
    if (is_foreign)
        jpc_emit(printer, "((%s)", SPELL(call->type));
    if (callee)
        jpc_emit(printer, "%s", jpc_spell_symbol(printer->program, callee));
    else
        jpc_print_expression(printer, call->operands[0], JPC_POSTFIX_PRECEDENCE);
    jpc_emit(printer, "(");
    for (size_t i = 1; i < call->count; i++) {
        const struct jpc_expression *argument = call->operands[i];
        bool copies = jpc_is_large(argument->type) && !is_steady(printer, argument);
        jpc_emit(printer, i > 1 ? ", " : "");
        if (copies)
            jpc_emit(printer, "jp_c::large<%s>(", SPELL(argument->type));
        jpc_print_expression(printer, argument, JPC_ASSIGNMENT_PRECEDENCE);
        jpc_emit(printer, copies ? ").item" : "");
    }
    jpc_emit(printer, is_foreign ? "))" : jpc_is_large(call->type) ? ").item" : ")");
}

static void print_sequence(struct jpc_printer *printer, const struct jpc_expression *sequence,
                           bool is_discarded)
{
    for (size_t i = 0; i < sequence->count; i++) {
        jpc_emit(printer, i ? ", " : "");
        if (i + 1 < sequence->count || is_discarded)
            jpc_print_discarded(printer, sequence->operands[i]);
        else
            jpc_print_expression(printer, sequence->operands[i], JPC_ASSIGNMENT_PRECEDENCE);
    }
}

void jpc_print_discarded(struct jpc_printer *printer, const struct jpc_expression *expression)
{
    if (expression->kind == JPC_ASSIGN)
        print_assignment(printer, expression);
    else if (expression->kind == JPC_SEQUENCE)
        print_sequence(printer, expression, true);
    else
        jpc_print_expression(printer, expression, JPC_ASSIGNMENT_PRECEDENCE);
}

static void print_bare(struct jpc_printer *printer, const struct jpc_expression *expression)
{
    struct jpc_expression *const *operands = expression->operands;
    switch (expression->kind) {
    case JPC_INTEGER:
    case JPC_REAL:
        return jpc_print_number(printer, expression);
    case JPC_LOAD:
        return print_load(printer, expression);
    case JPC_ADDRESS:
        jpc_emit(printer, "(%s)", SPELL(expression->type));
        return print_pointer(printer, operands[0]);
    case JPC_CAST:
        return print_cast(printer, expression);
    case JPC_NEGATE:
    case JPC_COMPLEMENT:
        jpc_emit(printer, expression->kind == JPC_NEGATE ? "-" : "~");
        return jpc_print_expression(printer, operands[0], JPC_POSTFIX_PRECEDENCE);
    case JPC_BINARY:
        jpc_emit(printer, jpc_gives_truth(expression->op) ? "int(" : "");
        print_binary(printer, expression);
        return jpc_emit(printer, jpc_gives_truth(expression->op) ? ")" : "");
    case JPC_CONDITIONAL:
        return print_conditional(printer, expression);
    case JPC_SEQUENCE:
        return print_sequence(printer, expression, false);
    case JPC_PAIR:
        jpc_emit(printer, "%s", SPELL(expression->type));
        return print_list(printer, "(", expression, ")");
    case JPC_ASSIGN: /* a value in C, and a place in C++ */
        jpc_emit(printer,
                 jpc_is_large(expression->type) || expression->type->kind == JPC_ARRAY ? "(" : "(%s)(",
                 SPELL(expression->type));
        print_assignment(printer, expression);
        return jpc_emit(printer, ")");
    case JPC_CLEAR:
        jpc_emit(printer, "jp_c::clear<%lu, %u>(", jpc_size(operands[0]->type), jpc_known_align(operands[0]));
        print_pointer(printer, operands[0]);
        return jpc_emit(printer, ")");
    case JPC_CALL:
        return print_call(printer, expression);
    case JPC_FOREIGN:
        jpc_emit(printer, expression->is_call ? "((%2$s)%1$s" : "%s", expression->text,
                 SPELL(expression->type));
        return print_list(printer, expression->is_call ? "(" : "", expression,
                          expression->is_call ? "))" : "");
    default:
        return print_place(printer, expression);
    }
}

static int precedence_of(const struct jpc_printer *printer, const struct jpc_expression *expression)
{
    switch (expression->kind) {
    case JPC_SEQUENCE:
        return JPC_COMMA_PRECEDENCE;
    case JPC_CONDITIONAL:
        return JPC_ASSIGNMENT_PRECEDENCE;
    case JPC_BINARY:
        return jpc_gives_truth(expression->op) || guard_of(printer, expression)
                   ? JPC_POSTFIX_PRECEDENCE
                   : jpc_operators[expression->op].precedence;
    case JPC_ADDRESS:
    case JPC_CAST:
    case JPC_NEGATE:
    case JPC_COMPLEMENT:
    case JPC_ASSIGN:
        return JPC_UNARY_PRECEDENCE;
    default:
        return JPC_POSTFIX_PRECEDENCE;
    }
}

void jpc_print_expression(struct jpc_printer *printer, const struct jpc_expression *expression,
                          int precedence)
{
    bool narrows = expression->type->width && expression->kind >= JPC_CAST && expression->kind <= JPC_BINARY,
         wraps = narrows || precedence_of(printer, expression) < precedence;
    if (narrows)
        jpc_emit(printer, "jp_c::narrow<%u>", expression->type->width);
    jpc_emit(printer, wraps ? "(" : "");
    print_bare(printer, expression);
    jpc_emit(printer, wraps ? ")" : "");
}
