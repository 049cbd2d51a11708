/* Expressions in C++. Their operands already have the types that C would give them. */
#include <math.h>

#include "lib/base/sizes.h"
#include "lib/c/print.h"

#define SPELL(type) jpi_c_spell_object(printer->program, type)

static void print_place(struct jpi_c_printer *printer, const struct jpi_c_expression *place);

static void print_real(struct jpi_c_printer *printer, long double value, const struct jpi_c_type *type)
{
    const char *sign = signbit(value) ? "-" : "";
    if (!isfinite(value))
        jpi_c_emit(printer, "((%s)__builtin_bit_cast(float, %#xu))", SPELL(type),
                   (isnan(value) ? 0x7fc00000 : 0x7f800000) | (*sign ? 1u << 31 : 0));
    else if (jpi_c_is_short_float(type))
        jpi_c_emit(printer, "%s(%af)", SPELL(type), (double)value);
    else if (type->size <= sizeof(double) && value == 0 && *sign && printer->program->options.guards_for_host)
        jpi_c_emit(printer, "jp_c::minus_zero<%s>()", type->kind == JPI_C_FLOAT ? "float" : "double");
    else if (type->size <= sizeof(double))
        jpi_c_emit(printer, *sign ? "(%a%s)" : "%a%s", (double)value, type->kind == JPI_C_FLOAT ? "f" : "");
    else
        jpi_c_emit(printer, "(%LaL)", value);
}

void jpi_c_print_number(struct jpi_c_printer *printer, const struct jpi_c_expression *number)
{
    const struct jpi_c_type *type = number->type;
    if (number->kind == JPI_C_REAL) {
        print_real(printer, number->real, type);
        return;
    }
    uint64_t low = number->integer;
    if (type->kind >= JPI_C_INT && type->kind <= JPI_C_UNSIGNED_LONG && number->integer <= INT64_MAX)
        jpi_c_emit(printer, "%lu%s%s", low, type->is_signed ? "" : "u",
                   type->size == sizeof(long) ? "l" : "");
    else if (type->size > sizeof(long))
        jpi_c_emit(printer, "((%s)((jp::u128)%#lxul << 64 | %#lxul))", SPELL(type),
                   (uint64_t)(number->integer >> 64), low);
    else if (type->kind == JPI_C_POINTER && !low)
        jpi_c_emit(printer, "((%s)nullptr)", SPELL(type));
    else
        jpi_c_emit(printer, "((%s)%#lxul)", SPELL(type), low);
}

static void print_list(struct jpi_c_printer *printer, const char *before,
                       const struct jpi_c_expression *expression, const char *after)
{
    jpi_c_emit(printer, "%s", before);
    for (size_t i = 0; i < expression->count; i++) {
        jpi_c_emit(printer, i ? ", " : "");
        jpi_c_print_expression(printer, expression->operands[i], JPI_C_ASSIGNMENT_PRECEDENCE);
    }
    jpi_c_emit(printer, "%s", after);
}

static uint32_t known_align(const struct jpi_c_printer *printer, const struct jpi_c_expression *place)
{
    return printer->program->has_misaligned_pointers && !jpi_c_whole_of(place) ? 1 : jpi_c_known_align(place);
}

static bool is_misaligned(const struct jpi_c_printer *printer, const struct jpi_c_expression *place)
{
    return place->kind != JPI_C_ITEM && known_align(printer, place) < jpi_c_natural_align(place->type);
}

/* Whether C++ can name the member as C does. */
static bool is_named_member(const struct jpi_c_printer *printer, const struct jpi_c_expression *place)
{
    const struct jpi_c_expression *whole = place->operands[0];
    return place->member->name && !place->member->is_nested && whole->type->record->is_regular &&
           !is_misaligned(printer, whole);
}

/* Gives a pointer of no stated type, as a unary expression. */
static void print_pointer(struct jpi_c_printer *printer, const struct jpi_c_expression *place)
{
    if (place->kind == JPI_C_DEREFERENCE) {
        jpi_c_print_expression(printer, place->operands[0], JPI_C_UNARY_PRECEDENCE);
    } else if (place->kind == JPI_C_MEMBER && !is_named_member(printer, place)) {
        jpi_c_emit(printer, "((char *)");
        print_pointer(printer, place->operands[0]);
        jpi_c_emit(printer, " + %lu)", place->member->offset);
    } else if (place->kind == JPI_C_SYMBOL && !jpi_c_has_own_type(place->symbol)) {
        jpi_c_emit(printer, "&%s", jpi_c_spell_symbol(printer->program, place->symbol));
    } else {
        jpi_c_emit(printer, place->type->kind == JPI_C_ARRAY ? "" : "&");
        print_place(printer, place);
    }
}

static void print_through_pointer(struct jpi_c_printer *printer, const struct jpi_c_expression *place,
                                  const char *qualifier)
{
    jpi_c_emit(printer, "(*(%s%s *)", SPELL(place->type), qualifier);
    print_pointer(printer, place);
    jpi_c_emit(printer, ")");
}

static void print_subscript(struct jpi_c_printer *printer, const struct jpi_c_expression *pair)
{
    jpi_c_print_expression(printer, pair->operands[0], JPI_C_POSTFIX_PRECEDENCE);
    jpi_c_emit(printer, "[");
    jpi_c_print_expression(printer, pair->operands[1], JPI_C_ASSIGNMENT_PRECEDENCE);
    jpi_c_emit(printer, "]");
}

/* As a postfix expression. */
static void print_place(struct jpi_c_printer *printer, const struct jpi_c_expression *place)
{
    const struct jpi_c_expression *inner = place->count ? place->operands[0] : place;
    if (place->kind == JPI_C_SYMBOL && jpi_c_has_own_type(place->symbol)) {
        jpi_c_emit(printer, "%s", jpi_c_spell_symbol(printer->program, place->symbol));
    } else if (place->kind == JPI_C_ITEM) {
        print_subscript(printer, place);
    } else if (place->kind == JPI_C_DEREFERENCE && inner->kind == JPI_C_BINARY && inner->op == JPI_C_ADD) {
        print_subscript(printer, inner);
    } else if (place->kind == JPI_C_DEREFERENCE) {
        jpi_c_emit(printer, "(*");
        jpi_c_print_expression(printer, inner, JPI_C_UNARY_PRECEDENCE);
        jpi_c_emit(printer, ")");
    } else if (place->kind == JPI_C_MEMBER && is_named_member(printer, place)) {
        print_place(printer, inner);
        jpi_c_emit(printer, ".%s", jpi_c_spell_name(printer->program, place->member->name));
    } else {
        print_through_pointer(printer, place, "");
    }
}

static bool is_volatile(const struct jpi_c_type *type)
{
    return type->qualifiers & JPI_C_VOLATILE && (jpi_c_is_real(type) || type->kind == JPI_C_POINTER) &&
           !jpi_c_is_short_float(type);
}

static void print_access(struct jpi_c_printer *printer, const struct jpi_c_expression *place)
{
    if (is_volatile(place->type))
        print_through_pointer(printer, place, " volatile");
    else
        print_place(printer, place);
}

/* Up to the pointer, which more arguments may follow. */
static void open_helper(struct jpi_c_printer *printer, const char *verb, const struct jpi_c_expression *place,
                        const struct jpi_c_type *type)
{
    const struct jpi_c_member *member = place->member;
    if (!jpi_c_is_bit_field(place)) {
        jpi_c_emit(printer, "jp_c::%s_unaligned<%s%s>(", verb, SPELL(type),
                   is_volatile(place->type) ? ", true" : "");
    } else {
        /* The least aligned word that holds all its bits, if there is one. */
        uint32_t align = jpi_min(known_align(printer, place->operands[0]), sizeof(long)), word = 1;
        while (word <= align && 8 * (member->offset % word) + member->bit + member->width > 8ul * word)
            word *= 2;
        jpi_c_emit(printer, "jp_c::bit_field<%s, %s, %u, %u, %u, %lu>::%s(", SPELL(type),
                   member->type->is_signed ? "true" : "false", member->bit, member->width,
                   word <= align ? word : 0, member->offset % word, verb);
    }
    print_pointer(printer, place);
}

static void print_load(struct jpi_c_printer *printer, const struct jpi_c_expression *load)
{
    const struct jpi_c_expression *place = load->operands[0];
    if (jpi_c_is_bit_field(place) || (load->type->kind != JPI_C_ARRAY && is_misaligned(printer, place))) {
        open_helper(printer, "load", place, load->type);
        jpi_c_emit(printer, ")");
    } else {
        print_access(printer, place);
    }
}

/* For one of several values that a variable or a conditional may have. */
static void print_alternative(struct jpi_c_printer *printer, const struct jpi_c_expression *value)
{
    const struct jpi_c_expression *pointer = value;
    while (pointer->kind == JPI_C_CAST || pointer->kind == JPI_C_SEQUENCE)
        pointer = pointer->operands[pointer->count - 1];
    const struct jpi_c_expression *whole =
        value->type->kind == JPI_C_POINTER ? jpi_c_whole_behind(pointer) : NULL;
    bool is_guarded = printer->program->options.guards_comparisons && whole && whole->kind == JPI_C_SYMBOL &&
                      whole->symbol->storage <= JPI_C_TEMPORARY;
    jpi_c_emit(printer, is_guarded ? "jp::guarded::chosen_local(" : "");
    jpi_c_print_expression(printer, value, JPI_C_ASSIGNMENT_PRECEDENCE);
    jpi_c_emit(printer, is_guarded ? ")" : "");
}

static bool assigns_plainly(const struct jpi_c_printer *printer, const struct jpi_c_expression *place)
{
    return !jpi_c_is_bit_field(place) && place->type->kind != JPI_C_ARRAY && !jpi_c_is_large(place->type) &&
           !is_misaligned(printer, place);
}

static void print_assignment(struct jpi_c_printer *printer, const struct jpi_c_expression *assignment)
{
    const struct jpi_c_expression *place = assignment->operands[0], *value = assignment->operands[1];
    if (assigns_plainly(printer, place)) {
        print_access(printer, place);
        jpi_c_emit(printer, " = ");
        if (place->kind == JPI_C_SYMBOL && place->symbol->origins > 1)
            print_alternative(printer, value);
        else
            jpi_c_print_expression(printer, value, JPI_C_ASSIGNMENT_PRECEDENCE);
        return;
    }
    if (place->type->kind == JPI_C_ARRAY && !jpi_c_size(place->type)) {
        jpi_c_emit(printer, "void()");
        return;
    }
    if (jpi_c_is_bit_field(place) || is_misaligned(printer, place)) {
        open_helper(printer, "store", place, assignment->type);
    } else {
        jpi_c_emit(printer, "jp_c::assign<%s>(", SPELL(place->type));
        print_pointer(printer, place);
    }
    jpi_c_emit(printer, ", ");
    jpi_c_print_expression(printer, value, JPI_C_ASSIGNMENT_PRECEDENCE);
    jpi_c_emit(printer, ")");
}

/* g++ can give an integer's zero a sign. And it pushes a narrowing into the minimum or maximum under it,
 * where it can mistake the operands' signs. */
static bool misleads_gcc(const struct jpi_c_type *to, const struct jpi_c_type *from)
{
    return jpi_c_is_integer(from) &&
           (jpi_c_is_floating(to) ||
            (jpi_c_is_integer(to) && to->size < from->size && to->kind != JPI_C_BOOL));
}

/* ROCm 5.2 cannot convert between floats and 128-bit integers, and the 16-bit floats are classes. */
static void print_cast(struct jpi_c_printer *printer, const struct jpi_c_expression *cast)
{
    const struct jpi_c_type *to = cast->type, *from = cast->operands[0]->type;
    bool is_wide = (jpi_c_is_floating(to) && jpi_c_is_integer(from) && from->size > sizeof(long) &&
                    to->size <= sizeof(double)) ||
                   (jpi_c_is_integer(to) && to->size > sizeof(long) && jpi_c_is_floating(from) &&
                    from->size <= sizeof(double));
    bool is_guarded = printer->program->options.guards_for_host && misleads_gcc(to, from);
    if (to->kind == JPI_C_VOID) {
        jpi_c_emit(printer, "(void)(");
        jpi_c_print_discarded(printer, cast->operands[0]);
        jpi_c_emit(printer, ")");
    } else if (is_wide || is_guarded || jpi_c_is_short_float(to) || jpi_c_is_short_float(from)) {
        jpi_c_emit(printer, "jp::convert<%s>(%s", SPELL(to),
                   from->kind == JPI_C_LONG_DOUBLE ? "(double)" : "");
        jpi_c_print_expression(printer, cast->operands[0], JPI_C_UNARY_PRECEDENCE);
        jpi_c_emit(printer, ")");
    } else {
        bool via_long =
            (from->kind == JPI_C_POINTER) != (to->kind == JPI_C_POINTER) && to->kind != JPI_C_BOOL;
        jpi_c_emit(printer, "(%s)%s", SPELL(to), via_long ? "(long)" : "");
        jpi_c_print_expression(printer, cast->operands[0], JPI_C_UNARY_PRECEDENCE);
    }
}

/* NULL if it is printed as itself. */
static const char *guard_of(const struct jpi_c_printer *printer, const struct jpi_c_expression *binary)
{
    static const char *const guards[JPI_C_OR + 1] = {[JPI_C_ADD] = "sum",
                                                     [JPI_C_SUBTRACT] = "difference",
                                                     [JPI_C_BIT_XOR] = "bit_xor",
                                                     [JPI_C_MULTIPLY] = "multiply",
                                                     [JPI_C_DIVIDE] = "quotient",
                                                     [JPI_C_REMAINDER] = "remainder_of",
                                                     [JPI_C_SHIFT_LEFT] = "shift_left",
                                                     [JPI_C_BIT_OR] = "bit_or",
                                                     [JPI_C_LESS] = "below",
                                                     [JPI_C_GREATER] = "above",
                                                     [JPI_C_LESS_EQUAL] = "at_most",
                                                     [JPI_C_GREATER_EQUAL] = "at_least"};
    const struct jpi_c_type *type = binary->operands[0]->type;
    /* A counter's step must stay plain, or its loop is not unrolled in time. */
    bool is_step = (binary->op == JPI_C_ADD || binary->op == JPI_C_BIT_XOR) &&
                   (jpi_c_is_constant(binary->operands[0]) || jpi_c_is_constant(binary->operands[1]));
    size_t least_size = binary->op == JPI_C_SHIFT_LEFT || binary->op == JPI_C_SUBTRACT || is_step
                            ? sizeof(__int128)
                        : binary->op == JPI_C_MULTIPLY ? sizeof(long)
                                                       : 0;
    bool divides_doubles =
        binary->op == JPI_C_DIVIDE && jpi_c_is_floating(type) && type->size == sizeof(double);
    bool is_guarded = jpi_c_gives_truth(binary->op)
                          ? printer->program->options.guards_comparisons && jpi_c_is_floating(type)
                          : printer->program->options.guards_operators &&
                                (divides_doubles || (jpi_c_is_integer(type) && type->size >= least_size));
    return is_guarded ? guards[binary->op] : NULL;
}

static void print_binary(struct jpi_c_printer *printer, const struct jpi_c_expression *whole)
{
    const struct jpi_c_expression *binary = jpi_c_print_early_operands(printer, whole);
    const struct jpi_c_operator_facts *op = &jpi_c_operators[binary->op];
    void (*print)(struct jpi_c_printer *, const struct jpi_c_expression *, int) =
        binary->op >= JPI_C_AND ? jpi_c_print_condition : jpi_c_print_expression;
    if (guard_of(printer, binary)) {
        jpi_c_emit(printer, "jp::guarded::%s", guard_of(printer, binary));
        print_list(printer, "(", binary, ")");
    } else {
        bool may_fuse = printer->program->options.guards_products && binary->op == JPI_C_MULTIPLY &&
                        (binary->type->kind == JPI_C_FLOAT || binary->type->kind == JPI_C_DOUBLE);
        jpi_c_emit(printer, may_fuse ? "JP_UNFUSED(" : "");
        print(printer, binary->operands[0], op->precedence);
        jpi_c_emit(printer, " %s ", op->text);
        print(printer, binary->operands[1], op->precedence + 1);
        jpi_c_emit(printer, may_fuse ? ")" : "");
    }
    jpi_c_emit(printer, binary != whole ? ")" : "");
}

void jpi_c_print_condition(struct jpi_c_printer *printer, const struct jpi_c_expression *condition,
                           int precedence)
{
    if (condition->kind != JPI_C_BINARY || !jpi_c_gives_truth(condition->op)) {
        jpi_c_print_expression(printer, condition, precedence);
        return;
    }
    bool wraps = jpi_c_operators[condition->op].precedence < precedence;
    jpi_c_emit(printer, wraps ? "(" : "");
    print_binary(printer, condition);
    jpi_c_emit(printer, wraps ? ")" : "");
}

/* C++ would choose between two places, which keeps them out of registers. */
static void print_conditional(struct jpi_c_printer *printer, const struct jpi_c_expression *conditional)
{
    jpi_c_print_condition(printer, conditional->operands[0], jpi_c_operators[JPI_C_OR].precedence);
    for (size_t i = 1; i < conditional->count; i++) {
        const struct jpi_c_expression *arm = conditional->operands[i];
        bool copies = arm->kind == JPI_C_LOAD && jpi_c_is_scalar(arm->type);
        jpi_c_emit(printer, i == 1 ? " ? " : " : ");
        if (copies)
            jpi_c_emit(printer, "(%s)", SPELL(arm->type));
        print_alternative(printer, arm);
    }
}

static void print_call(struct jpi_c_printer *printer, const struct jpi_c_expression *whole)
{
    const struct jpi_c_expression *call = jpi_c_print_early_arguments(printer, whole);
    const struct jpi_c_symbol *callee = jpi_c_callee(call->operands[0]);
    bool is_foreign = callee ? !callee->is_defined : call->operands[0]->type->opaque != NULL;
    if (is_foreign)
        jpi_c_emit(printer, "((%s)", SPELL(call->type));
    if (callee)
        jpi_c_emit(printer, "%s", jpi_c_spell_symbol(printer->program, callee));
    else
        jpi_c_print_expression(printer, call->operands[0], JPI_C_POSTFIX_PRECEDENCE);
    jpi_c_emit(printer, "(");
    for (size_t i = 1; i < call->count; i++) {
        const struct jpi_c_expression *argument = call->operands[i];
        bool copies = jpi_c_is_large(argument->type) && !jpi_c_is_steady(printer, argument);
        jpi_c_emit(printer, i > 1 ? ", " : "");
        if (copies)
            jpi_c_emit(printer, "jp_c::large<%s>(", SPELL(argument->type));
        jpi_c_print_expression(printer, argument, JPI_C_ASSIGNMENT_PRECEDENCE);
        jpi_c_emit(printer, copies ? ").item" : "");
    }
    jpi_c_emit(printer, is_foreign ? "))" : jpi_c_is_large(call->type) ? ").item" : ")");
    jpi_c_emit(printer, call != whole ? ")" : "");
}

static void print_sequence(struct jpi_c_printer *printer, const struct jpi_c_expression *sequence,
                           bool is_discarded)
{
    for (size_t i = 0; i < sequence->count; i++) {
        jpi_c_emit(printer, i ? ", " : "");
        if (i + 1 < sequence->count || is_discarded)
            jpi_c_print_discarded(printer, sequence->operands[i]);
        else
            jpi_c_print_expression(printer, sequence->operands[i], JPI_C_ASSIGNMENT_PRECEDENCE);
    }
}

void jpi_c_print_discarded(struct jpi_c_printer *printer, const struct jpi_c_expression *expression)
{
    if (expression->kind == JPI_C_ASSIGN)
        print_assignment(printer, expression);
    else if (expression->kind == JPI_C_SEQUENCE)
        print_sequence(printer, expression, true);
    else
        jpi_c_print_expression(printer, expression, JPI_C_ASSIGNMENT_PRECEDENCE);
}

static void print_bare(struct jpi_c_printer *printer, const struct jpi_c_expression *expression)
{
    struct jpi_c_expression *const *operands = expression->operands;
    switch (expression->kind) {
    case JPI_C_INTEGER:
    case JPI_C_REAL:
        return jpi_c_print_number(printer, expression);
    case JPI_C_LOAD:
        return print_load(printer, expression);
    case JPI_C_ADDRESS:
        jpi_c_emit(printer, "(%s)", SPELL(expression->type));
        return print_pointer(printer, operands[0]);
    case JPI_C_CAST:
        return print_cast(printer, expression);
    case JPI_C_NEGATE:
    case JPI_C_COMPLEMENT:
        jpi_c_emit(printer, expression->kind == JPI_C_NEGATE ? "-" : "~");
        return jpi_c_print_expression(printer, operands[0], JPI_C_POSTFIX_PRECEDENCE);
    case JPI_C_BINARY:
        jpi_c_emit(printer, jpi_c_gives_truth(expression->op) ? "static_cast<int>(" : "");
        print_binary(printer, expression);
        return jpi_c_emit(printer, jpi_c_gives_truth(expression->op) ? ")" : "");
    case JPI_C_CONDITIONAL:
        return print_conditional(printer, expression);
    case JPI_C_SEQUENCE:
        return print_sequence(printer, expression, false);
    case JPI_C_PAIR:
        jpi_c_emit(printer, "%s", SPELL(expression->type));
        return print_list(printer, "{", expression, "}");
    case JPI_C_ASSIGN: /* a value in C, and a place in C++ */
        jpi_c_emit(printer,
                   jpi_c_is_large(expression->type) || expression->type->kind == JPI_C_ARRAY ? "(" : "(%s)(",
                   SPELL(expression->type));
        print_assignment(printer, expression);
        return jpi_c_emit(printer, ")");
    case JPI_C_CLEAR:
        jpi_c_emit(printer, "jp_c::clear<%lu, %u>(", jpi_c_size(operands[0]->type),
                   known_align(printer, operands[0]));
        print_pointer(printer, operands[0]);
        return jpi_c_emit(printer, ")");
    case JPI_C_CALL:
        return print_call(printer, expression);
    case JPI_C_FOREIGN:
        jpi_c_emit(printer, expression->is_call ? "((%2$s)%1$s" : "%s", expression->text,
                   SPELL(expression->type));
        return print_list(printer, expression->is_call ? "(" : "", expression,
                          expression->is_call ? "))" : "");
    default:
        return print_place(printer, expression);
    }
}

static int precedence_of(const struct jpi_c_printer *printer, const struct jpi_c_expression *expression)
{
    switch (expression->kind) {
    case JPI_C_SEQUENCE:
        return JPI_C_COMMA_PRECEDENCE;
    case JPI_C_CONDITIONAL:
        return JPI_C_ASSIGNMENT_PRECEDENCE;
    case JPI_C_BINARY:
        return jpi_c_gives_truth(expression->op) || guard_of(printer, expression)
                   ? JPI_C_POSTFIX_PRECEDENCE
                   : jpi_c_operators[expression->op].precedence;
    case JPI_C_ADDRESS:
    case JPI_C_CAST:
    case JPI_C_NEGATE:
    case JPI_C_COMPLEMENT:
    case JPI_C_ASSIGN:
        return JPI_C_UNARY_PRECEDENCE;
    default:
        return JPI_C_POSTFIX_PRECEDENCE;
    }
}

void jpi_c_print_expression(struct jpi_c_printer *printer, const struct jpi_c_expression *expression,
                            int precedence)
{
    bool narrows =
             expression->type->width && expression->kind >= JPI_C_CAST && expression->kind <= JPI_C_BINARY,
         wraps = narrows || precedence_of(printer, expression) < precedence;
    if (narrows)
        jpi_c_emit(printer, "jp_c::narrow<%u>", expression->type->width);
    jpi_c_emit(printer, wraps ? "(" : "");
    print_bare(printer, expression);
    jpi_c_emit(printer, wraps ? ")" : "");
}
