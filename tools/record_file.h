/* The distinct calls in record files. */
#ifndef RECORD_FILE_H
#define RECORD_FILE_H

#include "lib/base/hash.h"
#include "lib/jit/table.h"
#include "tools/replay.h"

struct place {
    const char *file;
    unsigned long line; /* 0 for the whole file */
};

struct recorded_call {
    XXH128_hash_t hash; /* of its line */
    struct place place;
    struct replay *replay;
    UT_hash_handle hh; /* in the files' order */
};

/* Adds the calls that `*calls` lacks. "-" is standard input. Calls `report`, with jp_last_error set, for each
 * line that cannot be taken. */
void read_record_file(struct recorded_call **calls, const char *file, void (*report)(struct place place));
void free_recorded_calls(struct recorded_call **calls);

#endif
