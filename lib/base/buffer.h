/* Growing bytes, always followed by a NUL. Running out of memory is remembered, to be checked once. */
#ifndef JPI_BUFFER_H
#define JPI_BUFFER_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define JPI_PRINTF(format_at) __attribute__((format(printf, format_at, format_at + 1)))
#define JPI_COUNT(array) (sizeof(array) / sizeof(array)[0])

struct jpi_buffer {
    char *data;
    size_t size, capacity;
    bool failed;
};

char *jpi_extend(struct jpi_buffer *buffer, size_t size); /* the new bytes, or NULL */
void jpi_append(struct jpi_buffer *buffer, const void *bytes, size_t size);
JPI_PRINTF(2) void jpi_print(struct jpi_buffer *buffer, const char *format, ...);
void jpi_vprint(struct jpi_buffer *buffer, const char *format, va_list args);
bool jpi_append_file(struct jpi_buffer *buffer, const char *path); /* a regular file, whole */
const char *jpi_string(const struct jpi_buffer *buffer);           /* never NULL */
void jpi_buffer_free(struct jpi_buffer *buffer);

#endif
