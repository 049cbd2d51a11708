/* jitprim beside its peer, in one run on the same data. */
#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>
#include <unistd.h>

#include "bench/tables.h"

[[noreturn]] static void usage(const char *program)
{
    fprintf(stderr,
            "usage: %s [-c] [-n ITEMS] [-r RUNS] [TEXT...]\n"
            "Measures the rows whose names hold any TEXT, or all of them.\n"
            "  -c        what a warm call costs the host, in place of the device's time (GPUs only)\n"
            "  -n ITEMS  such as 1000000 or 2^20, below 2^31; by default %zu, or 4096 with -c\n"
            "  -r RUNS   the runs to take the median of; by default 11, or 101 with -c\n",
            program, peer::platform.default_n);
    exit(2);
}

static int parse_count(const char *text, const char *program)
{
    char *end;
    bool is_power = strncmp(text, "2^", 2) == 0;
    double number = strtod(is_power ? text + 2 : text, &end);
    double count = is_power ? exp2(number) : number;
    if (*end || !(count >= 1 && count <= INT_MAX))
        usage(program);
    return static_cast<int>(count);
}

static std::vector<Row> rows_holding(const std::vector<const char *> &texts)
{
    std::vector<Row> rows;
    for (const Row &row : all_rows())
        if (texts.empty() ||
            std::any_of(texts.begin(), texts.end(), [&](const char *text) { return strstr(row.name, text); }))
            rows.push_back(row);
    if (rows.empty())
        throw std::runtime_error("no row has such a name");
    return rows;
}

static int name_width()
{
    size_t width = 0;
    for (const Row &row : all_rows())
        width = std::max(width, strlen(row.name));
    return static_cast<int>(width);
}

/* A row that fails says why, and the others still run. */
static bool print_row(const Table &table, const Row &row, int n, int runs)
{
    bool measured = true;
    printf("| %-*s | ", name_width(), row.name);
    try {
        table.measure(row, n, runs);
    } catch (const std::exception &error) {
        printf("FAILED: %s", error.what());
        measured = false;
    }
    printf("\n");
    fflush(stdout);
    return measured;
}

static bool print_table(const Table &table, const std::vector<Row> &rows, int n, int runs)
{
    Trial holds_device_open(n);
    printf("Device: %s. Peer: %s. n = %d, median of %d.\n%s\n\n", jp_device_name(holds_device_open.ctx),
           peer::platform.peer, n, runs, table.legend);
    std::string heading = "| " + std::string(name_width(), ' ') + " | " + table.heading, rule = heading;
    std::replace_if(
        rule.begin(), rule.end(), [](char c) { return c != '|'; }, '-');
    printf("%s\n%s\n", heading.c_str(), rule.c_str());
    bool all_measured = true;
    for (const Row &row : rows)
        all_measured &= print_row(table, row, n, runs);
    return all_measured;
}

int main(int argc, char **argv)
{
    bool call_cost = false;
    int n = 0, runs = 0;
    for (int option; (option = getopt(argc, argv, "cn:r:")) != -1;)
        if (option == 'c')
            call_cost = true;
        else if (option == 'n')
            n = parse_count(optarg, argv[0]);
        else if (option == 'r')
            runs = parse_count(optarg, argv[0]);
        else
            usage(argv[0]);
    if (!n)
        n = call_cost ? 4096 : static_cast<int>(peer::platform.default_n);
    if (!runs)
        runs = call_cost ? 101 : 11;
    try {
        std::vector<Row> rows = rows_holding({argv + optind, argv + argc});
        return print_table(call_cost ? call_cost_table() : speed_table(), rows, n, runs) ? 0 : 1;
    } catch (const std::exception &error) {
        fprintf(stderr, "%s: %s\n", argv[0], error.what());
        return 1;
    }
}
