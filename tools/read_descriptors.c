#include "tools/read_descriptors.h"

#include <inttypes.h>
#include <string.h>

#include "lib/call/call.h"

void reader_free(struct reader *reader)
{
    for (size_t i = 0; i < reader->blocks.size / sizeof(void *); i++)
        free(((void **)reader->blocks.data)[i]);
    jpi_buffer_free(&reader->blocks);
}

void reject(struct reader *reader, const char *format, ...)
{
    struct jpi_buffer cause = {0};
    va_list args;
    va_start(args, format);
    jpi_vprint(&cause, format, args);
    va_end(args);
    if (!reader->status)
        reader->status = jpi_fail(JP_ERROR_ARGUMENT, "%s", jpi_string(&cause));
    jpi_buffer_free(&cause);
}

void *reader_allocate(struct reader *reader, size_t count, size_t size)
{
    if (reader->status)
        return NULL;
    void *block = calloc(count + 1, size);
    jpi_append(&reader->blocks, &block, sizeof block);
    if (block && !reader->blocks.failed)
        return block;
    free(block);
    reader->status = jpi_out_of_memory();
    return NULL;
}

bool unpack(struct reader *reader, json_t *value, const char *format, ...)
{
    json_error_t error;
    va_list args;
    va_start(args, format);
    if (!reader->status && json_vunpack_ex(value, &error, JSON_STRICT, format, args) != 0)
        reject(reader, "%s", value ? error.text : "something is missing");
    va_end(args);
    return !reader->status;
}

size_t read_length(struct reader *reader, const json_t *list, size_t most)
{
    if (!json_is_array(list))
        reject(reader, "a list is missing");
    else if (json_array_size(list) > most)
        reject(reader, "a list has %zu items, and the limit is %zu", json_array_size(list), most);
    return reader->status ? 0 : json_array_size(list);
}

uint64_t read_number(struct reader *reader, json_int_t number, uint64_t most)
{
    if (number < 0 || (uint64_t)number > most)
        reject(reader, "%" JSON_INTEGER_FORMAT " is not between 0 and %" PRIu64, number, most);
    return reader->status ? 0 : number;
}

const char *read_text(struct reader *reader, json_t *text)
{
    if (!text || json_is_string(text))
        return json_string_value(text);
    if (!json_is_array(text))
        reject(reader, "a text is neither a string nor a list of bytes");
    char *bytes = reader_allocate(reader, json_array_size(text), 1);
    for (size_t i = 0; bytes && i < json_array_size(text); i++) {
        json_int_t byte = json_integer_value(json_array_get(text, i));
        if (byte < 1 || byte > UCHAR_MAX)
            reject(reader, "a text's byte is not between 1 and 255");
        bytes[i] = (char)byte;
    }
    return bytes;
}

/* Jansson bounds this recursion, and the call refuses what is too deep. */
const jp_type *read_type(struct reader *reader, json_t *type)
{
    json_t *value;
    if (!type || json_is_null(type) || reader->status)
        return NULL;
    if (json_is_string(type)) {
        if (!jp_builtin_type(json_string_value(type)))
            reject(reader, "there is no type '%.80s'", json_string_value(type));
        return jp_builtin_type(json_string_value(type));
    }
    if (json_is_integer(type)) {
        if ((uint64_t)json_integer_value(type) < reader->type_count)
            return &reader->types[json_integer_value(type)];
        reject(reader, "type %" JSON_INTEGER_FORMAT " is not defined before its use",
               json_integer_value(type));
    }
    jp_type *indexed =
        unpack(reader, type, "{so}", "indexed", &value) ? reader_allocate(reader, 1, sizeof *indexed) : NULL;
    if (indexed)
        *indexed = jp_indexed_type(read_type(reader, value));
    return indexed;
}

const jp_type *const *read_types(struct reader *reader, json_t *types)
{
    if (!types)
        return NULL;
    size_t count = read_length(reader, types, SIZE_MAX);
    const jp_type **read = reader_allocate(reader, count, sizeof *read);
    for (size_t i = 0; read && i < count; i++)
        read[i] = read_type(reader, json_array_get(types, i));
    return read;
}

void read_user_types(struct reader *reader, json_t *definitions)
{
    size_t count = definitions ? read_length(reader, definitions, SIZE_MAX) : 0;
    reader->types = reader_allocate(reader, count, sizeof *reader->types);
    for (; reader->type_count < count; reader->type_count++) {
        json_t *name = NULL, *source = NULL, *uses = NULL;
        json_int_t size, align;
        if (!unpack(reader, json_array_get(definitions, reader->type_count), "{s?o s?o sI sI s?o}", "name",
                    &name, "source", &source, "size", &size, "align", &align, "uses", &uses))
            return;
        reader->types[reader->type_count] = (jp_type){read_text(reader, name),
                                                      read_text(reader, source),
                                                      read_number(reader, size, SIZE_MAX),
                                                      read_number(reader, align, SIZE_MAX),
                                                      read_types(reader, uses),
                                                      {0}};
    }
}

/* Bytes of 1 make a positive, finite number of every type. */
const void *stand_in_value(const struct reader *reader)
{
    static const char zeros[JPI_LARGEST_ITEM];
    static const char ones[JPI_LARGEST_OPERAND] = {[0 ... JPI_LARGEST_OPERAND - 1] = 1};
    return reader->is_upper_bound ? ones : zeros;
}

jp_op read_op(struct reader *reader, json_t *op)
{
    const char *kind;
    json_t *name = NULL, *source = NULL, *uses = NULL, *state = NULL, *state_array = NULL;
    int negated = 0;
    if (json_is_null(op) ||
        !unpack(reader, op, "{ss s?o s?o s?o s?o s?o s?b}", "op", &kind, "name", &name, "source", &source,
                "using", &uses, "bind", &state, "bind_array", &state_array, "not", &negated))
        return (jp_op){{0}};
    jp_op read = jp_builtin_op(kind);
    if (strcmp(kind, "expr") == 0)
        read = jp_expr(read_text(reader, source));
    else if (strcmp(kind, "function") == 0)
        read = jp_function(read_text(reader, name), read_text(reader, source));
    else if (jpi_op_record_of(&read).kind == JPI_OP_INVALID)
        reject(reader, "there is no operator '%.80s'", kind);
    read = jp_using(read, read_types(reader, uses));
    if (state)
        read = jp_bind(read, stand_in_value(reader), read_type(reader, state));
    if (state_array)
        read = jp_bind_array(read, NULL, read_type(reader, state_array));
    return negated ? jp_not(read) : read;
}

static jp_view make_leaf(struct reader *reader, const char *kind, const jp_type *type)
{
    if (strcmp(kind, "array") == 0)
        return jp_array(NULL, type);
    if (strcmp(kind, "strided") == 0)
        return jp_strided(NULL, type, type ? (ptrdiff_t)type->size : 0);
    if (strcmp(kind, "constant") == 0)
        return jp_constant(stand_in_value(reader), type);
    if (strcmp(kind, "counting") == 0)
        return jp_counting(reader->is_upper_bound, type);
    if (strcmp(kind, "discard") == 0)
        return jp_discard(type);
    if (strcmp(kind, "result") == 0)
        return jp_result(NULL, type);
    if (strcmp(kind, "none") != 0)
        reject(reader, "there is no view '%.80s' that holds no others", kind);
    return JP_NONE;
}

/* A record does not say what was borrowed, so every part is. */
static jp_view borrowed(struct reader *reader, jp_view view)
{
    jp_view *kept = reader_allocate(reader, 1, sizeof view);
    return jp_borrow(kept ? memcpy(kept, &view, sizeof view) : NULL);
}

/* What has been met in one argument. */
struct met {
    size_t views;
    bool has_result;
};

static jp_view read_nested_view(struct reader *reader, json_t *view, unsigned depth, struct met *met)
{
    const char *kind;
    json_t *type = NULL, *f = NULL, *inside = NULL;
    if (depth > JPI_DEEPEST_VIEW)
        reject(reader, "views nest more than %d deep", JPI_DEEPEST_VIEW);
    if (++met->views > JPI_MOST_VIEWS)
        reject(reader, "a view is made of more than %d views", JPI_MOST_VIEWS);
    if (json_is_null(view) ||
        !unpack(reader, view, "{ss s?o s?o s?o}", "view", &kind, "type", &type, "f", &f, "of", &inside))
        return (jp_view){{0}};
    met->has_result |= strcmp(kind, "result") == 0;
    if (!inside)
        return make_leaf(reader, kind, read_type(reader, type));

    jp_view parts[JPI_MOST_OPERANDS];
    size_t count = read_length(reader, inside, JPI_MOST_OPERANDS);
    for (size_t i = 0; i < count; i++)
        parts[i] = borrowed(reader, read_nested_view(reader, json_array_get(inside, i), depth + 1, met));
    if (strcmp(kind, "map") == 0)
        return jp_map_n(parts, count, read_op(reader, f), read_type(reader, type));
    if (strcmp(kind, "zip") == 0)
        return jp_zip(parts, count, read_type(reader, type));
    if (strcmp(kind, "map_output") == 0 && count == 1)
        return jp_map_output(parts[0], read_op(reader, f), read_type(reader, type));
    if (strcmp(kind, "indexed") == 0 && count == 1)
        return jp_indexed(parts[0]);
    /* The most that a replay uses is the two edges of one bin. */
    if (strcmp(kind, "reverse") == 0 && count == 1)
        return jp_reverse(parts[0], met->has_result ? 1 : 2);
    if (strcmp(kind, "permute") == 0 && count == 2)
        return jp_permute(parts[0], parts[1]);
    if (strcmp(kind, "transpose") == 0 && count == 1)
        return jp_transpose(parts[0], 1, 1);
    if (strcmp(kind, "counted") == 0 && count == 2)
        return jp_counted(parts[0], parts[1]);
    reject(reader, "there is no view '%.80s' that holds %zu others", kind, count);
    return JP_NONE;
}

jp_view read_view(struct reader *reader, json_t *view)
{
    return read_nested_view(reader, view, 0, &(struct met){0});
}
