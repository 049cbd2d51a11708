#include "lib/config/tuning_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/base/sizes.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define DIGITS "0123456789"
#define SPACES " \t"

static bool read_number(const char *word, uint32_t *number)
{
    if (!word || !*word || word[strspn(word, DIGITS)])
        return false;
    unsigned long long read = strtoull(word, NULL, 10);
    *number = (uint32_t)read;
    return read <= UINT32_MAX;
}

static jp_status read_heading(const char *first_word, char *rest)
{
    const char *second = strtok_r(NULL, SPACES, &rest);
    uint32_t format;
    if (strcmp(first_word, "jitprim") != 0 || !second || strcmp(second, "tuning") != 0 ||
        !read_number(strtok_r(NULL, SPACES, &rest), &format) || !format || strtok_r(NULL, SPACES, &rest))
        return jpi_fail(JP_ERROR_ARGUMENT, "a tuning file begins with '" JPI_TUNING_HEADING "%d'",
                        JPI_TUNING_FORMAT);
    if (format > JPI_TUNING_FORMAT)
        return jpi_fail(JP_ERROR_ARGUMENT, "it has format %" PRIu32 ", which takes a later jitprim than %s",
                        format, PACKAGE_VERSION);
    return JP_OK;
}

static bool is_numbered(const char *name, const char *prefix, const char *digits, size_t least, size_t most)
{
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return false;
    const char *number = name + strlen(prefix);
    size_t length = strspn(number, digits);
    return length >= least && length <= most && !number[length];
}

/* By form alone, since the file may be for cards that no compiler here knows. */
static bool is_architecture(const char *name)
{
    return is_numbered(name, "gfx", DIGITS "abcdef", 3, 4) || is_numbered(name, "sm_", DIGITS, 2, 3) ||
           strcmp(name, "cpu") == 0 || strcmp(name, "cpu:wave32") == 0 || strcmp(name, "cpu:wave64") == 0;
}

static jp_status read_tuned(struct jpi_tuned *tuned, const char *architecture, char *rest)
{
    struct jpi_workload *workload = &tuned->workload;
    const char *family = strtok_r(NULL, SPACES, &rest);
    if (!family || !read_number(strtok_r(NULL, SPACES, &rest), &workload->item_size) ||
        !read_number(strtok_r(NULL, SPACES, &rest), &workload->value_size))
        return jpi_fail(JP_ERROR_ARGUMENT, "a line has an architecture, a family, two sizes and its "
                                           "settings, as in 'gfx90a scan 4 0 block_size=128'");
    if (strncmp(architecture, "gfx", 3) == 0 && strchr(architecture, ':'))
        return jpi_fail(JP_ERROR_ARGUMENT, "an architecture has no features; write '%.*s' for '%.80s'",
                        (int)jpi_min(strcspn(architecture, ":"), 80), architecture, architecture);
    if (!is_architecture(architecture))
        return jpi_fail(JP_ERROR_ARGUMENT, "'%.80s' is not an architecture such as gfx90a or sm_90",
                        architecture);
    memcpy(tuned->architecture, architecture, strlen(architecture));
    jp_status status = jpi_family_named(family, &workload->family);
    for (char *word; !status && (word = strtok_r(NULL, SPACES, &rest));) {
        const char *setting = strsep(&word, "=");
        uint32_t value;
        status = read_number(word, &value)
                     ? jpi_config_set(&tuned->config, workload->family, setting, value)
                     : jpi_fail(JP_ERROR_ARGUMENT,
                                "'%.80s' needs = and a whole number below 2^32 right after it", setting);
    }
    return status;
}

static int by_key(const void *a, const void *b)
{
    return memcmp(a, b, offsetof(struct jpi_tuned, config));
}

static int by_key_and_line(const void *a, const void *b)
{
    int order = by_key(a, b);
    return order ? order
                 : (int)((const struct jpi_tuned *)a)->line - (int)((const struct jpi_tuned *)b)->line;
}

/* Of lines with one key, the last stays. */
static void sort_lines(struct jpi_tuning_file *file)
{
    struct jpi_tuned *lines = (struct jpi_tuned *)file->lines.data;
    size_t count = file->lines.size / sizeof *lines, kept = 0;
    if (count)
        qsort(lines, count, sizeof *lines, by_key_and_line);
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || by_key(&lines[i], &lines[i + 1]))
            lines[kept++] = lines[i];
    file->lines.size = kept * sizeof *lines;
}

char *jpi_cut_line(char **text)
{
    char *line = *text, *end = line + strcspn(line, "\r\n");
    *text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    return line;
}

jp_status jpi_tuning_parse(struct jpi_tuning_file *file, struct jpi_buffer *text)
{
    if (text->size && memchr(text->data, '\0', text->size))
        return jpi_fail(JP_ERROR_ARGUMENT, "it is UTF-16, or no text at all; save it as UTF-8");
    bool has_heading = false;
    uint32_t number = 1;
    for (char *unread = text->data; unread && *unread; number++) {
        char *line = jpi_cut_line(&unread), *rest;
        if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            line += strlen(BYTE_ORDER_MARK);
        *strchrnul(line, '#') = '\0';
        const char *first_word = strtok_r(line, SPACES, &rest);
        if (!first_word)
            continue;
        /* Joined files have a heading in the middle. */
        bool is_heading = !has_heading || strcmp(first_word, "jitprim") == 0;
        struct jpi_tuned tuned = {.line = number};
        if (is_heading ? read_heading(first_word, rest) : read_tuned(&tuned, first_word, rest))
            return jpi_fail(JP_ERROR_ARGUMENT, "line %" PRIu32 ": %s", number, jp_last_error());
        if (!is_heading)
            jpi_append(&file->lines, &tuned, sizeof tuned);
        has_heading = true;
    }
    sort_lines(file);
    return file->lines.failed ? jpi_out_of_memory() : JP_OK;
}

jp_status jpi_tuning_read_text(struct jpi_buffer *text, const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0) /* also where HOME is another user's, as under sudo or in a service */
        return errno == ENOENT || errno == ENOTDIR || errno == EACCES
                   ? JP_OK
                   : jpi_fail(JP_ERROR_ARGUMENT, "%s", strerror(errno));
    if (!S_ISREG(info.st_mode))
        return jpi_fail(JP_ERROR_ARGUMENT, "it is no regular file");
    if (info.st_size > JPI_MOST_TUNING_BYTES)
        return jpi_fail(JP_ERROR_LIMIT, "it is longer than the limit of %d bytes", JPI_MOST_TUNING_BYTES);
    if (jpi_append_file(text, path))
        return JP_OK;
    return text->failed ? jpi_out_of_memory() : jpi_fail(JP_ERROR_ARGUMENT, "%s", strerror(errno));
}

jp_status jpi_tuning_read(struct jpi_tuning_file *file, const char *path)
{
    if (!path)
        return JP_OK;
    struct jpi_buffer text = {0};
    jp_status status = jpi_tuning_read_text(&text, path);
    status = status ? status : jpi_tuning_parse(file, &text);
    jpi_buffer_free(&text);
    return status ? jpi_fail(status, "the tuning file %s: %s; JITPRIM_TUNING=off ignores the file", path,
                             jp_last_error())
                  : JP_OK;
}

void jpi_tuning_free(struct jpi_tuning_file *file)
{
    jpi_buffer_free(&file->lines);
}

const struct jpi_tuned *jpi_tuning_find(const struct jpi_tuning_file *file, const char *architecture,
                                        struct jpi_workload workload)
{
    struct jpi_tuned key = {.workload = workload};
    if (!file->lines.size)
        return NULL;
    memcpy(key.architecture, architecture, strnlen(architecture, sizeof key.architecture - 1));
    return bsearch(&key, file->lines.data, file->lines.size / sizeof key, sizeof key, by_key);
}

void jpi_tuned_print(struct jpi_buffer *text, const struct jpi_tuned *tuned)
{
    jpi_print(text, "%s %s %" PRIu32 " %" PRIu32 " ", tuned->architecture,
              jpi_family_rules[tuned->workload.family].name, tuned->workload.item_size,
              tuned->workload.value_size);
    jpi_config_print(text, &tuned->config);
}
