/* The user's code. Each source has a namespace of its own, so that two may use the same names. What a
 * type's source declares, macros too, is seen by all that follows; an operator's is seen by nothing else. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/jit/declarations.h"
#include "lib/jit/source.h"
#include "lib/jit/templates.h"
#include "lib/jit/tokens.h"
#include "lib/jit/types.h"

struct composer {
    struct jpi_source *source;
    enum jpi_platform platform;
    jp_status status;
    struct jpi_buffer structs;
    struct jpi_buffer macros, functions; /* the sets of names that the library and the types define */
    bool type_done[JPI_MOST_TYPES];
    bool defines_type[JPI_MOST_TEXTS]; /* and has been composed */
};

static size_t index_of(const struct composer *composer, const struct jpi_text *text)
{
    return text - composer->source->description->texts;
}

static bool give_meaning_of_c(struct composer *composer, struct jpi_snippet *snippet, bool of_type)
{
    return jpi_order_designators(snippet, &composer->structs) &&
           jpi_settle_functions(snippet, &composer->functions, of_type ? &composer->functions : NULL) &&
           (composer->platform != JPI_AMD || jpi_guard_operators(snippet));
}

static const struct jpi_snippet *rewritten(struct composer *composer, const struct jpi_text *text,
                                           const char *owner, bool of_type)
{
    struct jpi_snippet *snippet = &composer->source->snippets[index_of(composer, text)];
    if (snippet->original.data || composer->status)
        return snippet;
    bool whole = jpi_snippet_rewrite(snippet, text);
    if (whole && snippet->fault)
        composer->status = jpi_fail_in_snippet(snippet, owner, snippet->fault_at, snippet->fault,
                                               (int)strlen(snippet->fault));
    else if (!whole || (!snippet->cplusplus && !give_meaning_of_c(composer, snippet, of_type)) ||
             (!of_type && !jpi_rename_macros(snippet, &composer->macros)) ||
             (snippet->of_kernel && !jpi_mark_votes(snippet)))
        composer->status = jpi_out_of_memory();
    if (of_type)
        jpi_append(&composer->macros, snippet->macros.data, snippet->macros.size);
    return snippet;
}

static void learn_librarys_macros(struct composer *composer)
{
    struct jpi_declaration each = {.end = jpi_template_text("snippet/c_macros.h")};
    while (jpi_next_declaration(&each))
        jpi_add_name(&composer->macros, each.name);
}

/* Gives an operator's macros their start or their end. NVRTC ignores #pragma push_macro. */
static void scope_macros(struct composer *composer, const struct jpi_snippet *snippet, bool start)
{
    struct jpi_buffer *text = &composer->source->text;
    for (struct jpi_token name = jpi_token_after(jpi_token_at(jpi_string(&snippet->macros)));
         name.kind == JPI_TOKEN_WORD; name = jpi_token_after(name)) {
        bool inherited = jpi_has_name(&composer->macros, name);
        if (!start)
            jpi_print(text, "\n#undef %s%.*s\n", inherited ? JPI_OWN_MACRO : "", (int)name.length,
                      name.start);
        else if (inherited)
            jpi_print(text, "\n#ifdef %2$.*1$s\n#define " JPI_OWN_MACRO "%2$.*1$s %2$.*1$s\n#endif\n",
                      (int)name.length, name.start);
    }
}

static void append_declarations(struct jpi_source *source, const struct jpi_snippet *snippet,
                                const char *function, const char *owner)
{
    jpi_begin_part(source, (struct jpi_part){.snippet = snippet}, "%s", owner);
    jpi_append_declarations(&source->text, snippet, function);
    /* So that a last declaration that is left open fails here. The blank line ends any continued one. */
    jpi_print(&source->text, "\n\nstatic_assert(true);\n");
}

static const struct jpi_op *function_in(const struct composer *composer, const struct jpi_text *text)
{
    const struct jpi_op *op = composer->source->description->root.last_op;
    while (op && (op->kind != JPI_OP_FUNCTION || op->source != text))
        op = op->previous;
    return op;
}

static void compose_type_source(struct composer *composer, const struct jpi_type *type)
{
    struct jpi_source *source = composer->source;
    size_t index = index_of(composer, type->source);
    const struct jpi_op *op = function_in(composer, type->source);
    char owner[400];
    snprintf(owner, sizeof owner, "%s%stype '%s'", op ? jpi_op_owner(op).text : "", op ? " and " : "",
             JPI_NAME(type));
    const struct jpi_snippet *snippet = rewritten(composer, type->source, owner, true);
    jpi_print(&source->text, "namespace jp_text%zu {", index);
    append_declarations(source, snippet, NULL, owner);
    jpi_print(&source->text, "} using namespace jp_text%zu;\n", index);
    composer->defines_type[index] = true;
}

static void compose_user_type(struct composer *composer, const struct jpi_type *type)
{
    struct jpi_source *source = composer->source;
    size_t index = index_of(composer, type->source);
    if (!composer->defines_type[index])
        compose_type_source(composer, type);
    const char *name = type->name->raw, *space = strrchr(name, ' '), *word = space ? space + 1 : name;
    jpi_begin_part(source, (struct jpi_part){.status = JP_ERROR_COMPILE},
                   "the source of type '%s' does not define it", name);
    jpi_print(&source->text, "namespace jp_text%zu { using jp_named_%s = %.*s", index,
              JPI_TYPE_ALIAS(source, type), (int)(word - name), name);
    jpi_append_identifier(&source->text, word, strlen(word));
    jpi_print(&source->text, "; } using %1$s = jp_named_%1$s; static_assert(sizeof(%1$s));\n",
              JPI_TYPE_ALIAS(source, type));
}

static void compose_tuple(struct jpi_source *source, const struct jpi_type *type)
{
    struct jpi_buffer *text = &source->text;
    jpi_print(text, "struct %s {\n", JPI_TYPE_ALIAS(source, type));
    for (size_t i = 0; i < type->count; i++)
        jpi_print(text, "    %s f%zu;\n", JPI_TYPE_ALIAS(source, type->parts[i]), i);
    jpi_print(text, "    static constexpr int jp_fields = %zu;\n", type->count);
    jpi_print(text, "    template <class jp_to> JP_DEVICE jp_to jp_convert() const { return {");
    for (size_t i = 0; i < type->count; i++)
        jpi_print(text, "jp::convert<decltype(jp_to::f%1$zu)>(f%1$zu), ", i);
    jpi_print(text,
              "}; }\n    template <class jp_test> JP_DEVICE bool jp_any(const %s &jp_other, jp_test jp_f) "
              "const { return ",
              JPI_TYPE_ALIAS(source, type));
    for (size_t i = 0; i < type->count; i++)
        jpi_print(text, "jp_f(f%1$zu, jp_other.f%1$zu) || ", i);
    jpi_print(text, "false; }\n};\n");
}

static void compose_type(struct composer *composer, const struct jpi_type *type)
{
    struct jpi_source *source = composer->source;
    if (type->kind == JPI_TYPE_NUMBER)
        return;
    size_t index = jpi_type_index(source->description, type);
    if (composer->type_done[index])
        return;
    composer->type_done[index] = true;
    for (size_t i = 0; i < type->count; i++)
        compose_type(composer, type->parts[i]);
    if (type->kind == JPI_TYPE_USER)
        compose_user_type(composer, type);
    else if (type->kind == JPI_TYPE_TUPLE)
        compose_tuple(source, type);
    else
        jpi_print(&source->text, "using %s = jp::indexed_item<%s>;\n", JPI_TYPE_ALIAS(source, type),
                  JPI_TYPE_ALIAS(source, type->parts[0]));
}

static void open_ops_namespace(struct jpi_source *source, const struct jpi_op *op)
{
    jpi_print(&source->text, "namespace %s_text {\n", JPI_OP_ALIAS(source, op));
    for (size_t i = 0; i < op->count; i++)
        jpi_print(&source->text, "using jp_type_%c = %s;\n", (int)('a' + i),
                  JPI_TYPE_ALIAS(source, op->operands[i]));
    jpi_print(&source->text, "using jp_type_result = %s;\n", JPI_TYPE_ALIAS(source, op->result));
}

/* Ends the operator's namespace, and gives its function an alias outside it. */
static void export_function(struct jpi_source *source, const struct jpi_op *op, const char *name)
{
    jpi_begin_part(source, (struct jpi_part){.status = JP_ERROR_COMPILE},
                   "%s: the source defines no function of that name", jpi_op_owner(op).text);
    jpi_print(&source->text, "using jp_found = jp::function<%s>; static_assert(sizeof(jp_found));\n", name);
    jpi_print(&source->text, "} using %1$s_function = %1$s_text::jp_found;\n", JPI_OP_ALIAS(source, op));
}

static void compose_expression(struct composer *composer, const struct jpi_op *op)
{
    struct jpi_source *source = composer->source;
    const struct jpi_snippet *snippet = rewritten(composer, op->source, jpi_op_owner(op).text, false);
    const char *text = jpi_string(&snippet->text);
    if (!composer->status && !text[strspn(text, " \t\n;")])
        composer->status = jpi_fail(JP_ERROR_COMPILE, "%s is empty", jpi_op_owner(op).text);
    open_ops_namespace(source, op);
    jpi_print(&source->text, "JP_DEVICE auto jp_expression(");
    for (size_t i = 0; i < op->count; i++)
        jpi_print(&source->text, "%1$sjp::promoted<jp_type_%2$c> %2$c", i ? ", " : "", (int)('a' + i));
    if (op->state_kind == JPI_STATE_VALUE)
        jpi_print(&source->text, ", const jp::promoted<%s> &s", JPI_TYPE_ALIAS(source, op->state));
    else if (op->state_kind == JPI_STATE_ARRAY)
        jpi_print(&source->text, ", const %s *s", JPI_TYPE_ALIAS(source, op->state));
    jpi_print(&source->text, ") { return");
    scope_macros(composer, snippet, true);
    jpi_begin_part(source, (struct jpi_part){.snippet = snippet}, "%s", jpi_op_owner(op).text);
    jpi_print(&source->text, "%s\n\n; }", text);
    scope_macros(composer, snippet, false);
    export_function(source, op, "jp_expression");
}

static void compose_function(struct jpi_source *source, const struct jpi_op *op,
                             const struct jpi_snippet *snippet, size_t index)
{
    struct jpi_buffer name = {0};
    jpi_append_identifier(&name, op->name->raw, strlen(op->name->raw));
    jpi_print(&source->text, "namespace jp_text%zu {\n", index);
    open_ops_namespace(source, op);
    append_declarations(source, snippet, jpi_string(&name), jpi_op_owner(op).text);
    export_function(source, op, jpi_string(&name));
    jpi_print(&source->text, "} using jp_text%zu::%s_function;\n", index, JPI_OP_ALIAS(source, op));
    source->text.failed |= name.failed;
    jpi_buffer_free(&name);
}

/* This operator, and the earlier ones with the same source. */
static void compose_functions(struct composer *composer, const struct jpi_op *last)
{
    struct jpi_source *source = composer->source;
    size_t index = index_of(composer, last->source);
    const struct jpi_snippet *snippet = rewritten(composer, last->source, jpi_op_owner(last).text, false);
    bool own = !composer->defines_type[index];
    if (own) {
        scope_macros(composer, snippet, true);
        jpi_print(&source->text, "namespace jp_text%zu {", index);
        append_declarations(source, snippet, NULL, jpi_op_owner(last).text);
        jpi_print(&source->text, "}\n");
    }
    for (const struct jpi_op *op = last; op; op = op->previous)
        if (op->kind == JPI_OP_FUNCTION && op->source == last->source)
            compose_function(source, op, snippet, index);
    if (own)
        scope_macros(composer, snippet, false);
}

static void compose_own_kernel(struct composer *composer, const struct jpi_own_kernel *kernel)
{
    size_t index = index_of(composer, kernel->source);
    bool shared = composer->defines_type[index] || function_in(composer, kernel->source);
    if (shared && (kernel->definition_count || kernel->cplusplus) && !composer->status)
        composer->status =
            jpi_fail(JP_ERROR_ARGUMENT,
                     "%s: its source is a type's or an operator's too, so it must be C with no "
                     "definitions",
                     jpi_kernel_owner(kernel).text);
    if (shared)
        return;
    const struct jpi_snippet *snippet =
        rewritten(composer, kernel->source, jpi_kernel_owner(kernel).text, false);
    scope_macros(composer, snippet, true);
    jpi_compose_own_source(composer->source, snippet);
    scope_macros(composer, snippet, false);
}

jp_status jpi_compose_snippets(struct jpi_source *source, enum jpi_platform platform)
{
    const struct jpi_description *description = source->description;
    struct composer composer = {.source = source, .platform = platform};
    source->snippets = calloc(description->text_count + 1, sizeof *source->snippets);
    if (!source->snippets)
        return jpi_out_of_memory();
    if (description->root.own_kernel) {
        struct jpi_snippet *own =
            &source->snippets[index_of(&composer, description->root.own_kernel->source)];
        own->of_kernel = true;
        own->cplusplus = description->root.own_kernel->cplusplus;
    }
    if (description->text_count)
        learn_librarys_macros(&composer);

    /* A source that holds functions too comes late, since they may mention the call's other types. */
    for (size_t i = 0; i < description->type_count; i++)
        if (description->types[i]->kind == JPI_TYPE_USER &&
            !function_in(&composer, description->types[i]->source))
            compose_type(&composer, description->types[i]);
    for (size_t i = 0; i < description->type_count; i++)
        compose_type(&composer, description->types[i]);

    for (const struct jpi_op *op = description->root.last_op; op; op = op->previous) {
        if (op->kind == JPI_OP_EXPRESSION)
            compose_expression(&composer, op);
        else if (op == function_in(&composer, op->source))
            compose_functions(&composer, op);
    }
    if (description->root.own_kernel)
        compose_own_kernel(&composer, description->root.own_kernel);

    /* With nothing inherited, this ends the types' macros under their own names. */
    source->text.failed |= composer.macros.failed;
    jpi_buffer_free(&composer.macros);
    for (size_t i = 0; i < description->text_count; i++)
        if (composer.defines_type[i])
            scope_macros(&composer, &source->snippets[i], false);
    jpi_buffer_free(&composer.structs);
    jpi_buffer_free(&composer.functions);
    return composer.status;
}
