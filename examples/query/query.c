/* A query over a CSV file. The row's type, the filter and the aggregate are known only at run time, and are
 * compiled into the kernels of a select, a sort, a reduction by key and a top-k.
 *
 *     cc -o query query.c table.c $(pkg-config --cflags --libs jitprim) -lcsv
 */
#include <csv.h>
#include <err.h>
#include <getopt.h>
#include <jitprim.h>
#include <string.h>

#include "table.h"

static const char usage[] =
    "usage: query --by COLUMN [OPTION...] FILE\n"
    "Groups a CSV file's rows by a column's text, and prints the groups with the highest totals.\n"
    "  --where EXPRESSION    the rows that count          1\n"
    "  --value EXPRESSION    what a row brings            1\n"
    "  --combine EXPRESSION  the total of values a and b  a + b\n"
    "  --top COUNT           how many groups to print     10\n"
    "  --delimiter CHARACTER what stands between cells    ,\n"
    "Expressions are C, in which {Unit price} is a column's number and text{City} a column's string.\n"
    "An empty cell's number is NaN, and a row whose value is NaN does not count. FILE may be -.\n"
    "  query --by City --where '{Year} > 2020' --value '{Unit price} * {Units}' sales.csv\n";

struct query {
    const char *path, *by, *where, *value, *combine;
    size_t top;
    char delimiter;
};

/* On the device. A key is where its string starts in the table's text. */
struct pairs {
    uint64_t *keys;
    double *values;
    uint64_t count;
};

static jp_context *ctx;
static void *device_text;

static void check(jp_status status)
{
    if (status != JP_OK)
        errx(1, "%s", jp_last_error());
}

static void *on_device(const void *host, size_t bytes)
{
    void *device;
    check(jp_malloc(ctx, &device, bytes));
    if (host)
        check(jp_upload(ctx, device, host, bytes));
    return device;
}

static struct pairs new_pairs(size_t count)
{
    return (struct pairs){on_device(NULL, count * sizeof(uint64_t)), on_device(NULL, count * sizeof(double)),
                          count};
}

static void free_pairs(struct pairs pairs)
{
    check(jp_free(ctx, pairs.keys));
    check(jp_free(ctx, pairs.values));
}

/* The expression finds the table's text as its state, s. */
static jp_op over_text(const char *expression)
{
    return jp_bind_array(jp_expr(expression), device_text, JP_U8);
}

/* Turns each {COLUMN} and text{COLUMN} into a member of the row, a, and asks the table for that column.
 * The + makes a mistyped = an error. */
static char *translate(const char *expression, struct table *table)
{
    char *source;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    if (!out)
        err(1, "%s", expression);
    for (const char *next = expression; *next; next++) {
        bool is_text = strncmp(next, "text{", strlen("text{")) == 0;
        if (is_text || *next == '{') {
            const char *name = strchr(next, '{') + 1;
            if (!(next = strchr(name, '}')))
                errx(2, "a { is never closed in: %s", expression);
            if (is_text && strspn(next + 1 + strspn(next + 1, " "), "=!<>"))
                errx(2, "that would compare addresses: write strcmp(text{COLUMN}, \"...\") == 0 in: %s",
                     expression);
            size_t column = table_want(table, name, next - name, is_text);
            fprintf(out, is_text ? "((const char *)s + a.c%zu)" : "(+a.c%zu)", column);
        } else {
            fputc(*next, out);
        }
    }
    fclose(out);
    return source;
}

/* A struct with a member for each of the table's columns. */
static jp_type row_type(const struct table *table)
{
    static char source[32 * MOST_COLUMNS];
    char *end = stpcpy(source, "struct row {");
    for (size_t i = 0; i < table->column_count; i++)
        end += sprintf(end, " %s c%zu;", table->columns[i].is_text ? "uint64_t" : "double", i);
    stpcpy(end, " };");
    return (jp_type){.name = "struct row",
                     .source = source,
                     .size = table->column_count * sizeof(union cell),
                     .align = _Alignof(union cell)};
}

/* One pass over the rows: the maps and zips are fused into the select. The key is the first column. */
static struct pairs select_rows(const struct table *table, const char *where, const char *value)
{
    jp_type row = row_type(table);
    void *cells = on_device(table->cells, table->cells_size);
    jp_view rows = jp_array(cells, &row), values = jp_map(rows, over_text(value), JP_F64);
    jp_view tested[] = {jp_map(rows, over_text(where), JP_BOOL), values};
    jp_view flags = jp_map_n(tested, 2, jp_expr("a && !isnan(b)"), JP_BOOL);

    struct pairs kept = new_pairs(table->row_count);
    jp_view in[] = {jp_strided(cells, JP_U64, row.size), values};
    jp_view out[] = {jp_array(kept.keys, JP_U64), jp_array(kept.values, JP_F64)};
    check(jp_select_flagged(ctx, jp_zip(in, 2, NULL), flags, jp_zip(out, 2, NULL),
                            jp_result(&kept.count, JP_U64), table->row_count));
    check(jp_free(ctx, cells));
    return kept;
}

static struct pairs group(struct pairs rows, const char *combine)
{
    struct pairs groups = new_pairs(rows.count);
    jp_view keys = jp_array(rows.keys, JP_U64), values = jp_array(rows.values, JP_F64);
    check(jp_sort_pairs(ctx, keys, values, keys, values, rows.count,
                        over_text("strcmp((const char *)s + a, (const char *)s + b) < 0")));
    check(jp_reduce_by_key(ctx, keys, values, jp_array(groups.keys, JP_U64), jp_array(groups.values, JP_F64),
                           jp_result(&groups.count, JP_U64), rows.count, jp_expr(combine),
                           over_text("strcmp((const char *)s + a, (const char *)s + b) == 0")));
    return groups;
}

/* Top-k is stable, so equal totals stay in the order of their keys. */
static struct pairs highest(struct pairs groups, size_t k)
{
    struct pairs top = new_pairs(k < groups.count ? k : groups.count);
    check(jp_topk(ctx, jp_array(groups.values, JP_F64), jp_array(groups.keys, JP_U64),
                  jp_array(top.values, JP_F64), jp_array(top.keys, JP_U64), groups.count, top.count,
                  JP_GREATER));
    return top;
}

static void print(struct pairs top, const struct table *table)
{
    uint64_t *keys = calloc(top.count + 1, sizeof *keys);
    double *totals = calloc(top.count + 1, sizeof *totals);
    if (!keys || !totals)
        errx(1, "out of memory");
    check(jp_download(ctx, keys, top.keys, top.count * sizeof *keys));
    check(jp_download(ctx, totals, top.values, top.count * sizeof *totals));
    for (size_t i = 0; i < top.count; i++) {
        csv_fwrite(stdout, table->text + keys[i], strlen(table->text + keys[i]));
        printf(",%.15g\n", totals[i]);
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        err(1, "standard output");
    free(keys);
    free(totals);
}

static struct query read_arguments(int argc, char **argv)
{
    static const struct option options[] = {
        {"by", required_argument, NULL, 'b'},    {"where", required_argument, NULL, 'w'},
        {"value", required_argument, NULL, 'v'}, {"combine", required_argument, NULL, 'c'},
        {"top", required_argument, NULL, 't'},   {"delimiter", required_argument, NULL, 'd'},
        {"help", no_argument, NULL, 'h'},        {0}};
    struct query query = {.where = "1", .value = "1", .combine = "a + b", .top = 10, .delimiter = ','};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        switch (option) {
        case 'b':
            query.by = optarg;
            break;
        case 'w':
            query.where = optarg;
            break;
        case 'v':
            query.value = optarg;
            break;
        case 'c':
            query.combine = optarg;
            break;
        case 't':
            if (!*optarg || optarg[strspn(optarg, "0123456789")])
                errx(2, "--top takes a whole number, not '%s'", optarg);
            query.top = strtoull(optarg, NULL, 10);
            break;
        case 'd':
            if (strlen(optarg) != 1)
                errx(2, "--delimiter takes one character, not '%s'", optarg);
            query.delimiter = *optarg;
            break;
        case 'h':
            fputs(usage, stdout);
            exit(0);
        default:
            errx(2, "see --help");
        }
    }
    if (!query.by || optind != argc - 1)
        errx(2, "give --by COLUMN and one file; see --help");
    query.path = argv[optind];
    return query;
}

int main(int argc, char **argv)
{
    struct query query = read_arguments(argc, argv);
    struct table table = {0};
    table_want(&table, query.by, strlen(query.by), true);
    char *where = translate(query.where, &table), *value = translate(query.value, &table);
    table_read(&table, query.path, query.delimiter);

    check(jp_context_create(&ctx, NULL));
    device_text = on_device(table.text, table.text_size);
    struct pairs rows = select_rows(&table, where, value);
    struct pairs groups = group(rows, query.combine);
    struct pairs top = highest(groups, query.top);
    print(top, &table);

    free_pairs(top);
    free_pairs(groups);
    free_pairs(rows);
    check(jp_free(ctx, device_text));
    jp_context_destroy(ctx);
    table_free(&table);
    free(value);
    free(where);
    return 0;
}
