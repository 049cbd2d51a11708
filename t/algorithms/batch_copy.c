/* jp_batch_memcpy and jp_batch_copy. */
#include "t/harness/harness.h"
#include "t/harness/vendor.h"

/* Ranges that lie in one output, in random order, with a few unwritten bytes between some of them. */
struct batch {
    size_t count, bytes;
    int64_t *sizes;
    size_t *offsets; /* in bytes */
    jp_view out, destinations;
    char *wanted;
};

static struct batch new_batch(int64_t *sizes, size_t count, const jp_type *item)
{
    struct batch batch = {count, .sizes = sizes, .offsets = room(count * sizeof(size_t))};
    const uint32_t *order = random_permutation(count);
    for (size_t i = 0; i < count; i++) {
        batch.offsets[order[i]] = batch.bytes += random_below(2) * random_below(17) * item->align;
        batch.bytes += sizes[order[i]] > 0 ? sizes[order[i]] * item->size : 0;
    }
    size_t items = batch.bytes / item->size + 1;
    batch.out = output(item, items);
    batch.wanted = unwritten(item, items);
    char **pointers = room(count * sizeof *pointers);
    for (size_t i = 0; i < count; i++)
        pointers[i] = sizes[i] > 0 ? address(batch.out) + batch.offsets[i] : NULL;
    batch.destinations = input(JP_POINTER, pointers, count);
    return batch;
}

static struct batch random_batch(size_t items, enum shape shape, const jp_type *item)
{
    struct layout layout = random_spans(items, shape);
    int64_t *sizes = room(layout.count * sizeof *sizes);
    for (size_t i = 0; i < layout.count; i++)
        sizes[i] = (int64_t)(layout.spans[i].end - layout.spans[i].begin);
    return new_batch(sizes, layout.count, item);
}

/* Sources overlap, and many touch an end of their array, past which nothing may be read. */
static jp_view random_sources(struct batch *batch, const jp_type *item)
{
    size_t n = 1;
    for (size_t i = 0; i < batch->count; i++)
        n = batch->sizes[i] + 20 > (int64_t)n ? (size_t)batch->sizes[i] + 20 : n;
    n += random_below(16);
    char *items = random_items(item, n), *device = address(input(item, items, n));
    char **pointers = room(batch->count * sizeof *pointers);
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->sizes[i] <= 0)
            continue;
        size_t spare = n - batch->sizes[i],
               at = random_below(2) ? random_below(spare) : random_below(2) * spare;
        pointers[i] = device + at * item->size;
        memcpy(batch->wanted + batch->offsets[i], items + at * item->size, batch->sizes[i] * item->size);
    }
    return input(JP_POINTER, pointers, batch->count);
}

static jp_view sizes_of(const struct batch *batch)
{
    return input(JP_I64, batch->sizes, batch->count);
}

static void check_memcpy(struct batch batch)
{
    MUST(jp_batch_memcpy(ctx, random_sources(&batch, JP_U8), batch.destinations, sizes_of(&batch),
                         batch.count));
    EXPECT(batch.out, batch.wanted);
}

TEST(copies_batches_of_every_shape, EVERYWHERE)
{
    FOR_FEW_SIZES (n, 4)
        FOR_SHAPES (shape)
            check_memcpy(
                random_batch(shape == SINGLES || shape == MOSTLY_EMPTY ? (n + 7) / 8 : n, shape, JP_U8));
}

TEST(copies_every_short_size_at_any_alignment, EVERYWHERE)
{
    size_t count = heavy_or(100000, 2000);
    int64_t *sizes = room(count * sizeof *sizes);
    for (size_t i = 0; i < count; i++)
        sizes[i] = i % 25 ? (int64_t)i % 41 : (512 << i % 2) + (int64_t)random_below(70);
    for (int end = 0; end < 2; end++) {
        inputs_end_at_guard = end;
        check_memcpy(new_batch(sizes, count, JP_U8));
    }
}

TEST(shares_out_huge_ranges_among_small_ones, EVERYWHERE)
{
    size_t count = device.kind == ON_CPU ? 5000 : 1000;
    int64_t *sizes = room(count * sizeof *sizes);
    for (size_t i = 0; i < count; i++)
        sizes[i] = (int64_t)random_below(i == 500                  ? heavy_or(1 << 28, 1 << 20)
                                         : i % 50 || i / 1024 == 2 ? 30
                                                                   : 150000);
    check_memcpy(new_batch(sizes, count, JP_U8));
}

TEST(negative_sizes_copy_nothing, EVERYWHERE | ON_COMPILERS)
{
    check_memcpy(new_batch((int64_t[]){5, -1, INT64_MIN, 0, 700, -700}, 6, JP_U8));
}

TEST(copies_as_many_ranges_as_the_device_says, SPREAD | ON_COMPILERS)
{
    size_t capacity = 3000;
    FOR_COUNTS (count, capacity) {
        int64_t *sizes = room(capacity * sizeof *sizes);
        for (size_t i = 0; i < capacity; i++)
            sizes[i] = (int64_t)random_below(i % 400 == 7 ? 150000 : 30);
        struct batch batch = new_batch(sizes, capacity, JP_U8);
        batch.count = count;
        jp_view sources = random_sources(&batch, JP_U8);
        MUST(jp_batch_memcpy(ctx, partly_filled(JP_POINTER, fetch(sources), count, capacity),
                             batch.destinations, counted_input(JP_I64, sizes, count, capacity), capacity));
        EXPECT(batch.out, batch.wanted);
    }
}

static const struct {
    const char *name;
    size_t bytes, align;
} blobs[] = {{"3 bytes", 3, 1}, {"24 bytes", 24, 8}, {"64 KiB", 65536, 16}};

TEST_EACH(copies_items_of_any_type, SPREAD, blobs)
{
    const jp_type *item = blob_type(row->bytes, row->align);
    FOR_FEW_SIZES (n, item->size) {
        struct batch batch = random_batch(row->bytes > 4096 && n > 5 ? 5 : n, POWER_LAW, item);
        MUST(jp_batch_copy(ctx, random_sources(&batch, item), batch.destinations, sizes_of(&batch),
                           batch.count, item, JP_DEFAULT));
        EXPECT(batch.out, batch.wanted);
    }
}

static const struct {
    const char *name;
    size_t bytes, align;
} run_values[] = {
    {"1 byte", 1, 1}, {"2 bytes", 2, 2}, {"4 loose bytes", 4, 1}, {"8 bytes", 8, 8}, {"200 bytes", 200, 4}};

TEST_EACH(decodes_run_lengths, SPREAD, run_values)
{
    const jp_type *item = blob_type(row->bytes, row->align);
    FOR_SHAPES (shape) {
        struct batch batch = random_batch(many(item->size) / (shape == FEW_HUGE ? 1 : 16), shape, item);
        void *values = random_items(item, batch.count);
        for (size_t i = 0; i < batch.count; i++)
            for (int64_t j = 0; j < batch.sizes[i]; j++)
                memcpy(item_at(item, batch.wanted + batch.offsets[i], j), item_at(item, values, i),
                       item->size);
        MUST(jp_batch_copy(ctx, input(item, values, batch.count), batch.destinations, sizes_of(&batch),
                           batch.count, item, jp_expr("a")));
        EXPECT(batch.out, batch.wanted);
    }
}

/* An index outside its range leaves a mark in the state. */
TEST(gives_the_operator_each_real_index, EVERYWHERE | ON_COMPILERS)
{
    jp_op numbering =
        jp_function("number", "uint32_t number(jp_type_a range, uint64_t j, const uint32_t *strayed) {"
                              "    if (j >= (uint64_t)range.value) *(uint32_t *)strayed = 1;"
                              "    return 1000 * range.index + j; }");
    FOR_SHAPES (shape) {
        struct batch batch = random_batch(many(4) / (shape == FEW_HUGE ? 1 : 16), shape, JP_U32);
        for (size_t i = 0; i < batch.count; i++)
            for (int64_t j = 0; j < batch.sizes[i]; j++)
                memcpy(batch.wanted + batch.offsets[i] + 4 * j, &(uint32_t){1000 * i + j}, 4);
        jp_view sizes = sizes_of(&batch), strayed = INPUT(JP_U32, uint32_t, 0);
        MUST(jp_batch_copy(ctx, jp_indexed(sizes), batch.destinations, sizes, batch.count, JP_U32,
                           jp_bind_array(numbering, address(strayed), JP_U32)));
        EXPECT(batch.out, batch.wanted);
        EXPECT_ITEMS(strayed, uint32_t, 0);
    }
}

static jp_view every(char *const *base, const char *offset)
{
    return jp_map(jp_counting(0, JP_U64), jp_bind(jp_expr(text("(char *)s + %s", offset)), base, JP_POINTER),
                  JP_POINTER);
}

/* Range i copies bytes 2i and 2i + 1 to 3i; every seventh copies only the first. */
static jp_status spread_pairs(char *from, char *to, size_t count)
{
    return jp_batch_memcpy(ctx, every(&from, "2 * a"), every(&to, "3 * a"),
                           jp_map(jp_counting(0, JP_U64), jp_expr("a % 7 ? 2 : 1"), JP_U8), count);
}

static void check_spread_pairs(size_t count)
{
    char *pairs = random_items(JP_U8, 2 * count), *wanted = unwritten(JP_U8, 3 * count);
    for (size_t i = 0; i < count; i++)
        memcpy(wanted + 3 * i, pairs + 2 * i, i % 7 ? 2 : 1);
    jp_view out = output(JP_U8, 3 * count);
    MUST(spread_pairs(address(input(JP_U8, pairs, 2 * count)), address(out), count));
    EXPECT(out, wanted);
}

TEST(takes_computed_views, SPREAD)
{
    FOR_FEW_SIZES (count, 16)
        check_spread_pairs(count);
}

TEST(takes_more_ranges_than_its_scratch_has_entries, ON_CPU | ON_GPU)
{
    check_spread_pairs(heavy_or(35000000, 2500000));
    CHECK(scratch.peak_bytes < 16 << 20);
}

TEST(is_warm_after_reserving, SPREAD)
{
    MUST(jp_set_reserving(ctx, true));
    MUST(spread_pairs(NULL, NULL, 5000));
    MUST(jp_set_reserving(ctx, false));
    SAME(launches(), 0);
    size_t allocations = scratch.allocations, modules = modules_fetched();
    for (size_t count = 5000; count > 0; count /= 9) {
        dirty_scratch_again();
        check_spread_pairs(count);
    }
    SAME(scratch.allocations, allocations);
    SAME(modules_fetched(), modules);
}

TEST(a_graph_replays_on_new_sizes, ON_EMULATOR | ON_GPU)
{
    size_t n = 100000;
    char *bytes = random_items(JP_U8, n);
    jp_view out = output(JP_U8, n), sizes = output(JP_I64, 1);
    jp_view from = INPUT(JP_POINTER, char *, address(input(JP_U8, bytes, n)));
    jp_view to = INPUT(JP_POINTER, char *, address(out));
    void *stream = use_new_stream();
    MUST(jp_set_reserving(ctx, true));
    MUST(jp_batch_memcpy(ctx, from, to, sizes, 1));
    MUST(jp_set_reserving(ctx, false));
    begin_capture(stream);
    MUST(jp_batch_memcpy(ctx, from, to, sizes, 1));
    void *graph = end_capture(stream);
    for (size_t size = n; size > 0; size /= 7) {
        refill(sizes, &size);
        erase(out);
        replay(graph, stream);
        EXPECT(out, memcpy(unwritten(JP_U8, n), bytes, size));
    }
}

TEST(copies_a_range_past_32_bits, ON_GPU)
{
    skip_if_light();
    uint64_t n = (1ul << 32) + 1001, right = 0;
    char *memory;
    MUST(jp_malloc(ctx, (void **)&memory, 2 * n));
    char *second = memory + n;
    jp_view size = jp_constant(&n, JP_U64), to = jp_constant(&second, JP_POINTER);
    MUST(jp_batch_copy(ctx, size, jp_constant(&memory, JP_POINTER), size, 1, JP_U8, jp_expr("b % 251")));
    MUST(jp_batch_memcpy(ctx, jp_constant(&memory, JP_POINTER), to, size, 1));
    MUST(jp_reduce(ctx,
                   jp_map(jp_indexed(jp_array(second, JP_U8)), jp_expr("a.value == a.index % 251"), JP_U64),
                   jp_result(&right, JP_U64), n, JP_SUM, JP_NONE));
    MUST(jp_free(ctx, memory));
    SAME(right, n);
}

TEST(refuses_bad_arguments_by_name, ON_CPU | ON_GPU)
{
    jp_view pointers = output(JP_POINTER, 3), sizes = output(JP_U64, 3);
    FAILS(JP_ERROR_TYPE, jp_batch_memcpy(ctx, sizes, pointers, sizes, 3),
          "jp_batch_memcpy: sources: ", "JP_POINTER");
    FAILS(JP_ERROR_TYPE, jp_batch_memcpy(ctx, pointers, sizes, sizes, 3), "destinations: ", "JP_POINTER");
    FAILS(JP_ERROR_TYPE, jp_batch_memcpy(ctx, pointers, pointers, output(JP_F32, 3), 3), "sizes: ", "f32");
    FAILS(JP_ERROR_ARGUMENT, jp_batch_memcpy(ctx, pointers, JP_NONE, sizes, 3), "destinations: ", "JP_NONE");
    FAILS(JP_ERROR_ARGUMENT, jp_batch_memcpy(ctx, pointers, pointers, jp_array(NULL, JP_U8), 3),
          "sizes: ", "NULL");
    FAILS(JP_ERROR_LIMIT, jp_batch_memcpy(ctx, pointers, pointers, sizes, -1), "count", "negative");
    FAILS(JP_ERROR_ARGUMENT, jp_batch_copy(ctx, pointers, pointers, sizes, 3, NULL, JP_DEFAULT),
          "jp_batch_copy: item: ", "NULL");
    FAILS(JP_ERROR_ARGUMENT, jp_batch_copy(ctx, sizes, pointers, sizes, 3, NULL, JP_SUM), "item: ", "NULL");
    FAILS(JP_ERROR_ARGUMENT, jp_batch_copy(ctx, pointers, pointers, sizes, 3, JP_U8, jp_not(JP_DEFAULT)),
          "read: ");
    FAILS(JP_ERROR_COMPILE, jp_batch_copy(ctx, sizes, pointers, sizes, 3, JP_U8, jp_expr("a + c")), "read");
    GIVES(JP_ERROR_ARGUMENT, jp_batch_memcpy(NULL, pointers, pointers, sizes, 3), "ctx");
}
