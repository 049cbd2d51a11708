/* The first row that is not blank names the columns. White space around a cell is dropped, quoted or not. */
#include "table.h"

#include <csv.h>
#include <ctype.h>
#include <err.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

struct reader {
    struct table *table;
    const char *path;
    size_t line, row, row_line;
    char **fields; /* of the row so far */
    size_t field_count, header_count, field_of_column[MOST_COLUMNS];
    FILE *cells, *text;
};

static void *allocated(void *memory)
{
    if (!memory)
        errx(1, "out of memory");
    return memory;
}

static void append(FILE *stream, const void *bytes, size_t size)
{
    if (fwrite(bytes, size, 1, stream) != 1)
        errx(1, "out of memory");
}

size_t table_want(struct table *table, const char *name, size_t length, bool is_text)
{
    for (size_t i = 0; i < table->column_count; i++) {
        struct column known = table->columns[i];
        if (known.is_text == is_text && strncmp(known.name, name, length) == 0 && !known.name[length])
            return i;
    }
    if (table->column_count == MOST_COLUMNS)
        errx(2, "a query can use at most %d columns", MOST_COLUMNS);
    table->columns[table->column_count] = (struct column){allocated(strndup(name, length)), is_text};
    return table->column_count++;
}

__attribute__((noreturn, format(printf, 2, 3))) static void refuse(const struct reader *reader,
                                                                   const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%zu: row %zu: ", reader->path, reader->row_line, reader->row);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

static size_t find_in_header(const struct reader *reader, const char *name)
{
    size_t place = 0, matches = 0;
    for (size_t i = 0; i < reader->field_count; i++)
        if (strcmp(reader->fields[i], name) == 0)
            place = i, matches++;
    if (matches == 0)
        refuse(reader,
               "no column is named '%s' (the first is '%.200s'): is this the header, and --delimiter right?",
               name, reader->fields[0]);
    if (matches > 1)
        refuse(reader, "more than one column is named '%s'", name);
    return place;
}

static union cell read_cell(const struct reader *reader, struct column column, const char *field)
{
    if (column.is_text) {
        union cell cell = {.text = ftell(reader->text)};
        append(reader->text, field, strlen(field) + 1);
        return cell;
    }
    char *end;
    double number = strtod(field, &end);
    if (*end || !isfinite(number) || strpbrk(field, "xX"))
        refuse(reader, "'%.200s' in column '%s' is not a number such as -1234.5", field, column.name);
    return (union cell){.number = *field ? number : NAN};
}

static void take_header(struct reader *reader)
{
    for (size_t i = 0; i < reader->table->column_count; i++)
        reader->field_of_column[i] = find_in_header(reader, reader->table->columns[i].name);
    reader->header_count = reader->field_count;
}

static void take_row(const struct reader *reader)
{
    struct table *table = reader->table;
    if (reader->field_count != reader->header_count)
        refuse(reader, "the header has %zu cells, and this row %zu", reader->header_count,
               reader->field_count);
    for (size_t i = 0; i < table->column_count; i++) {
        union cell cell = read_cell(reader, table->columns[i], reader->fields[reader->field_of_column[i]]);
        append(reader->cells, &cell, sizeof cell);
    }
    table->row_count++;
}

static void end_field(void *bytes, size_t length, void *context)
{
    struct reader *reader = context;
    const char *field = length ? bytes : "";
    while (length && isspace((unsigned char)field[0]))
        field++, length--;
    while (length && isspace((unsigned char)field[length - 1]))
        length--;
    reader->fields = allocated(reallocarray(reader->fields, reader->field_count + 1, sizeof(char *)));
    reader->fields[reader->field_count++] = allocated(strndup(field, length));
}

static void end_row(int terminator, void *context)
{
    struct reader *reader = context;
    (void)terminator;
    bool is_blank = true; /* a spreadsheet saves a blank row as ",,," */
    for (size_t i = 0; i < reader->field_count; i++)
        is_blank = is_blank && !reader->fields[i][0];
    if (!is_blank && !reader->header_count)
        take_header(reader);
    else if (!is_blank)
        take_row(reader);
    while (reader->field_count)
        free(reader->fields[--reader->field_count]);
    reader->row++;
    reader->row_line = reader->line;
}

static void skip_byte_order_mark(FILE *file)
{
    unsigned char start[3];
    size_t count = fread(start, 1, sizeof start, file);
    if (count < sizeof start || memcmp(start, "\xef\xbb\xbf", sizeof start) != 0)
        while (count)
            ungetc(start[--count], file);
}

/* CRLF and CR come as LF, inside quotes too. */
static int next_byte(FILE *file)
{
    int byte = getc(file);
    if (byte != '\r')
        return byte;
    if ((byte = getc(file)) != '\n')
        ungetc(byte, file);
    return '\n';
}

static void parse(struct reader *reader, FILE *file, char delimiter)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, delimiter);
    skip_byte_order_mark(file);
    for (int byte; (byte = next_byte(file)) != EOF;) {
        reader->line += byte == '\n';
        if (byte == '\0')
            refuse(reader, "it holds a NUL byte: if the file is UTF-16, save it as UTF-8");
        if (csv_parse(&parser, &(char){byte}, 1, end_field, end_row, reader) == 1)
            continue;
        if (csv_error(&parser) != CSV_EPARSE)
            refuse(reader, "%s", csv_strerror(csv_error(&parser)));
        refuse(reader, "a quote is out of place%s", reader->header_count ? "" : ": is --delimiter right?");
    }
    if (ferror(file))
        err(1, "%s", reader->path);
    if (csv_fini(&parser, end_field, end_row, reader) != 0)
        refuse(reader, "a quote is never closed");
    csv_free(&parser);
}

void table_read(struct table *table, const char *path, char delimiter)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        err(1, "%s", path);
    struct reader reader = {.table = table, .path = path, .line = 1, .row = 1, .row_line = 1};
    reader.cells = allocated(open_memstream(&table->cells, &table->cells_size));
    reader.text = allocated(open_memstream(&table->text, &table->text_size));
    parse(&reader, file, delimiter);
    if (!reader.header_count)
        errx(1, "%s: it is empty, with no header", path);
    if (fclose(reader.cells) != 0 || fclose(reader.text) != 0)
        errx(1, "out of memory");
    free(reader.fields);
    fclose(file);
}

void table_free(struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        free(table->columns[i].name);
    free(table->cells);
    free(table->text);
}
