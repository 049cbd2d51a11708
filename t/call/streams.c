/* Living in the caller's runtime: streams, graphs, and its current device. The emulator runs work only when
 * the host waits for it, so there a missing dependency always shows. */
#include <pthread.h>

#include "t/harness/harness.h"
#include "t/harness/vendor.h"

#define ON_ANY_GPU (ON_EMULATOR | ON_GPU)
#define LEGACY_STREAM ((void *)1)
#define PER_THREAD_STREAM ((void *)2)

static struct trial large_sort(void)
{
    return new_trial(algorithm_named("jp_sort"), many(4));
}

TEST_ALGORITHMS(a_warm_call_only_queues_work_on_the_callers_stream, ON_EMULATOR | IN_TURN)
{
    struct trial trial = new_trial(row, many(4));
    void *stream = use_new_stream();
    try_algorithm(row, trial.n);
    CHECK(scratch.allocations == 0 || scratch.stream == stream);
    /* Each poll lets the emulator run a little, so queue more than that. */
    for (int call = 0; call < 3; call++)
        MUST(run_trial(&trial));
    CHECK(!is_idle(stream));
    MUST(jp_synchronize(ctx));
    CHECK(is_idle(stream));
    check_trial(&trial);
}

TEST(debug_mode_and_destroying_wait, ON_ANY_GPU)
{
    struct trial trial = large_sort();
    void *stream = use_new_stream();
    capture_stderr();
    MUST(jp_set_debug(ctx, true));
    MUST(run_trial(&trial));
    CHECK(is_idle(stream));
    MUST(jp_set_debug(ctx, false));
    MUST(run_trial(&trial));
    reopen_context();
    CHECK(is_idle(stream));
    check_trial(&trial);
}

TEST(scratch_is_safe_when_the_stream_changes, ON_ANY_GPU)
{
    void *streams[] = {use_new_stream(), use_new_stream(), NULL};
    struct trial trials[6];
    for (size_t i = 0; i < COUNT(trials); i++)
        trials[i] = large_sort();
    for (size_t i = 0; i < COUNT(trials); i++) {
        MUST(jp_set_stream(ctx, streams[i % COUNT(streams)]));
        MUST(run_trial(&trials[i]));
    }
    SAME(VENDOR(hipDeviceSynchronize, cuCtxSynchronize), 0);
    for (size_t i = 0; i < COUNT(trials); i++)
        check_trial(&trials[i]);
}

static const struct {
    const char *name;
    void *handle;
} implicit_streams[] = {{"legacy", LEGACY_STREAM}, {"per_thread", PER_THREAD_STREAM}};

TEST_EACH(an_implicit_stream_takes_turns_with_others, ON_ANY_GPU, implicit_streams)
{
    void *streams[] = {row->handle, use_new_stream(), row->handle};
    struct trial trials[COUNT(streams)];
    for (size_t i = 0; i < COUNT(trials); i++)
        trials[i] = large_sort();
    for (size_t i = 0; i < COUNT(trials); i++) {
        MUST(jp_set_stream(ctx, streams[i]));
        MUST(run_trial(&trials[i]));
        CHECK(scratch.stream == row->handle); /* the allocator hears the caller's own name for it */
    }
    MUST(jp_synchronize(ctx));
    for (size_t i = 0; i < COUNT(trials); i++)
        check_trial(&trials[i]);
    unsigned wave_size = 0;
    MUST(jp_stream_wave_size(ctx, row->handle, &wave_size));
    SAME(wave_size, jp_wave_size(ctx));
}

static void *run_in_thread(void *trial)
{
    return (void *)(uintptr_t)run_trial(trial);
}

TEST(scratch_is_safe_when_the_per_thread_stream_changes_thread, ON_ANY_GPU)
{
    struct trial trials[] = {large_sort(), large_sort(), large_sort()};
    use_new_stream();
    MUST(jp_set_stream(ctx, PER_THREAD_STREAM));
    MUST(run_trial(&trials[0]));
    pthread_t thread;
    void *status;
    CHECK(pthread_create(&thread, NULL, run_in_thread, &trials[1]) == 0 &&
          pthread_join(thread, &status) == 0);
    SAME((uintptr_t)status, JP_OK);
    MUST(run_trial(&trials[2]));
    MUST(jp_synchronize(ctx));
    for (size_t i = 0; i < COUNT(trials); i++)
        check_trial(&trials[i]);
}

/* Short scans take turns at two areas of the context's, of which a graph may use neither. */
TEST(short_scans_are_safe_across_streams_and_around_a_graph, ON_ANY_GPU)
{
    void *streams[] = {use_new_stream(), NULL, use_new_stream()};
    struct trial trials[7];
    for (size_t i = 0; i < COUNT(trials); i++)
        trials[i] = new_trial(algorithm_named(i % 3 ? "jp_inclusive_scan" : "jp_select"), 40000 - 3000 * i);
    try_algorithm(trials[1].algorithm, trials[1].n);
    try_algorithm(trials[0].algorithm, trials[0].n);
    void *graph = NULL;
    if (can_capture()) {
        begin_capture(streams[2]);
        MUST(run_trial(&trials[0]));
        graph = end_capture(streams[2]);
    }
    for (size_t i = 1; i < COUNT(trials); i++) {
        uint64_t before = launches();
        MUST(jp_set_stream(ctx, streams[i % COUNT(streams)]));
        MUST(run_trial(&trials[i]));
        SAME(launches() - before, 1);
        if (graph && i % COUNT(streams) == 2) {
            replay(graph, streams[2]);
            MUST(jp_synchronize(ctx));
        }
    }
    SAME(VENDOR(hipDeviceSynchronize, cuCtxSynchronize), 0);
    for (size_t i = !graph; i < COUNT(trials); i++)
        check_trial(&trials[i]);
}

/* A pool, as callers have: giving a block back waits for nothing. */
struct pool {
    char *next;
    void *stream;
    int releases, early_releases;
};

static void *take_from_pool(void *user, size_t bytes, void *stream)
{
    struct pool *pool = user;
    pool->stream = stream;
    pool->next += bytes;
    return pool->next - bytes;
}

static void return_to_pool(void *user, void *memory, size_t bytes)
{
    struct pool *pool = user;
    (void)memory, (void)bytes;
    pool->releases++;
    pool->early_releases += !is_idle(pool->stream);
}

TEST(scratch_is_released_only_after_its_work, ON_ANY_GPU)
{
    static struct pool pool;
    struct trial trial = large_sort();
    jp_view memory = output(JP_U8, 64 * trial.n + (4 << 20));
    void *stream = use_new_stream();
    pool = (struct pool){.next = address(memory)};
    MUST(jp_set_allocator(ctx, &(jp_allocator){take_from_pool, return_to_pool, &pool, {0}}));
    MUST(run_trial(&trial));
    MUST(jp_reserve_scratch(ctx, 2 * jp_scratch_size(ctx)));
    MUST(run_trial(&trial));
    MUST(jp_set_allocator(ctx, NULL));
    CHECK(pool.stream == stream && pool.releases >= 2);
    SAME(pool.early_releases, 0);
    check_trial(&trial);
    fetch(memory);
}

TEST(a_pools_block_is_not_used_before_its_last_owner_is_done, ON_ANY_GPU)
{
    static struct pool pool;
    enum { BYTES = 1 << 20 };
    const void *earlier = random_items(JP_U8, BYTES);
    jp_view memory = input(JP_U8, earlier, BYTES), saved = output(JP_U8, BYTES), sum = output(JP_I64, 1);
    void *second = use_new_stream();
    use_new_stream();
    pool = (struct pool){.next = address(memory)};
    MUST(jp_set_allocator(ctx, &(jp_allocator){take_from_pool, return_to_pool, &pool, {0}}));
    MUST(jp_reduce(ctx, jp_counting(0, JP_I64), sum, 0, JP_SUM, JP_NONE)); /* loads the kernels */
    MUST(jp_copy(ctx, memory, saved, BYTES));
    MUST(jp_reserve_scratch(ctx, BYTES / 4));
    MUST(jp_set_stream(ctx, second));
    MUST(jp_reduce(ctx, jp_counting(0, JP_I64), sum, 50000, JP_SUM, JP_NONE));
    MUST(jp_synchronize(ctx));
    MUST(jp_set_allocator(ctx, NULL));
    EXPECT(saved, earlier);
    EXPECT_ITEMS(sum, int64_t, 49999 * 25000);
    fetch(memory);
}

TEST_ALGORITHMS(a_graph_replays_on_new_data_after_the_scratch_grew, ON_ANY_GPU | IN_TURN)
{
    struct trial trial = new_trial(row, many(4));
    void *stream = use_new_stream();
    reserve_for(row, trial.n);
    begin_capture(stream);
    MUST(run_trial(&trial));
    void *graph = end_capture(stream);
    EXPECT(trial.out, unwritten(JP_U32, output_count(row, trial.n)));
    for (int round = 0; round < 2; round++) {
        trial.items = random_items(JP_U32, trial.n);
        refill(trial.in, trial.items);
        erase(trial.out);
        dirty_scratch_again();
        replay(graph, stream);
        check_trial(&trial);
        MUST(jp_reserve_scratch(ctx, 2 * jp_scratch_size(ctx) + 4096));
    }
}

TEST(a_stream_that_is_being_captured_can_be_set, ON_ANY_GPU)
{
    struct trial trial = large_sort(), earlier = large_sort();
    void *stream = use_new_stream();
    MUST(jp_set_stream(ctx, NULL));
    MUST(run_trial(&earlier));
    check_trial(&earlier);
    begin_capture(stream);
    MUST(jp_set_stream(ctx, stream));
    MUST(run_trial(&trial));
    MUST(jp_set_stream(ctx, NULL));
    void *graph = end_capture(stream);
    MUST(jp_set_stream(ctx, stream));
    replay(graph, stream);
    check_trial(&trial);
}

enum stream_role { DEFAULT, CAPTURED, OTHER };

/* A blocking stream's capture is spoiled by any use of the default stream. */
static const struct {
    const char *name;
    enum stream_role earlier, later;
} detours[] = {{"captured_to_other", CAPTURED, OTHER},
               {"captured_to_default", CAPTURED, DEFAULT},
               {"other_to_default", OTHER, DEFAULT},
               {"default_to_other", DEFAULT, OTHER}};

TEST_EACH(the_stream_changes_under_capture_and_keeps_its_order, ON_ANY_GPU, detours)
{
    need_capture();
    struct trial earlier = large_sort(), captured = large_sort(), later = large_sort();
    void *streams[] = {[CAPTURED] = use_new_blocking_stream(), [OTHER] = use_new_stream()};
    MUST(jp_set_stream(ctx, streams[row->earlier]));
    MUST(run_trial(&earlier));
    begin_capture(streams[CAPTURED]);
    MUST(jp_set_stream(ctx, streams[CAPTURED]));
    MUST(run_trial(&captured));
    CHECK(jp_set_stream(NULL, NULL) != JP_OK);
    MUST(jp_set_stream(ctx, streams[row->later]));
    MENTIONS(jp_last_error(), "ctx is NULL");
    CHECK(is_cuda() || VENDOR(hipGetLastError, ) == 0);
    void *graph = end_capture(streams[CAPTURED]);
    MUST(run_trial(&later));
    replay(graph, streams[row->later]);
    check_trial(&earlier);
    check_trial(&later);
    check_trial(&captured);
}

TEST(a_call_beside_a_capture_runs_once_earlier_work_is_known_to_be_done, ON_ANY_GPU)
{
    need_capture();
    struct trial earlier = large_sort(), beside = large_sort();
    void *other = use_new_stream(), *captured = use_new_stream();
    MUST(run_trial(&earlier));
    if (!is_cuda()) {
        begin_capture(captured);
        MUST(jp_set_stream(ctx, other));
        uint64_t before = launches();
        GIVES(JP_ERROR_UNSUPPORTED, run_trial(&beside), "jp_sort", "captur", "jp_synchronize");
        SAME(launches(), before);
        MUST(jp_set_stream(ctx, captured));
        MUST(run_trial(&earlier));
        end_capture(captured);
    }
    MUST(jp_synchronize(ctx));
    begin_capture(captured);
    MUST(run_trial(&earlier));
    MUST(jp_set_stream(ctx, other));
    MUST(run_trial(&beside));
    end_capture(captured);
    check_trial(&earlier);
    check_trial(&beside);
}

TEST(a_cold_call_is_refused_and_spares_the_capture, ON_ANY_GPU)
{
    uint32_t result;
    struct trial small = new_trial(algorithm_named("jp_sort"), 100), large = large_sort();
    void *stream = use_new_stream();
    try_algorithm(small.algorithm, small.n);
    MUST(jp_reduce(ctx, small.in, jp_result(&result, JP_U32), 1, JP_SUM, JP_NONE));
    begin_capture(stream);
    GIVES(JP_ERROR_NOT_CACHED, jp_copy(ctx, small.in, small.out, small.n), "jp_copy", "captur");
    GIVES(JP_ERROR_NOT_CACHED, run_trial(&large), "jp_sort", "captur");
    CHECK(jp_reduce(ctx, small.in, jp_result(&result, JP_U32), 1, JP_SUM, JP_NONE) != JP_OK);
    MENTIONS(jp_last_error(), "jp_result", "captur");
    MUST(run_trial(&small));
    replay(end_capture(stream), stream);
    check_trial(&small);
}

TEST(an_old_rocm_gives_an_error_not_an_empty_graph, ON_ANY_GPU)
{
    if (can_capture())
        skip_test("this runtime can capture our launches");
    struct trial trial = large_sort();
    void *stream = use_new_stream();
    reserve_for(trial.algorithm, trial.n);
    SAME(VENDOR(hipStreamBeginCapture, , stream, 0), 0);
    GIVES(JP_ERROR_UNSUPPORTED, run_trial(&trial), "jp_sort", "5.3");
}

static void sum_to_six(jp_context *context)
{
    uint32_t sum = 0;
    MUST(jp_reduce(context, jp_counting(1, JP_U32), jp_result(&sum, JP_U32), 3, JP_SUM, JP_NONE));
    SAME(sum, 6);
}

TEST(the_callers_old_error_is_not_ours, ON_ANY_GPU)
{
    CHECK((is_cuda() ? VENDOR(, cuDeviceGet, &(int){0}, 99) : VENDOR(hipSetDevice, , 99)) != 0);
    check_context_works();
}

TEST(the_callers_cuda_context_stays_current, ON_GPU)
{
    if (!is_cuda())
        skip_test("only CUDA has a current context");
    void *current;
    SAME(VENDOR(, cuCtxSetCurrent, NULL), 0);
    reopen_context();
    check_context_works();
    CHECK(VENDOR(, cuCtxGetCurrent, &current) == 0 && !current);
}

TEST(two_devices_take_turns_and_the_current_one_stays, ON_ANY_GPU)
{
    int count = 0, current = -1;
    SAME(VENDOR(hipGetDeviceCount, cuDeviceGetCount, &count), 0);
    if (count < 2)
        skip_test("there is only one device");
    jp_context *contexts[2];
    for (int i = 0; i < 2; i++) {
        MUST(jp_context_create(&contexts[i], text("%s:%d", is_cuda() ? "cuda" : "hip", i)));
        defer((void (*)(void *))jp_context_destroy, contexts[i]);
    }
    for (int turn = 0; turn < 6; turn++) {
        CHECK(is_cuda() || VENDOR(hipSetDevice, , turn < 3) == 0);
        sum_to_six(contexts[turn % 3 == 1]);
        CHECK(is_cuda() || (VENDOR(hipGetDevice, , &current) == 0 && current == (turn < 3)));
    }
}

TEST(a_new_context_works_after_the_device_was_reset, ON_ANY_GPU)
{
    MUST(jp_set_allocator(ctx, NULL));
    sum_to_six(ctx);
    jp_context_destroy(ctx);
    ctx = NULL;
    SAME(VENDOR(hipDeviceReset, cuDevicePrimaryCtxReset_v2, 0), 0);
    reopen_context();
    sum_to_six(ctx);
}
