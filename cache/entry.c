#include "cache/entry.h"

#include <endian.h>

#include "lib/base/hash.h"

#define MAGIC "jitprim"
enum { FORMAT_VERSION = 1 };

/* Little-endian. The code follows, and then the function, the target and the source, each with a NUL. */
struct header {
    char magic[8];
    uint64_t version;
    XXH128_canonical_t checksum; /* of all that follows it */
    uint64_t content[2], compiler;
    uint64_t code_size;
};
_Static_assert(sizeof(struct header) == 64, "the format is fixed");

static struct header header_for(const struct jpi_entry *entry)
{
    return (struct header){.magic = MAGIC,
                           .version = htole64(FORMAT_VERSION),
                           .content = {htole64(entry->key.content[0]), htole64(entry->key.content[1])},
                           .compiler = htole64(entry->key.compiler),
                           .code_size = htole64(entry->code_size)};
}

static XXH128_canonical_t checksum_of(const char *bytes, size_t size)
{
    const size_t from = offsetof(struct header, content);
    XXH128_canonical_t checksum;
    XXH128_canonicalFromHash(&checksum, XXH3_128bits(bytes + from, size - from));
    return checksum;
}

void jpi_entry_encode(struct jpi_buffer *bytes, const struct jpi_entry *entry)
{
    struct header header = header_for(entry);
    const char *texts[] = {entry->function, entry->target, entry->source};
    jpi_append(bytes, &header, sizeof header);
    jpi_append(bytes, entry->code, entry->code_size);
    for (size_t i = 0; i < JPI_COUNT(texts); i++)
        jpi_append(bytes, texts[i], strlen(texts[i]) + 1);
    if (bytes->failed)
        return;
    header.checksum = checksum_of(bytes->data, bytes->size);
    memcpy(bytes->data, &header, sizeof header);
}

bool jpi_entry_decode(struct jpi_entry *entry, const char *bytes, size_t size)
{
    struct header header;
    if (size < sizeof header)
        return false;
    memcpy(&header, bytes, sizeof header);
    uint64_t code_size = le64toh(header.code_size);
    XXH128_canonical_t checksum = checksum_of(bytes, size);
    if (memcmp(header.magic, MAGIC, sizeof header.magic) != 0 || le64toh(header.version) != FORMAT_VERSION ||
        memcmp(&header.checksum, &checksum, sizeof checksum) != 0 || code_size > size - sizeof header)
        return false;

    *entry = (struct jpi_entry){
        .key = {{le64toh(header.content[0]), le64toh(header.content[1])}, le64toh(header.compiler)},
        .code = bytes + sizeof header,
        .code_size = code_size};
    const char **texts[] = {&entry->function, &entry->target, &entry->source};
    const char *rest = entry->code + code_size, *end = bytes + size;
    for (size_t i = 0; i < JPI_COUNT(texts); i++) {
        const char *nul = memchr(rest, '\0', end - rest);
        if (!nul)
            return false;
        *texts[i] = rest;
        rest = nul + 1;
    }
    return rest == end;
}
