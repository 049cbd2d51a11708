#include "lib/base/buffer.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *jpi_extend(struct jpi_buffer *buffer, size_t size)
{
    if (buffer->failed)
        return NULL;
    size_t end = buffer->size + size;
    if (end >= buffer->capacity) {
        size_t capacity = end + end / 2 + 64;
        char *data = realloc(buffer->data, capacity);
        if (!data) {
            buffer->failed = true;
            return NULL;
        }
        buffer->data = data;
        buffer->capacity = capacity;
    }
    buffer->size = end;
    buffer->data[end] = '\0';
    return buffer->data + end - size;
}

void jpi_append(struct jpi_buffer *buffer, const void *bytes, size_t size)
{
    char *room = jpi_extend(buffer, size);
    if (room && size)
        memcpy(room, bytes, size);
}

void jpi_vprint(struct jpi_buffer *buffer, const char *format, va_list args)
{
    char *text;
    int length = vasprintf(&text, format, args);
    if (length < 0) {
        buffer->failed = true;
        return;
    }
    jpi_append(buffer, text, length);
    free(text);
}

void jpi_print(struct jpi_buffer *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    jpi_vprint(buffer, format, args);
    va_end(args);
}

bool jpi_append_file(struct jpi_buffer *buffer, const char *path)
{
    /* O_NONBLOCK, so that a FIFO in the file's place cannot hang us. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    FILE *file = fdopen(fd, "r");
    if (!file) {
        close(fd);
        return false;
    }
    struct stat info;
    char *room = fstat(fd, &info) == 0 && S_ISREG(info.st_mode) ? jpi_extend(buffer, info.st_size) : NULL;
    bool whole = room && fread(room, 1, info.st_size, file) == (size_t)info.st_size;
    fclose(file);
    return whole;
}

const char *jpi_string(const struct jpi_buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

void jpi_buffer_free(struct jpi_buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct jpi_buffer){0};
}
