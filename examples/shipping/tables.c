#include "tables.h"

#include <stdio.h>
#include <stdlib.h>

size_t bytes_of_tables(size_t customers)
{
    size_t orders = customers * ORDERS_PER_CUSTOMER, items = orders * ITEMS_PER_ORDER;
    return (2 * customers + 4 * orders + 4 * items) * sizeof(int32_t);
}

static int32_t *take(int32_t **rest, size_t rows)
{
    *rest += rows;
    return *rest - rows;
}

struct tables tables_in(void *block, size_t customers)
{
    struct tables tables = {.customers = customers, .orders = customers * ORDERS_PER_CUSTOMER};
    struct columns *c = &tables.columns;
    int32_t *rest = block;
    tables.items = tables.orders * ITEMS_PER_ORDER;
    c->customer_key = take(&rest, tables.customers);
    c->customer_segment = take(&rest, tables.customers);
    c->order_key = take(&rest, tables.orders);
    c->order_customer = take(&rest, tables.orders);
    c->order_day = take(&rest, tables.orders);
    c->order_priority = take(&rest, tables.orders);
    c->item_order = take(&rest, tables.items);
    c->item_cents = take(&rest, tables.items);
    c->item_discount = take(&rest, tables.items);
    c->item_ship_day = take(&rest, tables.items);
    return tables;
}

static int32_t below(size_t limit)
{
    return (int32_t)((uint64_t)random() * limit >> 31);
}

/* An odd factor keeps distinct rows distinct. */
static int32_t key_of(size_t row)
{
    return (int32_t)(row * 2654435761U & INT32_MAX);
}

void generate_tables(const struct tables *tables, unsigned seed)
{
    const struct columns *c = &tables->columns;
    srandom(seed);
    for (size_t i = 0; i < tables->customers; i++) {
        c->customer_key[i] = key_of(i);
        c->customer_segment[i] = below(SEGMENTS);
    }
    for (size_t i = 0; i < tables->orders; i++) {
        c->order_key[i] = key_of(i);
        c->order_customer[i] = key_of(below(tables->customers));
        c->order_day[i] = below(DAYS);
        c->order_priority[i] = below(3);
    }
    for (size_t i = 0; i < tables->items; i++) {
        int32_t order = below(tables->orders);
        c->item_order[i] = c->order_key[order];
        c->item_cents[i] = 100 + below(10000000);
        c->item_discount[i] = below(11);
        c->item_ship_day[i] = c->order_day[order] + 1 + below(DAYS / 4);
    }
}

void print_as_sql(const struct tables *tables)
{
    const struct columns *c = &tables->columns;
    puts("BEGIN;\n"
         "CREATE TABLE customers (key, segment);\n"
         "CREATE TABLE orders (key, customer, day, priority);\n"
         "CREATE TABLE items (order_key, cents, discount, ship_day);");
    for (size_t i = 0; i < tables->customers; i++)
        printf("INSERT INTO customers VALUES (%d, %d);\n", c->customer_key[i], c->customer_segment[i]);
    for (size_t i = 0; i < tables->orders; i++)
        printf("INSERT INTO orders VALUES (%d, %d, %d, %d);\n", c->order_key[i], c->order_customer[i],
               c->order_day[i], c->order_priority[i]);
    for (size_t i = 0; i < tables->items; i++)
        printf("INSERT INTO items VALUES (%d, %d, %d, %d);\n", c->item_order[i], c->item_cents[i],
               c->item_discount[i], c->item_ship_day[i]);
    puts("COMMIT;");
}
