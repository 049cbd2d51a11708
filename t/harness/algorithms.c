#include "harness.h"

static jp_status copy(jp_view in, jp_view out, size_t n)
{
    return jp_copy(ctx, in, out, n);
}

static jp_status transform(jp_view in, jp_view out, size_t n)
{
    return jp_transform(ctx, in, out, n, jp_expr("a + a"));
}

static jp_status transform_n(jp_view in, jp_view out, size_t n)
{
    return jp_transform_n(ctx, (jp_view[]){in, in}, 2, out, n, JP_SUM);
}

#define WITH_DEFAULTS(name, ...) \
    static jp_status name(jp_view in, jp_view out, size_t n) \
    { \
        return jp_##name(ctx, in, out, n, __VA_ARGS__); \
    }
WITH_DEFAULTS(adjacent_difference, JP_DEFAULT)
WITH_DEFAULTS(adjacent_difference_right, JP_DEFAULT)
WITH_DEFAULTS(reduce, JP_DEFAULT, JP_NONE)
WITH_DEFAULTS(inclusive_scan, JP_DEFAULT, JP_NONE)
WITH_DEFAULTS(exclusive_scan, JP_DEFAULT, JP_NONE)
WITH_DEFAULTS(sort, JP_DEFAULT)

static jp_status sort_pairs(jp_view in, jp_view out, size_t n)
{
    return jp_sort_pairs(ctx, in, jp_counting(0, JP_U64), out, jp_discard(JP_U64), n, JP_DEFAULT);
}

#define ITEM_BY_ITEM(name, value) \
    static const uint32_t *name(const uint32_t *in, size_t n) \
    { \
        uint32_t *out = room(n * sizeof *out); \
        for (size_t i = 0; i < n; i++) \
            out[i] = value; \
        return out; \
    }
ITEM_BY_ITEM(copied, in[i])
ITEM_BY_ITEM(doubled, 2 * in[i])
ITEM_BY_ITEM(less_left, in[i] - (i > 0 ? in[i - 1] : 0))
ITEM_BY_ITEM(less_right, in[i] - (i + 1 < n ? in[i + 1] : 0))
ITEM_BY_ITEM(sums_through, in[i] + (i > 0 ? out[i - 1] : 0))
ITEM_BY_ITEM(sums_before, i > 0 ? out[i - 1] + in[i - 1] : 0)

static const uint32_t *sum(const uint32_t *in, size_t n)
{
    return item_at(JP_U32, running_totals(JP_U32, in, n, "sum", NULL), n);
}

static const uint32_t *sorted(const uint32_t *in, size_t n)
{
    return gathered(JP_U32, in, sorting_order(JP_U32, in, n, false), n);
}

const struct algorithm algorithms[] = {
    {"jp_copy", "in", "out", copy, copied, false},
    {"jp_transform", "in", "out", transform, doubled, false},
    {"jp_transform_n", "in", "out", transform_n, doubled, false},
    {"jp_adjacent_difference", "in", "out", adjacent_difference, less_left, false},
    {"jp_adjacent_difference_right", "in", "out", adjacent_difference_right, less_right, false},
    {"jp_reduce", "in", "out", reduce, sum, true},
    {"jp_inclusive_scan", "in", "out", inclusive_scan, sums_through, false},
    {"jp_exclusive_scan", "in", "out", exclusive_scan, sums_before, false},
    {"jp_sort", "keys", "out_keys", sort, sorted, false},
    {"jp_sort_pairs", "keys", "out_keys", sort_pairs, sorted, false},
};

const struct algorithm *algorithm_named(const char *name)
{
    for (size_t i = 0; i < COUNT(algorithms); i++)
        if (strcmp(algorithms[i].name, name) == 0)
            return &algorithms[i];
    fail("there is no row for %s", name);
}

size_t output_count(const struct algorithm *algorithm, size_t n)
{
    return algorithm->gives_one_item ? 1 : n;
}

struct trial new_trial(const struct algorithm *algorithm, size_t n)
{
    const uint32_t *items = random_items(JP_U32, n);
    return (struct trial){algorithm, n, items, input(JP_U32, items, n),
                          output(JP_U32, output_count(algorithm, n))};
}

jp_status run_trial(const struct trial *trial)
{
    return trial->algorithm->call(trial->in, trial->out, trial->n);
}

void check_trial(const struct trial *trial)
{
    check_array(trial->algorithm->name, trial->out, trial->algorithm->reference(trial->items, trial->n),
                SIZE_MAX);
}

void try_algorithm(const struct algorithm *algorithm, size_t n)
{
    struct trial trial = new_trial(algorithm, n);
    MUST(run_trial(&trial));
    check_trial(&trial);
}

void reserve_for(const struct algorithm *algorithm, size_t n)
{
    uint64_t before = launches();
    MUST(jp_set_reserving(ctx, true));
    MUST(algorithm->call(jp_array(NULL, JP_U32), jp_array(NULL, JP_U32), n));
    MUST(jp_set_reserving(ctx, false));
    SAME(launches(), before);
}
