#include "tools/replay.h"

#include <string.h>

#include "lib/api/descriptors.h"
#include "lib/api/functions.h"
#include "lib/base/hash.h"
#include "lib/call/context.h"
#include "lib/jit/description.h"
#include "tools/read_descriptors.h"

union argument {
#define MEMBER(kind, type) type as_##kind;
    JPI_KINDS(MEMBER)
};

#define PLACE(kind, name) name##_at
#define ARGUMENT(kind, name) arguments[name##_at].as_##kind
#define ALGORITHM(function, ...) \
    static jp_status call_##function(jp_context *ctx, const union argument *arguments) \
    { \
        enum { JPI_EACH(PLACE, __VA_ARGS__) }; \
        return jp_##function(ctx, JPI_EACH(ARGUMENT, __VA_ARGS__)); \
    }
#include "lib/api/functions.def"

static const struct function {
    struct jpi_function described;
    jp_status (*call)(jp_context *ctx, const union argument *arguments);
} functions[] = {
#define ALGORITHM(function, ...) {JPI_FUNCTION(function, __VA_ARGS__), call_##function},
#include "lib/api/functions.def"
};

struct replay {
    json_t *line; /* which holds the descriptors' strings */
    struct reader reader;
    const struct function *function;
    union argument arguments[JPI_MOST_PARAMETERS];
    size_t count; /* of the call's arrays, or SIZE_MAX before the first */
    struct jpi_config configs[JPI_FAMILY_COUNT];
    int deterministic;
    struct jpi_include *includes;
    size_t include_count;
    uint64_t includes_hash;
};

static const jp_view *read_views(struct reader *reader, json_t *list, size_t count)
{
    if (json_is_null(list))
        return NULL;
    if (read_length(reader, list, JPI_MOST_OPERANDS) != count)
        reject(reader, "it has %zu views, and needs %zu", json_array_size(list), count);
    jp_view *views = reader_allocate(reader, count, sizeof *views);
    for (size_t i = 0; views && i < count; i++)
        views[i] = read_view(reader, json_array_get(list, i));
    return views;
}

/* ---- One for each kind of parameter ---- */

#define PARSER(kind) \
    static jpi_##kind##_parameter parse_##kind(__attribute__((unused)) struct replay *replay, \
                                               struct reader *reader, json_t *value)

PARSER(view)
{
    return read_view(reader, value);
}

PARSER(views)
{
    if (replay->count == SIZE_MAX)
        replay->count = json_array_size(value);
    return read_views(reader, value, replay->count);
}

PARSER(view_pair)
{
    return read_views(reader, value, 2);
}

PARSER(optional_view_pair)
{
    return parse_view_pair(replay, reader, value);
}

PARSER(op)
{
    return read_op(reader, value);
}

PARSER(type)
{
    return read_type(reader, value);
}

static jp_segments plain_segments(struct reader *reader, const char *kind, json_t *of)
{
    size_t count = json_array_size(of);
    const jp_view *views = read_views(reader, of, count);
    if (views && count == 1 && strcmp(kind, "offsets") == 0)
        return jp_offsets(views[0], 0);
    if (views && count == 2 && strcmp(kind, "ranges") == 0)
        return jp_ranges(views[0], views[1], 0);
    if (views && count == 1 && strcmp(kind, "head_flags") == 0)
        return jp_head_flags(views[0]);
    if (count != 0 || strcmp(kind, "fixed") != 0)
        reject(reader, "there are no segments '%.80s' of %zu views", kind, count);
    return jp_fixed(0, 0);
}

PARSER(segments)
{
    const char *kind = "";
    json_t *of = NULL, *counts = NULL;
    unpack(reader, value, "{ss so s?o}", "segments", &kind, "of", &of, "counts", &counts);
    jp_segments segments = plain_segments(reader, kind, of);
    if (counts)
        ((struct jpi_segments_record *)&segments)->views[1] = read_view(reader, counts);
    return segments;
}

PARSER(radix_options)
{
    int descending;
    json_int_t begin_bit, end_bit;
    json_t *list, *f, *type;
    if (!unpack(reader, value, "{sb sI sI so}", "descending", &descending, "begin_bit", &begin_bit, "end_bit",
                &end_bit, "fields", &list))
        return NULL;
    size_t count = read_length(reader, list, SIZE_MAX);
    jp_op *fields = reader_allocate(reader, count, sizeof *fields);
    const jp_type **types = reader_allocate(reader, count, sizeof *types);
    for (size_t i = 0;
         i < count && unpack(reader, json_array_get(list, i), "{so so}", "f", &f, "type", &type); i++) {
        fields[i] = read_op(reader, f);
        types[i] = read_type(reader, type);
    }
    jp_radix_options *options = reader_allocate(reader, 1, sizeof *options);
    if (options)
        *options = (jp_radix_options){descending,
                                      read_number(reader, begin_bit, UINT32_MAX),
                                      read_number(reader, end_bit, UINT32_MAX),
                                      count ? fields : NULL,
                                      count ? types : NULL,
                                      count,
                                      {0}};
    return options;
}

PARSER(image)
{
    json_int_t channels = 0;
    unpack(reader, value, "{sI}", "channels", &channels);
    jp_image *image = reader_allocate(reader, 1, sizeof *image);
    if (image)
        image->channels = read_number(reader, channels, SIZE_MAX);
    return image;
}

static jp_definition read_definition(struct reader *reader, json_t *definition)
{
    json_t *name = NULL, *type = NULL;
    json_int_t number = 0;
    unpack(reader, definition, "{so s?o s?I}", "name", &name, "type", &type, "value", &number);
    return (jp_definition){read_text(reader, name), read_type(reader, type), number};
}

PARSER(kernel)
{
    json_t *name, *source, *list;
    json_int_t x, y, z;
    int cplusplus;
    if (!unpack(reader, value, "{so so sb s[III] so}", "name", &name, "source", &source, "cplusplus",
                &cplusplus, "block", &x, &y, &z, "definitions", &list))
        return NULL;
    size_t count = read_length(reader, list, SIZE_MAX);
    jp_definition *definitions = reader_allocate(reader, count, sizeof *definitions);
    for (size_t i = 0; definitions && i < count; i++)
        definitions[i] = read_definition(reader, json_array_get(list, i));
    jp_dim block = {read_number(reader, x, UINT32_MAX), read_number(reader, y, UINT32_MAX),
                    read_number(reader, z, UINT32_MAX)};
    jp_kernel *kernel = reader_allocate(reader, 1, sizeof *kernel);
    if (kernel)
        *kernel = (jp_kernel){
            read_text(reader, name), read_text(reader, source), block, definitions, count, cplusplus, {0}};
    return kernel;
}

static jp_argument read_kernel_argument(struct reader *reader, json_t *argument)
{
    json_t *value, *result, *operands;
    size_t members = json_object_size(argument);
    if (members == 1 && (value = json_object_get(argument, "value")))
        return jp_value(stand_in_value(reader), read_type(reader, value));
    if (members == 1 && (value = json_object_get(argument, "pointer")))
        return jp_pointer(NULL, read_type(reader, value));
    if (members == 1 && (value = json_object_get(argument, "input")))
        return jp_input(read_view(reader, value), 0);
    if (members == 1 && (value = json_object_get(argument, "output")))
        return jp_output(read_view(reader, value), 0);
    if (!unpack(reader, argument, "{so so so}", "operator", &value, "result", &result, "operands", &operands))
        return (jp_argument){{0}};
    return jp_operator(read_op(reader, value), read_type(reader, result), read_types(reader, operands),
                       json_array_size(operands));
}

PARSER(kernel_arguments)
{
    enum { FAR_TOO_MANY = 1024 }; /* the call has the true limit */
    replay->count = read_length(reader, value, FAR_TOO_MANY);
    jp_argument *arguments = reader_allocate(reader, replay->count, sizeof *arguments);
    for (size_t i = 0; arguments && i < replay->count; i++)
        arguments[i] = read_kernel_argument(reader, json_array_get(value, i));
    return arguments;
}

/* ---- The line ---- */

/* A replay has no items, and one bin in each histogram. */
static void stand_in(const struct replay *replay, enum jpi_kind kind, union argument *argument)
{
    static const size_t one_bin_each[JPI_MOST_OPERANDS] = {[0 ... JPI_MOST_OPERANDS - 1] = 1};
    if (kind == JPI_KIND_count)
        argument->as_count = replay->count;
    else if (kind == JPI_KIND_bins)
        argument->as_bins = 1;
    else if (kind == JPI_KIND_bins_list)
        argument->as_bins_list = one_bin_each;
}

static void read_arguments(struct replay *replay, json_t *given)
{
    struct reader *reader = &replay->reader;
    const struct jpi_function *function = &replay->function->described;
    size_t taken = 0;
    for (size_t i = 0; function->parameters[i].name && !reader->status; i++) {
        const char *name = function->parameters[i].name;
        json_t *value = json_object_get(given, name);
        reader->is_upper_bound = strcmp(name, "upper") == 0;
#define PARSE(kind, type) \
    case JPI_KIND_##kind: \
        if (value) \
            replay->arguments[i].as_##kind = parse_##kind(replay, reader, value); \
        break;
        switch (function->parameters[i].kind) {
            JPI_RECORDED_KINDS(PARSE)
        default:
            stand_in(replay, function->parameters[i].kind, &replay->arguments[i]);
            continue;
        }
        taken++;
        if (!value)
            reject(reader, "it is missing");
        jpi_report(function->name, jpi_report(name, reader->status));
    }
    if (taken != json_object_size(given))
        reject(reader, "%s has %zu recorded arguments, not %zu", function->name, taken,
               json_object_size(given));
}

static jp_status read_family_config(struct replay *replay, const char *name, json_t *settings)
{
    enum jpi_family family;
    const char *setting;
    json_t *value;
    jp_status status = json_is_object(settings) ? jpi_family_named(name, &family)
                                                : jpi_fail(JP_ERROR_ARGUMENT, "'%.80s' is no object", name);
    json_object_foreach(settings, setting, value) if (!status) status =
        json_is_integer(value)
            ? jpi_config_set(&replay->configs[family], family, setting, json_integer_value(value))
            : jpi_fail(JP_ERROR_ARGUMENT, "'%.80s' is no integer", setting);
    return status;
}

static void read_config(struct replay *replay, json_t *config)
{
    const char *name;
    json_t *settings;
    if (!json_is_object(config))
        reject(&replay->reader, "'config' is no object");
    json_object_foreach(config, name, settings) if (!replay->reader.status) replay->reader.status =
        jpi_report("config", read_family_config(replay, name, settings));
}

/* A header's text comes with the first #include that found it. */
static void read_includes(struct replay *replay, json_t *list)
{
    struct reader *reader = &replay->reader;
    size_t count = read_length(reader, list, SIZE_MAX), known = 0;
    struct jpi_header *headers = reader_allocate(reader, count, sizeof *headers);
    replay->includes = reader_allocate(reader, count, sizeof *replay->includes);
    for (size_t i = 0; i < count && !reader->status; i++) {
        json_int_t includer, found;
        json_t *quoted = NULL, *angled = NULL, *text = NULL;
        if (!unpack(reader, json_array_get(list, i), "{sI s?o s?o sI s?o}", "in", &includer, "quoted",
                    &quoted, "angled", &angled, "header", &found, "text", &text))
            return;
        const char *name = read_text(reader, quoted ? quoted : angled), *bytes = read_text(reader, text);
        if (bytes)
            headers[known++].text = (struct jpi_buffer){.data = (char *)bytes, .size = strlen(bytes)};
        if (!name || includer < 0 || (size_t)includer > known || found < 1 || (size_t)found > known) {
            reject(reader, "an include lacks its name or its header");
            return;
        }
        replay->includes[replay->include_count++] =
            (struct jpi_include){.includer = includer ? &headers[includer - 1] : NULL,
                                 &headers[found - 1],
                                 (char *)name,
                                 quoted != NULL};
        uint64_t seed = replay->includes_hash + (includer << 32) + 2 * found + !quoted;
        replay->includes_hash = XXH3_64bits_withSeed(
            name, strlen(name), bytes ? XXH3_64bits_withSeed(bytes, strlen(bytes), seed) : seed);
    }
}

static void read_line(struct replay *replay)
{
    struct reader *reader = &replay->reader;
    json_int_t format = json_integer_value(json_object_get(replay->line, "format"));
    if (format > JPI_RECORD_FORMAT)
        reject(reader, "it has format %" JSON_INTEGER_FORMAT ", which takes a later jitprim than %s", format,
               jp_version());
    else if (format < 1)
        reject(reader, "it is no recorded call: its 'format' is missing, or is no integer");
    const char *name;
    json_t *arguments, *types = NULL, *config = NULL, *includes = NULL;
    if (!unpack(reader, replay->line, "{sI ss so s?o s?o s?o s?b}", "format", &format, "function", &name,
                "arguments", &arguments, "types", &types, "config", &config, "includes", &includes,
                "deterministic", &replay->deterministic))
        return;
    for (size_t i = 0; i < JPI_COUNT(functions); i++)
        if (strcmp(name, functions[i].described.name) == 0)
            replay->function = &functions[i];
    if (!replay->function) {
        reject(reader, "jitprim %s has no function '%.80s'", jp_version(), name);
        return;
    }
    read_user_types(reader, types);
    if (!jpi_report("types", reader->status))
        read_arguments(replay, arguments);
    if (config)
        read_config(replay, config);
    if (includes)
        read_includes(replay, includes);
}

jp_status replay_parse(struct replay **replay, const char *line, size_t size)
{
    if (!(*replay = calloc(1, sizeof **replay)))
        return jpi_out_of_memory();
    json_error_t error;
    (*replay)->count = SIZE_MAX;
    if (((*replay)->line = json_loadb(line, size, JSON_REJECT_DUPLICATES, &error)))
        read_line(*replay);
    else if (size && line[0] == '{' && (size_t)error.position >= size &&
             (line[size - 1] != '}' || json_error_code(&error) == json_error_premature_end_of_input))
        reject(&(*replay)->reader, "the line is cut short");
    else
        reject(&(*replay)->reader, "each line must be a JSON object, but at column %d: %s", error.column,
               error.text);
    jp_status status = (*replay)->reader.status;
    if (status) {
        replay_free(*replay);
        *replay = NULL;
    }
    return status;
}

jp_status replay_run(const struct replay *replay, jp_context *ctx)
{
    const struct jpi_parameter *parameters = replay->function->described.parameters;
    union argument arguments[JPI_MOST_PARAMETERS];
    int current = 0; /* which the call writes to */
    memcpy(arguments, replay->arguments, sizeof arguments);
    for (size_t i = 0; parameters[i].name; i++)
        if (parameters[i].kind == JPI_KIND_current)
            arguments[i].as_current = &current;
    memcpy(ctx->configs, replay->configs, sizeof ctx->configs);
    ctx->deterministic = replay->deterministic;
    struct jpi_headers *headers = &ctx->jit.headers;
    headers->recorded = replay->includes;
    headers->recorded_count = replay->include_count;
    headers->generation = replay->includes_hash;
    jp_status status = replay->function->call(ctx, arguments);
    headers->recorded = NULL;
    return status;
}

void replay_free(struct replay *replay)
{
    if (!replay)
        return;
    reader_free(&replay->reader);
    json_decref(replay->line);
    free(replay);
}
