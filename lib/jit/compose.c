/* From a description to source: templates, the user's code, checks, the call's struct, and its kernels. */
#include <stdio.h>

#include "lib/jit/source.h"
#include "lib/jit/templates.h"

static void compose_op(struct jpi_source *source, const struct jpi_op *op)
{
    struct jpi_buffer *text = &source->text;
    jpi_print(text, "using %s = ", JPI_OP_ALIAS(source, op));
    if (jpi_is_snippet(op))
        jpi_print(text, "jp::user_op<%s_function", JPI_OP_ALIAS(source, op));
    else
        jpi_print(text,
                  jpi_computes(op->kind) && op->work->kind == JPI_TYPE_TUPLE
                      ? "jp::builtin<jp::by_field<jp::op_%s>, %s"
                      : "jp::builtin<jp::op_%s, %s",
                  jpi_builtin_names[op->kind], JPI_TYPE_ALIAS(source, op->work));
    if (op->key_bytes)
        jpi_print(text, ", jp::unsigned_of<%u>, false", op->key_bytes);
    else
        jpi_print(text, ", %s, %s", op->for_effects ? "void" : JPI_TYPE_ALIAS(source, op->result),
                  op->negated ? "true" : "false");
    if (op->state_kind != JPI_NO_STATE)
        jpi_print(text, ", jp::%s<%s, %u>", op->state_kind == JPI_STATE_VALUE ? "bound" : "bound_array",
                  JPI_TYPE_ALIAS(source, op->state), op->state_at);
    jpi_print(text, ">;\n");
}

/* Spells the view's type. T stands for its item, A for its offset among the values, O for its operator, M for
 * a zip's members, V for the views inside it, and S for the same in slots. */
static const char *const view_patterns[] = {
    [JPI_VIEW_NONE] = "none",
    [JPI_VIEW_ARRAY] = "array<T, A>",
    [JPI_VIEW_STRIDED] = "strided<T, A>",
    [JPI_VIEW_CONSTANT] = "constant<T, A>",
    [JPI_VIEW_COUNTING] = "counting<T, A>",
    [JPI_VIEW_DISCARD] = "discard<T>",
    [JPI_VIEW_RESULT] = "array<T, A>",
    [JPI_VIEW_MAP] = "map<T, O, S>",
    [JPI_VIEW_MAP_OUTPUT] = "map_output<T, O, V>",
    [JPI_VIEW_ZIP] = "zip<M, S>",
    [JPI_VIEW_ZIP_OUTPUT] = "zip_output<M, S>",
    [JPI_VIEW_INDEXED] = "indexed<V>",
    [JPI_VIEW_REVERSE] = "reverse<V, A>",
    [JPI_VIEW_PERMUTE] = "permute<V>",
    [JPI_VIEW_TRANSPOSE] = "transpose<V, A>",
    [JPI_VIEW_LIST] = "list<S>",
};

struct call_composer {
    struct jpi_source *source;
    struct jpi_buffer members;
};

static void compose_view(struct call_composer *composer, const struct jpi_view *view);

static void compose_parts(struct call_composer *composer, const struct jpi_view *view, bool slots)
{
    for (size_t i = 0; i < view->count; i++) {
        jpi_print(&composer->members, "%s", i ? ", " : "");
        if (slots)
            jpi_print(&composer->members, "jp::slot<%zu, ", i);
        compose_view(composer, view->parts[i]);
        jpi_append(&composer->members, ">", slots);
    }
}

static void compose_view(struct call_composer *composer, const struct jpi_view *view)
{
    struct jpi_buffer *members = &composer->members;
    jpi_print(members, "jp::");
    for (const char *letter = view_patterns[view->kind]; *letter; letter++) {
        if (*letter == 'T') {
            jpi_print(members, "%s", JPI_TYPE_ALIAS(composer->source, view->type));
        } else if (*letter == 'A') {
            jpi_print(members, "%u", view->at);
        } else if (*letter == 'O') {
            jpi_print(members, "%s", JPI_OP_ALIAS(composer->source, view->op));
        } else if (*letter == 'M') {
            jpi_print(members, "jp_members%zu", jpi_zip_number(composer->source, view));
        } else if (*letter == 'V' || *letter == 'S') {
            compose_parts(composer, view, *letter == 'S');
        } else {
            jpi_append(members, letter, 1);
        }
    }
}

static void compose_settings(struct jpi_buffer *members, const char *names, const unsigned *values)
{
    while (*(names += strspn(names, ", "))) {
        int length = (int)strcspn(names, ", ");
        jpi_print(members, "static constexpr unsigned %.*s = %u;\n", length, names, *values++);
        names += length;
    }
}

static void compose_call(struct jpi_source *source)
{
    const struct jpi_root *root = &source->description->root;
    struct call_composer composer = {.source = source};
    size_t made_from_values = 0;
    for (const struct jpi_member *member = root->last_member; member; member = jpi_previous_member(member)) {
        if (member->kind == JPI_MEMBER_SETTINGS) {
            compose_settings(&composer.members, member->name, member->settings);
            continue;
        }
        if (member->kind == JPI_MEMBER_VIEW)
            compose_view(&composer, member->view);
        else
            jpi_print(&composer.members, "%s", JPI_OP_ALIAS(source, member->op));
        jpi_print(&composer.members, " %s;\n", member->name);
        made_from_values++;
    }

    struct jpi_buffer *text = &source->text;
    jpi_print(text, "\n#line 1 \"jitprim/call\"\n");
    for (const struct jpi_op *op = root->last_op; op; op = op->previous)
        compose_op(source, op);
    jpi_print(text, "struct jp_call {\nstatic constexpr unsigned threads = %u;\n%s", root->threads,
              jpi_string(&composer.members));
    jpi_print(text, "JP_DEVICE static jp_call from(const char *values) { return {");
    while (made_from_values--)
        jpi_print(text, "values, ");
    jpi_print(text, "}; }\n};\n");
    text->failed |= composer.members.failed;
    jpi_buffer_free(&composer.members);
}

struct jpi_alias jpi_entry_name(const struct jpi_root *root, const char *kernel)
{
    if (root->own_kernel && kernel == root->algorithm->kernels[0])
        kernel = root->own_kernel->name->raw;
    /* The caller's name may have letters that an assembler does not take. */
    int plain = (int)strspn(kernel, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    struct jpi_alias name;
    snprintf(name.text, sizeof name.text, "%s__%.*s", root->function, plain, kernel);
    return name;
}

static void compose_staging_kernel(struct jpi_buffer *text, const struct jpi_root *root, const char *kernel)
{
    jpi_print(text,
              "JP_KERNEL(%1$s, %2$u, 1, jp::staging_argument)\n"
              "{ JP_KERNEL_ENTRY\njp::%3$s<%2$u>(argument);\n}\n",
              jpi_entry_name(root, kernel).text, root->threads, kernel);
}

static void compose_kernel(struct jpi_buffer *text, const struct jpi_root *root, size_t index)
{
    const char *kernel = root->algorithm->kernels[index];
    jpi_print(text,
              "JP_KERNEL(%1$s, %2$u, %3$u, jp_argument)\n{ JP_KERNEL_ENTRY\n"
              "jp::%4$s(jp_c::jp_user::jp_call::from(argument.values()), argument.place(), "
              "argument.args<::jp_%4$s_args>());\n}\n",
              jpi_entry_name(root, kernel).text, root->threads, root->resident[index], kernel);
}

/* Each part of a module would have its own. */
static bool has_variables(const struct jpi_c_program *program)
{
    for (size_t i = 0; program && i < program->reached.count; i++)
        if (program->reached.items[i]->kind == JPI_C_VARIABLE && program->reached.items[i]->is_written)
            return true;
    return program && program->failures.count;
}

static void compose_kernels(struct jpi_source *source)
{
    const struct jpi_root *root = &source->description->root;
    struct jpi_buffer *text = &source->text;
    jpi_print(text, "using jp_argument = jp::kernel_argument<%u, %s>;\n",
              root->staged || !root->value_bytes ? 1 : root->value_bytes, root->staged ? "true" : "false");
    jpi_print(text, "#ifndef JP_PARTS\n#define JP_PARTS 1\n#define JP_PART 0\n#endif\n#if JP_PART == 0\n");
    const char *const *kernels = root->algorithm->kernels;
    for (size_t i = 0; i < JPI_MOST_KERNELS && kernels[i]; i++) {
        if (!jpi_is_cut(kernels[i]))
            compose_kernel(text, root, i);
        else if (!has_variables(source->program))
            jpi_print(text, "#endif\n#if JP_PART == %zu %% JP_PARTS\n", ++source->cuts);
    }
    if (jpi_has_stage_values(root))
        compose_staging_kernel(text, root, "stage_values");
    if (root->reads_count)
        compose_staging_kernel(text, root, "save_count");
    jpi_print(text, "#endif\n");
}

jp_status jpi_compose(struct jpi_source *source, const struct jpi_description *description,
                      const struct jpi_target *target, struct jpi_headers *headers)
{
    static const char *const platforms[] = {
        [JPI_AMD] = "AMD", [JPI_NVIDIA] = "NVIDIA", [JPI_SERIAL] = "CPU", [JPI_FIBERS] = "CPU"};
    *source = (struct jpi_source){.description = description, .target = target};
    jp_status status = jpi_compose_snippets(source, target, headers);
    if (status)
        return status;
    struct jpi_buffer *text = &source->text;
    jpi_print(text, "#define JP_PLATFORM_%s\n#define JP_WAVE_SIZE %u\n", platforms[target->platform],
              target->wave_size);
    if (target->platform == JPI_SERIAL && source->program && source->program->addresses_locals)
        jpi_print(text, "#define JP_ADDRESSES_LOCALS\n");
    if (description->root.own_kernel)
        jpi_compose_block_shape(source);
    const char *templates[4] = {description->root.algorithm->template_name};
    size_t count = 1;
    if (description->text_count)
        templates[count++] = "snippet/calling.h";
    if (source->needs_library)
        templates[count++] = "snippet/c_library.h";
    if (source->program && source->program->failures.count)
        templates[count++] = "snippet/assertions.h";
    jpi_append_templates(text, templates, count);

    /* The inner namespace lets the names of a kernel in C++ hide those of C's library. */
    jpi_print(text, "namespace jp_c { namespace jp_user { namespace {\n%s",
              jpi_c_string(&source->before_call));
    compose_call(source);
    jpi_print(text, "%s} } }\n", jpi_c_string(&source->after_call));
    compose_kernels(source);
    return text->failed ? jpi_out_of_memory() : JP_OK;
}
