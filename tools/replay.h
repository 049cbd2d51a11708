/* One line of a record file as a call that can be made again, with no data. */
#ifndef REPLAY_H
#define REPLAY_H

#include "lib/base/error.h"

enum { LONGEST_LINE = 16 << 20 };

struct replay;

/* Takes a line without its end. After a failure, `*replay` is NULL. */
jp_status replay_parse(struct replay **replay, const char *line, size_t size);
/* The context is reserving, and takes the recorded settings. Several threads may run one replay. */
jp_status replay_run(const struct replay *replay, jp_context *ctx);
void replay_free(struct replay *replay);

#endif
