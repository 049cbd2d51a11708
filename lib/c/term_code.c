/* From a term back to the tree.
 *
 * A radix sort works out a key in several kernels, and would leave its arrays if they disagreed. So what C
 * leaves undefined gets one meaning here, and a key that calls the user's functions is compiled only once. */
#include "lib/c/terms.h"

#define QUICK_FUNCTIONS \
    " abs labs llabs fabs fabsf fmin fminf fmax fmaxf floor floorf ceil ceilf trunc truncf rint rintf " \
    "sqrtf fma " \
    "fmaf isnan isinf isfinite signbit __builtin_popcount __builtin_popcountl __builtin_popcountll "

enum { MOST_INLINED_OPERATIONS = 64 };

/* The whole body, or one way of a choice. */
struct block {
    const struct block *outer;
    struct jpi_c_expressions before;
};

struct writer {
    struct jpi_c_terms *terms;
    struct jpi_c_program *program;
    const struct jpi_c_prototype *prototype;
    struct block body;
    size_t operations;
    bool looks_up;
};

static struct jpi_c_expression *code_of(struct writer *writer, struct block *block, struct jpi_c_term *term);

static struct jpi_c_expression *read_at(struct writer *writer, struct jpi_c_expression *address,
                                        const struct jpi_c_term *read)
{
    struct jpi_c_program *program = writer->program;
    const struct jpi_c_type *bytes = jpi_c_aligned(program, JPI_C_TYPE(CHAR), read->align);
    struct jpi_c_expression *whole =
        jpi_c_dereference(program, jpi_c_cast(program, address, jpi_c_pointer_to(program, bytes)));
    struct jpi_c_member *member =
        JPI_C_NEW(program, struct jpi_c_member, .type = read->type, .bit = read->field_bit,
                  .width = read->width, .is_bit_field = read->width > 0, .is_nested = true);
    writer->looks_up |= read->may_fault;
    return JPI_C_NODE(program, JPI_C_LOAD, read->type, jpi_c_part(program, whole, member));
}

static struct jpi_c_expression *without_sign(struct jpi_c_program *program, struct jpi_c_expression *value)
{
    return jpi_c_is_integer(value->type)
               ? jpi_c_cast(program, value, jpi_c_integer_of_size(value->type->size, false))
               : value;
}

static struct jpi_c_expression *binary(struct jpi_c_program *program, enum jpi_c_operator op,
                                       struct jpi_c_expression *left, struct jpi_c_expression *right)
{
    if (jpi_c_is_shift(op))
        right = jpi_c_binary(program, JPI_C_BIT_AND, right,
                             jpi_c_integer(program, JPI_C_TYPE(INT), 8 * left->type->size - 1));
    bool may_overflow =
        op == JPI_C_ADD || op == JPI_C_SUBTRACT || op == JPI_C_MULTIPLY || op == JPI_C_SHIFT_LEFT;
    if (may_overflow && jpi_c_is_integer(left->type))
        return jpi_c_binary(program, op, without_sign(program, left), without_sign(program, right));
    return jpi_c_binary(program, op, left, right);
}

static struct jpi_c_expression *call(struct writer *writer, const struct jpi_c_term *term,
                                     struct jpi_c_expression **arguments)
{
    struct jpi_c_program *program = writer->program;
    struct jpi_c_symbol *function = term->symbol;
    if (!function) {
        struct jpi_c_expression *rank = JPI_C_NODE(program, JPI_C_FOREIGN, term->type, arguments[0]);
        rank->text = "jp::rank_of";
        rank->is_call = true;
        return rank;
    }
    if (!function->is_provided ||
        !jpi_c_is_among(function->name->text, function->name->length, QUICK_FUNCTIONS))
        writer->operations += MOST_INLINED_OPERATIONS;
    const struct jpi_c_prototype *prototype = function->type->prototype;
    for (size_t i = 0; i < prototype->parameters.count; i++)
        arguments[i] = jpi_c_cast(program, arguments[i], prototype->parameters.items[i]->type);
    return jpi_c_call(program, jpi_c_refer_to(program, function),
                      (struct jpi_c_expressions){arguments, term->count, 0});
}

static struct jpi_c_expression *way_of_choice(struct writer *writer, const struct block *outer,
                                              struct jpi_c_term *term)
{
    struct block *block = JPI_C_NEW(writer->program, struct block, .outer = outer);
    struct jpi_c_expression *value = code_of(writer, block, term);
    return jpi_c_after(writer->program, block->before, value);
}

static struct jpi_c_expression *operation(struct writer *writer, struct block *block, struct jpi_c_term *term)
{
    struct jpi_c_program *program = writer->program;
    struct jpi_c_expression **operands = jpi_c_allocate(program, term->count * sizeof *operands);
    for (size_t i = 0; i < term->count; i++)
        operands[i] = term->kind == JPI_C_TERM_CHOICE && i ? way_of_choice(writer, block, term->operands[i])
                                                           : code_of(writer, block, term->operands[i]);
    switch (term->kind) {
    case JPI_C_TERM_CONSTANT:
        return jpi_c_constant_of(writer->terms, term);
    case JPI_C_TERM_ARGUMENT:
        return jpi_c_refer_to(program, writer->prototype->parameters.items[term->number == JPI_C_STATE]);
    case JPI_C_TERM_STATIC:
        return jpi_c_address_of(program, jpi_c_refer_to(program, term->symbol));
    case JPI_C_TERM_READ:
        return read_at(writer, operands[0], term);
    case JPI_C_TERM_CAST:
        if (jpi_c_is_floating(term->operands[0]->type) && jpi_c_is_integer(term->type) &&
            term->type->kind != JPI_C_BOOL && term->type->size < sizeof(int))
            return jpi_c_cast(program, operands[0], JPI_C_TYPE(INT));
        return operands[0];
    case JPI_C_TERM_NEGATE:
        return jpi_c_unary(program, '-', without_sign(program, operands[0]));
    case JPI_C_TERM_BINARY:
        return binary(program, term->op, operands[0], operands[1]);
    case JPI_C_TERM_CHOICE:
        return jpi_c_conditional(program, operands[0], operands[1], operands[2]);
    case JPI_C_TERM_CALL:
        return call(writer, term, operands);
    case JPI_C_TERM_UNSET:
        jpi_c_give_up(writer->terms, "may read a variable that it has not set");
    default:
        jpi_c_give_up(writer->terms, JPI_C_TOO_INTRICATE);
    }
}

/* What cannot fault is worked out once, in front. The rest stays under the conditions that it had. */
static struct jpi_c_expression *code_of(struct writer *writer, struct block *block, struct jpi_c_term *term)
{
    struct jpi_c_program *program = writer->program;
    jpi_c_step(writer->terms);
    if (jpi_c_is_safe(writer->terms, term))
        block = &writer->body;
    struct jpi_c_expression *code = NULL;
    for (const struct block *around = block; around && !code; around = around->outer)
        code = jpi_c_get(program, around, term);
    if (code)
        return code;
    code = jpi_c_cast(program, operation(writer, block, term), term->type);
    /* An address with a constant offset stays in sight of the compiler, which can then keep the item in
     * registers. */
    if (term->count && !jpi_c_is_aggregate(term->type) && !(term->is_transient && term->depth == 1)) {
        code = jpi_c_once(program, code, &block->before);
        writer->operations += term->kind != JPI_C_TERM_CAST;
    }
    jpi_c_put(program, block, term, code);
    return code;
}

bool jpi_c_define_as(struct jpi_c_terms *terms, struct jpi_c_symbol *function, struct jpi_c_term *result)
{
    struct jpi_c_program *program = terms->program;
    struct writer *writer =
        JPI_C_NEW(program, struct writer, terms, program, .prototype = function->type->prototype);
    program->here = (struct jpi_c_location){0};
    struct jpi_c_expression *value = code_of(writer, &writer->body, result);
    function->type = jpi_c_derive(program, *function->type, value->type);
    function->body = jpi_c_statement(program, JPI_C_BLOCK, NULL);
    for (size_t i = 0; i < writer->body.before.count; i++)
        jpi_c_evaluate(program, function->body, writer->body.before.items[i]);
    jpi_c_add_statement(program, function->body, jpi_c_statement(program, JPI_C_RETURN, value));
    bool takes_long = writer->operations > MOST_INLINED_OPERATIONS;
    function->inlining = takes_long ? JPI_C_NEVER_INLINE : JPI_C_ALWAYS_INLINE;
    return takes_long || writer->looks_up;
}
