/* Appending to the file that JITPRIM_RECORD names, from many threads and processes. */
#ifndef JPI_RECORD_FILE_H
#define JPI_RECORD_FILE_H

#include "lib/base/error.h"

/* Calls with one key give one line. */
struct jpi_record_key {
    uint64_t description[2], function, settings;
};

/* Makes the file if need be, and gives its full path, for the caller to free. NULL if recording is off. */
jp_status jpi_record_open(char **path);
bool jpi_record_has(const char *path, const struct jpi_record_key *key); /* from this process */
/* `line` begins with a line end, for where a writer died before its own. Gives an errno value. */
int jpi_record_append(const char *path, const struct jpi_record_key *key, const struct jpi_buffer *line);

#endif
