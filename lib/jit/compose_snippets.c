/* The user's code. What a type's source declares, macros too, is seen by all that follows; an operator's is
 * seen by nothing else. */
#include "lib/c/library.h"
#include "lib/c/preprocessor.h"
#include "lib/jit/composer.h"

/* Any source may hold a kernel, or have been written for HIP or CUDA. */
static const char gpu_words[] = "#define __global__\n"
                                "#define __device__\n"
                                "#define __host__\n"
                                "#define __forceinline__ inline\n"
                                "#define __launch_bounds__(...)\n"
                                "#define __shared__ __jitprim_shared\n"
                                "#define JP_SHARED __jitprim_shared\n"
                                "#define jp_item_of(view) __typeof_unqual__((view)[0])\n"
                                "typedef __auto_type jp_view, jp_op;\n";

const struct jpi_c_file *jpi_file_of(struct jpi_composer *composer, const struct jpi_text *text,
                                     const char *owner, const char *title)
{
    struct jpi_c_file file = {text->raw, .owner = jpi_c_format(composer->program, "%s", owner)};
    return jpi_c_add_file(composer->program, file, strlen(text->raw),
                          jpi_c_format(composer->program, "%.80s.c", title));
}

struct jpi_c_source *jpi_read_source(struct jpi_composer *composer, const struct jpi_text *text,
                                     const char *owner, const char *title, bool of_type)
{
    struct jpi_c_source **source = &composer->sources[text - composer->source->description->texts];
    if (*source)
        return *source;
    size_t macros = jpi_c_mark_macros(composer->program);
    *source =
        jpi_c_read_source(composer->program, jpi_file_of(composer, text, owner, title), composer->scope);
    if (of_type)
        composer->scope = (*source)->scope;
    else
        jpi_c_restore_macros(composer->program, macros);
    return *source;
}

const struct jpi_op *jpi_function_in(const struct jpi_description *description, const struct jpi_text *text)
{
    const struct jpi_op *op = description->root.last_op;
    while (op && (op->kind != JPI_OP_FUNCTION || op->source != text))
        op = op->previous;
    return op;
}

static void open_library(struct jpi_composer *composer, const struct jpi_target *target)
{
    struct jpi_c_program *program = composer->program;
    const struct jpi_root *root = &composer->source->description->root;
    composer->scope = jpi_c_open_library(program);
    jpi_c_extend_library(program, gpu_words);
    for (int i = 0; i < JPI_MOST_OPERANDS; i++)
        jpi_c_name(program, jpi_c_format(program, "jp_type_%c", 'a' + i))->is_type_parameter = true;
    jpi_c_name(program, "jp_type_result")->is_type_parameter = true;
    if (!root->own_kernel)
        return;
    const uint32_t *block = root->own_kernel->block;
    jpi_declare_kernel_builtins(program);
    jpi_c_extend_library(
        program,
        jpi_c_format(program,
                     "#define JP_BLOCK_X %1$u\n#define JP_BLOCK_Y %2$u\n#define JP_BLOCK_Z %3$u\n"
                     "#define JP_BLOCK_THREADS %4$u\n#define JP_WAVE_SIZE %5$u\nenum { warpSize = %5$u };\n",
                     block[0], block[1], block[2], root->threads, target->wave_size));
}

struct job {
    struct jpi_composer composer;
    const struct jpi_target *target;
    const char *member;
    struct jpi_layout *layout;
    const struct jpi_op *less;
    struct jpi_found_key *key;
    struct jpi_inference *inference;
};

static void begin(struct jpi_c_program *program, struct job *job)
{
    struct jpi_composer *composer = &job->composer;
    const struct jpi_description *description = composer->source->description;
    composer->program = program;
    composer->sources = jpi_c_allocate(program, description->text_count * sizeof *composer->sources);
    composer->types = jpi_c_allocate(program, description->type_count * sizeof *composer->types);
    if (description->text_count || job->member)
        open_library(composer, job->target);
    jpi_read_types(composer);
}

static void compose(struct jpi_c_program *program, void *argument)
{
    struct jpi_composer *composer = &((struct job *)argument)->composer;
    struct jpi_source *source = composer->source;
    begin(program, argument);
    jpi_compose_types(composer);
    for (const struct jpi_op *op = source->description->root.last_op; op; op = op->previous)
        if (jpi_is_snippet(op))
            jpi_compose_operator(composer, op);
    if (source->description->root.own_kernel)
        jpi_compose_own_kernel(composer);
    struct jpi_c_printed printed = jpi_c_print_program(program);
    jpi_c_print(program, &source->before_call, "%s%s", printed.types, jpi_c_string(&composer->declarations));
    if (source->description->text_count)
        jpi_c_print(program, &source->after_call,
                    "JP_SNIPPETS_BEGIN\n%s\n#line 1 \"jitprim/glue\"\nJP_SNIPPETS_END\n%s", printed.code,
                    jpi_c_string(&composer->definitions));
    source->needs_library = source->cplusplus || jpi_c_needs_library(program);
}

static void measure(struct jpi_c_program *program, void *argument)
{
    struct job *job = argument;
    begin(program, job);
    const struct jpi_c_type *type = jpi_c_type(&job->composer, job->composer.unmeasured);
    *job->layout = (struct jpi_layout){jpi_c_size(type), jpi_c_align(type), 0};
    if (job->member)
        job->layout->offset = jpi_c_offset_of(
            program, type,
            jpi_file_of(&job->composer, &(struct jpi_text){.raw = job->member}, "member", "member"));
}

static void seek_sort_key(struct jpi_c_program *program, void *argument)
{
    struct job *job = argument;
    begin(program, job);
    jpi_seek_sort_key(&job->composer, job->less, job->key);
}

static void infer(struct jpi_c_program *program, void *argument)
{
    struct job *job = argument;
    begin(program, job);
    job->inference->result =
        jpi_infer_result(&job->composer, job->inference->op, job->inference->untyped_state);
}

static jp_status run(struct job *job, struct jpi_headers *headers,
                     void (*work)(struct jpi_c_program *, void *))
{
    struct jpi_source *source = job->composer.source;
    const struct jpi_own_kernel *kernel = source->description->root.own_kernel;
    enum jpi_platform platform = job->target->platform;
    jpi_description_key(source->description, headers->description);
    source->program = jpi_c_create(
        (struct jpi_c_options){jpi_find_header, headers, JPI_LABEL,
                               .short_long_double = platform == JPI_AMD || platform == JPI_NVIDIA,
                               .lacks_printf = platform == JPI_AMD, .guards_operators = platform == JPI_AMD,
                               .guards_comparisons = platform == JPI_AMD || platform == JPI_NVIDIA,
                               .guards_products = platform == JPI_SERIAL,
                               .guards_for_host = platform == JPI_SERIAL || platform == JPI_FIBERS,
                               .keeps_member_names = kernel && kernel->cplusplus});
    if (!source->program)
        return jpi_out_of_memory();
    jp_status status = jpi_c_try(source->program, work, job);
    if (!status)
        return JP_OK;
    const struct jpi_c_error *error = &source->program->error;
    struct jpi_buffer message = {0};
    jpi_c_describe_error(error, &message);
    /* What is wrong with a member's name is no fault of the source's. */
    if (status == JP_ERROR_COMPILE && error->location.file &&
        strcmp(error->location.file->owner, "member") == 0)
        status = JP_ERROR_ARGUMENT;
    status = message.failed ? jpi_out_of_memory() : jpi_fail(status, "%s", message.data);
    jpi_buffer_free(&message);
    return status;
}

jp_status jpi_compose_snippets(struct jpi_source *source, const struct jpi_target *target,
                               struct jpi_headers *headers)
{
    if (!source->description->text_count && !source->description->type_count)
        return JP_OK;
    return run(&(struct job){{.source = source}, .target = target}, headers, compose);
}

jp_status jpi_find_layout(const struct jpi_description *description, const struct jpi_target *target,
                          struct jpi_headers *headers, const struct jpi_type *type, const char *member,
                          struct jpi_layout *layout)
{
    struct jpi_source source = {.description = description};
    jp_status status =
        run(&(struct job){{&source, .unmeasured = type}, target, member, .layout = layout}, headers, measure);
    jpi_source_free(&source);
    return status;
}

jp_status jpi_find_sort_key(const struct jpi_description *description, const struct jpi_target *target,
                            struct jpi_headers *headers, const struct jpi_op *less,
                            struct jpi_found_key *found)
{
    struct jpi_source source = {.description = description};
    jp_status status =
        run(&(struct job){{.source = &source}, target, .less = less, .key = found}, headers, seek_sort_key);
    jpi_source_free(&source);
    return status;
}

jp_status jpi_find_result_type(const struct jpi_description *description, const struct jpi_target *target,
                               struct jpi_headers *headers, struct jpi_inference *inference)
{
    struct jpi_source source = {.description = description};
    jp_status status =
        run(&(struct job){{.source = &source}, target, .inference = inference}, headers, infer);
    jpi_source_free(&source);
    return status;
}
