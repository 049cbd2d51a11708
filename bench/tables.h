/* The ways to measure a row. Each makes a Markdown table. */
#ifndef BENCH_TABLES_H
#define BENCH_TABLES_H

#include <string>

#include "bench/trial.h"

struct Table {
    const char *legend, *heading;
    /* Gives the row's cells, or throws. */
    std::string (*measure)(const Row &row, int n, int runs);
};

Table speed_table();
Table call_cost_table();

#endif
