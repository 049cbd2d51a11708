/* A call as one line of JSON, in the terms of the public header. The call has checked all that it uses, so
 * what is faulty here is of no account, and is written as null. */
#include <inttypes.h>

#include "lib/api/arguments.h"
#include "lib/call/call.h"
#include "lib/record/record.h"

struct writer {
    struct jpi_buffer *out;    /* the line, or `types` */
    struct jpi_buffer types;   /* the user's, each after those that it uses */
    struct jpi_buffer written; /* their addresses, in that order */
    unsigned depth;            /* of the type at hand */
    size_t count;              /* of the call's arrays */
};

#define PUT(...) jpi_print(writer->out, __VA_ARGS__)

/* Begins an item of a list, or a member of an object. */
static void next(struct writer *writer, const char *key)
{
    const struct jpi_buffer *out = writer->out;
    if (out->size && !strchr("[{", out->data[out->size - 1]))
        PUT(",");
    if (key)
        PUT("\"%s\":", key);
}

/* Takes a character from UTF-8. Gives 0 at the end, and -1 for what is no UTF-8. */
static int32_t take_character(const unsigned char **text)
{
    static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
    int32_t first = *(*text)++, more = first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3, point = first & 0x3F >> more;
    if (first < 0xC0 || first > 0xF4)
        return first < 0x80 ? first : -1;
    for (int32_t i = 0; i < more; i++) {
        if (**text >> 6 != 2)
            return -1;
        point = point << 6 | (*(*text)++ & 0x3F);
    }
    return point < least[more] || point > 0x10FFFF || (point >= 0xD800 && point < 0xE000) ? -1 : point;
}

/* In ASCII, which no editor encodes or normalizes into another snippet. */
static void put_character(struct writer *writer, int32_t point)
{
    if (point == '"' || point == '\\' || point == '\n')
        PUT("\\%c", point == '\n' ? 'n' : point);
    else if (point >= ' ' && point <= '~')
        jpi_append(writer->out, &(char){(char)point}, 1);
    else if (point < 0x10000)
        PUT("\\u%04x", point);
    else
        PUT("\\u%04x\\u%04x", 0xD800 + ((point - 0x10000) >> 10), 0xDC00 + (point & 0x3FF));
}

/* JSON's strings are Unicode, and a snippet's comments may be in any encoding. */
static void put_text(struct writer *writer, const char *key, const char *text)
{
    if (!text)
        return;
    const unsigned char *start = (const unsigned char *)text, *at = start;
    int32_t point;
    while ((point = take_character(&at)) > 0)
        ;
    bool is_utf8 = point == 0;
    next(writer, key);
    PUT(is_utf8 ? "\"" : "[");
    for (at = start; is_utf8 && *at;)
        put_character(writer, take_character(&at));
    for (; *at; at++)
        PUT(at[1] ? "%d," : "%d", *at);
    PUT(is_utf8 ? "\"" : "]");
}

static void put_type(struct writer *writer, const jp_type *type);

static void put_types(struct writer *writer, const char *key, const jp_type *const *types, size_t most)
{
    if (!types)
        return;
    next(writer, key);
    PUT("[");
    for (size_t i = 0; i < most && types[i]; i++) {
        next(writer, NULL);
        put_type(writer, types[i]);
    }
    PUT("]");
}

/* Gives its index among the line's types. */
static size_t define_type(struct writer *writer, const jp_type *type)
{
    const jp_type *const *written = (const jp_type *const *)writer->written.data;
    for (size_t i = 0; i < writer->written.size / sizeof type; i++)
        if (written[i] == type)
            return i;
    struct jpi_buffer definition = {0}, *before = writer->out;
    writer->out = &definition;
    PUT("{");
    put_text(writer, "name", type->name);
    put_text(writer, "source", type->source);
    next(writer, "size");
    PUT("%zu,\"align\":%zu", type->size, type->align);
    put_types(writer, "uses", type->uses, SIZE_MAX);
    writer->out = &writer->types;
    next(writer, NULL);
    PUT("%s}", jpi_string(&definition));
    writer->out = before;
    jpi_append(&writer->written, &type, sizeof type);
    writer->types.failed |= definition.failed || writer->written.failed;
    jpi_buffer_free(&definition);
    return writer->written.size / sizeof type - 1;
}

static void put_type(struct writer *writer, const jp_type *type)
{
#define NUMBER_NAME(NAME, name, ...) #name,
    static const char *const numbers[] = {JP_NUMBERS(NUMBER_NAME)};
    if (!type || writer->depth > JPI_DEEPEST_TYPE || writer->types.failed) {
        PUT("null");
        return;
    }
    bool is_indexed;
    const jp_type *value = jpi_indexed_value_of(type, &is_indexed);
    writer->depth++;
    if (is_indexed) {
        PUT("{\"indexed\":");
        put_type(writer, value);
        PUT("}");
    } else if (jpi_number_of(type) != JP_NOT_A_NUMBER) {
        PUT("\"%s\"", numbers[jpi_number_of(type)]);
    } else {
        size_t index = define_type(writer, type);
        PUT("%zu", index);
    }
    writer->depth--;
}

static void put_type_member(struct writer *writer, const char *key, const jp_type *type)
{
    next(writer, key);
    put_type(writer, type);
}

static void put_op(struct writer *writer, struct jpi_op_record op)
{
    if (op.kind == JPI_OP_INVALID || op.kind > JPI_OP_FUNCTION) {
        PUT("null");
        return;
    }
    bool is_builtin = op.kind < JPI_OP_EXPRESSION;
    PUT("{\"op\":\"%s\"", is_builtin                   ? jpi_builtin_names[op.kind]
                          : op.kind == JPI_OP_FUNCTION ? "function"
                                                       : "expr");
    put_text(writer, "name", op.name);
    put_text(writer, "source", op.source);
    put_types(writer, "using", is_builtin ? NULL : op.uses, SIZE_MAX);
    if (op.state_kind != JPI_NO_STATE)
        put_type_member(writer, op.state_kind == JPI_STATE_ARRAY ? "bind_array" : "bind", op.state_type);
    PUT(op.negated ? ",\"not\":true}" : "}");
}

static void put_view(struct writer *writer, const jp_view *view);

static void put_tape(struct writer *writer, struct jpi_tape *tape)
{
    static const struct {
        const char *name;
        bool has_type, has_op;
    } kinds[] = {[JPI_VIEW_NONE] = {"none"},
                 [JPI_VIEW_ARRAY] = {"array", true},
                 [JPI_VIEW_STRIDED] = {"strided", true},
                 [JPI_VIEW_CONSTANT] = {"constant", true},
                 [JPI_VIEW_COUNTING] = {"counting", true},
                 [JPI_VIEW_DISCARD] = {"discard", true},
                 [JPI_VIEW_RESULT] = {"result", true},
                 [JPI_VIEW_MAP] = {"map", true, true},
                 [JPI_VIEW_MAP_OUTPUT] = {"map_output", true, true},
                 [JPI_VIEW_ZIP] = {"zip", true},
                 [JPI_VIEW_INDEXED] = {"indexed"},
                 [JPI_VIEW_REVERSE] = {"reverse"},
                 [JPI_VIEW_PERMUTE] = {"permute"},
                 [JPI_VIEW_TRANSPOSE] = {"transpose"},
                 [JPI_VIEW_COUNTED] = {"counted"}};
    const struct jpi_view_record *record = jpi_tape_read(tape);
    if (!record) {
        PUT("null");
        return;
    }
    if (record->kind == JPI_VIEW_BORROWED) {
        put_view(writer, record->borrowed);
        return;
    }
    PUT("{\"view\":\"%s\"", kinds[record->kind].name);
    if (kinds[record->kind].has_type && record->type)
        put_type_member(writer, "type", record->type);
    if (kinds[record->kind].has_op) {
        next(writer, "f");
        put_op(writer, record->op);
    }
    for (size_t i = 0; i < record->count; i++) {
        PUT(i ? "," : ",\"of\":[");
        put_tape(writer, tape);
    }
    PUT(record->count ? "]}" : "}");
}

static void put_view(struct writer *writer, const jp_view *view)
{
    struct jpi_tape tape;
    enum jpi_view_fault fault;
    if (jpi_tape_open(&tape, view, &fault))
        put_tape(writer, &tape);
    else
        PUT("null");
}

static void put_views(struct writer *writer, const jp_view *views, size_t count)
{
    PUT(views ? "[" : "null");
    for (size_t i = 0; views && i < count; i++) {
        next(writer, NULL);
        put_view(writer, &views[i]);
    }
    PUT("%s", views ? "]" : "");
}

/* ---- One for each kind of parameter ---- */

#define WRITER(kind) static void write_##kind(struct writer *writer, const jpi_##kind##_parameter *value)

WRITER(view)
{
    put_view(writer, value);
}

WRITER(views)
{
    put_views(writer, *value, writer->count);
}

WRITER(view_pair)
{
    put_views(writer, *value, 2);
}

WRITER(optional_view_pair)
{
    write_view_pair(writer, value);
}

WRITER(op)
{
    put_op(writer, jpi_op_record_of(value));
}

WRITER(type)
{
    put_type(writer, *value);
}

WRITER(segments)
{
    static const char *const names[] = {[JPI_OFFSETS] = "offsets",
                                        [JPI_RANGES] = "ranges",
                                        [JPI_FIXED] = "fixed",
                                        [JPI_HEAD_FLAGS] = "head_flags"};
    const struct jpi_segments_record *record = (const struct jpi_segments_record *)value;
    PUT("{\"segments\":\"%s\",\"of\":", names[record->kind]);
    put_views(writer, record->views, record->kind == JPI_RANGES ? 2 : record->kind != JPI_FIXED);
    if (record->kind != JPI_RANGES && jpi_has_second_view(record)) {
        next(writer, "counts");
        put_view(writer, &record->views[1]);
    }
    PUT("}");
}

WRITER(radix_options)
{
    const jp_radix_options *options = *value ? *value : &(const jp_radix_options){0};
    PUT("{\"descending\":%s,\"begin_bit\":%u,\"end_bit\":%u,\"fields\":[",
        options->descending ? "true" : "false", options->begin_bit, options->end_bit);
    for (size_t i = 0; i < options->field_count; i++) {
        next(writer, NULL);
        PUT("{\"f\":");
        write_op(writer, &options->fields[i]);
        put_type_member(writer, "type", options->field_types[i]);
        PUT("}");
    }
    PUT("]}");
}

WRITER(image)
{
    PUT("{\"channels\":%zu}", (*value)->channels);
}

WRITER(kernel)
{
    const jp_kernel *kernel = *value;
    PUT("{");
    put_text(writer, "name", kernel->name);
    put_text(writer, "source", kernel->source);
    PUT(",\"cplusplus\":%s,\"block\":[%" PRIu32 ",%" PRIu32 ",%" PRIu32 "],\"definitions\":[",
        kernel->cplusplus ? "true" : "false", kernel->block.x, kernel->block.y, kernel->block.z);
    for (size_t i = 0; i < kernel->definition_count; i++) {
        const jp_definition *definition = &kernel->definitions[i];
        next(writer, NULL);
        PUT("{");
        put_text(writer, "name", definition->name);
        if (definition->type)
            put_type_member(writer, "type", definition->type);
        else
            PUT(",\"value\":%" PRId64, definition->value);
        PUT("}");
    }
    PUT("]}");
}

static void put_argument(struct writer *writer, const struct jpi_argument_record *argument)
{
    struct jpi_tape tape;
    enum jpi_view_fault fault;
    PUT("{");
    if (argument->kind == JPI_ARGUMENT_OPERATOR) {
        next(writer, "operator");
        write_op(writer, &argument->op);
        put_type_member(writer, "result", argument->result);
        put_types(writer, "operands", argument->operands, argument->count);
    } else if (argument->kind == JPI_ARGUMENT_INPUT || argument->kind == JPI_ARGUMENT_OUTPUT) {
        next(writer, argument->kind == JPI_ARGUMENT_INPUT ? "input" : "output");
        put_view(writer, &argument->view);
    } else if (jpi_tape_open(&tape, &argument->view, &fault)) {
        put_type_member(writer, argument->kind == JPI_ARGUMENT_VALUE ? "value" : "pointer",
                        jpi_tape_read(&tape)->type);
    }
    PUT("}");
}

WRITER(kernel_arguments)
{
    PUT("[");
    for (size_t i = 0; i < writer->count; i++) {
        next(writer, NULL);
        put_argument(writer, jpi_argument_record_of(&(*value)[i]));
    }
    PUT("]");
}

/* What the caller has set that bears on the latest call's kernels. */
static void put_launch_settings(struct writer *writer, const jp_context *ctx)
{
    struct jpi_workload workload = ctx->workspace->workload;
    if (workload.item_size && ctx->deterministic && jpi_family_rules[workload.family].rounds)
        PUT(",\"deterministic\":true");
    bool opened = false;
    for (size_t family = 0; family < JPI_FAMILY_COUNT; family++) {
        const struct jpi_config *config = &ctx->configs[family];
        if (!(ctx->workspace->spans_families || (workload.item_size && family == workload.family)) ||
            !jpi_config_is_set(config))
            continue;
        PUT("%s\"%s\":{", opened ? "," : ",\"config\":{", jpi_family_rules[family].name);
        opened = true;
        for (size_t i = 0; i < JPI_SETTING_COUNT; i++) {
            if (config->settings[i]) {
                next(writer, jpi_setting_rules[i].name);
                PUT("%u", config->settings[i]);
            }
        }
        PUT("}");
    }
    if (opened)
        PUT("}");
}

/* From 1, in the order in which they were first included. A snippet is 0. */
static size_t number_header(struct jpi_buffer *numbered, const struct jpi_header *header)
{
    const struct jpi_header *const *all = (const struct jpi_header *const *)numbered->data;
    size_t index = 0, count = numbered->size / sizeof header;
    while (index < count && all[index] != header)
        index++;
    if (header && index == count)
        jpi_append(numbered, &header, sizeof header);
    return header ? index + 1 : 0;
}

/* What each #include found, so that a replay needs no files. */
static void put_headers(struct writer *writer, const jp_context *ctx)
{
    const struct jpi_buffer *includes = &ctx->jit.headers.includes;
    struct jpi_buffer numbered = {0};
    uint64_t key[2];
    jpi_description_key(&ctx->workspace->description, key);
    for (size_t at = 0; at < includes->size; at += sizeof(struct jpi_include)) {
        const struct jpi_include *include = (const struct jpi_include *)(includes->data + at);
        if (memcmp(include->description, key, sizeof key) != 0)
            continue;
        size_t known = numbered.size;
        PUT("%s{\"in\":%zu", known ? "," : ",\"includes\":[", number_header(&numbered, include->includer));
        put_text(writer, include->is_quoted ? "quoted" : "angled", include->name);
        PUT(",\"header\":%zu", number_header(&numbered, include->found));
        if (numbered.size > known)
            put_text(writer, "text", jpi_string(&include->found->text));
        PUT("}");
    }
    PUT("%s", numbered.size ? "]" : "");
    writer->out->failed |= numbered.failed;
    jpi_buffer_free(&numbered);
}

void jpi_write_call(struct jpi_buffer *line, const jp_context *ctx, const struct jpi_function *function,
                    const void *const *arguments)
{
    struct writer *writer = &(struct writer){.out = line};
    const struct jpi_parameter *parameters = function->parameters;
    for (size_t i = 0; parameters[i].name; i++)
        if (parameters[i].kind == JPI_KIND_count)
            writer->count = *(const size_t *)arguments[i];
    PUT("{\"format\":%d,\"function\":\"%s\",\"arguments\":{", JPI_RECORD_FORMAT, function->name);
    for (size_t i = 0; parameters[i].name; i++) {
#define WRITE(kind, type) \
    case JPI_KIND_##kind: \
        next(writer, parameters[i].name); \
        write_##kind(writer, arguments[i]); \
        break;
        switch (parameters[i].kind) {
            JPI_RECORDED_KINDS(WRITE)
        default:
            break;
        }
    }
    PUT("},\"types\":[%s]", jpi_string(&writer->types));
    put_launch_settings(writer, ctx);
    put_headers(writer, ctx);
    PUT("}\n");
    line->failed |= writer->types.failed;
    jpi_buffer_free(&writer->types);
    jpi_buffer_free(&writer->written);
}
