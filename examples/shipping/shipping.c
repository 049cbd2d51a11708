/* Generates three tables, and runs query.c on them, on $JITPRIM_DEVICE.
 *
 * usage: shipping [--sql] CUSTOMERS SEED DAY      With --sql, it prints the tables for a database instead. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "query.h"

enum { SEGMENT = 1, MOST_CUSTOMERS = 10000000 };

static int32_t number(const char *name, const char *text, int32_t least, int32_t most)
{
    char *end;
    long value = strtol(text, &end, 10);
    if (end == text || *end || value < least || value > most)
        errx(2, "%s is '%s', not a number from %d to %d", name, text, least, most);
    return (int32_t)value;
}

int main(int argc, char **argv)
{
    bool prints_sql = argc > 1 && strcmp(argv[1], "--sql") == 0;
    if (argc != 4 + prints_sql)
        errx(2, "usage: shipping [--sql] CUSTOMERS SEED DAY, as in: shipping 15000 1 1200");
    argv += prints_sql;
    size_t customers = number("CUSTOMERS", argv[1], 1, MOST_CUSTOMERS), bytes = bytes_of_tables(customers);
    int32_t seed = number("SEED", argv[2], 0, INT32_MAX), day = number("DAY", argv[3], 0, INT32_MAX);

    void *block = malloc(bytes);
    if (!block)
        err(1, "the tables");
    struct tables tables = tables_in(block, customers);
    generate_tables(&tables, seed);

    if (prints_sql) {
        print_as_sql(&tables);
    } else {
        jp_context *ctx;
        check(jp_context_create(&ctx, NULL));
        struct query query = prepare_query(ctx, customers, SEGMENT, day);
        check(jp_upload(ctx, query.block, block, bytes));
        queue_query(&query);
        print_answer(&query);
        free_query(&query);
        jp_context_destroy(ctx);
    }
    free(block);
    return 0;
}
