/* Three tables like TPC-H's, stored by column. Keys are unique, and in no order. */
#ifndef TABLES_H
#define TABLES_H

#include <stddef.h>
#include <stdint.h>

enum { SEGMENTS = 5, DAYS = 2400, ORDERS_PER_CUSTOMER = 10, ITEMS_PER_ORDER = 4 };

struct tables {
    size_t customers, orders, items;
    struct columns {
        int32_t *customer_key, *customer_segment;
        int32_t *order_key, *order_customer, *order_day, *order_priority;
        int32_t *item_order, *item_cents, *item_discount /* in percent */, *item_ship_day;
    } columns;
};

/* All the columns lie in one block, on the host or on a device, so one copy moves them. */
size_t bytes_of_tables(size_t customers);
struct tables tables_in(void *block, size_t customers);

void generate_tables(const struct tables *tables, unsigned seed);
void print_as_sql(const struct tables *tables);

#endif
