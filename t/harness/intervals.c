#include "harness.h"

static const jp_type *new_type(const char *name, const char *source, size_t bytes, size_t align)
{
    jp_type *type = room(sizeof *type);
    *type = (jp_type){.name = name, .source = source, .size = bytes, .align = align};
    return type;
}

const jp_type *blob_type(size_t bytes, size_t align)
{
    return new_type("blob", text("typedef struct { _Alignas(%zu) uint8_t bytes[%zu]; } blob;", align, bytes),
                    bytes, align);
}

const jp_type *interval_type(size_t bytes)
{
    return new_type("interval", text("typedef struct { uint32_t words[%zu]; } interval;", bytes / 4), bytes,
                    4);
}

void set_interval(const jp_type *type, void *item, size_t start, size_t end, bool opened)
{
    uint32_t *words = item;
    words[0] = start | (uint32_t)opened << 31;
    words[1] = end;
    for (size_t word = 2; word < type->size / 4; word++)
        words[word] = word * (end - start);
}

void *opening_interval(const jp_type *type)
{
    uint32_t *words = room(type->size);
    words[0] = UINT32_MAX;
    return words;
}

static void *intervals(const jp_type *type, size_t n, bool from_zero)
{
    void *items = room(n * type->size);
    for (size_t i = 0; i < n; i++)
        set_interval(type, item_at(type, items, i), from_zero ? 0 : i, i + 1, false);
    return items;
}

void *unit_intervals(const jp_type *type, size_t n)
{
    return intervals(type, n, false);
}

void *joined_intervals(const jp_type *type, size_t n)
{
    return intervals(type, n, true);
}

jp_op join_intervals(void)
{
    static const char source[] = "interval join(const interval *a, const interval *b, void *alarm)\n"
                                 "{\n"
                                 "    uint32_t start = a->words[0], end = a->words[1], opened = 1u << 31;\n"
                                 "    bool opens = start == UINT32_MAX && end == 0;\n"
                                 "    if (b->words[0] >= b->words[1] ||\n"
                                 "        (!opens && (end != b->words[0] || start % opened >= end)))\n"
                                 "        *(uint32_t *)alarm = 1;\n"
                                 "    interval both = *b;\n"
                                 "    both.words[0] = opens ? b->words[0] | opened : start;\n"
                                 "    for (size_t i = 2; i < sizeof both / 4; i++)\n"
                                 "        both.words[i] += a->words[i];\n"
                                 "    return both;\n"
                                 "}\n";
    return with_alarm(jp_function("join", source), "the alarm for operands that do not meet");
}
