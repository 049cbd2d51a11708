#include "lib/algorithms/tiles.h"

enum { VECTOR_BYTES = 16 };

/* The fewest items that fill whole vectors. */
static unsigned vector_items(size_t size)
{
    return size % VECTOR_BYTES ? VECTOR_BYTES / (size & -size) : 1;
}

struct jpi_tile jpi_shape_tile(const struct jpi_call *call, struct jpi_tuning tuning, size_t size,
                               size_t read_size)
{
    unsigned items = jpi_thread_items(tuning, size);
    if (call->target->platform == JPI_SERIAL)
        return (struct jpi_tile){1, 1, items, items};
    unsigned run = jpi_max(vector_items(size), read_size < size ? vector_items(read_size) : 1);
    while (run > 1 && run > items)
        run /= 2;
    unsigned rows = run > 1 ? items / run : items;
    return (struct jpi_tile){tuning.threads, rows, run, (uint64_t)tuning.threads * rows * run};
}

struct jpi_tile jpi_pass_tile(struct jpi_call *call, const struct jpi_tuning *tunings, size_t size,
                              size_t read_size)
{
    struct jpi_tuning tuning = tunings[call->target->platform];
    struct jpi_tile tile = jpi_shape_tile(call, tuning, size, read_size);
    jpi_set_block(call, tuning.threads, size <= VECTOR_BYTES ? tuning.resident : 1);
    jpi_pass_setting(call, "rows", tile.rows);
    jpi_pass_setting(call, "run", tile.run);
    return tile;
}
