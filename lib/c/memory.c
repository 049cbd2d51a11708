/* A program's memory, which is freed all at once. */
#include <stdio.h>
#include <stdlib.h>

#include "lib/c/program.h"

/* With a chunk for each allocation, a sanitizer sees every overrun. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { CHUNK_BYTES = 0 };
#else
enum { CHUNK_BYTES = 60 << 10 };
#endif
enum { ALIGNMENT = 16, SMALLEST_LIST = 64 };

struct jpi_c_chunk {
    struct jpi_c_chunk *next;
    _Alignas(ALIGNMENT) char bytes[];
};

void jpi_c_destroy(struct jpi_c_program *program)
{
    for (struct jpi_c_chunk *chunk = program ? program->chunks : NULL, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    free(program);
}

static char *add_chunk(struct jpi_c_program *program, size_t size)
{
    if (size > JPI_C_MOST_BYTES - program->bytes)
        jpi_c_refuse(program, JP_ERROR_LIMIT, program->here, "the source takes more than %d MiB to read",
                     JPI_C_MOST_BYTES >> 20);
    struct jpi_c_chunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        jpi_c_refuse(program, JP_ERROR_MEMORY, (struct jpi_c_location){0}, "the host is out of memory");
    chunk->next = program->chunks;
    program->chunks = chunk;
    program->bytes += size;
    return chunk->bytes;
}

static void *take(struct jpi_c_program *program, size_t size)
{
    if (size >= CHUNK_BYTES / 4)
        return add_chunk(program, size);
    size = (size + ALIGNMENT - 1) & -(size_t)ALIGNMENT;
    if (size >= program->free_bytes) {
        program->free = add_chunk(program, CHUNK_BYTES);
        program->free_bytes = CHUNK_BYTES;
    }
    program->free_bytes -= size;
    return (program->free += size) - size;
}

void *jpi_c_allocate(struct jpi_c_program *program, size_t size)
{
    return memset(take(program, size), 0, size);
}

void *jpi_c_copy(struct jpi_c_program *program, const void *bytes, size_t size)
{
    void *copy = take(program, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *jpi_c_copy_string(struct jpi_c_program *program, const char *text, size_t length)
{
    char *copy = take(program, length + 1);
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

/* Lists take blocks whose sizes are powers of two, and hand them on to other lists. */
static int size_class(size_t size)
{
    return 64 - __builtin_clzl((size < SMALLEST_LIST ? SMALLEST_LIST : size) - 1);
}

void jpi_c_release(struct jpi_c_program *program, void *items, size_t size)
{
    if (!items)
        return;
    void **first = &program->released[size_class(size)];
    *(void **)items = *first;
    *first = items;
}

void *jpi_c_grow(struct jpi_c_program *program, void *items, size_t *capacity, size_t item_size)
{
    size_t old_size = *capacity * item_size;
    int class = old_size ? size_class(old_size) + 1 : size_class(2 * item_size);
    void *block = program->released[class];
    if (block)
        program->released[class] = *(void **)block;
    else
        block = take(program, (size_t)1 << class);
    if (items)
        memcpy(block, items, old_size);
    jpi_c_release(program, items, old_size);
    *capacity = ((size_t)1 << class) / item_size;
    return block;
}

static void make_room(struct jpi_c_program *program, struct jpi_c_text *text, size_t size)
{
    while (text->capacity - text->count <= size)
        text->items = jpi_c_grow(program, text->items, &text->capacity, 1);
}

void jpi_c_append(struct jpi_c_program *program, struct jpi_c_text *text, const char *bytes, size_t size)
{
    make_room(program, text, size);
    memcpy(text->items + text->count, bytes, size);
    text->items[text->count += size] = '\0';
}

void jpi_c_vprint(struct jpi_c_program *program, struct jpi_c_text *text, const char *format,
                  va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    make_room(program, text, 0);
    size_t room = text->capacity - text->count,
           length = vsnprintf(text->items + text->count, room, format, arguments);
    if (length >= room) {
        make_room(program, text, length);
        vsnprintf(text->items + text->count, length + 1, format, again);
    }
    va_end(again);
    text->count += length;
}

void jpi_c_print(struct jpi_c_program *program, struct jpi_c_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    jpi_c_vprint(program, text, format, arguments);
    va_end(arguments);
}

char *jpi_c_format(struct jpi_c_program *program, const char *format, ...)
{
    struct jpi_c_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    jpi_c_vprint(program, &text, format, arguments);
    va_end(arguments);
    return text.items;
}
