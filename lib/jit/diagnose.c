/* Reads the first error in a compiler's log. gcc and clang write "LABEL:LINE:COLUMN: error: CAUSE". NVRTC
 * writes "LABEL(LINE): error: CAUSE", and then the line with a caret under it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/sizes.h"
#include "lib/c/source.h"
#include "lib/jit/source.h"
#include "lib/jit/types.h"

#define FAILED_CHECK "found<false"
#define AT_LINE " at line "
#define MISUSE "jitprim: " /* begins what the toolkit asserts */

struct position {
    unsigned long line, column; /* from 1, or 0 if the log does not say */
};

static const char *next_line(const char *text)
{
    text = strchrnul(text, '\n');
    return text + (*text != '\0');
}

/* Gives where the cause begins, and the start of its line. Lines that quote source are indented. */
static const char *first_error(const char *log, const char **line)
{
    static const char *const marks[] = {" error: ", " error #", " sorry, unimplemented: "};
    for (*line = log; **line; *line = next_line(*line)) {
        for (size_t i = 0; i < JPI_COUNT(marks) && **line != ' '; i++) {
            const char *mark = memmem(*line, strcspn(*line, "\n"), marks[i], strlen(marks[i]));
            const char *colon = mark ? mark + strcspn(mark, ":\n") : "";
            if (*colon == ':')
                return colon + 1 + strspn(colon + 1, " ");
        }
    }
    return NULL;
}

static unsigned long caret_column(const char *error_line)
{
    enum { INDENT = 2 };
    for (const char *line = next_line(error_line); *line == ' '; line = next_line(line)) {
        size_t spaces = strspn(line, " \t");
        if (line[spaces] == '^' && spaces >= INDENT)
            return spaces - INDENT + 1;
    }
    return 0;
}

static struct position read_position(const char *log, const char *label, const char *after_label)
{
    /* Where NVRTC lists the templates that led to an error, it writes "at line LINE of LABEL". */
    const char *line = memrchr(log, '\n', label - log),
               *listed = line ? memmem(line, label - line, AT_LINE, strlen(AT_LINE)) : NULL;
    if (listed)
        return (struct position){strtoul(listed + strlen(AT_LINE), NULL, 10), 0};
    char *end;
    struct position position = {strtoul(after_label + (*after_label != '\0'), &end, 10), 0};
    if (*after_label == '(')
        position.column = caret_column(after_label);
    else if (*end == ':')
        position.column = strtoul(end + 1, NULL, 10);
    return position;
}

static jp_status fail_check(const struct jpi_check *check, const char *cause)
{
    const char *found = memmem(cause, strcspn(cause, "\n"), FAILED_CHECK, strlen(FAILED_CHECK));
    unsigned long number = found ? strtoul(found + strlen(FAILED_CHECK) + 1, NULL, 10) : 0;
    if (found && check->finding == JPI_FINDS_COUNT)
        return jpi_fail(check->status, "%s, but has %lu parameter%s", check->message, number,
                        number == 1 ? "" : "s");
    if (found && check->finding == JPI_FINDS_NUMBER && number < JP_NOT_A_NUMBER)
        return jpi_fail(check->status, "%s: it is %s", check->message, JPI_NAME(&jpi_numbers[number]));
    return jpi_fail(check->status, "%s", check->message);
}

/* An error inside one of our macros or templates comes with the place that used it: after it, or from gcc
 * before. */
static const char *label_near(const char *log, const char *line)
{
    const char *label = strstr(line, JPI_LABEL),
               *own = memmem(line, strcspn(line, "\n"), JPI_LABEL, strlen(JPI_LABEL));
    for (const char *earlier = log; !own && (earlier = strstr(earlier, JPI_LABEL)) && earlier < line;
         earlier++)
        if (memmem(earlier, strcspn(earlier, "\n"), "required from", strlen("required from")))
            return earlier;
    return label;
}

/* The printed text keeps only lines. In a kernel in C++, columns count too, less what we inserted. */
static struct jpi_c_location locate(const struct jpi_source *source, const struct jpi_c_file *file,
                                    struct position position)
{
    const char *line = file->text;
    for (unsigned long i = 1; i < position.line && *next_line(line); i++)
        line = next_line(line);
    size_t start = line - file->text, length = strcspn(line, "\n"),
           column = position.column && file == source->cplusplus ? position.column - 1 : strspn(line, " \t");
    for (size_t i = 0; file == source->cplusplus && i < source->insertions.count; i++) {
        struct jpi_insertion insertion = source->insertions.items[i];
        if (insertion.offset >= start && insertion.offset < start + column)
            column -= jpi_min(strlen(insertion.text), start + column - insertion.offset);
    }
    return (struct jpi_c_location){file, start + jpi_min(column, length), position.line};
}

static jp_status fail_with(struct jpi_c_error *error, const char *log)
{
    struct jpi_buffer message = {0};
    jpi_c_describe_error(error, &message);
    jp_status status = jpi_fail(JP_ERROR_COMPILE, "%s\nThe compiler's log:\n%s", jpi_string(&message), log);
    jpi_buffer_free(&message);
    return status;
}

/* A function that a source only declares is left to the vendor, who may not have it. */
static const struct jpi_c_symbol *missing_function(const struct jpi_c_program *program, const char *log)
{
    for (size_t i = 0; program && i < program->reached.count; i++) {
        const struct jpi_c_symbol *symbol = program->reached.items[i];
        if (!symbol->is_defined && !symbol->is_provided && strstr(log, symbol->name->text))
            return symbol;
    }
    return NULL;
}

jp_status jpi_diagnose(const struct jpi_source *source, const char *log)
{
    /* In the words of ptxas and of AMD's back end. */
    if (strstr(log, "uses too much shared data") || strstr(log, "local memory ("))
        return jpi_fail(
            JP_ERROR_COMPILE,
            "the kernel declares more shared memory than a block has: 48 KiB on NVIDIA, and 64 KiB on AMD");
    const char *line, *cause = first_error(log, &line), *label = cause ? label_near(log, line) : NULL;
    bool is_check = label && strncmp(label, JPI_CHECK_LABEL, strlen(JPI_CHECK_LABEL)) == 0;
    size_t index =
        label ? strtoul(label + strlen(is_check ? JPI_CHECK_LABEL : JPI_LABEL), NULL, 10) : SIZE_MAX;
    const struct jpi_c_program *program = source->program;
    const struct jpi_c_file *file =
        program && !is_check && index < program->files.count ? program->files.items[index] : NULL;
    struct jpi_c_error error = {0};
    if (file)
        error.location = locate(source, file, read_position(log, label, label + strcspn(label, ":(\n")));

    const char *misuse = cause ? memmem(cause, strcspn(cause, "\n"), MISUSE, strlen(MISUSE)) : NULL;
    if (misuse) {
        /* NVRTC does not always trace a template back to its use. */
        struct jpi_buffer place = {0};
        if (file)
            jpi_c_describe_location(error.location, &place);
        misuse += strlen(MISUSE);
        jpi_set_error("%s%s%.*s", jpi_string(&place), file ? ": " : "", (int)strcspn(misuse, "\"\n"), misuse);
        jpi_buffer_free(&place);
        return JP_ERROR_COMPILE;
    }
    if (is_check && index < source->checks.count)
        return fail_check(&source->checks.items[index], cause);
    const struct jpi_c_symbol *missing = missing_function(program, log);
    if (missing) {
        error = (struct jpi_c_error){.location = missing->reached_at, .function = missing->caller};
        snprintf(error.cause, sizeof error.cause,
                 "'%s' is declared but never defined, and the device has no such function",
                 missing->name->text);
    } else if (file) {
        snprintf(error.cause, sizeof error.cause, "%.*s", (int)strcspn(cause, "\n"), cause);
    } else {
        return jpi_fail(JP_ERROR_COMPILE, "the kernels do not compile:\n%s", log);
    }
    return fail_with(&error, log);
}
