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

static void *intervals(const jp_type *type, size_t n, bool from_zero)
{
    void *items = room(n * type->size);
    for (size_t i = 0; i < n; i++) {
        uint32_t *words = item_at(type, items, i);
        words[0] = from_zero ? 0 : i;
        words[1] = i + 1;
        for (size_t word = 2; word < type->size / 4; word++)
            words[word] = word * (words[1] - words[0]);
    }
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
                                 "    if (a->words[1] != b->words[0] || a->words[0] >= a->words[1] ||\n"
                                 "        b->words[0] >= b->words[1])\n"
                                 "        *(uint32_t *)alarm = 1;\n"
                                 "    interval both = *b;\n"
                                 "    both.words[0] = a->words[0];\n"
                                 "    for (size_t i = 2; i < sizeof both / 4; i++)\n"
                                 "        both.words[i] += a->words[i];\n"
                                 "    return both;\n"
                                 "}\n";
    char **alarm = room(sizeof *alarm);
    *alarm = address(new_array("the alarm for operands that do not meet", JP_U32, &(uint32_t){0}, 1));
    return jp_bind(jp_function("join", source), alarm, JP_POINTER);
}
