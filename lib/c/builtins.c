/* The built-ins that neither a macro nor a function can be. The others are in headers/predefined.h. */
#include "lib/c/parser.h"

static void require_count(struct jpi_c_program *program, const struct jpi_c_builtin *builtin,
                          struct jpi_c_expressions arguments, size_t count)
{
    if (arguments.count != count)
        jpi_c_fail(program, "'%s' takes %zu argument%s, and is given %zu", builtin->name, count,
                   count == 1 ? "" : "s", arguments.count);
    for (size_t i = 0; i < count; i++)
        arguments.items[i] = jpi_c_value(program, arguments.items[i]);
}

static struct jpi_c_expression *types_compatible(struct jpi_c_parser *parser)
{
    const struct jpi_c_type *first = jpi_c_unqualified(jpi_c_parse_type_name(parser));
    jpi_c_expect(parser, ",");
    const struct jpi_c_type *second = jpi_c_unqualified(jpi_c_parse_type_name(parser));
    return jpi_c_integer(parser->program, JPI_C_TYPE(INT),
                         jpi_c_are_compatible(parser->program, first, second));
}

static struct jpi_c_expression *choose(struct jpi_c_parser *parser)
{
    bool takes_first = jpi_c_integer_constant(parser)->integer;
    jpi_c_expect(parser, ",");
    struct jpi_c_expression *first = jpi_c_assignment_expression(parser);
    jpi_c_expect(parser, ",");
    struct jpi_c_expression *second = jpi_c_assignment_expression(parser);
    return takes_first ? first : second;
}

static struct jpi_c_expression *fail(struct jpi_c_parser *parser)
{
    return jpi_c_failure(parser->program, jpi_c_string(&jpi_c_string_literal(parser)->image));
}

static struct jpi_c_expression *further_arguments(struct jpi_c_parser *parser)
{
    struct jpi_c_program *program = parser->program;
    if (!parser->body || !program->function->type->prototype->is_variadic)
        jpi_c_fail(program, "va_start needs a function whose parameters end in '...'");
    struct jpi_c_expression *pointer =
        jpi_c_node(program, JPI_C_FOREIGN, jpi_c_pointer_to(program, JPI_C_TYPE(CHAR)), NULL, 0);
    pointer->text = "jp_further";
    return pointer;
}

static struct jpi_c_expression *is_constant(struct jpi_c_program *program,
                                            const struct jpi_c_builtin *builtin,
                                            struct jpi_c_expressions arguments)
{
    require_count(program, builtin, arguments, 1);
    return jpi_c_integer(program, JPI_C_TYPE(INT), jpi_c_is_constant(arguments.items[0]));
}

static struct jpi_c_expression *make_complex(struct jpi_c_program *program,
                                             const struct jpi_c_builtin *builtin,
                                             struct jpi_c_expressions arguments)
{
    require_count(program, builtin, arguments, 2);
    struct jpi_c_expression *real = jpi_c_promote(program, arguments.items[0]);
    if (!jpi_c_is_floating(real->type))
        jpi_c_fail(program, "a complex number's parts must be floats");
    return JPI_C_NODE(program, JPI_C_PAIR, jpi_c_complex_of(program, real->type), real,
                      jpi_c_convert(program, arguments.items[1], real->type, "the imaginary part"));
}

/* In the type that `a + b` would have. Among floats they pass over a NaN, as fmin and fmax do. */
static struct jpi_c_expression *extreme(struct jpi_c_program *program, const struct jpi_c_builtin *builtin,
                                        struct jpi_c_expressions arguments)
{
    require_count(program, builtin, arguments, 2);
    struct jpi_c_expression *a = arguments.items[0], *b = arguments.items[1];
    if (!jpi_c_is_real(a->type) || !jpi_c_is_real(b->type))
        jpi_c_fail(program, "'%s' takes numbers, and is given a '%s' and a '%s'", builtin->name,
                   jpi_c_type_name(program, a->type), jpi_c_type_name(program, b->type));
    const struct jpi_c_type *type = jpi_c_common_type(program, a->type, b->type);
    if (jpi_c_is_floating(type))
        return jpi_c_call_library(program,
                                  jpi_c_format(program, "f%s%s", builtin->name,
                                               type->kind == JPI_C_FLOAT    ? "f"
                                               : type->kind == JPI_C_DOUBLE ? ""
                                                                            : "l"),
                                  arguments.items, 2);
    struct jpi_c_expressions before = {0};
    a = jpi_c_once(program, a, &before);
    b = jpi_c_once(program, b, &before);
    enum jpi_c_operator beats = strcmp(builtin->name, "min") == 0 ? JPI_C_LESS : JPI_C_GREATER;
    return jpi_c_after(program, before, jpi_c_conditional(program, jpi_c_binary(program, beats, a, b), a, b));
}

void jpi_c_declare_builtins(struct jpi_c_program *program)
{
    static const struct jpi_c_builtin builtins[] = {
        {"__builtin_types_compatible_p", .parse = types_compatible},
        {"__builtin_choose_expr", .parse = choose},
        {"__builtin_constant_p", .apply = is_constant},
        {"__builtin_complex", .apply = make_complex},
        {"__jitprim_fail", .parse = fail},
        {"__jitprim_further_arguments", .parse = further_arguments},
        {"min", .apply = extreme},
        {"max", .apply = extreme}};
    for (size_t i = 0; i < JPI_COUNT(builtins); i++)
        jpi_c_declare_builtin(program, &builtins[i]);
}
