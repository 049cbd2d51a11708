/* The Test Anything Protocol, as much of it as the tests use. */
#ifndef TAP_H
#define TAP_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TAP_PRINTF(at) __attribute__((format(printf, at, at + 1), unused))

/* Weak, so that the files of one program share them. */
__attribute__((weak)) int tap_checks, tap_failures;

TAP_PRINTF(2) static bool ok(bool passed, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    printf("%sok %d - ", passed ? "" : "not ", ++tap_checks);
    vprintf(format, args);
    va_end(args);
    putchar('\n');
    fflush(stdout);
    tap_failures += !passed;
    return passed;
}

/* Every line gets its own "#", so that a compiler's log cannot be taken for results. */
TAP_PRINTF(1) static void diag(const char *format, ...)
{
    char text[8192], *rest = NULL;
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        printf("# %s\n", line);
    fflush(stdout);
}

static inline void skip(const char *what, const char *reason)
{
    printf("ok %d - %s # SKIP %.*s\n", ++tap_checks, what, (int)strcspn(reason, "\n"), reason);
    fflush(stdout);
}

__attribute__((noreturn)) static inline void bail_out(const char *reason)
{
    printf("Bail out! %.*s\n", (int)strcspn(reason, "\n"), reason);
    exit(1);
}

/* Prints the plan, and gives main's exit status. */
static inline int done_testing(void)
{
    printf("1..%d\n", tap_checks);
    fflush(stdout);
    return tap_failures != 0;
}

#endif
