/* The user's code. Each source has a namespace of its own, so that two may use the same names. What a
 * type's source declares, macros too, is seen by all that follows; an operator's is seen by nothing else. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/jit/source.h"
#include "lib/jit/types.h"

struct composer {
    struct jpi_source *source;
    jp_status status;
    struct jpi_buffer structs;
    bool type_done[JPI_MOST_TYPES];
    enum { WAITING, DONE_FOR_OP, DONE_FOR_TYPE } text_done[JPI_MOST_TEXTS];
};

static size_t index_of(const struct composer *composer, const struct jpi_text *text)
{
    return text - composer->source->description->texts;
}

static const struct jpi_snippet *rewritten(struct composer *composer, const struct jpi_text *text,
                                           const char *owner)
{
    struct jpi_snippet *snippet = &composer->source->snippets[index_of(composer, text)];
    if (snippet->original.data || composer->status)
        return snippet;
    if (!jpi_snippet_rewrite(snippet, text) || !jpi_order_designators(snippet, &composer->structs))
        composer->status = jpi_out_of_memory();
    else if (snippet->fault)
        composer->status = jpi_fail_in_snippet(snippet, owner, snippet->fault_at, snippet->fault,
                                               (int)strlen(snippet->fault));
    return snippet;
}

/* Between these two, a snippet's new macros come and go. NVRTC ignores #pragma push_macro. */
#define NOTE_MACROS "\n#undef jp_had%1$zu_%2$s\n#ifdef %2$s\n#define jp_had%1$zu_%2$s\n#endif\n"
#define DROP_MACROS "\n#ifndef jp_had%1$zu_%2$s\n#undef %2$s\n#endif\n"

static void for_each_macro(struct jpi_source *source, const struct jpi_snippet *snippet, const char *format)
{
    for (size_t at = 0; at < snippet->macros.size; at += strlen(snippet->macros.data + at) + 1)
        jpi_print(&source->text, format, (size_t)(snippet - source->snippets), snippet->macros.data + at);
}

static void append_snippet(struct jpi_source *source, const struct jpi_snippet *snippet, size_t start,
                           size_t end, const char *owner)
{
    struct jpi_position position = jpi_position_of(jpi_string(&snippet->text), start);
    jpi_begin_part(source, (struct jpi_part){.snippet = snippet}, position.line, "%s", owner);
    jpi_print(&source->text, "%*s", (int)position.column - 1, "");
    jpi_append(&source->text, jpi_string(&snippet->text) + start, end - start);
}

static const struct jpi_op *function_in(const struct composer *composer, const struct jpi_text *text)
{
    const struct jpi_op *op = composer->source->description->root.last_op;
    while (op && (op->kind != JPI_OP_FUNCTION || op->source != text))
        op = op->previous;
    return op;
}

/* Declarations that mention an operand's type wait for an operator to use them. */
static void compose_type_source(struct composer *composer, const struct jpi_type *type)
{
    struct jpi_source *source = composer->source;
    size_t index = index_of(composer, type->source);
    const struct jpi_op *op = function_in(composer, type->source);
    char owner[400];
    snprintf(owner, sizeof owner, "%s%stype '%s'", op ? jpi_op_owner(op).text : "", op ? " and " : "",
             JPI_NAME(type));
    const struct jpi_snippet *snippet = rewritten(composer, type->source, owner);
    for_each_macro(source, snippet, NOTE_MACROS);
    jpi_print(&source->text, "namespace jp_text%zu {", index);
    append_snippet(source, snippet, 0, snippet->head_size, owner);
    jpi_print(&source->text, "\n\n} using namespace jp_text%zu;\n", index);
    composer->text_done[index] = DONE_FOR_TYPE;
}

static void compose_user_type(struct composer *composer, const struct jpi_type *type)
{
    struct jpi_source *source = composer->source;
    size_t index = index_of(composer, type->source);
    if (!composer->text_done[index])
        compose_type_source(composer, type);
    const char *name = type->name->raw, *space = strrchr(name, ' '), *word = space ? space + 1 : name;
    jpi_begin_part(source, (struct jpi_part){.status = JP_ERROR_COMPILE}, 1,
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
    size_t index = 0;
    while (type->kind != JPI_TYPE_NUMBER && source->description->types[index] != type)
        index++;
    if (type->kind == JPI_TYPE_NUMBER || composer->type_done[index])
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

/* Ends the namespace that holds the operator's function, and gives the function an alias outside it. */
static void export_function(struct jpi_source *source, const struct jpi_op *op, const char *scope,
                            const char *name)
{
    jpi_begin_part(source, (struct jpi_part){.status = JP_ERROR_COMPILE}, 1,
                   "%s: the source defines no function of that name", jpi_op_owner(op).text);
    jpi_print(&source->text, "using jp_found = jp::function<");
    jpi_append_identifier(&source->text, name, strlen(name));
    jpi_print(&source->text,
              ">; static_assert(sizeof(jp_found));\n} using %s_function = %s_text::jp_found;%s\n",
              JPI_OP_ALIAS(source, op), JPI_OP_ALIAS(source, op), scope);
}

static void compose_expression(struct composer *composer, const struct jpi_op *op)
{
    struct jpi_source *source = composer->source;
    const struct jpi_snippet *snippet = rewritten(composer, op->source, jpi_op_owner(op).text);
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
    for_each_macro(source, snippet, NOTE_MACROS);
    append_snippet(source, snippet, 0, snippet->text.size, jpi_op_owner(op).text);
    jpi_print(&source->text, "\n\n; }");
    for_each_macro(source, snippet, DROP_MACROS);
    export_function(source, op, "", "jp_expression");
}

/* A source is composed once, unless it depends on its operands' types. */
static void compose_function(struct composer *composer, const struct jpi_op *op)
{
    struct jpi_source *source = composer->source;
    size_t index = index_of(composer, op->source);
    struct jpi_alias owner = jpi_op_owner(op);
    const struct jpi_snippet *snippet = rewritten(composer, op->source, owner.text);
    bool generic = snippet->head_size < snippet->text.size;
    bool shared_with_type = composer->text_done[index] == DONE_FOR_TYPE;
    size_t start = shared_with_type ? snippet->head_size : 0;

    jpi_print(&source->text, "namespace jp_text%zu {\n", index);
    if (generic)
        open_ops_namespace(source, op);
    if (generic || !composer->text_done[index]) {
        if (!shared_with_type)
            for_each_macro(source, snippet, NOTE_MACROS);
        append_snippet(source, snippet, start, snippet->text.size, owner.text);
        jpi_print(&source->text, "\n\nstatic_assert(true);");
        if (!shared_with_type)
            for_each_macro(source, snippet, DROP_MACROS);
    }
    if (!generic && !composer->text_done[index])
        composer->text_done[index] = DONE_FOR_OP;
    if (!generic)
        open_ops_namespace(source, op);
    char scope[256];
    snprintf(scope, sizeof scope, " } using jp_text%zu::%s_function;", index, JPI_OP_ALIAS(source, op));
    export_function(source, op, scope, op->name->raw);
}

jp_status jpi_compose_snippets(struct jpi_source *source)
{
    const struct jpi_description *description = source->description;
    struct composer composer = {.source = source};
    source->snippets = calloc(description->text_count + 1, sizeof *source->snippets);
    if (!source->snippets)
        return jpi_out_of_memory();

    /* A source that holds functions too comes late, since they may mention the call's other types. */
    for (size_t i = 0; i < description->type_count; i++)
        if (description->types[i]->kind == JPI_TYPE_USER &&
            !function_in(&composer, description->types[i]->source))
            compose_type(&composer, description->types[i]);
    for (size_t i = 0; i < description->type_count; i++)
        compose_type(&composer, description->types[i]);

    for (const struct jpi_op *op = description->root.last_op; op; op = op->previous)
        if (jpi_is_snippet(op))
            (op->kind == JPI_OP_FUNCTION ? compose_function : compose_expression)(&composer, op);
    for (size_t i = 0; i < description->text_count; i++)
        if (composer.text_done[i] == DONE_FOR_TYPE)
            for_each_macro(source, &source->snippets[i], DROP_MACROS);
    jpi_buffer_free(&composer.structs);
    return composer.status;
}
