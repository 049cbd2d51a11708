/* An error in words. */
#include "lib/c/source.h"

enum { SHOWN_BEFORE = 100, SHOWN = 160, SHOWN_CALLS = 12 };

void jpi_c_describe_location(struct jpi_c_location location, struct jpi_buffer *message)
{
    const struct jpi_c_file *file = location.file;
    jpi_print(message, "%s, %s%sline %u", file->owner, file->name ? file->name : "", file->name ? ", " : "",
              location.line);
}

static bool begins_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

static void describe_place(struct jpi_c_location location, const char *cause, struct jpi_buffer *message)
{
    const char *text = location.file->text, *at = text + location.offset, *line = at;
    size_t column = 1;
    while (line > text && line[-1] != '\n')
        column += begins_character(*--line);
    line = at - line > SHOWN_BEFORE ? at - SHOWN_BEFORE : line;
    while (line < at && !begins_character(*line))
        line++;
    size_t length = strcspn(line, "\n");
    for (length = length < SHOWN ? length : SHOWN; length && !begins_character(line[length]);)
        length--;
    jpi_c_describe_location(location, message);
    jpi_print(message, ", column %zu: %s\n    %.*s\n    ", column, cause, (int)length, line);
    for (; line < at; line++)
        jpi_append(message, *line == '\t' ? "\t" : " ", begins_character(*line));
    jpi_print(message, "^");
}

static const char *title_of(const struct jpi_c_symbol *symbol)
{
    return symbol->is_expression ? "the expression" : symbol->name ? symbol->name->text : "a literal";
}

static void describe_calls(const struct jpi_c_symbol *function, struct jpi_buffer *message)
{
    for (int shown = 0; function && function->reached_at.file; function = function->caller) {
        if (++shown > SHOWN_CALLS && function->caller->reached_at.file) {
            jpi_print(message, "%s", shown == SHOWN_CALLS + 1 ? "\n    ..." : "");
            continue;
        }
        const char *file = function->reached_at.file->name;
        jpi_print(message, "\n    %s is reached from %s, %s%sline %u", title_of(function),
                  title_of(function->caller), file ? file : "", file ? ", " : "", function->reached_at.line);
    }
}

void jpi_c_describe_error(const struct jpi_c_error *error, struct jpi_buffer *message)
{
    /* What fails in our own text is shown where the user's calls it. */
    struct jpi_c_location location = error->location;
    const struct jpi_c_symbol *function = error->function;
    for (; !location.file && function; function = function->caller)
        location = function->reached_at;
    if (location.file)
        describe_place(location, error->cause, message);
    else
        jpi_print(message, "%s", error->cause);
    describe_calls(function, message);
}
