/* A module's code is one object, or an ar archive of one for each part that it was compiled in. */
#ifndef JPI_ARCHIVE_H
#define JPI_ARCHIVE_H

#include "lib/base/buffer.h"
#include "lib/worker/worker.h"

void jpi_archive_objects(struct jpi_buffer *code, const struct jpi_buffer *objects, size_t count);
/* Gives their count. They point into the code, and are aligned as malloc's memory is if the code is. */
size_t jpi_find_objects(const char *code, size_t size, struct jpi_buffer objects[JPI_MOST_PARTS]);

#endif
