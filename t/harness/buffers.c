#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"

enum { CANARY = 0xA7, MARGIN = 256, DIRT = 0xCD, PIECE = 1 << 24 };

struct block {
    char *base, *data;
    size_t before, bytes, after; /* canaries, data, canaries */
    char *pages;
    size_t page_bytes;
    struct block *next;
};

struct array {
    struct block block;
    jp_view view;
    const char *where;
    size_t item_size;
    char *seen;
};

bool inputs_end_at_guard = true;
struct scratch scratch;

static struct block *arrays, *scratch_blocks;
static jp_context *own_context; /* an allocator may not call into the context that it serves */

static jp_context *memory_context(void)
{
    if (!own_context)
        MUST(jp_context_create(&own_context, device.name));
    return own_context;
}

static void fill(char *to, int byte, size_t bytes)
{
    static char piece[PIECE];
    memset(piece, byte, bytes < PIECE ? bytes : PIECE);
    for (size_t at = 0; at < bytes; at += PIECE)
        MUST(jp_upload(memory_context(), to + at, piece, bytes - at < PIECE ? bytes - at : PIECE));
}

static bool holds_canaries(const char *from, size_t bytes)
{
    unsigned char seen[2 * MARGIN];
    bool intact = !bytes || jp_download(memory_context(), seen, from, bytes) == JP_OK;
    for (size_t i = 0; intact && i < bytes; i++)
        intact = seen[i] == CANARY;
    return intact || device.kind == ON_COMPILERS;
}

static void open_block(struct block *block, struct block **list, size_t before, size_t bytes, size_t after)
{
    *block = (struct block){.before = before, .bytes = bytes, .after = after};
    size_t size = before + bytes + after, page = getpagesize(), inner = (size + page - 1) / page * page;
    if (device.kind & (ON_CPU | ON_FIBERS)) {
        block->page_bytes = inner + 2 * page;
        block->pages = mmap(NULL, block->page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        CHECK(block->pages != MAP_FAILED &&
              mprotect(block->pages + page, inner, PROT_READ | PROT_WRITE) == 0);
        block->base = block->pages + page + (after ? 0 : inner - size);
    } else {
        MUST(jp_malloc(memory_context(), (void **)&block->base, size));
    }
    block->data = block->base + before;
    fill(block->base, CANARY, before);
    fill(block->data + bytes, CANARY, after);
    block->next = *list;
    *list = block;
}

/* Gives false if a canary has died. */
static bool close_block(struct block *block, struct block **list)
{
    while (*list != block)
        list = &(*list)->next;
    *list = block->next;
    bool intact = holds_canaries(block->base, block->before) &&
                  holds_canaries(block->data + block->bytes, block->after);
    if (block->pages)
        munmap(block->pages, block->page_bytes);
    else
        jp_free(memory_context(), block->base);
    return intact;
}

static const char *hex(const char *item, size_t size)
{
    const char *digits = "";
    for (size_t i = 0; i < size && i < 24; i++)
        digits = text("%s%s%02x", digits, i % 4 ? "" : " ", (unsigned char)item[i]);
    return digits;
}

static void compare(const char *where, const struct array *array, const char *wanted)
{
    size_t size = array->item_size, n = array->block.bytes / size, first = 0, wrong = 0;
    if (device.kind == ON_COMPILERS || memcmp(array->seen, wanted, n * size) == 0)
        return;
    for (size_t i = 0; i < n; i++)
        wrong += memcmp(array->seen + i * size, wanted + i * size, size) != 0;
    while (array->seen[first] == wanted[first])
        first++;
    size_t byte = first % size / 16 * 16, shown = first - first % size + byte;
    note_failure("%s: %zu of %zu items differ, first item %zu; from its byte %zu,\n   got%s\nwanted%s", where,
                 wrong, n, first / size, byte, hex(array->seen + shown, size - byte),
                 hex(wanted + shown, size - byte));
}

static void look(struct array *array)
{
    if (array->block.bytes)
        MUST(jp_download(ctx, array->seen, array->block.data, array->block.bytes));
}

static void close_array(void *pointer)
{
    struct array *array = pointer;
    if (jp_synchronize(ctx) != JP_OK)
        note_failure("%s", jp_last_error());
    if (!has_failed()) {
        char *before = memcpy(room(array->block.bytes), array->seen, array->block.bytes);
        look(array);
        compare(text("%s: this array was written to", array->where), array, before);
    }
    if (!close_block(&array->block, &arrays))
        note_failure("%s: there was a write outside this array", array->where);
}

static struct array *find(jp_view view)
{
    for (struct block *block = arrays; block; block = block->next)
        if (memcmp(&((struct array *)block)->view, &view, sizeof view) == 0)
            return (struct array *)block;
    fail("this view did not come from input or output");
}

jp_view new_array(const char *where, const jp_type *type, const void *items, size_t n)
{
    struct array *array = room(sizeof *array);
    size_t bytes = n * type->size;
    *array = (struct array){.where = where, .item_size = type->size, .seen = room(bytes)};
    open_block(&array->block, &arrays, items && !inputs_end_at_guard ? 0 : MARGIN, bytes,
               items && inputs_end_at_guard ? 0 : MARGIN);
    defer(close_array, array);
    array->view = jp_array(array->block.data, type);
    refill(array->view, items ? items : memset(array->seen, UNWRITTEN, bytes));
    return array->view;
}

void *unwritten(const jp_type *type, size_t n)
{
    return memset(room(n * type->size), UNWRITTEN, n * type->size);
}

char *address(jp_view array)
{
    return find(array)->block.data;
}

void refill(jp_view view, const void *items)
{
    struct array *array = find(view);
    memmove(array->seen, items, array->block.bytes);
    if (array->block.bytes)
        MUST(jp_upload(ctx, array->block.data, array->seen, array->block.bytes));
}

const void *fetch(jp_view view)
{
    struct array *array = find(view);
    look(array);
    return array->seen;
}

void *contents(jp_view view)
{
    size_t bytes = find(view)->block.bytes;
    return memcpy(room(bytes), fetch(view), bytes);
}

void erase(jp_view view)
{
    struct array *array = find(view);
    refill(view, memset(array->seen, UNWRITTEN, array->block.bytes));
}

jp_op with_alarm(jp_op op, const char *name)
{
    char **alarm = room(sizeof *alarm);
    *alarm = address(new_array(name, JP_U32, &(uint32_t){0}, 1));
    return jp_bind(op, alarm, JP_POINTER);
}

void check_array(const char *where, jp_view view, const void *items, size_t bytes)
{
    struct array *array = find(view);
    CHECK(items != array->seen && (bytes == SIZE_MAX || bytes == array->block.bytes));
    look(array);
    compare(where, array, items);
    if (has_failed())
        fail("%s", where);
}

static void *allocate(__attribute__((unused)) void *user, size_t bytes, void *stream)
{
    if (scratch.limit && scratch.bytes + bytes > scratch.limit)
        return NULL;
    struct block *block = malloc(sizeof *block);
    if (!block)
        return NULL;
    open_block(block, &scratch_blocks, MARGIN + scratch.offset, bytes, MARGIN);
    fill(block->data, DIRT, bytes);
    scratch.allocations++;
    scratch.bytes += bytes;
    scratch.peak_bytes = scratch.bytes > scratch.peak_bytes ? scratch.bytes : scratch.peak_bytes;
    scratch.stream = stream;
    return block->data;
}

static void release(void *user, void *data, size_t bytes)
{
    struct block *block = scratch_blocks;
    while (block && block->data != data)
        block = block->next;
    if (user != &scratch || !block || block->bytes != bytes) {
        note_failure("release was not given what allocate gave");
        return;
    }
    if (!close_block(block, &scratch_blocks))
        note_failure("there was a write outside the scratch");
    scratch.bytes -= bytes;
    free(block);
}

void use_dirty_scratch(void)
{
    MUST(jp_set_allocator(ctx, &(jp_allocator){.allocate = allocate, .release = release, .user = &scratch}));
}

void dirty_scratch_again(void)
{
    MUST(jp_synchronize(ctx));
    for (struct block *block = scratch_blocks; block; block = block->next)
        fill(block->data, DIRT, block->bytes);
}

void finish_with_buffers(void)
{
    if (scratch_blocks)
        note_failure("%zu bytes of scratch were never released", scratch.bytes);
    arrays = scratch_blocks = NULL;
    scratch = (struct scratch){0};
    inputs_end_at_guard = true;
    jp_context_destroy(own_context);
    own_context = NULL;
}
