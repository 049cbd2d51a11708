/* Some columns of a CSV file, in a form that can be copied to a device. */
#ifndef TABLE_H
#define TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_COLUMNS = 64 };

union cell {
    double number; /* NaN for an empty cell */
    uint64_t text; /* where it starts in the table's text */
};

struct table {
    struct column {
        char *name;
        bool is_text;
    } columns[MOST_COLUMNS];
    size_t column_count, row_count;
    char *cells, *text; /* rows of union cell, and strings end to end */
    size_t cells_size, text_size;
};

/* Asks for a column to be read, and gives its place in a row. */
size_t table_want(struct table *table, const char *name, size_t length, bool is_text);
/* A path of "-" is standard input. Exits, with the row and the cause, if the file cannot be read. */
void table_read(struct table *table, const char *path, char delimiter);
void table_free(struct table *table);

#endif
