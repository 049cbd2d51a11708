/* jp_expand, and what jp_join shares with it. */
#include "lib/algorithms/expansion.h"

#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/look_back.h"

static const struct jpi_algorithm algorithm = {
    "device/expand.h", {JPI_KERNEL(clear), JPI_KERNEL(sum_sizes), JPI_KERNEL(expand_items)}};

static const struct shaping {
    unsigned threads, lane_items, summed_shares;
    unsigned least_path, most_blocks; /* that write; the path is a block's items and outputs */
} shapings[] = {
    [JPI_AMD] = {256, 4, 4, 1 << 12, 4096},
    [JPI_NVIDIA] = {256, 4, 4, 1 << 11, 8192},
    [JPI_FIBERS] = {128, 4, 2, 1 << 11, 16},
};

/* Of an integer type, but no more than a u64 holds. */
static uint64_t largest_of(const struct jpi_type *type)
{
    uint64_t largest = UINT64_MAX;
    while (jpi_is_integer(type) && !jpi_holds(type, largest))
        largest /= 2;
    return largest;
}

void jpi_pass_expanded(struct jpi_call *call, const char *argument, const jp_view *out, uint64_t room,
                       uint64_t most)
{
    jpi_pass_view(call, argument,
                  jpi_as_counts(call, jpi_read_view(call, argument, out, room, JPI_WRITE_SOME), most));
}

uint64_t jpi_pass_expanded_count(struct jpi_call *call, const jp_view *out_count, uint64_t room)
{
    const struct jpi_view *count = jpi_read_view(call, "out_count", out_count, 1, JPI_WRITE);
    jpi_pass_view(call, "out_count", jpi_as_counts(call, count, room + 1));
    return largest_of(count->type);
}

size_t jpi_carve_piece_starts(struct jpi_call *call, uint64_t n, uint64_t piece_items)
{
    return jpi_carve(call, n > piece_items ? jpi_divide_up(n, piece_items) + 1 : 0, sizeof(uint64_t));
}

struct jpi_expansion jpi_plan_expansion(struct jpi_call *call, uint64_t n, uint64_t room,
                                        uint64_t largest_count)
{
    const struct shaping *shaping = &shapings[call->target->platform];
    JPI_PASS_SETTINGS(call, expansion, .lane_items = shaping->lane_items,
                      .summed_shares = shaping->summed_shares, .least_path = shaping->least_path);
    uint64_t lanes = call->target->wave_size, shares = jpi_divide_up(n, lanes * shaping->lane_items);
    struct jpi_expansion plan = {
        {.n = n, .shares = shares, .room = room, .largest_count = largest_count},
        .summing_blocks = shares / (call->description->root.threads / lanes * shaping->summed_shares) + 1,
        .writing_blocks =
            n && room ? jpi_min(jpi_divide_up(n + room, shaping->least_path), shaping->most_blocks) : 0,
        .starts = jpi_carve(call, shares + 1, sizeof(uint64_t))};
    plan.look_back = jpi_plan_look_back(call, plan.summing_blocks, sizeof(uint64_t));
    return plan;
}

struct jp_expansion jpi_start_expansion(struct jpi_call *call, const struct jpi_expansion *plan)
{
    struct jp_expansion args = plan->args;
    args.starts = call->scratch + plan->starts;
    args.tile_states = jpi_zeroed(call, plan->look_back);
    return args;
}

static jp_status expand_on_cpu(struct jpi_call *call, uint64_t room, uint64_t largest_count)
{
    static const struct jpi_algorithm on_cpu = {"cpu/expand.h", {JPI_KERNEL(expand_pieces)}};
    jpi_use_cpu_algorithm(call, &on_cpu, (struct jpi_workload){0});
    size_t starts = jpi_carve_piece_starts(call, call->n, JP_EXPANDED_PIECE_ITEMS);
    if (jpi_prepare(call))
        JPI_LAUNCH(call, expand_pieces, 1,
                   .expansion = {.n = call->n,
                                 .room = room,
                                 .largest_count = largest_count,
                                 .starts = call->scratch + starts});
    return jpi_finish(call);
}

jp_status jpi_run_expand(jp_context *ctx, jp_view sizes, jp_view out_items, jp_view out_ranks,
                         jp_view out_count, size_t n, size_t room)
{
    struct jpi_call call;
    if (!jpi_begin(&call, ctx, ctx->function, &algorithm, n) || !jpi_limit_count(&call, "room", room))
        return jpi_finish(&call);
    const struct jpi_view *input = jpi_read_view(&call, "sizes", &sizes, n, JPI_READ);
    if (!jpi_is_integer(input->type))
        jpi_refuse(&call, JP_ERROR_TYPE, "they are %s, not integers", JPI_NAME(input->type));
    jpi_pass_view(&call, "sizes", input);
    jpi_pass_counts(&call, "counts");
    jpi_pass_expanded(&call, "out_items", &out_items, room, n);
    jpi_pass_expanded(&call, "out_ranks", &out_ranks, room, jpi_min(room, largest_of(input->type)));
    uint64_t largest_count = jpi_pass_expanded_count(&call, &out_count, room);
    jpi_check_overlap(&call);
    if (jpi_is_on_cpu(&call))
        return expand_on_cpu(&call, room, largest_count);

    jpi_set_block(&call, shapings[call.target->platform].threads, 1);
    struct jpi_expansion plan = jpi_plan_expansion(&call, n, room, largest_count);
    if (!jpi_prepare(&call))
        return jpi_finish(&call);
    struct jp_expansion expansion = jpi_start_expansion(&call, &plan);
    JPI_LAUNCH(&call, sum_sizes, plan.summing_blocks, .expansion = expansion);
    JPI_LAUNCH(&call, expand_items, plan.writing_blocks, .expansion = expansion);
    return jpi_finish(&call);
}
