/* The source around a kernel of the caller's, and whether its parameters take its arguments. Those that take
 * views and operators get their types from the arguments. */
#include <inttypes.h>

#include "lib/c/parser.h"
#include "lib/c/preprocessor.h"
#include "lib/jit/composer.h"

/* What makes the argument from its member of the call. */
static const char *const makers[] = {[JPI_ARGUMENT_VALUE] = "jp::value_of",
                                     [JPI_ARGUMENT_POINTER] = "jp::pointer_to",
                                     [JPI_ARGUMENT_INPUT] = "jp::input_of",
                                     [JPI_ARGUMENT_OUTPUT] = "jp::output_of",
                                     [JPI_ARGUMENT_OPERATOR] = "jp::operator_of"};

static const struct jpi_own_kernel *kernel_of(const struct jpi_composer *composer)
{
    return composer->source->description->root.own_kernel;
}

const char *jpi_kernel_owner(struct jpi_composer *composer)
{
    return jpi_c_format(composer->program, "kernel '%.120s'", kernel_of(composer)->name->raw);
}

void jpi_compose_block_shape(struct jpi_source *source)
{
    const struct jpi_root *root = &source->description->root;
    const uint32_t *block = root->own_kernel->block;
    jpi_print(
        &source->text,
        "#define JP_BLOCK_X %u\n#define JP_BLOCK_Y %u\n#define JP_BLOCK_Z %u\n#define JP_BLOCK_THREADS %u\n",
        block[0], block[1], block[2], root->threads);
}

static size_t generic_count(const struct jpi_own_kernel *kernel)
{
    size_t count = 0;
    for (size_t i = 0; i < kernel->argument_count; i++)
        count += kernel->arguments[i].kind >= JPI_ARGUMENT_INPUT;
    return count;
}

/* The checks, which we make for a kernel in C and the compiler makes for one in C++. */

static struct jpi_check function_check(struct jpi_composer *composer)
{
    return (struct jpi_check){JP_ERROR_COMPILE,
                              .message = jpi_c_format(composer->program,
                                                      "%s: the source defines no function of that name",
                                                      jpi_kernel_owner(composer))};
}

static struct jpi_check generic_check(struct jpi_composer *composer)
{
    size_t count = generic_count(kernel_of(composer));
    return (struct jpi_check){
        JP_ERROR_ARGUMENT, .message = jpi_c_format(composer->program,
                                                   "%1$s: the arguments hold %2$zu view%3$s or operator%3$s, "
                                                   "and it needs as many parameters of type jp_view or jp_op",
                                                   jpi_kernel_owner(composer), count, count == 1 ? "" : "s")};
}

static struct jpi_check count_check(struct jpi_composer *composer)
{
    size_t count = kernel_of(composer)->argument_count;
    return (struct jpi_check){JP_ERROR_ARGUMENT, JPI_FINDS_COUNT,
                              jpi_c_format(composer->program, "%s is given %zu argument%s",
                                           jpi_kernel_owner(composer), count, count == 1 ? "" : "s")};
}

static struct jpi_check argument_check(struct jpi_composer *composer, size_t i)
{
    static const char *const wanted[] = {[JPI_ARGUMENT_VALUE] = "take a value of type ",
                                         [JPI_ARGUMENT_POINTER] = "point to ",
                                         [JPI_ARGUMENT_INPUT] = "be a jp_view, for items of type ",
                                         [JPI_ARGUMENT_OUTPUT] = "be a jp_view, for items of type ",
                                         [JPI_ARGUMENT_OPERATOR] = "be a jp_op"};
    const struct jpi_argument *argument = &kernel_of(composer)->arguments[i];
    return (struct jpi_check){JP_ERROR_TYPE, JPI_FINDS_NUMBER,
                              jpi_c_format(composer->program,
                                           "%s: for arguments[%zu], parameter %zu must %s%s",
                                           jpi_kernel_owner(composer), i, i + 1, wanted[argument->kind],
                                           argument->type ? JPI_NAME(argument->type) : "")};
}

static const char *value_of(struct jpi_c_program *program, const struct jpi_definition *definition)
{
    /* The lowest number has no literal. */
    return definition->value >= 0 ? jpi_c_format(program, "%" PRId64, definition->value)
                                  : jpi_c_format(program, "(%" PRId64 " - 1)", definition->value + 1);
}

static const struct jpi_c_type *type_of_argument(struct jpi_composer *composer, size_t i)
{
    struct jpi_c_program *program = composer->program;
    const struct jpi_argument *argument = &kernel_of(composer)->arguments[i];
    struct jpi_c_opaque opaque = {"jp_view", jpi_c_format(program, "jp_given%zu", i),
                                  .is_output = argument->kind == JPI_ARGUMENT_OUTPUT};
    if (argument->kind != JPI_ARGUMENT_OPERATOR) {
        opaque.item = jpi_c_type(composer, argument->type);
        return argument->kind < JPI_ARGUMENT_INPUT ? opaque.item : jpi_c_opaque_type(program, opaque);
    }
    const struct jpi_member *member = composer->source->description->root.last_member;
    while (strcmp(member->name, jpi_c_format(program, JPI_ARGUMENT_MEMBER "%zu", i)) != 0)
        member = jpi_previous_member(member);
    const struct jpi_c_type **operands = jpi_c_allocate(program, member->op->count * sizeof *operands);
    for (size_t j = 0; j < member->op->count; j++)
        operands[j] = jpi_c_type(composer, member->op->operands[j]);
    return jpi_c_opaque_type(program, (struct jpi_c_opaque){"jp_op", opaque.spelling,
                                                            .operand_count = member->op->count, operands,
                                                            jpi_c_type(composer, member->op->result)});
}

static struct jpi_c_symbol *find_c_function(struct jpi_composer *composer)
{
    struct jpi_c_program *program = composer->program;
    const struct jpi_own_kernel *kernel = kernel_of(composer);
    composer->scope = jpi_c_new_scope(program, composer->scope, true);
    for (const struct jpi_definition *each = kernel->definitions;
         each < kernel->definitions + kernel->definition_count; each++) {
        if (each->type && jpi_c_name(program, each->name->raw)->keyword)
            jpi_refuse_code(composer, JP_ERROR_COMPILE, "the name '%.120s' is taken, and cannot be defined",
                            each->name->raw);
        if (each->type)
            jpi_c_declare_type(program, composer->scope, each->name->raw, jpi_c_type(composer, each->type));
        else
            jpi_c_define_lazily(program,
                                jpi_c_format(program, "%s %s", each->name->raw, value_of(program, each)));
    }
    const struct jpi_c_source *source =
        jpi_read_source(composer, kernel->source, jpi_kernel_owner(composer), kernel->name->raw, false);
    struct jpi_c_symbol *function = jpi_c_find_function(program, source->scope, kernel->name->raw);
    if (!function || !function->is_defined)
        jpi_refuse_code(composer, JP_ERROR_COMPILE, "%s", function_check(composer).message);
    return function;
}

static struct jpi_c_symbol *fit_c_function(struct jpi_composer *composer, struct jpi_c_symbol *function)
{
    struct jpi_c_program *program = composer->program;
    const struct jpi_own_kernel *kernel = kernel_of(composer);
    const struct jpi_c_prototype *prototype = function->type->prototype;
    size_t count = prototype->parameters.count, generic = 0;
    for (size_t i = 0; i < count; i++)
        generic += prototype->parameters.items[i]->type == JPI_C_TYPE(INFERRED) ||
                   prototype->parameters.items[i]->type->plain == JPI_C_TYPE(INFERRED);
    if (generic < generic_count(kernel) || (generic && !generic_count(kernel)))
        jpi_refuse_code(composer, JP_ERROR_ARGUMENT, "%s", generic_check(composer).message);
    if (count != kernel->argument_count || prototype->is_variadic)
        jpi_refuse_code(composer, JP_ERROR_ARGUMENT, "%s, but has %zu parameter%s",
                        count_check(composer).message, count, count == 1 ? "" : "s");
    struct jpi_c_expressions arguments = {0};
    for (size_t i = 0; i < count; i++)
        JPI_C_PUSH(program, arguments,
                   jpi_c_node(program, JPI_C_FOREIGN, type_of_argument(composer, i), NULL, 0));
    function = generic ? jpi_c_instantiate(program, function, arguments) : function;
    for (size_t i = 0; i < count; i++) {
        const struct jpi_argument *argument = &kernel->arguments[i];
        const struct jpi_c_type *parameter = function->type->prototype->parameters.items[i]->type;
        if (argument->kind >= JPI_ARGUMENT_INPUT
                ? parameter != arguments.items[i]->type
                : !(argument->kind == JPI_ARGUMENT_VALUE ? jpi_takes : jpi_points_to)(composer, parameter,
                                                                                      argument->type))
            jpi_refuse_code(composer, JP_ERROR_TYPE, "%s: it is %s", argument_check(composer, i).message,
                            jpi_name_c_type(composer, parameter));
    }
    return function;
}

static void begin_check(struct jpi_composer *composer, struct jpi_check check)
{
    jpi_c_print(composer->program, &composer->definitions, "\n#line 1 \"" JPI_CHECK_LABEL "%zu\"\n",
                composer->source->checks.count);
    JPI_C_PUSH(composer->program, composer->source->checks, check);
}

static void compose_cplusplus_source(struct jpi_composer *composer)
{
    struct jpi_c_program *program = composer->program;
    const struct jpi_own_kernel *kernel = kernel_of(composer);
    const struct jpi_definition *end = kernel->definitions + kernel->definition_count;
    struct jpi_c_text defined = {0};
    for (const struct jpi_definition *each = kernel->definitions; each < end; each++)
        jpi_c_print(program, &defined, each->type ? "using %s = %s;\n" : "#undef %1$s\n#define %1$s %2$s\n",
                    each->name->raw,
                    each->type ? JPI_TYPE_ALIAS(composer->source, each->type) : value_of(program, each));
    jpi_compose_cplusplus(composer, jpi_c_string(&defined));
    for (const struct jpi_definition *each = kernel->definitions; each < end; each++)
        if (!each->type)
            jpi_c_print(program, &composer->definitions, "#undef %s\n", each->name->raw);
}

/* A bit for each built-in type that this one converts to with no loss of range. */
static uint32_t lossless_targets(const struct jpi_type *type)
{
    uint32_t lossless = 0;
    for (int number = 0; number < JP_NOT_A_NUMBER; number++)
        lossless |= (uint32_t)jpi_converts(type, &jpi_numbers[number], JPI_KEEPING_RANGE) << number;
    return lossless;
}

/* Its parameters that take views and operators are `auto`, which makes it a template. */
static void check_cplusplus_function(struct jpi_composer *composer)
{
    struct jpi_c_program *program = composer->program;
    const struct jpi_own_kernel *kernel = kernel_of(composer);
    struct jpi_c_text *text = &composer->definitions;
    begin_check(composer, function_check(composer));
    jpi_c_print(program, text, "namespace jp_entry { using jp_types::jp_kernel::%s; }", kernel->name->raw);
    begin_check(composer, generic_check(composer));
    jpi_c_print(program, text, "constexpr auto jp_address = &jp_entry::%s", kernel->name->raw);
    for (size_t i = 0, listed = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].kind >= JPI_ARGUMENT_INPUT)
            jpi_c_print(program, text, "%sjp_given%zu", listed++ ? ", " : "<", i);
    jpi_c_print(program, text,
                "%s; using jp_function = jp::function<jp_address>; static_assert(sizeof(jp_function));",
                generic_count(kernel) ? ">" : "");
    begin_check(composer, count_check(composer));
    jpi_c_print(program, text, "static_assert(jp::check_count<jp_function::count, %zu>::passed);",
                kernel->argument_count);
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const struct jpi_argument *argument = &kernel->arguments[i];
        begin_check(composer, argument_check(composer, i));
        jpi_c_print(program, text,
                    "static_assert(jp::check_argument<jp_function::parameter<%1$zu>, jp_given%1$zu, %2$s, "
                    "%3$u>::passed);",
                    i, argument->kind == JPI_ARGUMENT_POINTER ? "true" : "false",
                    argument->kind == JPI_ARGUMENT_VALUE ? lossless_targets(argument->type) : 0);
    }
}

void jpi_compose_own_kernel(struct jpi_composer *composer)
{
    struct jpi_c_program *program = composer->program;
    const struct jpi_own_kernel *kernel = kernel_of(composer);
    if (composer->sources[kernel->source - composer->source->description->texts] &&
        (kernel->definition_count || kernel->cplusplus))
        jpi_refuse_code(
            composer, JP_ERROR_ARGUMENT,
            "%s: its source is a type's or an operator's too, so it must be C with no definitions",
            jpi_kernel_owner(composer));
    for (size_t i = 0; i < kernel->argument_count; i++)
        jpi_c_print(program, &composer->source->after_call,
                    "using jp_given%1$zu = decltype(%2$s(jp::some<jp_call>()." JPI_ARGUMENT_MEMBER
                    "%1$zu));\n",
                    i, makers[kernel->arguments[i].kind]);
    struct jpi_c_symbol *function =
        kernel->cplusplus ? NULL : fit_c_function(composer, find_c_function(composer));
    if (function) {
        jpi_c_reach(program, function);
    } else {
        compose_cplusplus_source(composer);
        check_cplusplus_function(composer);
    }
    jpi_c_print(program, &composer->definitions,
                "\n#line 1 \"jitprim/entry\"\nJP_DEVICE void jp_run(const jp_call &jp_given) { %s(",
                function ? jpi_c_spell_symbol(program, function) : "jp_address");
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const char *type =
            function ? jpi_c_spell_object(program, function->type->prototype->parameters.items[i]->type)
                     : jpi_c_format(program, "jp_function::parameter<%zu>", i);
        jpi_c_print(program, &composer->definitions,
                    "%sjp::convert<%s>(%s(jp_given." JPI_ARGUMENT_MEMBER "%zu))", i ? ", " : "", type,
                    makers[kernel->arguments[i].kind], i);
    }
    jpi_c_print(program, &composer->definitions, "); }\n");
}
