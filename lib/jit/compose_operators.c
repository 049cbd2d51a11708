/* The user's operators, and whether they take and give what the call says. Each gets a function in C that
 * takes the addresses of its operands and passes them on as it wants them. */
#include <stdio.h>

#include "lib/c/preprocessor.h"
#include "lib/jit/composer.h"

struct use {
    struct jpi_composer *composer;
    const struct jpi_op *op;
    struct jpi_c_scope *scope;
    struct jpi_c_symbol *function;
    size_t count; /* of its operands and state */
    struct jpi_c_symbol *glue;
    struct jpi_c_sort_key key;
};

static const struct jpi_type *given(const struct use *use, size_t i)
{
    return i < use->op->count ? use->op->operands[i] : use->op->state;
}

static bool is_bound_array(const struct use *use, size_t i)
{
    return i == use->op->count && use->op->state_kind == JPI_STATE_ARRAY;
}

static void open_scope(struct use *use, struct jpi_c_scope *outer)
{
    struct jpi_c_program *program = use->composer->program;
    use->scope = jpi_c_new_scope(program, outer, true);
    for (size_t i = 0; i < use->count; i++)
        jpi_c_declare_type(program, use->scope,
                           i < use->op->count ? jpi_c_format(program, "jp_type_%c", (int)('a' + i))
                                              : "jp_state",
                           jpi_c_type(use->composer, given(use, i)));
    jpi_c_declare_type(program, use->scope, "jp_type_result", jpi_c_type(use->composer, use->op->result));
}

/* It sees f16 and bf16 as floats, much as C promotes a short. State that is a struct is not copied. */
static void read_expression(struct use *use)
{
    struct jpi_composer *composer = use->composer;
    struct jpi_c_program *program = composer->program;
    const struct jpi_op *op = use->op;
    bool refers = op->state_kind == JPI_STATE_VALUE && jpi_c_type(composer, op->state)->kind == JPI_C_RECORD;
    struct jpi_c_text parameters = {0};
    open_scope(use, composer->scope);
    for (size_t i = 0; i < op->count; i++)
        jpi_c_print(program, &parameters,
                    jpi_is_short_float(op->operands[i]) ? "%1$sfloat %2$c" : "%1$sjp_type_%2$c %2$c",
                    i ? ", " : "", (int)('a' + i));
    if (op->state)
        jpi_c_print(program, &parameters, "%s%s%s", op->count ? ", " : "",
                    op->for_effects && op->state_kind == JPI_STATE_ARRAY ? "" : "const ",
                    refers || op->state_kind == JPI_STATE_ARRAY ? "jp_state *s"
                    : jpi_is_short_float(op->state)             ? "float s"
                                                                : "jp_state s");
    size_t macros = jpi_c_mark_macros(program);
    use->function =
        jpi_c_read_expression(program, jpi_file_of(composer, op->source, jpi_op_owner(op).text, "expression"),
                              use->scope, jpi_c_string(&parameters), refers ? "s" : NULL);
    jpi_c_restore_macros(program, macros);
    if (!use->function)
        jpi_refuse_code(composer, JP_ERROR_COMPILE, "%s is empty", jpi_op_owner(op).text);
}

static void find_function(struct use *use)
{
    struct jpi_composer *composer = use->composer;
    const struct jpi_op *op = use->op;
    const struct jpi_c_source *source =
        jpi_read_source(composer, op->source, jpi_op_owner(op).text, op->name->raw, false);
    open_scope(use, source->scope);
    jpi_c_specialize(composer->program, source, use->scope);
    use->function = jpi_c_find_function(composer->program, use->scope, op->name->raw);
    if (!use->function || !(use->function->is_defined || use->function->is_provided) ||
        use->function->type->prototype->is_unspecified)
        jpi_refuse_code(composer, JP_ERROR_COMPILE, "%s: the source defines no function of that name",
                        jpi_op_owner(op).text);
    size_t count = use->function->type->prototype->parameters.count;
    if (count != use->count)
        jpi_refuse_code(composer, JP_ERROR_TYPE, "%s is given %zu operand%s%s, but has %zu parameter%s",
                        jpi_op_owner(op).text, op->count, op->count == 1 ? "" : "s",
                        op->state ? " and its state" : "", count, count == 1 ? "" : "s");
}

/* A pointer parameter takes its operand's address, unless the operand is itself a pointer of that depth. */
static bool takes_address(struct jpi_c_program *program, const struct jpi_c_type *parameter,
                          const struct jpi_c_type *operand)
{
    return parameter->kind == JPI_C_POINTER &&
           (operand->kind != JPI_C_POINTER ||
            jpi_c_are_compatible(program, jpi_c_unqualified(parameter->target), jpi_c_unqualified(operand)));
}

/* Gives C for the argument, in terms of the pointer jp_N and a type jp_takenN that it declares. */
static const char *pass(struct use *use, struct jpi_c_scope *scope, size_t i)
{
    struct jpi_composer *composer = use->composer;
    struct jpi_c_program *program = composer->program;
    const struct jpi_c_type *parameter = use->function->type->prototype->parameters.items[i]->type,
                            *operand = jpi_c_type(composer, given(use, i));
    bool by_address = !is_bound_array(use, i) && takes_address(program, parameter, operand);
    const struct jpi_c_type *taken = !by_address                             ? parameter
                                     : parameter->target->kind == JPI_C_VOID ? operand
                                                                             : parameter->target;
    if (is_bound_array(use, i) && !jpi_points_to(composer, parameter, given(use, i)))
        jpi_refuse_code(composer, JP_ERROR_TYPE, "%s: the last parameter must point to the bound array's %s",
                        jpi_op_owner(use->op).text, JPI_NAME(given(use, i)));
    if (!is_bound_array(use, i) && !jpi_takes(composer, taken, given(use, i)))
        jpi_refuse_code(
            composer, JP_ERROR_TYPE, "%s: parameter %zu cannot take the %s that it is given: it is %s",
            jpi_op_owner(use->op).text, i + 1, JPI_NAME(given(use, i)), jpi_name_c_type(composer, taken));
    jpi_c_declare_type(program, scope, jpi_c_format(program, "jp_taken%zu", i), jpi_c_unqualified(taken));
    if (!by_address)
        return jpi_c_format(program, "(jp_taken%1$zu)%2$sjp_%1$zu", i, is_bound_array(use, i) ? "" : "*");
    if (parameter->target->qualifiers & JPI_C_CONST &&
        jpi_c_are_compatible(program, jpi_c_unqualified(taken), jpi_c_unqualified(operand)))
        return jpi_c_format(program, "jp_%zu", i);
    return jpi_c_format(program, "(jp_taken%1$zu[]){(jp_taken%1$zu)*jp_%1$zu}", i);
}

/* As jp::convert does. */
static bool converts(struct jpi_c_program *program, const struct jpi_c_type *from,
                     const struct jpi_c_type *to)
{
    if (from->kind == JPI_C_RECORD && to->kind == JPI_C_RECORD && from->record != to->record) {
        const struct jpi_c_record *a = from->record, *b = to->record;
        bool alike = (a->methods && b->methods && a->members.count == b->members.count) ||
                     (a->template_name && b->template_name);
        for (size_t i = 0; alike && i < a->members.count; i++)
            alike = converts(program, a->members.items[i].type, b->members.items[i].type);
        return alike;
    }
    if (from->kind == JPI_C_POINTER)
        return to->kind == JPI_C_POINTER || to->kind == JPI_C_BOOL;
    return (jpi_c_is_arithmetic(from) && jpi_c_is_arithmetic(to)) ||
           jpi_c_are_compatible(program, jpi_c_unqualified(from), jpi_c_unqualified(to));
}

static struct jpi_c_symbol *read_glue(struct use *use)
{
    struct jpi_c_program *program = use->composer->program;
    struct jpi_c_scope *scope = jpi_c_new_scope(program, use->scope, true);
    const struct jpi_c_type *result = use->op->for_effects ? JPI_C_TYPE(VOID) : use->function->type->target;
    const struct jpi_type *wanted = use->op->negated ? JPI_NUMBER(BOOL) : use->op->result;
    struct jpi_c_text parameters = {0}, arguments = {0};
    for (size_t i = 0; i < use->count; i++) {
        jpi_c_print(program, &parameters, "%sconst %s *jp_%zu", i ? ", " : "",
                    i < use->op->count ? jpi_c_format(program, "jp_type_%c", (int)('a' + i)) : "jp_state", i);
        jpi_c_print(program, &arguments, "%s%s", i ? ", " : "", pass(use, scope, i));
    }
    if (!use->op->for_effects && !converts(program, result, jpi_c_type(use->composer, wanted)))
        jpi_refuse_code(use->composer, JP_ERROR_TYPE, "%s: its result does not convert to %s: it is %s",
                        jpi_op_owner(use->op).text, JPI_NAME(wanted), jpi_name_c_type(use->composer, result));
    jpi_c_declare_type(program, scope, "jp_returned",
                       result->kind == JPI_C_LONG_DOUBLE ? jpi_c_type(use->composer, wanted) : result);
    jpi_c_declare(program, scope,
                  (struct jpi_c_symbol){JPI_C_CONSTANT, .name = jpi_c_name(program, "jp_function"),
                                        .value = jpi_c_refer_to(program, use->function)});
    return jpi_c_read_glue(program, scope,
                           jpi_c_format(program, "jp_returned jp_call(%s) { return %sjp_function(%s); }",
                                        jpi_c_string(&parameters), use->op->for_effects ? "(void)" : "",
                                        jpi_c_string(&arguments)));
}

static struct use read_operator(struct jpi_composer *composer, const struct jpi_op *op)
{
    struct use use = {composer, op, .count = op->count + (op->state_kind != JPI_NO_STATE)};
    (op->kind == JPI_OP_FUNCTION ? find_function : read_expression)(&use);
    composer->program->here = (struct jpi_c_location){0};
    use.glue = read_glue(&use);
    jpi_c_reach(composer->program, use.glue);
    return use;
}

/* Replaces a comparator's glue by a function that gives its keys. */
static void take_keys(struct jpi_c_program *program, void *argument)
{
    struct use *use = argument;
    const struct jpi_op *op = use->op;
    struct jpi_c_comparator comparator = {
        use->glue, jpi_c_type(use->composer, op->operands[0]),
        op->state_kind == JPI_STATE_VALUE ? jpi_c_type(use->composer, op->state) : NULL, op->negated,
        jpi_is_arithmetic(op->operands[0])};
    program->here = (struct jpi_c_location){0};
    use->glue = jpi_c_read_glue(program, use->scope,
                                op->state ? "void jp_key(const jp_type_a *jp_1, const jp_state *jp_2) {}"
                                          : "void jp_key(const jp_type_a *jp_1) {}");
    use->key = jpi_c_find_sort_key(program, comparator, use->glue);
}

void jpi_seek_sort_key(struct jpi_composer *composer, const struct jpi_op *less, struct jpi_found_key *found)
{
    struct jpi_c_program *program = composer->program;
    struct use use = read_operator(composer, less);
    jp_status status = jpi_c_try(program, take_keys, &use);
    if (status == JP_ERROR_MEMORY)
        jpi_c_fail_again(program, &program->error);
    found->key = use.key;
    snprintf(found->obstacle, sizeof found->obstacle, "%.99s",
             status == JP_ERROR_UNSUPPORTED ? program->error.cause : "is too intricate");
}

void jpi_compose_operator(struct jpi_composer *composer, const struct jpi_op *op)
{
    struct jpi_c_program *program = composer->program;
    struct use use = read_operator(composer, op);
    if (op->key_bytes) {
        take_keys(program, &use);
        jpi_c_reach(program, use.glue);
    }

    const struct jpi_c_symbol *glue = use.glue;
    struct jpi_c_text parameters = {0}, arguments = {0};
    for (size_t i = op->key_bytes ? 1 : 0; i < use.count; i++) {
        const char *comma = parameters.count ? ", " : "";
        jpi_c_print(program, &parameters, "%s%s const %cjp_%zu", comma,
                    JPI_TYPE_ALIAS(composer->source, given(&use, i)), is_bound_array(&use, i) ? '*' : '&', i);
        jpi_c_print(program, &arguments, "%s%sjp_%zu", comma, is_bound_array(&use, i) ? "" : "&", i);
    }
    const char *result = jpi_c_spell_result(program, glue->type->target);
    jpi_c_print(program, &composer->declarations, "struct %s_function { JP_DEVICE static %s call(%s); };\n",
                JPI_OP_ALIAS(composer->source, op), result, jpi_c_string(&parameters));
    jpi_c_print(program, &composer->definitions, "JP_DEVICE %s %s_function::call(%s) { return %s(%s); }\n",
                result, JPI_OP_ALIAS(composer->source, op), jpi_c_string(&parameters),
                jpi_c_spell_symbol(program, glue), jpi_c_string(&arguments));
}
