/* Reports are built as JSON, so that both of their forms say the same. */
#include <string.h>

#include "tools/command.h"

bool wants_json;

enum exit_code complain(enum exit_code code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fputs("jitprim: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    return code;
}

bool take_number(const char *option, const char *value, unsigned long most, unsigned long *number)
{
    char *end;
    bool is_power = strncmp(value, "2^", 2) == 0 && value[2];
    *number = strtoul(is_power ? value + 2 : value, &end, 10);
    if (is_power)
        *number = *number < 64 ? 1UL << *number : 0;
    if (*end || *number < 1 || *number > most)
        return !complain(MISUSED, "--%s is '%s'; give a number from 1 to %lu", option, value, most);
    return true;
}

json_t *text_value(const char *text)
{
    if (!text)
        return json_null();
    json_t *value = wants_json ? json_string(text) : json_string_nocheck(text);
    char *plain = value ? NULL : strdup(text);
    if (!plain)
        return value;
    for (char *at = plain; *at; at++)
        *at = *at & 0x80 ? '?' : *at;
    value = json_string(plain);
    free(plain);
    return value;
}

static void print_value(struct jpi_buffer *text, const char *key, const json_t *value)
{
    const char *last_word = strrchr(key, '_') ? strrchr(key, '_') + 1 : key;
    if (json_is_string(value)) {
        jpi_print(text, "%s", json_string_value(value));
    } else if (json_is_boolean(value)) {
        jpi_print(text, json_is_true(value) ? "yes" : "no");
    } else if (json_is_integer(value) && strcmp(last_word, "bytes") == 0 &&
               json_integer_value(value) >= 1 << 16) {
        double amount = (double)json_integer_value(value) / 1024;
        const char *unit = "KMGTPE";
        for (; amount >= 1024; unit++)
            amount /= 1024;
        jpi_print(text, "%.1f %ciB", amount, *unit);
    } else if (json_is_integer(value)) {
        jpi_print(text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        jpi_print(text, "%.2f", json_real_value(value));
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        jpi_print(text, "%s", i ? ", " : "");
        print_value(text, key, json_array_get(value, i));
    }
}

static void print_key(struct jpi_buffer *text, const char *key)
{
    for (; *key; key++)
        jpi_append(text, *key == '_' ? " " : key, 1);
}

/* A NULL row is the heading. */
static void print_cell(struct jpi_buffer *text, const json_t *row, const char *key)
{
    if (row)
        print_value(text, key, json_object_get(row, key));
    else
        print_key(text, key);
}

/* Every row has the first one's members. */
static void print_table(const json_t *rows, int indent)
{
    enum { MOST_COLUMNS = 16 };
    const char *keys[MOST_COLUMNS], *key;
    size_t widths[MOST_COLUMNS] = {0}, count = 0;
    json_t *value;
    json_object_foreach(json_array_get(rows, 0), key, value) if (count < MOST_COLUMNS) keys[count++] = key;
    for (int printing = 0; printing < 2; printing++) {
        for (size_t row = 0; row <= json_array_size(rows); row++) {
            size_t gap = indent;
            for (size_t column = 0; column < count; column++) {
                struct jpi_buffer cell = {0};
                print_cell(&cell, row ? json_array_get(rows, row - 1) : NULL, keys[column]);
                widths[column] = cell.size > widths[column] ? cell.size : widths[column];
                if (printing && cell.size)
                    printf("%*s%s", (int)gap, "", cell.data);
                gap = (cell.size ? 0 : gap) + widths[column] - cell.size + 2;
                jpi_buffer_free(&cell);
            }
            fputs(printing ? "\n" : "", stdout);
        }
    }
}

static void print_object(json_t *object, int indent)
{
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        if (json_is_null(value) || (json_is_array(value) && json_array_size(value) == 0))
            continue;
        bool is_table = json_is_object(json_array_get(value, 0));
        struct jpi_buffer line = {0};
        print_key(&line, key);
        jpi_print(&line, is_table || json_is_object(value) ? ":" : ": ");
        if (!is_table)
            print_value(&line, key, value);
        printf("%*s%s\n", indent, "", jpi_string(&line));
        jpi_buffer_free(&line);
        if (is_table)
            print_table(value, indent + 2);
        else if (json_is_object(value))
            print_object(value, indent + 2);
    }
}

void print_report(json_t *report)
{
    if (!report)
        exit(complain(FAILED, "out of memory"));
    if (wants_json) {
        json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        putchar('\n');
    } else {
        print_object(report, 0);
    }
    json_decref(report);
}
