#include "lib/jit/archive.h"

#include <ar.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/sizes.h"

/* The magic and an empty table of long names, after which the first object is aligned. */
static const char start[] = ARMAG "//                                              0         " ARFMAG;

enum { START_BYTES = sizeof start - 1, HEADER_BYTES = sizeof(struct ar_hdr), ALIGN = 16 };
_Static_assert((START_BYTES + HEADER_BYTES) % ALIGN == 0, "loaders read an object where it lies");

/* Zeros at an object's end, which no loader minds, align the next. */
void jpi_archive_objects(struct jpi_buffer *code, const struct jpi_buffer *objects, size_t count)
{
    jpi_append(code, start, START_BYTES);
    for (size_t i = 0; i < count; i++) {
        size_t size = jpi_round_up(objects[i].size + HEADER_BYTES, ALIGN) - HEADER_BYTES;
        jpi_print(code, "part%zu%-11s%-12d%-6d%-6d%-8o%-10zu" ARFMAG, i, "/", 0, 0, 0, 0644, size);
        jpi_append(code, objects[i].data, objects[i].size);
        jpi_append(code, (char[ALIGN]){0}, size - objects[i].size);
    }
}

/* 0 unless the code is one whole archive. */
static size_t find_members(const char *code, size_t size, struct jpi_buffer objects[JPI_MOST_PARTS])
{
    if (size < START_BYTES || memcmp(code, start, START_BYTES) != 0)
        return 0;
    size_t count = 0, at = START_BYTES;
    while (count < JPI_MOST_PARTS && size - at >= HEADER_BYTES) {
        const struct ar_hdr *header = (const struct ar_hdr *)(code + at);
        char digits[sizeof header->ar_size + 1] = "";
        memcpy(digits, header->ar_size, sizeof header->ar_size);
        size_t bytes = strtoul(digits, NULL, 10);
        at += HEADER_BYTES;
        if (bytes > size - at)
            return 0;
        objects[count++] = (struct jpi_buffer){.data = (char *)code + at, .size = bytes};
        at += bytes;
    }
    return at == size ? count : 0;
}

size_t jpi_find_objects(const char *code, size_t size, struct jpi_buffer objects[JPI_MOST_PARTS])
{
    size_t count = find_members(code, size, objects);
    if (!count)
        objects[count++] = (struct jpi_buffer){.data = (char *)code, .size = size};
    return count;
}
