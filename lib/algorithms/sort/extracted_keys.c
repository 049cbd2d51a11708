#include "lib/algorithms/sort/extracted_keys.h"

#include "lib/algorithms/sort/radix_sort.h"

enum { INDEX_BYTES = sizeof(uint32_t), INDEX_BITS = 32, LARGEST_KEY = 16, EXTRACTED_BY_A_THREAD = 8 };
enum { LEAST_SHIFTED_ON_FIBERS = 1 << 13 };

struct jpi_extraction {
    struct jpi_columns *items;
    struct jpi_bit_range bits;
    size_t keys;
    bool borrows_output; /* as the spare */
};

static const struct jpi_type *type_of_keys(size_t radix_bytes)
{
    const struct jpi_type *type = JPI_NUMBER(U8);
    while (type->size < radix_bytes)
        type++;
    return type;
}

static size_t scratch_for(const struct jpi_view *out)
{
    return out == &jpi_no_view ? 0 : (jpi_is_array(out) ? 1 : 2) * out->type->size;
}

bool jpi_extracted_keys_fit(const struct jpi_columns *items, size_t radix_bytes)
{
    return radix_bytes <= LARGEST_KEY && 2 * (type_of_keys(radix_bytes)->size + INDEX_BYTES) <=
                                             scratch_for(items->keys.out) + scratch_for(items->values.out);
}

/* Indices that are too long lose their lowest bits. The fibers drop some far sooner, so that tests get there.
 */
static unsigned index_shift(const struct jpi_call *call)
{
    unsigned shift = call->target->platform == JPI_FIBERS && call->n >= LEAST_SHIFTED_ON_FIBERS ? 2 : 0;
    while (call->n > UINT64_C(1) << (INDEX_BITS + shift))
        shift++;
    return shift;
}

/* Its address always comes with the launch. */
static struct jpi_column column_in_scratch(struct jpi_call *call, const struct jpi_type *type)
{
    struct jpi_view array = {JPI_VIEW_ARRAY, jpi_add_word(call, 0), .type = type};
    const struct jpi_view *kept = jpi_keep_node(call, &array, sizeof array);
    return (struct jpi_column){.in = kept, .out = kept};
}

void jpi_sort_extracted_keys(struct jpi_call *call, struct jpi_columns *items,
                             const struct jpi_radix_order *order)
{
    jpi_check_overlap(call);
    const struct jpi_type *type = type_of_keys(order->bits.bytes);
    struct jpi_extraction extraction = {.items = items, .bits = order->bits};
    struct jpi_columns columns = {.keys = column_in_scratch(call, type), .extraction = &extraction};
    columns.values = column_in_scratch(call, JPI_NUMBER(U32));
    jpi_plan_gather(call, items, INDEX_BYTES);
    items->index_shift = index_shift(call);
    jpi_pass_view(call, "item_keys", items->keys.in);
    jpi_pass_view(call, "item_values", items->values.in);
    jpi_pass_view(call, "out_item_keys", items->keys.out);
    jpi_pass_view(call, "out_item_values", items->values.out);
    JPI_PASS_SETTINGS(call, extraction, .item_descending = order->descending, .item_by_bits = order->by_bits,
                      .item_fields = order->fields, .item_radix_bytes = order->bits.bytes,
                      .items_gathered = items->gather_items);
    struct jpi_radix_order of_keys = {.bits = {0, order->bits.end - order->bits.begin, false, type->size}};
    if (!call->status)
        jpi_radix_sort(call, &columns, jpi_pass_radix_order(call, &of_keys));
}

void jpi_carve_extracted(struct jpi_call *call, struct jpi_columns *columns)
{
    struct jpi_extraction *extraction = columns->extraction;
    struct jpi_columns *items = extraction->items;
    uint64_t n = call->n;
    size_t key_size = columns->keys.carried->size;
    /* The output past a count must stay as it is. */
    extraction->borrows_output =
        !items->in_place && !call->is_counted && jpi_is_array(items->keys.out) &&
        n * (key_size + INDEX_BYTES) + 2 * call->scratch_align <= n * items->keys.out->type->size;
    extraction->keys = jpi_carve(call, n, key_size);
    columns->keys.spare = jpi_carve(call, extraction->borrows_output ? 0 : n, key_size);
    columns->values.spare = jpi_carve(call, extraction->borrows_output ? 0 : n, INDEX_BYTES);
    jpi_carve_order(call, items);
    /* A byte holds those of up to 2^40 items, and no device has room for more. */
    items->low_bits = jpi_carve(call, items->index_shift ? n : 0, items->index_shift > 8 ? SIZE_MAX : 1);
}

static jp_extract_keys_args arguments_for(const struct jpi_call *call,
                                          const struct jpi_extraction *extraction)
{
    uint64_t threads = call->description->root.threads;
    return (jp_extract_keys_args){.n = call->n,
                                  .per_block = threads * EXTRACTED_BY_A_THREAD,
                                  .first_bit = extraction->bits.begin,
                                  .bits = extraction->bits.end - extraction->bits.begin,
                                  .index_shift = extraction->items->index_shift,
                                  .keys = call->scratch + extraction->keys,
                                  .order = call->scratch + extraction->items->order,
                                  .low_bits = call->scratch + extraction->items->low_bits};
}

struct jp_route jpi_extract_keys(struct jpi_call *call, const struct jpi_columns *columns)
{
    const struct jpi_extraction *extraction = columns->extraction;
    jp_extract_keys_args args = arguments_for(call, extraction);
    struct jp_places extracted = {args.keys, args.order},
                     spare = {call->scratch + columns->keys.spare, call->scratch + columns->values.spare};
    if (extraction->borrows_output) {
        spare.keys = jpi_round_up(jpi_array_address(call, extraction->items->keys.out), call->scratch_align);
        spare.values = jpi_round_up(spare.keys + call->n * columns->keys.carried->size, call->scratch_align);
    }
    JPI_LAUNCH_WITH(call, extract_keys, jpi_divide_up(args.n, args.per_block), args);
    return (struct jp_route){.from = extracted, .spare = spare, .second = extracted, .to = extracted};
}

void jpi_follow_extracted(struct jpi_call *call, const struct jpi_columns *columns)
{
    jp_extract_keys_args args = arguments_for(call, columns->extraction);
    if (args.index_shift)
        JPI_LAUNCH_WITH(call, complete_indices, jpi_divide_up(args.n, args.per_block), args);
    jpi_launch_gather(call, columns->extraction->items);
}
