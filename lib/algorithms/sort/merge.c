/* jp_merge, jp_merge_pairs and jp_merge_in_place. */
#include "lib/algorithms/cpu/on_cpu.h"
#include "lib/algorithms/ordering.h"
#include "lib/algorithms/sort/merge_sort.h"
#include "lib/src_templates/cpu/merge_interface.h"
#include "lib/src_templates/device/merge_interface.h"

static const struct jpi_algorithm algorithm = {"device/merge.h",
                                               {JPI_KERNEL(clear), JPI_KERNEL(partition_inputs),
                                                JPI_KERNEL(merge_inputs), JPI_KERNEL(merge_short_inputs)}};
static const struct jpi_algorithm in_place_algorithm = {"device/merge_in_place.h",
                                                        {JPI_KERNEL(clear), JPI_KERNEL(partition_inputs),
                                                         JPI_KERNEL(plan_pages), JPI_KERNEL(merge_pages),
                                                         JPI_KERNEL(move_pages)}};

enum {
    TILE_START_BYTES = JP_TILE_START_BYTES(2),
    MOST_TILE_BYTES = 64 << 10,
    SHORT_THREAD_ITEMS = 5,
    MOST_SHORT_TILES = 512,
    SPARE_PAGES = JP_MOST_PAGES / 12,
    AMPLE_SPARE_BYTES = 2 << 20,
    SLICE_BYTES = 1 << 10
};

struct column {
    const struct jpi_view *a, *b, *out;
};
static const struct column no_column = {&jpi_no_view, &jpi_no_view, &jpi_no_view};

struct plan {
    uint64_t na, tile_items, tiles;
    bool is_short;
    struct jpi_zeroed starts;
};

static bool begin(struct jpi_call *call, jp_context *ctx, const struct jpi_algorithm *which, size_t na,
                  size_t nb)
{
    if (!jpi_begin(call, ctx, ctx->function, which, 0) || !jpi_limit_count(call, "na", na) ||
        !jpi_limit_count(call, "nb", nb))
        return false;
    call->n = na + nb;
    return true;
}

/* Reads a, b or out: `which` is 0, 1 or 2. */
static const struct jpi_view *read_part(struct jpi_call *call, const char *name,
                                        const jp_view *const views[3], int which, size_t na)
{
    const uint64_t counts[] = {na, call->n - na, call->n};
    return views ? jpi_read_view(call, name, views[which], counts[which], which < 2 ? JPI_READ : JPI_WRITE)
                 : &jpi_no_view;
}

static const struct jpi_view *converted(struct jpi_call *call, const char *name, const struct jpi_view *in,
                                        const struct jpi_view *out, enum jpi_conversion how)
{
    jpi_require_conversion(call, name, in->type, out->type, how);
    return jpi_input_as(call, in, out->type);
}

static void pass_columns(struct jpi_call *call, struct column keys, struct column values, const jp_op *less)
{
    jpi_pass_op(call, "less", jpi_read_ordering(call, less, keys.out->type, keys.out->type));
    jpi_check_overlap(call);
    jpi_pass_view(call, "a", keys.a);
    jpi_pass_view(call, "b", keys.b);
    jpi_pass_view(call, "out_keys", keys.out);
    jpi_pass_view(call, "a_values", values.a);
    jpi_pass_view(call, "b_values", values.b);
    jpi_pass_view(call, "out_values", values.out);
}

static jp_status merge_on_cpu(struct jpi_call *call, const struct jpi_type *key, const struct jpi_type *value,
                              size_t na)
{
    static const struct jpi_algorithm on_cpu = {"cpu/merge.h", {JPI_KERNEL(merge_pieces)}};
    jpi_use_cpu_algorithm(call, &on_cpu,
                          (struct jpi_workload){JPI_FAMILY_MERGE, key->size, value ? value->size : 0});
    if (jpi_prepare(call))
        JPI_LAUNCH(call, merge_pieces, call->n > 0, .na = na, .nb = call->n - na);
    return jpi_finish(call);
}

static jp_status merge_in_place_on_cpu(struct jpi_call *call, size_t size, size_t na)
{
    static const struct jpi_algorithm on_cpu = {"cpu/merge_in_place.h", {JPI_KERNEL(merge_by_pages)}};
    jpi_use_cpu_algorithm(call, &on_cpu, (struct jpi_workload){JPI_FAMILY_MERGE, size, 0});
    uint64_t spare_items =
        jpi_min(jpi_max(SPARE_PAGES * jp_page_items(call->n, size), AMPLE_SPARE_BYTES / size), call->n);
    size_t spare = jpi_carve(call, spare_items, size);
    if (jpi_prepare(call))
        JPI_LAUNCH(call, merge_by_pages, na > 0 && na < call->n, .na = na, .n = call->n,
                   .spare = call->scratch + spare, .spare_items = spare_items);
    return jpi_finish(call);
}

static struct plan make_plan(struct jpi_call *call, const struct jpi_type *key, const struct jpi_type *value,
                             size_t na, bool may_be_short)
{
    enum jp_carrying carrying = jpi_choose_carrying(key, value);
    size_t record_size = jpi_record_size(carrying, key, value);
    struct jpi_tuning tuning = jpi_tune_merging(call, JPI_FAMILY_MERGE, key, value, record_size);
    unsigned thread_items = jpi_merge_items(call, tuning, record_size, false);
    struct plan plan = {na, .tile_items = (uint64_t)thread_items * call->description->root.threads};
    plan.tile_items = jpi_min(plan.tile_items, MOST_TILE_BYTES / (key->size + (value ? value->size : 0)));
    plan.tile_items = jpi_max(plan.tile_items, 1);
    plan.tiles = jpi_divide_up(call->n, plan.tile_items);

    /* While the device is idle, small tiles are done sooner, unless they bring a launch to cut them. */
    uint64_t threads = call->description->root.threads, short_items = threads * SHORT_THREAD_ITEMS;
    bool has_short = may_be_short && short_items < plan.tile_items;
    JPI_PASS_SETTINGS(call, merge, .carrying = carrying, .sort_items = thread_items,
                      .short_items = has_short ? SHORT_THREAD_ITEMS : 0);
    uint64_t short_tiles = has_short ? jpi_divide_up(jpi_divide_up(call->n, threads), SHORT_THREAD_ITEMS) : 0;
    uint64_t room = jpi_max(plan.tiles, jpi_min(short_tiles, MOST_SHORT_TILES));
    plan.starts = jpi_carve_zeroed(call, plan.tiles > 1 ? room : 0, TILE_START_BYTES);
    plan.is_short = has_short && short_tiles <= (plan.tiles > 1 ? MOST_SHORT_TILES : 1);
    if (plan.is_short) {
        plan.tile_items = short_items;
        plan.tiles = short_tiles;
    }
    return plan;
}

static struct jp_merge_shape shape_of(const struct jpi_call *call, const struct plan *plan)
{
    return (struct jp_merge_shape){.na = plan->na, .n = call->n, .tile_items = plan->tile_items};
}

/* Gives the address of the tiles' starts. */
static uint64_t launch_cutting(struct jpi_call *call, const struct plan *plan)
{
    if (plan->tiles <= 1)
        return call->scratch;
    uint64_t starts = jpi_zeroed(call, plan->starts);
    struct jpi_cutting cutting = jpi_plan_cutting(call, plan->tiles);
    JPI_LAUNCH(call, partition_inputs, cutting.blocks, .shape = shape_of(call, plan), .starts = starts,
               .tiles = plan->tiles, .by_waves = cutting.by_waves);
    return JP_ZEROED_ADDRESS(starts);
}

/* Each list is of a, b and out. */
static jp_status merge(jp_context *ctx, const jp_view *const keys[3], const jp_view *const values[3],
                       size_t na, size_t nb, const jp_op *less)
{
    struct jpi_call call;
    if (!begin(&call, ctx, &algorithm, na, nb))
        return jpi_finish(&call);
    struct column key_views, value_views;
    key_views.a = read_part(&call, "a", keys, 0, na);
    value_views.a = read_part(&call, "a_values", values, 0, na);
    jpi_pass_counts(&call, "counts");
    key_views.b = read_part(&call, "b", keys, 1, na);
    value_views.b = read_part(&call, "b_values", values, 1, na);
    jpi_pass_counts(&call, "other_counts");
    key_views.out = read_part(&call, "out", keys, 2, na);
    value_views.out = read_part(&call, "out_values", values, 2, na);
    key_views.a = converted(&call, "a", key_views.a, key_views.out, JPI_EXACTLY);
    key_views.b = converted(&call, "b", key_views.b, key_views.out, JPI_EXACTLY);
    value_views.a = converted(&call, "a_values", value_views.a, value_views.out, JPI_KEEPING_RANGE);
    value_views.b = converted(&call, "b_values", value_views.b, value_views.out, JPI_KEEPING_RANGE);
    pass_columns(&call, key_views, value_views, less);
    const struct jpi_type *key = key_views.out->type, *value = jpi_type_or_null(value_views.out);
    if (jpi_is_on_cpu(&call))
        return merge_on_cpu(&call, key, value, na);

    struct plan plan = make_plan(&call, key, value, na, true);
    if (!jpi_prepare(&call))
        return jpi_finish(&call);
    jp_merge_inputs_args args = {.shape = shape_of(&call, &plan), .starts = launch_cutting(&call, &plan)};
    if (plan.is_short)
        JPI_LAUNCH_WITH(&call, merge_short_inputs, plan.tiles, args);
    else
        JPI_LAUNCH_WITH(&call, merge_inputs, plan.tiles, args);
    return jpi_finish(&call);
}

jp_status jpi_run_merge(jp_context *ctx, jp_view a, jp_view b, jp_view out, size_t na, size_t nb, jp_op less)
{
    return merge(ctx, (const jp_view *[]){&a, &b, &out}, NULL, na, nb, &less);
}

jp_status jpi_run_merge_pairs(jp_context *ctx, jp_view a, jp_view a_values, jp_view b, jp_view b_values,
                              jp_view out, jp_view out_values, size_t na, size_t nb, jp_op less)
{
    return merge(ctx, (const jp_view *[]){&a, &b, &out},
                 (const jp_view *[]){&a_values, &b_values, &out_values}, na, nb, &less);
}

jp_status jpi_run_merge_in_place(jp_context *ctx, jp_view items, size_t na, size_t nb, jp_op less)
{
    struct jpi_call call;
    if (!begin(&call, ctx, &in_place_algorithm, na, nb))
        return jpi_finish(&call);
    struct column keys = {.a = jpi_read_view(&call, "items", &items, call.n, JPI_IN_PLACE),
                          .b = &jpi_no_view};
    jpi_pass_counts(&call, "counts");
    jpi_pass_view(&call, "other_counts", &jpi_no_view);
    /* One argument is identical to itself, which under a permute the host cannot see. */
    call.access_count = 0;
    keys.out = jpi_read_view(&call, "items", &items, call.n, JPI_WRITE);
    pass_columns(&call, keys, no_column, &less);
    size_t size = keys.out->type->size;
    if (jpi_is_on_cpu(&call))
        return merge_in_place_on_cpu(&call, size, na);

    struct plan plan = make_plan(&call, keys.out->type, NULL, na, false);
    uint64_t page_tiles = jpi_max(jpi_divide_up(plan.tiles, JP_MOST_PAGES), 1);
    uint64_t page_items = page_tiles * plan.tile_items, pages = jpi_divide_up(plan.tiles, page_tiles);
    uint64_t spare_items = jpi_max(SPARE_PAGES * page_items, AMPLE_SPARE_BYTES / size);
    uint64_t spare_pages = jpi_min(spare_items / page_items, pages);
    uint64_t round_pages = spare_pages < pages ? spare_pages - JP_LAGGING_PAGES : pages;
    size_t page_plan = jpi_carve(&call, pages > 0, sizeof(struct jp_page_plan));
    size_t spare =
        jpi_carve(&call, jpi_min(spare_items, plan.tiles * plan.tile_items + page_items), pages ? size : 0);
    if (!jpi_prepare(&call) || na == 0 || nb == 0)
        return jpi_finish(&call);

    uint64_t starts = launch_cutting(&call, &plan), homes = call.scratch + page_plan;
    JPI_LAUNCH(&call, plan_pages, 1, .shape = shape_of(&call, &plan), .starts = starts, .plan = homes,
               .page_tiles = page_tiles, .pages = pages, .spare_pages = spare_pages,
               .round_pages = round_pages);
    for (uint64_t page = 0; page < pages; page += round_pages)
        JPI_LAUNCH(&call, merge_pages, jpi_min(round_pages * page_tiles, plan.tiles - page * page_tiles),
                   .shape = shape_of(&call, &plan), .starts = starts, .plan = homes, .page_tiles = page_tiles,
                   .spare = call.scratch + spare, .first_page = page);
    uint64_t slice = jpi_divide_up(SLICE_BYTES, size);
    JPI_LAUNCH(&call, move_pages, jpi_divide_up(page_items, slice), .n = call.n, .plan = homes,
               .page_items = page_items, .spare = call.scratch + spare, .slice_items = slice);
    return jpi_finish(&call);
}
