#include "harness.h"

/* In an item's first byte. Neither zeros nor the harness's fillings have it. */
enum { SEAL_MASK = 0x3c, SEAL = 0x14 };

const jp_type *type_of(struct item_type item)
{
    return item.bytes ? blob_type(item.bytes, item.align) : item.builtin;
}

void *tagged_items(const jp_type *type, const uint8_t *tags, size_t n)
{
    uint8_t *items = random_items(type, n);
    for (size_t i = 0; i < n; i++)
        items[i * type->size] = (items[i * type->size] & 0xc0) | SEAL | tags[i];
    return items;
}

static jp_op tag_test(const char *parameters, const char *second, const char *condition)
{
    const char *source = text("bool test(%s, void *alarm)\n"
                              "{\n"
                              "    unsigned a = *(const uint8_t *)first, b = *(const uint8_t *)%s;\n"
                              "    if ((a & %d) != %d || (b & %d) != %d)\n"
                              "        *(uint32_t *)alarm = 1;\n"
                              "    a %%= 4, b %%= 4;\n"
                              "    return %s;\n"
                              "}\n",
                              parameters, second, SEAL_MASK, SEAL, SEAL_MASK, SEAL, condition);
    return with_alarm(jp_function("test", source), "the alarm for items without a tag");
}

jp_op tag_predicate(const char *condition)
{
    return tag_test("const jp_type_a *first", "first", condition);
}

static jp_op tag_relation(const char *condition)
{
    return tag_test("const jp_type_a *first, const jp_type_b *second", "second", condition);
}

static void *counting_tags(const jp_type *type, size_t n, struct layout runs)
{
    uint8_t *tags = room(n), tag = 0;
    for (size_t run = 0; run < runs.count; run++) {
        tag += 1 + random_below(3);
        for (size_t i = runs.spans[run].begin; i < runs.spans[run].end; i++)
            tags[i] = ++tag % 4;
    }
    return tagged_items(type, tags, n);
}

static void *float_keys(const jp_type *type, size_t n, struct layout runs)
{
    const double values[] = {0, 1, -1, INFINITY};
    void *keys = room(n * type->size);
    for (size_t run = 0, which = 0; run < runs.count; run++) {
        struct span span = runs.spans[run];
        which = (which + 1 + random_below(COUNT(values) - 1)) % COUNT(values);
        double value = span.end == span.begin + 1 && random_below(2) ? NAN : values[which];
        for (size_t i = span.begin; i < span.end; i++)
            set_real(type, keys, i, value == 0 && random_below(2) ? -0.0 : value);
    }
    return keys;
}

static void *integer_keys(const jp_type *type, size_t n, struct layout runs)
{
    uint8_t *keys = room(n * type->size), *key = random_items(type, 1);
    for (size_t run = 0; run < runs.count; run++) {
        size_t bit = type == JP_BOOL ? 0 : random_below(8 * type->size);
        key[bit / 8] ^= 1 << bit % 8;
        for (size_t i = runs.spans[run].begin; i < runs.spans[run].end; i++)
            memcpy(item_at(type, keys, i), key, type->size);
    }
    return keys;
}

struct keys random_keys(const jp_type *type, size_t n, enum shape shape, bool builtin_equal)
{
    struct layout runs = random_runs(n, shape);
    if (!builtin_equal)
        return (struct keys){runs, counting_tags(type, n, runs), tag_relation("b == (a + 1) % 4")};
    return (struct keys){runs, (is_float(type) ? float_keys : integer_keys)(type, n, runs), JP_EQUAL};
}
