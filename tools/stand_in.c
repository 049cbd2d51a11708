#include "tools/stand_in.h"

#include <stdio.h>
#include <string.h>

#include "lib/base/sizes.h"

enum { ALIGN = 256, BINS = 256, RUN_ITEMS = 16, SEGMENT_ITEMS = 1000, BEST = 1000 };

/* A number where one has the size, else a struct of the widest words that make it up. */
static void make_type(struct stand_in_type *made, size_t size)
{
    static const jp_type *const words[] = {[1] = JP_U8, [2] = JP_U16, [4] = JP_U32, [8] = JP_U64};
    size_t word = jpi_min(size & -size, sizeof(uint64_t));
    made->type = made->word = words[word];
    if (size == word)
        return;
    snprintf(made->name, sizeof made->name, "words%zu", size);
    snprintf(made->source, sizeof made->source, "typedef struct { uint%zu_t w[%zu]; } words%zu;", 8 * word,
             size / word, size);
    made->as_struct = (jp_type){.name = made->name, .source = made->source, .size = size, .align = word};
    made->type = &made->as_struct;
}

JP_STRUCT(pattern, { uint64_t words, run, step, shift; });

#define SCRAMBLED \
    "static uint64_t scrambled(uint64_t i) {" \
    "    i = (i + 1) * 0x9e3779b97f4a7c15; i = (i ^ i >> 30) * 0xbf58476d1ce4e5b9;" \
    "    i = (i ^ i >> 27) * 0x94d049bb133111eb; return i ^ i >> 31; }"

/* Random items, each `run` times over; or else items that rise. */
static jp_status fill(jp_context *ctx, char *items, const struct stand_in_type *type, size_t n, size_t run,
                      bool rising)
{
    pattern how = {type->type->size / type->word->size, run, rising ? UINT64_MAX / n : 0,
                   64 - 8 * type->word->size};
    jp_op word = jp_function(
        "word", SCRAMBLED
        "uint64_t word(uint64_t i, pattern p) {"
        "    uint64_t item = i / p.words / p.run;"
        "    return p.step ? item * p.step >> p.shift : scrambled(item * p.words + i % p.words); }");
    return jp_transform(ctx, jp_counting(0, JP_U64), jp_array(items, type->word), n * how.words,
                        jp_bind(word, &how, &pattern_type));
}

static bool has_runs(enum jpi_family family)
{
    return family == JPI_FAMILY_REDUCE_BY_KEY || family == JPI_FAMILY_SCAN_BY_KEY ||
           family == JPI_FAMILY_UNIQUE || family == JPI_FAMILY_RUN_LENGTH_ENCODE;
}

/* Among random items of a byte or two, a search for the last would end at once. */
static bool rises(enum jpi_family family)
{
    return family == JPI_FAMILY_MERGE || family == JPI_FAMILY_BINARY_SEARCH || family == JPI_FAMILY_FIND;
}

jp_status stand_in_open(struct stand_in *stand_in, jp_context *ctx, struct jpi_workload workload, size_t n)
{
    *stand_in = (struct stand_in){workload, .n = n};
    make_type(&stand_in->item, workload.item_size);
    make_type(&stand_in->value, workload.value_size ? workload.value_size : sizeof(uint32_t));
    size_t item_bytes = jpi_round_up(n * workload.item_size, ALIGN);
    size_t value_bytes =
        jpi_round_up(jpi_max(n, BINS) * jpi_max(workload.value_size, sizeof(uint32_t)), ALIGN);
    stand_in->output_words = (item_bytes + value_bytes) / sizeof(uint64_t) + 1;
    jp_status status;
    if ((status = jp_malloc(ctx, (void **)&stand_in->items, item_bytes)) ||
        (status = jp_malloc(ctx, (void **)&stand_in->values, value_bytes)) ||
        (status = jp_malloc(ctx, (void **)&stand_in->out_items, stand_in->output_words * sizeof(uint64_t))))
        return status;
    stand_in->out_values = stand_in->out_items + item_bytes;
    stand_in->out_count = stand_in->out_values + value_bytes;
    status = fill(ctx, stand_in->items, &stand_in->item, n, has_runs(workload.family) ? RUN_ITEMS : 1,
                  rises(workload.family));
    return status || !workload.value_size ? status
                                          : fill(ctx, stand_in->values, &stand_in->value, n, 1, false);
}

void stand_in_close(struct stand_in *stand_in, jp_context *ctx)
{
    jp_free(ctx, stand_in->items);
    jp_free(ctx, stand_in->values);
    jp_free(ctx, stand_in->out_items);
}

static jp_op either(const struct stand_in_type *type, const char *for_number, const char *for_struct)
{
    return jp_expr(type->type == type->word ? for_number : for_struct);
}

static jp_op sum_of(const struct stand_in_type *type)
{
    return type->type == type->word
               ? JP_SUM
               : jp_function("add",
                             "jp_type_a add(jp_type_a a, jp_type_a b) {"
                             "    for (size_t i = 0; i < sizeof a.w / sizeof *a.w; i++) a.w[i] += b.w[i];"
                             "    return a; }");
}

/* Of `length` items on average, and the last ends at n. */
static jp_segments segments_of(size_t n, const uint64_t *length)
{
    jp_op offset =
        jp_function("offset", SCRAMBLED "uint64_t offset(uint64_t i, uint64_t length) {"
                                        "    return i ? i * length + scrambled(i) % length : 0; }");
    return jp_offsets(jp_map(jp_counting(0, JP_U64), jp_bind(offset, length, JP_U64), JP_U64),
                      jpi_divide_up(n, *length));
}

/* Each range lies in a slot of its own, at any alignment. Most are short. */
static jp_status copy_batch(const struct stand_in *stand_in, jp_context *ctx, size_t n)
{
    enum { SLOT = 4096 };
    jp_view numbers = jp_counting(0, JP_U64);
    jp_op place = jp_function("place", SCRAMBLED
                              "void *place(uint64_t i, void *base) {"
                              "    return (char *)base + i * 4096 + scrambled(i + (uint64_t)base) % 64; }");
    jp_op size = jp_function(
        "size", SCRAMBLED "uint32_t size(uint64_t i) { return scrambled(i) % 4032 >> scrambled(~i) % 8; }");
    return jp_batch_memcpy(ctx, jp_map(numbers, jp_bind(place, &stand_in->items, JP_POINTER), JP_POINTER),
                           jp_map(numbers, jp_bind(place, &stand_in->out_items, JP_POINTER), JP_POINTER),
                           jp_map(numbers, size, JP_U32), n / SLOT);
}

/* Samples are numbers, even those of two words. */
static jp_status count_samples(const struct stand_in *stand_in, jp_context *ctx, jp_view counts, size_t n)
{
    static const unsigned __int128 zero = 0, highest = -1;
    const jp_type *type = stand_in->item.type == stand_in->item.word ? stand_in->item.word : JP_U128;
    return jp_histogram_even(ctx, jp_array(stand_in->items, type), counts, n, BINS, jp_constant(&zero, type),
                             jp_constant(&highest, type));
}

jp_status stand_in_call(const struct stand_in *stand_in, jp_context *ctx, bool with_data)
{
    static const uint64_t short_length = 4 * RUN_ITEMS, long_length = SEGMENT_ITEMS;
    const struct stand_in_type *item = &stand_in->item, *value = &stand_in->value;
    size_t n = with_data ? stand_in->n : 0;
    bool pairs = stand_in->workload.value_size;
    jp_view in = jp_array(stand_in->items, item->type), out = jp_array(stand_in->out_items, item->type);
    jp_view values = pairs ? jp_array(stand_in->values, value->type) : JP_NONE;
    jp_view out_values = pairs ? jp_array(stand_in->out_values, value->type) : JP_NONE;
    jp_view numbers = jp_array(stand_in->out_values, JP_U32), count = jp_array(stand_in->out_count, JP_U64);
    jp_op less = either(item, "a < b", "a.w[0] < b.w[0]"), equal = either(item, "a == b", "a.w[0] == b.w[0]");
    /* The same order, in which a sort finds no key. */
    jp_op keyless = either(item, "max(a, b) != a", "max(a.w[0], b.w[0]) != a.w[0]");
    jp_op half = either(item, "a & 1", "a.w[0] & 1"), first_word = either(item, "a", "a.w[0]");
    /* By a longer field, large items would be gathered, and smaller ones sorted in their place. */
    const jp_type *field = item->type->size > 16 || value->type->size > 16 ? JP_U8 : item->word;
    jp_radix_options by_word = {
        .fields = &first_word, .field_types = &field, .field_count = item->type != item->word};

    switch (stand_in->workload.family) {
    case JPI_FAMILY_TRANSFORM:
        return jp_copy(ctx, in, out, n);
    case JPI_FAMILY_ADJACENT_DIFFERENCE:
        return jp_adjacent_difference(ctx, in, out, n, sum_of(item));
    case JPI_FAMILY_REDUCE:
        return jp_reduce(ctx, in, out, n, sum_of(item), JP_NONE);
    case JPI_FAMILY_SCAN:
        return jp_inclusive_scan(ctx, in, out, n, sum_of(item), JP_NONE);
    case JPI_FAMILY_SEGMENTED_REDUCE:
        return jp_segmented_reduce(ctx, in, out, n, segments_of(n, &short_length), sum_of(item), JP_NONE);
    case JPI_FAMILY_SEGMENTED_SCAN:
        return jp_segmented_inclusive_scan(ctx, in, out, n, segments_of(n, &short_length), sum_of(item),
                                           JP_NONE);
    case JPI_FAMILY_REDUCE_BY_KEY:
        return jp_reduce_by_key(ctx, in, values, out, out_values, count, n, sum_of(value), equal);
    case JPI_FAMILY_SCAN_BY_KEY:
        return jp_inclusive_scan_by_key(ctx, in, values, out_values, n, sum_of(value), equal, JP_NONE);
    case JPI_FAMILY_SELECT:
        return jp_select(ctx, in, out, count, n, half);
    case JPI_FAMILY_PARTITION:
        return jp_partition(ctx, in, out, count, n, half);
    case JPI_FAMILY_UNIQUE:
        return pairs ? jp_unique_by_key(ctx, in, values, out, out_values, count, n, equal)
                     : jp_unique(ctx, in, out, count, n, equal);
    case JPI_FAMILY_RUN_LENGTH_ENCODE:
        return jp_run_length_encode(ctx, in, out, numbers, count, n, equal);
    case JPI_FAMILY_RADIX_SORT:
        return jp_radix_sort(ctx, in, values, out, out_values, n, &by_word);
    case JPI_FAMILY_MERGE_SORT:
        return pairs ? jp_sort_pairs(ctx, in, values, out, out_values, n, keyless)
                     : jp_sort(ctx, in, out, n, keyless);
    case JPI_FAMILY_SEGMENTED_SORT:
        return jp_segmented_sort(ctx, in, values, out, out_values, n, segments_of(n, &long_length), keyless);
    case JPI_FAMILY_MERGE:
        return pairs ? jp_merge_pairs(ctx, in, values, in, values, out, out_values, n / 2, n / 2, less)
                     : jp_merge(ctx, in, in, out, n / 2, n / 2, less);
    case JPI_FAMILY_TOPK:
        return jp_topk(ctx, in, JP_NONE, out, JP_NONE, n, BEST, keyless);
    case JPI_FAMILY_BINARY_SEARCH:
        return jp_lower_bound(
            ctx, in,
            jp_permute(in, jp_map(jp_counting(0, JP_U64),
                                  jp_bind(jp_expr("a * 2654435761 % s"), &stand_in->n, JP_U64), JP_U64)),
            numbers, n, n / RUN_ITEMS, less);
    case JPI_FAMILY_FIND: /* a match in the last item, so that all are read */
        return jp_find_if(ctx, in, count, n,
                          jp_bind_array(either(item, "a == *s", "a.w[0] == s->w[0]"),
                                        stand_in->items + (stand_in->n - 1) * item->type->size, item->type));
    case JPI_FAMILY_HISTOGRAM:
        return count_samples(stand_in, ctx, numbers, n);
    case JPI_FAMILY_BATCH_COPY:
    case JPI_FAMILY_COUNT:
        break;
    }
    return copy_batch(stand_in, ctx, n);
}
