/* The built-ins that neither a macro nor a function can be. The others are in headers/predefined.h. */
#include "lib/c/parser.h"

static void require_count(struct jpc_program *program, const struct jpc_builtin *builtin,
                          struct jpc_expressions arguments, size_t count)
{
    if (arguments.count != count)
        jpc_fail(program, "'%s' takes %zu argument%s, and is given %zu", builtin->name, count,
                 count == 1 ? "" : "s", arguments.count);
    for (size_t i = 0; i < count; i++)
        arguments.items[i] = jpc_value(program, arguments.items[i]);
}

static struct jpc_expression *types_compatible(struct jpc_parser *parser)
{
    const struct jpc_type *first = jpc_unqualified(jpc_parse_type_name(parser));
    jpc_expect(parser, ",");
    const struct jpc_type *second = jpc_unqualified(jpc_parse_type_name(parser));
    return jpc_integer(parser->program, JPC_TYPE(INT), jpc_are_compatible(parser->program, first, second));
}

static struct jpc_expression *choose(struct jpc_parser *parser)
{
    bool takes_first = jpc_integer_constant(parser)->integer;
    jpc_expect(parser, ",");
    struct jpc_expression *first = jpc_assignment_expression(parser);
    jpc_expect(parser, ",");
    struct jpc_expression *second = jpc_assignment_expression(parser);
    return takes_first ? first : second;
}

static struct jpc_expression *fail(struct jpc_parser *parser)
{
    return jpc_failure(parser->program, jpc_string(&jpc_string_literal(parser)->image));
}

static struct jpc_expression *further_arguments(struct jpc_parser *parser)
{
    struct jpc_program *program = parser->program;
    if (!parser->body || !program->function->type->prototype->is_variadic)
        jpc_fail(program, "va_start needs a function whose parameters end in '...'");
    struct jpc_expression *pointer =
        jpc_node(program, JPC_FOREIGN, jpc_pointer_to(program, JPC_TYPE(CHAR)), NULL, 0);
    pointer->text = "jp_further";
    return pointer;
}

static struct jpc_expression *is_constant(struct jpc_program *program, const struct jpc_builtin *builtin,
                                          struct jpc_expressions arguments)
{
    require_count(program, builtin, arguments, 1);
    return jpc_integer(program, JPC_TYPE(INT), jpc_is_constant(arguments.items[0]));
}

static struct jpc_expression *make_complex(struct jpc_program *program, const struct jpc_builtin *builtin,
                                           struct jpc_expressions arguments)
{
    require_count(program, builtin, arguments, 2);
    struct jpc_expression *real = jpc_promote(program, arguments.items[0]);
    if (!jpc_is_floating(real->type))
        jpc_fail(program, "a complex number's parts must be floats");
    return JPC_NODE(program, JPC_PAIR, jpc_complex_of(program, real->type), real,
                    jpc_convert(program, arguments.items[1], real->type, "the imaginary part"));
}

/* In the type that `a + b` would have. Among floats they pass over a NaN, as fmin and fmax do. */
static struct jpc_expression *extreme(struct jpc_program *program, const struct jpc_builtin *builtin,
                                      struct jpc_expressions arguments)
{
    require_count(program, builtin, arguments, 2);
    struct jpc_expression *a = arguments.items[0], *b = arguments.items[1];
    if (!jpc_is_real(a->type) || !jpc_is_real(b->type))
        jpc_fail(program, "'%s' takes numbers, and is given a '%s' and a '%s'", builtin->name,
                 jpc_type_name(program, a->type), jpc_type_name(program, b->type));
    const struct jpc_type *type = jpc_common_type(program, a->type, b->type);
    if (jpc_is_floating(type))
        return jpc_call_library(program,
                                jpc_format(program, "f%s%s", builtin->name,
                                           type->kind == JPC_FLOAT    ? "f"
                                           : type->kind == JPC_DOUBLE ? ""
                                                                      : "l"),
                                arguments.items, 2);
    struct jpc_expressions before = {0};
    a = jpc_once(program, a, &before);
    b = jpc_once(program, b, &before);
    enum jpc_operator beats = strcmp(builtin->name, "min") == 0 ? JPC_LESS : JPC_GREATER;
    return jpc_after(program, before, jpc_conditional(program, jpc_binary(program, beats, a, b), a, b));
}

void jpc_declare_builtins(struct jpc_program *program)
{
    static const struct jpc_builtin builtins[] = {{"__builtin_types_compatible_p", .parse = types_compatible},
                                                  {"__builtin_choose_expr", .parse = choose},
                                                  {"__builtin_constant_p", .apply = is_constant},
                                                  {"__builtin_complex", .apply = make_complex},
                                                  {"__jitprim_fail", .parse = fail},
                                                  {"__jitprim_further_arguments", .parse = further_arguments},
                                                  {"min", .apply = extreme},
                                                  {"max", .apply = extreme}};
    for (size_t i = 0; i < JPI_COUNT(builtins); i++)
        jpc_declare_builtin(program, &builtins[i]);
}
