/* The ways to measure a row. Each prints a Markdown table. */
#ifndef BENCH_TABLES_H
#define BENCH_TABLES_H

#include "bench/trial.h"

struct Table {
    const char *legend, *heading;
    /* Prints the row's cells, or throws. */
    void (*measure)(const Row &row, int n, int runs);
};

Table speed_table();
Table call_cost_table();

#endif
