/* The settings that `jitprim tune` has found. docs/tuning.md gives the format. */
#ifndef JPI_TUNING_FILE_H
#define JPI_TUNING_FILE_H

#include "lib/config/config.h"

#define JPI_TUNING_HEADING "jitprim tuning "
enum { JPI_TUNING_FORMAT = 1, JPI_MOST_TUNING_BYTES = 1 << 20 };

struct jpi_tuned {
    char architecture[32];
    struct jpi_workload workload;
    struct jpi_config config;
    uint32_t line;
};

/* Its lines as struct jpi_tuned, sorted for jpi_tuning_find. */
struct jpi_tuning_file {
    struct jpi_buffer lines;
};

/* Gives the first line of a text, which ends with LF, CRLF or CR, and moves on to the next. */
char *jpi_cut_line(char **text);
/* Takes the text apart in place. A failure's message names the line. */
jp_status jpi_tuning_parse(struct jpi_tuning_file *file, struct jpi_buffer *text);
/* Gives a file's bytes, which are none if it does not exist. */
jp_status jpi_tuning_read_text(struct jpi_buffer *text, const char *path);
/* Both of those. `path` may be NULL. */
jp_status jpi_tuning_read(struct jpi_tuning_file *file, const char *path);
void jpi_tuning_free(struct jpi_tuning_file *file);

/* The last such line, or NULL. */
const struct jpi_tuned *jpi_tuning_find(const struct jpi_tuning_file *file, const char *architecture,
                                        struct jpi_workload workload);
void jpi_tuned_print(struct jpi_buffer *text, const struct jpi_tuned *tuned); /* with no line end */

#endif
