/* jp_launch: arguments, shapes, the toolkit from C, and what is refused. */
#include "t/harness/harness.h"
#include "t/harness/vendor.h"

#define ARGUMENTS(...) (jp_argument[]){__VA_ARGS__}, COUNT(((jp_argument[]){__VA_ARGS__}))
#define POINTER(array, type) jp_pointer(address(array), type)
#define BLOCKS(count) ((jp_dim){.x = (count)})

JP_STRUCT(point, { float x, y; });

TEST(takes_values_pointers_types_and_constants, EVERYWHERE)
{
    jp_definition definitions[] = {{"T", JP_I64, 0}, {"STEP", NULL, -3}, {"LOWEST", NULL, INT64_MIN}};
    jp_kernel kernel = {
        "fill",
        "#include <stdint.h>\n"
        "static T scaled(T x) { return x * STEP; }\n"
        "void fill(T *restrict out, const uint8_t *in, size_t n, point p, int *nothing, void *same)\n"
        "{\n"
        "    size_t new = jp_flat_block_id() * JP_BLOCK_THREADS + jp_flat_block_thread_id();\n"
        "#if STEP < 0 && LOWEST == INT64_MIN\n"
        "    if (new < n && !nothing && same == in)\n"
        "        out[new] = scaled(in[new]) + (T)(point){.y = p.x, .x = p.y}.x;\n"
        "#endif\n"
        "}\n",
        {.x = 50},
        definitions,
        COUNT(definitions),
        .cplusplus = false};
    MUST(jp_launch(ctx, &kernel, BLOCKS(0),
                   ARGUMENTS(jp_pointer(NULL, JP_I64), jp_pointer(NULL, JP_U8),
                             jp_value(&(uint32_t){0}, JP_U32), jp_value(&(point){0, 0}, &point_type),
                             jp_pointer(NULL, JP_I32), jp_value(&(void *){NULL}, JP_POINTER))));
    SAME(launches(), 0);
    uint64_t fetched = modules_fetched();
    for (uint32_t n = 1; n < 1000; n = n * 7 + 3) {
        const uint8_t *items = random_items(JP_U8, n);
        int64_t *wanted = room(n * sizeof *wanted);
        for (size_t i = 0; i < n; i++)
            wanted[i] = items[i] * -3 + (int64_t)n;
        jp_view in = input(JP_U8, items, n), out = output(JP_I64, n);
        MUST(jp_launch(ctx, &kernel, BLOCKS(n / 50 + 1),
                       ARGUMENTS(POINTER(out, JP_I64), POINTER(in, JP_U8), jp_value(&n, JP_U32),
                                 jp_value(&(point){-1, (float)n}, &point_type), jp_pointer(NULL, JP_I32),
                                 jp_value(&(void *){address(in)}, JP_POINTER))));
        EXPECT(out, wanted);
    }
    SAME(modules_fetched(), fetched);
}

TEST(runs_grids_and_blocks_of_three_dimensions_in_hips_own_words, EVERYWHERE)
{
    jp_kernel kernel = {
        "locate",
        "__device__ __forceinline__ unsigned digits(unsigned x, unsigned y, unsigned z) { return x + 10 * y "
        "+ 100 * z; }\n"
        "__global__ void locate(unsigned *out, unsigned *facts)\n"
        "{\n"
        "    __shared__ unsigned own[JP_BLOCK_THREADS];\n"
        "    unsigned thread = jp_flat_block_thread_id(), last = JP_BLOCK_THREADS - 1;\n"
        "    own[thread] = digits(threadIdx.x, threadIdx.y, threadIdx.z) + 1000 * digits(blockIdx.x, "
        "blockIdx.y, blockIdx.z);\n"
        "    __syncthreads();\n"
        "    out[jp_flat_block_id() * JP_BLOCK_THREADS + last - thread] = own[last - thread];\n"
        "    if (own[thread] == 0) {\n"
        "        facts[0] = digits(blockDim.x, blockDim.y, blockDim.z);\n"
        "        facts[1] = digits(gridDim.x, gridDim.y, gridDim.z);\n"
        "        facts[2] = warpSize;\n"
        "    }\n"
        "}\n",
        .block = {7, 5, 3}};
    enum { THREADS = 7 * 5 * 3, N = THREADS * 2 * 3 * 4 };
    uint32_t wanted[N];
    for (unsigned i = 0, block = 0; i < N; block = ++i / THREADS)
        wanted[i] = i % 7 + 10 * (i / 7 % 5) + 100 * (i / 35 % 3) +
                    1000 * (block % 2 + 10 * (block / 2 % 3) + 100 * (block / 6));
    jp_view out = output(JP_U32, N), facts = output(JP_U32, 3);
    MUST(jp_launch(ctx, &kernel, (jp_dim){2, 3, 4}, ARGUMENTS(POINTER(out, JP_U32), POINTER(facts, JP_U32))));
    EXPECT(out, wanted);
    EXPECT_ITEMS(facts, uint32_t, 357, 432, jp_wave_size(ctx));
}

TEST(takes_views_and_operators, EVERYWHERE)
{
    jp_kernel kernel = {"fold",
                        "static jp_u128 second(jp_view v) { return (v + 1)[0]; }\n"
                        "void fold(jp_view in, int n, jp_op combine, jp_view out, jp_view total)\n"
                        "{\n"
                        "    jp_item_of(in) items[3];\n"
                        "    jp_block_load(JP_TRANSPOSE, in, items, n, 0);\n"
                        "    jp_item_of(in) all = jp_block_inclusive_scan(items, combine);\n"
                        "    jp_block_store(JP_VECTORIZE, out, items, n);\n"
                        "    if (threadIdx.x == 0)\n"
                        "        total[0] = combine(all, (int)second(in));\n"
                        "}\n",
                        .block = {.x = 4}};
    int n = 5, modulus = 20;
    int64_t total = 0;
    jp_view in = jp_map(jp_counting(2, JP_I32), jp_expr("a * a"), JP_I32), out = output(JP_I32, 5);
    jp_op add = jp_bind(jp_expr("(a + b) % s"), &modulus, JP_I32);
    MUST(jp_launch(ctx, &kernel, BLOCKS(1),
                   ARGUMENTS(jp_input(in, 5), jp_value(&n, JP_I32),
                             jp_operator(add, JP_I32, (const jp_type *[]){JP_I32, JP_I32}, 2),
                             jp_output(jp_reverse(out, 5), 5), jp_output(jp_result(&total, JP_I64), 1))));
    EXPECT_ITEMS(out, int32_t, 10, 14, 9, 13, 4);
    SAME(total, 19);
}

static const char collectives[] =
    "typedef struct { uint32_t begin, end; } interval;\n"
    "static interval join(const interval *a, const interval *b) { return (interval){a->begin, a->end == "
    "b->begin ? b->end : 0}; }\n"
    "static bool later(uint32_t a, uint32_t b) { return a % 16 > b % 16; }\n"
    "void all(const uint32_t *in, uint32_t *out, int n, uint32_t *facts)\n"
    "{\n"
    "    uint32_t items[ITEMS], places[ITEMS], thread = threadIdx.x, lane = jp_lane_id();\n"
    "    jp_block_load(JP_WARP_TRANSPOSE, in, items, n, 0);\n"
    "    uint32_t highest = jp_block_reduce(items, JP_MAX), total = jp_block_exclusive_scan(items, 7, "
    "JP_SUM);\n"
    "    jp_block_store(JP_WARP_TRANSPOSE, out, items, n);\n"
    "    jp_block_load(JP_DIRECT, in, items, n, UINT32_MAX);\n"
    "    jp_block_radix_sort(items);\n"
    "    jp_block_store(JP_TRANSPOSE, out + n, items, n);\n"
    "    jp_block_load(JP_VECTORIZE, in, items, n, 0);\n"
    "    jp_block_sort(items, JP_GREATER, n);\n"
    "    jp_block_store(JP_DIRECT, out + 2 * n, items, n);\n"
    "    for (int way = 3; way < 5; way++) {\n"
    "        jp_block_load(JP_TRANSPOSE, in, items, n, 15);\n"
    "        for (int i = 0; i < ITEMS; i++)\n"
    "            places[i] = thread * ITEMS + i;\n"
    "        if (way == 3)\n"
    "            jp_block_radix_sort_pairs(items, places, 0, 4);\n"
    "        else\n"
    "            jp_block_sort_pairs(items, places, later, n);\n"
    "        jp_block_store(JP_DIRECT, out + way * n, places, n);\n"
    "    }\n"
    "    jp_block_load(JP_STRIPED, in, items, n);\n"
    "    jp_block_store(JP_STRIPED, out + 5 * n, items, n);\n"
    "    interval own = {thread, thread + 1}, first = jp_block_reduce(own, join, 70);\n"
    "    interval wave = jp_warp_reduce(own, join), through = jp_warp_inclusive_scan(own, join);\n"
    "    bool right = first.end == 70 && wave.end - wave.begin == warpSize && through.end - through.begin == "
    "lane + 1;\n"
    "    right &= jp_masked_bit_count(jp_ballot(lane % 2)) == lane / 2;\n"
    "    right &= jp_warp_shuffle_xor(thread, 1) == (thread ^ 1);\n"
    "    right &= jp_bit_count(jp_match_any(lane, 1)) == warpSize / 2;\n"
    "    jp_atomic_add(facts, right);\n"
    "    if (thread == 100)\n"
    "        facts[1] = highest, facts[2] = total;\n"
    "}\n";

TEST(the_common_pieces_work_from_c, EVERYWHERE | ON_COMPILERS)
{
    enum { N = 300, THREADS = 128 };
    jp_kernel kernel = {
        "all", collectives, {.x = THREADS}, &(jp_definition){"ITEMS", NULL, 3}, .definition_count = 1};
    const uint32_t *items = random_items(JP_U32, N);
    uint32_t wanted[6][N], highest = 0, total = 0;
    for (uint32_t i = 0; i < N; i++) {
        size_t rank = 0, low_rank = 0, later_rank = 0;
        for (size_t j = 0; j < N; j++) {
            rank += items[j] < items[i] || (items[j] == items[i] && j < i);
            low_rank += items[j] % 16 < items[i] % 16 + (j < i);
            later_rank += items[j] % 16 + (j < i) > items[i] % 16;
        }
        wanted[0][i] = 7 + total;
        wanted[1][rank] = wanted[2][N - 1 - rank] = wanted[5][i] = items[i];
        wanted[3][low_rank] = wanted[4][later_rank] = i;
        total += items[i];
        highest = items[i] > highest ? items[i] : highest;
    }
    jp_view out = output(JP_U32, sizeof wanted / sizeof **wanted), facts = INPUT(JP_U32, uint32_t, 0, 0, 0);
    MUST(jp_launch(ctx, &kernel, BLOCKS(1),
                   ARGUMENTS(POINTER(input(JP_U32, items, N), JP_U32), POINTER(out, JP_U32),
                             jp_value(&(int){N}, JP_I32), POINTER(facts, JP_U32))));
    EXPECT(out, wanted);
    EXPECT_ITEMS(facts, uint32_t, THREADS, highest, total);
}

/* Runs `k(int *wrong, jp_view in)`, which marks each of its checks that fails. `in` counts from 0. */
static void check_on_device(const char *source, bool cplusplus)
{
    jp_definition definitions[] = {{"T", JP_F16, 0}, {"N", NULL, 2}, {"block_size", NULL, 72}};
    jp_kernel kernel = {"k",
                        text("#include <jitprim_device.h>\n"
                             "#define CHECK(i, ...) if (!(__VA_ARGS__)) wrong[i] = 1\n%s",
                             source),
                        {.x = 72},
                        definitions,
                        COUNT(definitions),
                        .cplusplus = cplusplus};
    static const int32_t none[10];
    jp_view wrong = input(JP_I32, none, COUNT(none));
    MUST(jp_launch(ctx, &kernel, BLOCKS(1),
                   ARGUMENTS(POINTER(wrong, JP_I32), jp_input(jp_counting(0, JP_I32), 144))));
    EXPECT(wrong, none);
}

TEST(everyday_c_means_what_it_says, EVERYWHERE | ON_COMPILERS)
{
    check_on_device(
        "typedef struct { float value; int index; } best;\n"
        "static int load(jp_view view, size_t i) { return view[i] + 1; }\n"
        "extern \"C\" __global__ void __launch_bounds__(72) k(int *__restrict__ wrong, jp_view in)\n"
        "{\n"
        "    static __shared__ int all[block_size];\n"
        "    size_t thread = threadIdx.x;\n"
        "    all[thread] = load(in, thread);\n"
        "    __syncthreads();\n"
        "    CHECK(0, all[71] == blockDim.x);\n"
        "    CHECK(1, jp_block_reduce(thread > 9, JP_SUM) == 62);\n"
        "    CHECK(2, jp_warp_reduce(thread < 72, JP_SUM) == (thread < 64 ? warpSize : 8));\n"
        "    CHECK(3, jp_block_reduce((best){thread == 40, thread}, JP_ARG_MAX).index == 40);\n"
        "    T items[N];\n"
        "    jp_block_load(JP_TRANSPOSE, in, items);\n"
        "    jp_block_sort(items, JP_GREATER, -1);\n"
        "    CHECK(4, items[1] == 2 * thread + 1);\n"
        "    jp_block_sort(items, JP_GREATER, (size_t)1 << 32);\n"
        "    CHECK(5, items[0] == 143 - 2 * thread);\n"
        "    jp_i128 wide[] = {(jp_i128)(thread + 1) << 100};\n"
        "    CHECK(6, jp_block_inclusive_scan(wide, JP_SUM) >> 100 == 36 * 73);\n"
        "}\n",
        false);
}

/* JP_SOURCE puts all of it on one line. */
TEST(lanes_part_at_a_branch_and_join_after_it, EVERYWHERE | ON_COMPILERS)
{
    check_on_device(JP_SOURCE(
                        static int active(void) {
                            return jp_bit_count(jp_ballot(true));
                        } void k(volatile int *wrong, jp_view in) {
                            int lane = jp_lane_id(), all = active(), seen = 0;
                            for (int round = 0; round < in[2]; round++) {
                                CHECK(0, active() == all);
                                if (lane % 4 == round)
                                    continue;
                                if (lane % 4 == 3)
                                    CHECK(1, active() == all / 4);
                            }
                            if (lane % 2)
                                CHECK(2, jp_warp_shuffle_xor(lane, 2) == (lane ^ 2));
                            CHECK(3, active() == all);
                            while (seen < lane % 4)
                                seen += jp_group_elect(jp_ballot(true)) < 2;
                            CHECK(4, jp_warp_shuffle(seen, 3) == 3);
                            do
                                seen--;
                            while (jp_ballot(seen > 0));
                            CHECK(5, seen == lane % 4 - 3);
                            if (lane < 2) {
                                CHECK(6, jp_ballot(true) == 3);
                            } else {
                                CHECK(7, jp_warp_shuffle(lane, 2) == 2);
                            }
                        }),
                    false);
}

TEST(everyday_cplusplus_means_what_it_says, SPREAD | ON_COMPILERS)
{
    check_on_device(
        "struct sum_of { int all; sum_of(int all = 0) : all(all) {} };\n"
        "bool odd(int x) { if (x > 1'000) { return false; } else if (jitprim::ballot(true)) return x % 2; "
        "else return false; }\n"
        "extern \"C\" __global__ void k(int *wrong, jp_view in)\n"
        "{\n"
        "    using scan = jitprim::block_scan<sum_of, block_size>;\n"
        "    __shared__ scan::storage_type storage;\n"
        "    sum_of own = odd(threadIdx.x);\n"
        "    scan().exclusive_scan(own, own, 5, storage, [](sum_of a, sum_of b) { return sum_of(a.all + "
        "b.all); });\n"
        "    CHECK(0, own.all == 5 + threadIdx.x / 2);\n"
        "    int keys[N], values[N];\n"
        "    jitprim::block_load<int, 72, N, jitprim::block_load_method::block_load_transpose> load;\n"
        "    load.load(in, keys);\n"
        "    load.load(in + 1, values, -1, 7);\n"
        "    CHECK(1, keys[1] == 2 * threadIdx.x + 1 && values[0] == 7);\n"
        "}\n",
        true);
}

TEST(a_graph_keeps_the_arguments_that_it_was_given, ON_EMULATOR | ON_GPU)
{
    jp_kernel kernel = {
        "add", "void add(jp_view in, jp_view out, int x) { out[threadIdx.x] = in[threadIdx.x] + x; }",
        .block = {.x = 2}};
    void *stream = use_new_stream();
    jp_view both = INPUT(JP_I32, int32_t, 1, 2);
    int x = 10;
    MUST(jp_launch(ctx, &kernel, BLOCKS(0),
                   ARGUMENTS(jp_input(both, 2), jp_output(both, 2), jp_value(&x, JP_I32))));
    begin_capture(stream);
    for (; x <= 100; x *= 10)
        MUST(jp_launch(ctx, &kernel, BLOCKS(1),
                       ARGUMENTS(jp_input(both, 2), jp_output(both, 2), jp_value(&x, JP_I32))));
    void *graph = end_capture(stream);
    replay(graph, stream);
    replay(graph, stream);
    EXPECT_ITEMS(both, int32_t, 221, 222);
}

TEST(takes_as_many_arguments_and_definitions_as_it_says, SPREAD)
{
    jp_definition definitions[256];
    for (int i = 0; i < 256; i++)
        definitions[i] = (jp_definition){text("D%d", i), NULL, i};
    int values[40], sum = 0;
    jp_argument arguments[40] = {jp_output(jp_result(&sum, JP_I32), 1)};
    const char *parameters = "", *terms = "";
    for (int i = 1; i < 40; i++) {
        values[i] = i;
        arguments[i] = jp_value(&values[i], JP_I32);
        parameters = text("%s, int x%d", parameters, i);
        terms = text("%s + x%d * D%d", terms, i, i);
    }
    jp_kernel kernel = {"k",
                        text("void k(jp_view out%s) { out[0] = D255%s; }", parameters, terms),
                        {.x = 1},
                        definitions,
                        .definition_count = 256};
    MUST(jp_launch(ctx, &kernel, BLOCKS(1), arguments, 40));
    SAME(sum, 255 + 39 * 40 * 79 / 6);
}

TEST(one_file_can_hold_a_type_and_the_kernel, SPREAD)
{
    static const char source[] = "\xEF\xBB\xBFtypedef struct { int a, b; } pair;\r\nvoid add(pair p, jp_view "
                                 "out)\r\n{ out[0] = p.a + p.b; }\r\n";
    const jp_type pair = {"pair", source, 8, 4, NULL, {0}};
    int sum = 0;
    MUST(jp_launch(ctx, &(jp_kernel){"add", source, .block = {.x = 1}}, BLOCKS(1),
                   ARGUMENTS(jp_value((int[]){3, 4}, &pair), jp_output(jp_result(&sum, JP_I32), 1))));
    SAME(sum, 7);
    jp_kernel defining = {"add", source, {.x = 1}, &(jp_definition){"P", &pair, 0}, .definition_count = 1};
    FAILS(JP_ERROR_ARGUMENT, jp_launch(ctx, &defining, BLOCKS(1), NULL, 0), "a type's", "no definitions");
}

static jp_status launch_source(const char *source, unsigned threads, const jp_argument *arguments,
                               size_t count)
{
    return jp_launch(ctx, &(jp_kernel){"k", source, .block = {.x = threads}}, BLOCKS(1), arguments, count);
}

TEST(arguments_that_do_not_fit_are_named, EVERYWHERE)
{
    const char *source = "void k(float *out, int n, jp_view in) { out[0] = in[n]; }";
    jp_view array = output(JP_F32, 1);
    jp_argument out = POINTER(array, JP_F32), n = jp_value(&(int){0}, JP_I32),
                in = jp_input(jp_counting(0, JP_F32), 1);
    FAILS(JP_ERROR_ARGUMENT, launch_source(source, 1, ARGUMENTS(out, in)), "kernel 'k' is given 2 arguments",
          "has 3 parameters");
    FAILS(JP_ERROR_ARGUMENT, launch_source(source, 1, ARGUMENTS(out, n, in, n)), "given 4 arguments");
    FAILS(JP_ERROR_ARGUMENT, launch_source(source, 1, ARGUMENTS(out, n, out)), "0 views or operators",
          "jp_view");
    FAILS(JP_ERROR_ARGUMENT, launch_source(source, 1, ARGUMENTS(in, n, in)), "2 views or operators");
    FAILS(JP_ERROR_TYPE, launch_source(source, 1, ARGUMENTS(out, jp_value(&(int64_t){0}, JP_I64), in)),
          "arguments[1]", "i64", "it is i32");
    FAILS(JP_ERROR_TYPE, launch_source(source, 1, ARGUMENTS(POINTER(array, JP_U32), n, in)), "arguments[0]",
          "point to u32");
    FAILS(JP_ERROR_TYPE, launch_source(source, 1, ARGUMENTS(jp_value(&(float){0}, JP_F32), n, in)),
          "arguments[0]", "value of type f32");
    FAILS(JP_ERROR_TYPE, launch_source(source, 1, ARGUMENTS(out, in, n)), "arguments[1]", "jp_view");
    FAILS(JP_ERROR_COMPILE, launch_source("void other(void) {}", 1, NULL, 0), "kernel 'k'",
          "no function of that name");
    FAILS(JP_ERROR_COMPILE,
          launch_source("void k(jp_view in)\n{\n    int x = in[0] + y;\n}", 1, ARGUMENTS(in)),
          "kernel 'k', line 3");
}

static const struct misuse {
    const char *name, *source, *words;
    int where;
} misuses[] = {
    {"warp_transpose in a short wave",
     "void k(int *p)\n{ int x[2];\n jp_block_load(JP_WARP_TRANSPOSE, p, x); *p = x[1]; }",
     "line 3: warp_transpose needs a block that is a multiple", EVERYWHERE},
    {"a collective that is too large",
     "void k(int *p)\n{ int x[500];\n jp_block_load(JP_TRANSPOSE, p, x); *p = x[1]; }",
     "line 3: this collective needs more shared memory", EVERYWHERE},
    {"a sort that is too large", "void k(int *p) { int x[2000]; jp_block_sort(x, JP_LESS); *p = x[1]; }",
     "line 1: this collective needs more shared memory", EVERYWHERE},
    {"a sum of structs",
     "struct s { int a; }; void k(int *p) { struct s x = {1}; *p = jp_block_reduce(x, JP_SUM).a; }",
     "a built-in operator takes numbers", EVERYWHERE},
    {"an array that is too large",
     "void k(int *p) { JP_SHARED int x[50000]; x[*p] = 1; jp_syncthreads(); *p = x[p[1]]; }",
     "more shared memory than a block has", ON_EMULATOR | ON_GPU},
};

TEST_EACH(a_misuse_gives_one_line, EVERYWHERE | ON_COMPILERS, misuses)
{
    if (!((row->where | ON_COMPILERS) & device.kind))
        skip_test("the CPU has no such limit");
    GIVES(JP_ERROR_COMPILE, launch_source(row->source, 40, ARGUMENTS(POINTER(output(JP_I32, 80), JP_I32))),
          row->words);
    CHECK(!strchr(jp_last_error(), '\n'));
}

TEST(what_the_host_can_see_is_refused_by_name, ON_CPU)
{
    const jp_kernel good = {"k", "void k(void) {}", .block = {.x = 256}};
    jp_kernel bad;
#define WITH(change) (bad = good, bad.change, jp_launch(ctx, &bad, BLOCKS(1), NULL, 0))
    FAILS(JP_ERROR_ARGUMENT, jp_launch(NULL, &good, BLOCKS(1), NULL, 0), "ctx");
    FAILS(JP_ERROR_ARGUMENT, jp_launch(ctx, NULL, BLOCKS(1), NULL, 0), "kernel is NULL");
    FAILS(JP_ERROR_ARGUMENT, WITH(name = NULL), "its name");
    FAILS(JP_ERROR_ARGUMENT, WITH(name = "k(); x"), "no identifier");
    FAILS(JP_ERROR_ARGUMENT, WITH(source = NULL), "source is NULL");
    FAILS(JP_ERROR_ARGUMENT, WITH(reserved[3] = 1), "reserved");
    FAILS(JP_ERROR_ARGUMENT, WITH(block.x = 0), "block.x");
    FAILS(JP_ERROR_COMPILE, WITH(source = "void k(void) { extern __shared__ int x[]; }"), "column 16",
          "static");
    FAILS(JP_ERROR_LIMIT, WITH(block.y = 5), "256 x 5 x 1", "1024");
    FAILS(JP_ERROR_LIMIT, WITH(block.z = 1 << 24), "1024");
    FAILS(JP_ERROR_ARGUMENT, WITH(definition_count = 1), "definitions are NULL");
    FAILS(JP_ERROR_LIMIT, WITH(definition_count = -1), "definitions");
    bad = (jp_kernel){"k", good.source, good.block, (jp_definition[]){{"N", NULL, 1}, {"N", JP_U8, 0}},
                      .definition_count = 2};
    FAILS(JP_ERROR_ARGUMENT, jp_launch(ctx, &bad, BLOCKS(1), NULL, 0), "'N' twice");
    FAILS(JP_ERROR_LIMIT, jp_launch(ctx, &good, BLOCKS(1 << 24), NULL, 0), "grid", "2^32 - 1 threads");
    FAILS(JP_ERROR_LIMIT, jp_launch(ctx, &good, (jp_dim){1, 65536, 1}, NULL, 0), "grid", "65535");
    FAILS(JP_ERROR_ARGUMENT, jp_launch(ctx, &good, BLOCKS(1), NULL, 1), "arguments", "NULL");
    FAILS(JP_ERROR_LIMIT, jp_launch(ctx, &good, BLOCKS(1), &(jp_argument){{0}}, 41), "arguments", "40");
#define GIVEN(argument) jp_launch(ctx, &good, BLOCKS(1), ARGUMENTS(jp_pointer(NULL, JP_U8), argument))
    FAILS(JP_ERROR_ARGUMENT, GIVEN((jp_argument){{0}}), "arguments[1]", "all zero");
    FAILS(JP_ERROR_ARGUMENT, GIVEN(jp_value(NULL, JP_U8)), "arguments[1]", "NULL");
    FAILS(JP_ERROR_ARGUMENT, GIVEN(jp_pointer(address(output(JP_U32, 2)) + 1, JP_U32)), "arguments[1]",
          "aligned");
    FAILS(JP_ERROR_ARGUMENT, GIVEN(jp_output(jp_counting(0, JP_U8), 1)), "arguments[1]", "cannot be written");
    FAILS(JP_ERROR_ARGUMENT, GIVEN(jp_operator(JP_SUM, JP_U8, NULL, 2)), "arguments[1]", "type is NULL");
    FAILS(JP_ERROR_ARGUMENT, GIVEN(jp_operator(JP_SUM, JP_U8, NULL, 17)), "arguments[1]", "1 to 16");
    MUST(jp_launch(ctx, &good, BLOCKS(1), NULL, 0));
}

TEST(the_host_can_ask_for_wave_sizes, EVERYWHERE)
{
    unsigned size = 0;
    MUST(jp_device_wave_size(device.name, &size));
    SAME(size, jp_wave_size(ctx));
    MUST(jp_device_wave_size("compile:gfx90a", &size));
    SAME(size, 64);
    MUST(jp_stream_wave_size(ctx, NULL, &size));
    SAME(size, jp_wave_size(ctx));
    GIVES(JP_ERROR_ARGUMENT, jp_device_wave_size("cpu", NULL), "size is NULL");
    GIVES(JP_ERROR_ARGUMENT, jp_stream_wave_size(NULL, NULL, &size), "ctx is NULL");
}

/* t/emulated/own_kernels.sh gives the two devices different waves. */
TEST(a_stream_has_the_wave_size_of_its_device, ON_EMULATOR)
{
    int count = 0;
    SAME(VENDOR(hipGetDeviceCount, , &count), 0);
    if (count < 2)
        skip_test("there is only one device");
    unsigned of_device, of_stream;
    void *stream = NULL;
    SAME(VENDOR(hipSetDevice, , 1) || VENDOR(hipStreamCreate, , &stream) || VENDOR(hipSetDevice, , 0), 0);
    MUST(jp_device_wave_size("hip:1", &of_device));
    MUST(jp_stream_wave_size(ctx, stream, &of_stream));
    CHECK(of_stream == of_device && of_stream != jp_wave_size(ctx));
    SAME(VENDOR(hipStreamDestroy, , stream), 0);
}
