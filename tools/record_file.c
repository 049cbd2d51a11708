#include "tools/record_file.h"

#include <errno.h>
#include <stdio.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { MOST_BAD_LINES = 100 };

/* Keeps at most a byte past the limit. A line ends with LF, CRLF or CR. False after the last. */
static bool read_line(FILE *stream, struct jpi_buffer *line)
{
    int byte;
    line->size = 0;
    while ((byte = getc_unlocked(stream)) != EOF && byte != '\n' && byte != '\r')
        if (line->size <= LONGEST_LINE)
            jpi_append(line, &(char){(char)byte}, 1);
    int next = byte == '\r' ? getc_unlocked(stream) : '\n';
    if (next != '\n')
        ungetc(next, stream);
    return byte != EOF || line->size;
}

static jp_status add_call(struct recorded_call **calls, const struct jpi_buffer *line, struct place place)
{
    if (line->failed)
        return jpi_out_of_memory();
    if (line->size > LONGEST_LINE)
        return jpi_fail(JP_ERROR_LIMIT, "the line is longer than the limit of %d bytes", LONGEST_LINE);
    /* Joined files have a mark in the middle. */
    size_t mark = strlen(BYTE_ORDER_MARK),
           start = line->size >= mark && !memcmp(line->data, BYTE_ORDER_MARK, mark) ? mark : 0;
    while (start < line->size && (line->data[start] == ' ' || line->data[start] == '\t'))
        start++;
    if (start == line->size)
        return JP_OK;

    struct recorded_call wanted = {XXH3_128bits(line->data + start, line->size - start), place,
                                   .replay = NULL},
                         *call;
    HASH_FIND(hh, *calls, &wanted.hash, sizeof wanted.hash, call);
    jp_status status = call ? JP_OK : replay_parse(&wanted.replay, line->data + start, line->size - start);
    if (!wanted.replay)
        return status;
    if ((call = malloc(sizeof *call))) {
        *call = wanted;
        HASH_ADD(hh, *calls, hash, sizeof call->hash, call);
        if (call->hh.tbl)
            return JP_OK;
    }
    free(call);
    replay_free(wanted.replay);
    return jpi_out_of_memory();
}

static jp_status read_lines(struct recorded_call **calls, FILE *stream, const char *file,
                            void (*report)(struct place))
{
    struct jpi_buffer line = {0};
    jp_status status = JP_OK;
    unsigned bad_lines = 0;
    for (struct place place = {file, 1}; !status && read_line(stream, &line); place.line++) {
        if (place.line == 1 && line.size >= 2 &&
            (!memcmp(line.data, "\xFF\xFE", 2) || !memcmp(line.data, "\xFE\xFF", 2))) {
            status = jpi_fail(JP_ERROR_ARGUMENT, "it is UTF-16; save it as UTF-8");
        } else if (add_call(calls, &line, place)) {
            report(place);
            if (++bad_lines == MOST_BAD_LINES)
                status =
                    jpi_fail(JP_ERROR_LIMIT, "%d lines are bad, so the rest is not read", MOST_BAD_LINES);
        }
    }
    jpi_buffer_free(&line);
    return !status && ferror(stream) ? jpi_fail(JP_ERROR_ARGUMENT, "%s", strerror(errno)) : status;
}

void read_record_file(struct recorded_call **calls, const char *file, void (*report)(struct place place))
{
    FILE *stream = strcmp(file, "-") == 0 ? stdin : fopen(file, "re");
    if (stream ? read_lines(calls, stream, file, report) : jpi_fail(JP_ERROR_ARGUMENT, "%s", strerror(errno)))
        report((struct place){file, 0});
    if (stream && stream != stdin)
        fclose(stream);
}

void free_recorded_calls(struct recorded_call **calls)
{
    struct recorded_call *call = *calls, *next;
    HASH_CLEAR(hh, *calls);
    for (; call; call = next) {
        next = call->hh.next;
        replay_free(call->replay);
        free(call);
    }
}
