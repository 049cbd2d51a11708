/* A query like TPC-H's third, with no wait between its steps. Each step leaves its count on the device, and
 * the next takes it through jp_counted. No table is copied: the steps pass on row numbers.
 *
 *     SELECT o.key, sum(i.cents * (100 - i.discount)) AS revenue, o.day, o.priority
 *     FROM customers c JOIN orders o ON o.customer = c.key JOIN items i ON i.order_key = o.key
 *     WHERE c.segment = :segment AND o.day < :day AND i.ship_day > :day
 *     GROUP BY o.key ORDER BY revenue DESC, o.day, o.key LIMIT 10;
 */
#include "query.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>

void check(jp_status status)
{
    if (status != JP_OK)
        errx(1, "%s", jp_last_error());
}

static jp_view ints(const void *device)
{
    return jp_array(device, JP_I32);
}

static jp_view count_at(const uint32_t *device)
{
    return jp_array(device, JP_U32);
}

/* Gives what it keeps, as a counted view. */
static jp_view keep_where(jp_context *ctx, jp_view items, size_t n, const int32_t *column, const char *test,
                          const int32_t *value, void *out, const uint32_t *count)
{
    jp_view passes = jp_map(ints(column), jp_bind(jp_expr(test), value, JP_I32), JP_BOOL);
    check(jp_select_flagged(ctx, items, passes, ints(out), count_at(count), n));
    return jp_counted(ints(out), count_at(count));
}

void queue_query(const struct query *query)
{
    jp_context *ctx = query->ctx;
    const struct columns *c = &query->tables.columns;
    size_t customers = query->tables.customers, orders = query->tables.orders, items = query->tables.items;
    struct answer *answer = query->answer;
    jp_view row_numbers = jp_counting(0, JP_I32);

    /* The filters. */
    jp_view buyers = keep_where(ctx, ints(c->customer_key), customers, c->customer_segment, "a == s",
                                &query->segment, query->buyers, &answer->buyers);
    jp_view early_orders = keep_where(ctx, row_numbers, orders, c->order_day, "a < s", &query->day,
                                      query->early_orders, &answer->early_orders);
    jp_view late_items = keep_where(ctx, row_numbers, items, c->item_ship_day, "a > s", &query->day,
                                    query->late_items, &answer->late_items);

    /* The joins give places in their inputs, which lead to row numbers. The second input's keys are unique,
     * so there are no more pairs than the first has rows. */
    check(jp_join(ctx, jp_permute(ints(c->order_customer), early_orders), buyers, ints(query->open_orders),
                  jp_discard(JP_I32), count_at(&answer->open_orders), orders, customers, orders, JP_DEFAULT,
                  JP_DEFAULT));
    jp_view open_orders =
        jp_permute(early_orders, jp_counted(ints(query->open_orders), count_at(&answer->open_orders)));
    check(jp_join(ctx, jp_permute(ints(c->item_order), late_items),
                  jp_permute(ints(c->order_key), open_orders), ints(query->open_items),
                  ints(query->their_orders), count_at(&answer->open_items), items, orders, items, JP_DEFAULT,
                  JP_DEFAULT));
    jp_view pairs = count_at(&answer->open_items);
    jp_view open_items = jp_permute(late_items, jp_counted(ints(query->open_items), pairs));
    jp_view their_orders = jp_permute(open_orders, jp_counted(ints(query->their_orders), pairs));

    /* A sum for each order. */
    check(jp_group(ctx, their_orders, ints(query->groups), ints(query->group_orders),
                   count_at(&answer->groups), items, JP_DEFAULT, JP_DEFAULT));
    jp_view prices = jp_map_n((jp_view[]){ints(c->item_cents), ints(c->item_discount)}, 2,
                              jp_expr("(int64_t)a * (100 - b)"), JP_I64);
    jp_view revenues = jp_array(query->revenues, JP_I64);
    check(jp_reduce_by_index(ctx, ints(query->groups), jp_permute(prices, open_items), revenues, items,
                             orders, JP_SUM, JP_NONE));

    /* The top ten, or all if there are fewer. */
    jp_view order = jp_counted(ints(query->group_orders), count_at(&answer->groups));
    jp_view fields[] = {revenues, jp_permute(ints(c->order_key), order),
                        jp_permute(ints(c->order_day), order), jp_permute(ints(c->order_priority), order)};
    jp_op before = jp_expr("a.revenue != b.revenue ? a.revenue > b.revenue :"
                           "a.day != b.day ? a.day < b.day : a.key < b.key");
    check(jp_topk(ctx, jp_zip(fields, 4, &answer_row_type), JP_NONE, jp_array(answer->rows, &answer_row_type),
                  JP_NONE, orders, TOP, before));
}

static void *allocate(jp_context *ctx, size_t count, size_t size)
{
    void *device;
    check(jp_malloc(ctx, &device, count * size));
    return device;
}

struct query prepare_query(jp_context *ctx, size_t customers, int32_t segment, int32_t day)
{
    struct query query = {.ctx = ctx, .segment = segment, .day = day};
    query.block = allocate(ctx, bytes_of_tables(customers), 1);
    query.tables = tables_in(query.block, customers);
    size_t orders = query.tables.orders, items = query.tables.items;
    query.buyers = allocate(ctx, customers, sizeof(int32_t));
    query.early_orders = allocate(ctx, orders, sizeof(int32_t));
    query.open_orders = allocate(ctx, orders, sizeof(int32_t));
    query.late_items = allocate(ctx, items, sizeof(int32_t));
    query.open_items = allocate(ctx, items, sizeof(int32_t));
    query.their_orders = allocate(ctx, items, sizeof(int32_t));
    query.groups = allocate(ctx, items, sizeof(int32_t));
    query.group_orders = allocate(ctx, orders, sizeof(int32_t));
    query.revenues = allocate(ctx, orders, sizeof(int64_t));
    query.answer = allocate(ctx, 1, sizeof *query.answer);

    /* A call that has to grow the scratch waits, so grow it now. */
    check(jp_set_reserving(ctx, true));
    queue_query(&query);
    check(jp_set_reserving(ctx, false));
    return query;
}

void print_answer(const struct query *query)
{
    struct answer answer;
    check(jp_download(query->ctx, &answer, query->answer, sizeof answer)); /* the one wait */
    printf("kept %u buyers, %u of %u orders and %u of %u items, in %u groups\n", answer.buyers,
           answer.open_orders, answer.early_orders, answer.open_items, answer.late_items, answer.groups);
    for (const answer_row *row = answer.rows; row < answer.rows + (answer.groups < TOP ? answer.groups : TOP);
         row++)
        printf("%d|%" PRId64 "|%d|%d\n", row->key, row->revenue, row->day, row->priority);
}

void free_query(const struct query *query)
{
    void *arrays[] = {query->block,      query->buyers,       query->early_orders, query->open_orders,
                      query->late_items, query->open_items,   query->their_orders, query->groups,
                      query->revenues,   query->group_orders, query->answer};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        check(jp_free(query->ctx, arrays[i]));
}
