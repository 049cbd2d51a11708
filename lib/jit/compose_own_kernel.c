/* The source around a kernel of the caller's. Its parameters that take views and operators are `auto`, which
 * makes it a template; given their types, it is a function whose parameters can be checked. */
#include <inttypes.h>
#include <stdio.h>

#include "lib/jit/source.h"
#include "lib/jit/types.h"

struct jpi_alias jpi_kernel_owner(const struct jpi_own_kernel *kernel)
{
    struct jpi_alias owner;
    snprintf(owner.text, sizeof owner.text, "kernel '%.120s'", kernel->name->raw);
    return owner;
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

static void print_name(struct jpi_source *source, const char *before, const struct jpi_text *name)
{
    jpi_print(&source->text, "%s", before);
    if (source->description->root.own_kernel->cplusplus)
        jpi_print(&source->text, "%s", name->raw);
    else
        jpi_append_identifier(&source->text, name->raw, strlen(name->raw));
}

static void open_namespace(struct jpi_source *source)
{
    const struct jpi_description *description = source->description;
    jpi_print(&source->text, "namespace jp_text%td {",
              description->root.own_kernel->source - description->texts);
}

static void define(struct jpi_source *source, const struct jpi_definition *definition)
{
    jpi_begin_part(source, (struct jpi_part){.status = JP_ERROR_COMPILE},
                   "the name '%.120s' is taken, and cannot be defined", definition->name->raw);
    print_name(source, definition->type ? "using " : "#define ", definition->name);
    if (definition->type)
        jpi_print(&source->text, " = %s;\n", JPI_TYPE_ALIAS(source, definition->type));
    else if (definition->value >= 0)
        jpi_print(&source->text, " %" PRId64 "\n", definition->value);
    else /* the lowest number has no literal */
        jpi_print(&source->text, " (%" PRId64 " - 1)\n", definition->value + 1);
}

void jpi_compose_own_source(struct jpi_source *source, const struct jpi_snippet *snippet)
{
    const struct jpi_own_kernel *kernel = source->description->root.own_kernel;
    open_namespace(source);
    jpi_print(&source->text, " namespace jp_kernel_text {");
    for (size_t i = 0; i < kernel->definition_count; i++)
        define(source, &kernel->definitions[i]);
    jpi_begin_part(source, (struct jpi_part){.snippet = snippet}, "%s", jpi_kernel_owner(kernel).text);
    jpi_print(&source->text, "%s\n\nstatic_assert(true);\n} }\n", jpi_string(&snippet->text));
    for (size_t i = 0; i < kernel->definition_count; i++) {
        if (!kernel->definitions[i].type) {
            print_name(source, "#undef ", kernel->definitions[i].name);
            jpi_print(&source->text, "\n");
        }
    }
}

/* What makes the argument from its member of the call. */
static const char *const makers[] = {[JPI_ARGUMENT_VALUE] = "jp::value_of",
                                     [JPI_ARGUMENT_POINTER] = "jp::pointer_to",
                                     [JPI_ARGUMENT_INPUT] = "jp::input_of",
                                     [JPI_ARGUMENT_OUTPUT] = "jp::output_of",
                                     [JPI_ARGUMENT_OPERATOR] = "jp::operator_of"};

static void find_function(struct jpi_source *source, const struct jpi_own_kernel *kernel)
{
    struct jpi_buffer *text = &source->text;
    size_t generic = 0;
    for (size_t i = 0; i < kernel->argument_count; i++) {
        jpi_print(text,
                  "using jp_given%1$zu = decltype(%2$s(jp::some<jp_call>()." JPI_ARGUMENT_MEMBER "%1$zu));\n",
                  i, makers[kernel->arguments[i].kind]);
        generic += kernel->arguments[i].kind >= JPI_ARGUMENT_INPUT;
    }
    open_namespace(source);
    jpi_print(text, " namespace jp_kernel_text {} using namespace jp_kernel_text; }");
    jpi_begin_part(source, (struct jpi_part){.status = JP_ERROR_COMPILE},
                   "%s: the source defines no function of that name", jpi_kernel_owner(kernel).text);
    jpi_print(text, "namespace jp_entry { using jp_text%td", kernel->source - source->description->texts);
    print_name(source, "::", kernel->name);
    jpi_print(text, "; }");

    jpi_begin_part(source, (struct jpi_part){.status = JP_ERROR_ARGUMENT},
                   "%s: the arguments hold %zu view%s or operator%s, and it needs as many parameters of type "
                   "jp_view or jp_op",
                   jpi_kernel_owner(kernel).text, generic, generic == 1 ? "" : "s", generic == 1 ? "" : "s");
    print_name(source, "constexpr auto jp_address = &jp_entry::", kernel->name);
    for (size_t i = 0, listed = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].kind >= JPI_ARGUMENT_INPUT)
            jpi_print(text, "%sjp_given%zu", listed++ ? ", " : "<", i);
    jpi_print(text, "%s; using jp_function = jp::function<jp_address>; static_assert(sizeof(jp_function));",
              generic ? ">" : "");
}

static void check_argument(struct jpi_source *source, const struct jpi_own_kernel *kernel, size_t i)
{
    static const char *const wanted[] = {[JPI_ARGUMENT_VALUE] = "take a value of type ",
                                         [JPI_ARGUMENT_POINTER] = "point to ",
                                         [JPI_ARGUMENT_INPUT] = "be a jp_view, for items of type ",
                                         [JPI_ARGUMENT_OUTPUT] = "be a jp_view, for items of type ",
                                         [JPI_ARGUMENT_OPERATOR] = "be a jp_op"};
    const struct jpi_argument *argument = &kernel->arguments[i];
    jpi_begin_part(source, (struct jpi_part){.status = JP_ERROR_TYPE, .finding = JPI_FINDS_NUMBER},
                   "%s: for arguments[%zu], parameter %zu must %s%s", jpi_kernel_owner(kernel).text, i, i + 1,
                   wanted[argument->kind], argument->type ? JPI_NAME(argument->type) : "");
    jpi_print(&source->text,
              "static_assert(jp::check_argument<jp_function::parameter<%1$zu>, jp_given%1$zu, %2$s, "
              "%3$u>::passed);",
              i, argument->kind == JPI_ARGUMENT_POINTER ? "true" : "false",
              argument->kind == JPI_ARGUMENT_VALUE ? jpi_lossless_targets(argument->type) : 0);
}

void jpi_compose_own_entry(struct jpi_source *source)
{
    const struct jpi_own_kernel *kernel = source->description->root.own_kernel;
    struct jpi_buffer *text = &source->text;
    find_function(source, kernel);
    jpi_begin_part(source, (struct jpi_part){.status = JP_ERROR_ARGUMENT, .finding = JPI_FINDS_COUNT},
                   "%s is given %zu argument%s", jpi_kernel_owner(kernel).text, kernel->argument_count,
                   kernel->argument_count == 1 ? "" : "s");
    jpi_print(text, "static_assert(jp::check_count<jp_function::count, %zu>::passed);",
              kernel->argument_count);
    for (size_t i = 0; i < kernel->argument_count; i++)
        check_argument(source, kernel, i);

    jpi_print(text,
              "\n#line 1 \"jitprim/entry\"\nJP_DEVICE void jp_run(const jp_call &jp_given) { jp_address(");
    for (size_t i = 0; i < kernel->argument_count; i++)
        jpi_print(text,
                  "%1$sjp::convert<jp_function::parameter<%2$zu>>(%3$s(jp_given." JPI_ARGUMENT_MEMBER
                  "%2$zu))",
                  i ? ", " : "", i, makers[kernel->arguments[i].kind]);
    jpi_print(text, "); }\n");
}
