/* jitprim beside its peer, in one run on the same data. */
#include <algorithm>
#include <atomic>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <future>
#include <stdexcept>
#include <string>
#include <unistd.h>

#include "bench/tables.h"

[[noreturn]] static void usage(const char *program)
{
    fprintf(stderr,
            "usage: %s [-c] [-m] [-j JOBS] [-n ITEMS]... [-r RUNS] [TEXT...]\n"
            "Measures the rows whose names hold any TEXT, or all of them. =NAME picks one row.\n"
            "  -c        what a warm call costs the host, in place of the device's time (GPUs only)\n"
            "  -m        arrays off 16-byte alignment\n"
            "  -j JOBS   rows set up at once, each with memory of its own; they take turns to be timed\n"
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
        if (texts.empty() || std::any_of(texts.begin(), texts.end(), [&](const char *text) {
                return *text == '=' ? strcmp(row.name, text + 1) == 0 : strstr(row.name, text) != nullptr;
            }))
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

struct Options {
    std::vector<int> sizes;
    int runs = 0, jobs = 1;
};

/* A row that fails says why, and the others still run. */
static bool print_rows(const Table &table, const std::vector<Row> &rows, int n, const Options &options)
{
    std::vector<std::packaged_task<std::string()>> tasks;
    std::vector<std::future<std::string>> cells;
    tasks.reserve(rows.size());
    cells.reserve(rows.size());
    for (const Row &row : rows)
        cells.push_back(tasks.emplace_back([&] { return table.measure(row, n, options.runs); }).get_future());
    std::atomic<size_t> next = 0;
    std::vector<std::future<void>> jobs(options.jobs);
    for (std::future<void> &job : jobs)
        job = std::async(std::launch::async, [&] {
            for (size_t i; (i = next++) < rows.size();)
                tasks[i]();
        });
    bool all_measured = true;
    for (size_t i = 0; i < rows.size(); i++) {
        printf("| %-*s | ", name_width(), rows[i].name);
        try {
            puts(cells[i].get().c_str());
        } catch (const std::exception &error) {
            printf("FAILED: %s\n", error.what());
            all_measured = false;
        }
        fflush(stdout);
    }
    return all_measured;
}

static bool print_tables(const Table &table, const std::vector<Row> &rows, const Options &options)
{
    Trial holds_device_open(1);
    printf("Device: %s. Peer: %s. Median of %d.\n%s\n", jp_device_name(holds_device_open.ctx),
           peer::platform.peer.c_str(), options.runs, table.legend);
    std::string heading = "| " + std::string(name_width(), ' ') + " | " + table.heading, rule = heading;
    std::replace_if(
        rule.begin(), rule.end(), [](char c) { return c != '|'; }, '-');
    bool all_measured = true;
    for (int n : options.sizes) {
        printf("\nn = %d%s\n\n%s\n%s\n", n, Trial::misaligns ? ", misaligned" : "", heading.c_str(),
               rule.c_str());
        all_measured &= print_rows(table, rows, n, options);
    }
    return all_measured;
}

int main(int argc, char **argv)
{
    bool call_cost = false;
    Options options;
    for (int option; (option = getopt(argc, argv, "cj:mn:r:")) != -1;)
        if (option == 'c')
            call_cost = true;
        else if (option == 'j')
            options.jobs = std::min(parse_count(optarg, argv[0]), 64);
        else if (option == 'm')
            Trial::misaligns = true;
        else if (option == 'n')
            options.sizes.push_back(parse_count(optarg, argv[0]));
        else if (option == 'r')
            options.runs = parse_count(optarg, argv[0]);
        else
            usage(argv[0]);
    if (options.sizes.empty())
        options.sizes = {call_cost ? 4096 : static_cast<int>(peer::platform.default_n)};
    if (!options.runs)
        options.runs = call_cost ? 101 : 11;
    try {
        std::vector<Row> rows = rows_holding({argv + optind, argv + argc});
        return print_tables(call_cost ? call_cost_table() : speed_table(), rows, options) ? 0 : 1;
    } catch (const std::exception &error) {
        fprintf(stderr, "%s: %s\n", argv[0], error.what());
        return 1;
    }
}
