/* What the parts of the jitprim command share. */
#ifndef COMMAND_H
#define COMMAND_H

#include <getopt.h>
#include <jansson.h>

#include "lib/config/settings.h"

enum exit_code { SUCCEEDED, FAILED, MISUSED };

struct command {
    const char *name, *summary, *help;
    const struct option *options;
    const char *short_options;
    bool (*take_option)(int letter, const char *value); /* false after complaining */
    enum exit_code (*run)(char **operands, const struct jpi_settings *settings);
};
extern const struct command info_command, cache_command, inspect_command, warm_command, tune_command;

/* Ends each command's options. */
#define COMMON_OPTIONS \
    {"help", no_argument, NULL, 'h'}, {"json", no_argument, NULL, 'J'}, \
    { \
        0 \
    }

/* ---- report.c ---- */

extern bool wants_json;

/* One message on standard error. Gives the code. */
JPI_PRINTF(2) enum exit_code complain(enum exit_code code, const char *format, ...);
/* Reads an option's value, from 1 to `most`, as 4096 or 2^12. False after complaining. */
bool take_number(const char *option, const char *value, unsigned long most, unsigned long *number);
json_t *text_value(const char *text); /* null for NULL; bytes that are no UTF-8 become question marks */
/* Prints an object, as JSON or for reading, and releases it. For reading, a member named "bytes" or
 * "..._bytes" gets a unit, a list of objects is a table, and null is left out. */
void print_report(json_t *report);

#endif
