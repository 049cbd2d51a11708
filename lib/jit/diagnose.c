/* Reads the first error in a compiler's log. gcc and clang write "LABEL:LINE:COLUMN: error: CAUSE". NVRTC
 * writes "LABEL(LINE): error: CAUSE", and then the line with a caret under it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/jit/source.h"
#include "lib/jit/types.h"

#define FAILED_CHECK "found<false"
#define AT_LINE " at line "
#define MISUSE "jitprim: " /* begins what the toolkit asserts */

jp_status jpi_fail_in_snippet(const struct jpi_snippet *snippet, const char *owner, size_t offset,
                              const char *cause, int cause_length)
{
    enum { SHOWN_BEFORE = 100, SHOWN = 160 };
    const char *text = jpi_string(&snippet->original);
    struct jpi_position position = jpi_position_of(text, offset);
    int before = position.column > SHOWN_BEFORE ? SHOWN_BEFORE : (int)position.column - 1;
    const char *line = text + offset - before;
    size_t length = strcspn(line, "\n");
    char indent[SHOWN_BEFORE];
    for (int i = 0; i < before; i++)
        indent[i] = line[i] == '\t' ? '\t' : ' ';
    return jpi_fail(JP_ERROR_COMPILE, "%s, line %lu, column %lu: %.*s\n    %.*s\n    %.*s^", owner,
                    position.line, position.column, cause_length, cause, length < SHOWN ? (int)length : SHOWN,
                    line, before, indent);
}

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

static struct jpi_position read_position(const char *log, const char *label, const char *after_label)
{
    /* Where NVRTC lists the templates that led to an error, it writes "at line LINE of LABEL". */
    const char *line = memrchr(log, '\n', label - log),
               *listed = line ? memmem(line, label - line, AT_LINE, strlen(AT_LINE)) : NULL;
    if (listed)
        return (struct jpi_position){strtoul(listed + strlen(AT_LINE), NULL, 10), 0};
    char *end;
    struct jpi_position position = {strtoul(after_label + (*after_label != '\0'), &end, 10), 0};
    if (*after_label == '(')
        position.column = caret_column(after_label);
    else if (*end == ':')
        position.column = strtoul(end + 1, NULL, 10);
    return position;
}

static jp_status fail_check(const struct jpi_part *part, const char *message, const char *cause)
{
    unsigned long numbers[2] = {0, 0};
    const char *found = memmem(cause, strcspn(cause, "\n"), FAILED_CHECK, strlen(FAILED_CHECK));
    for (size_t i = 0; found && i < JPI_COUNT(numbers) && *(found += strcspn(found, ",>")) == ','; i++)
        numbers[i] = strtoul(++found, NULL, 10);
    if (found && part->finding == JPI_FINDS_LAYOUT)
        return jpi_fail(part->status, "%s, but size %lu and alignment %lu on the device", message, numbers[0],
                        numbers[1]);
    if (found && part->finding == JPI_FINDS_COUNT)
        return jpi_fail(part->status, "%s, but has %lu parameter%s", message, numbers[0],
                        numbers[0] == 1 ? "" : "s");
    if (found && part->finding == JPI_FINDS_NUMBER && numbers[0] < JP_NOT_A_NUMBER)
        return jpi_fail(part->status, "%s: it is %s", message, JPI_NAME(&jpi_numbers[numbers[0]]));
    return jpi_fail(part->status, "%s", message);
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

jp_status jpi_diagnose(const struct jpi_source *source, const char *log)
{
    /* In the words of ptxas and of AMD's back end. */
    if (strstr(log, "uses too much shared data") || strstr(log, "local memory ("))
        return jpi_fail(
            JP_ERROR_COMPILE,
            "the kernel declares more shared memory than a block has: 48 KiB on NVIDIA, and 64 KiB on AMD");
    const char *line, *cause = first_error(log, &line), *label = cause ? label_near(log, line) : NULL;
    char *after_label = NULL;
    size_t index = label ? strtoul(label + strlen(JPI_LABEL), &after_label, 10) : SIZE_MAX;
    const struct jpi_part *part = index < source->parts.size / sizeof *part
                                      ? (const struct jpi_part *)source->parts.data + index
                                      : NULL;
    const char *misuse = cause ? memmem(cause, strcspn(cause, "\n"), MISUSE, strlen(MISUSE)) : NULL;
    misuse = misuse ? misuse + strlen(MISUSE) : NULL;
    /* NVRTC does not always trace a template back to its use. */
    if (misuse && !(part && part->snippet))
        return jpi_fail(JP_ERROR_COMPILE, "%.*s", (int)strcspn(misuse, "\"\n"), misuse);
    if (!part)
        return jpi_fail(JP_ERROR_COMPILE, "the kernels do not compile:\n%s", log);

    const char *words = source->words.data + part->words_at;
    if (!part->snippet)
        return fail_check(part, words, cause);
    size_t origin = jpi_snippet_origin(part->snippet, read_position(log, label, after_label));
    if (misuse)
        return jpi_fail(JP_ERROR_COMPILE, "%s, line %lu: %.*s", words,
                        jpi_position_of(jpi_string(&part->snippet->original), origin).line,
                        (int)strcspn(misuse, "\"\n"), misuse);
    jpi_fail_in_snippet(part->snippet, words, origin, cause, (int)strcspn(cause, "\n"));
    return jpi_fail(JP_ERROR_COMPILE, "%s\nThe compiler's log:\n%s", jp_last_error(), log);
}
