/* A cache entry, and the name of a file in a cache. */
#include "cache/entry.h"

#include "cache/layout.h"
#include "fuzz/fuzz.h"
#include "lib/base/hash.h"

static void decode(const char *bytes, size_t size)
{
    struct jpi_entry entry;
    struct jpi_buffer again = {0};
    if (!jpi_entry_decode(&entry, bytes, size))
        return;
    jpi_entry_encode(&again, &entry);
    REQUIRE(again.size == size && memcmp(again.data, bytes, size) == 0);
    jpi_buffer_free(&again);
}

/* No fuzzer guesses a checksum, so the input also gets the right one. */
static void decode_sealed(const uint8_t *data, size_t size)
{
    enum { CHECKSUM_AT = 16, SEALED = 32 };
    char *bytes = malloc(SEALED + size);
    REQUIRE(bytes);
    memcpy(bytes, "jitprim\0\1\0\0\0\0\0\0", CHECKSUM_AT);
    XXH128_canonicalFromHash((XXH128_canonical_t *)(bytes + CHECKSUM_AT), XXH3_128bits(data, size));
    memcpy(bytes + SEALED, data, size);
    decode(bytes, SEALED + size);
    free(bytes);
}

/* What is taken for an entry gets removed by its key's path, which must be the same. */
static void read_name(const char *name)
{
    struct jpi_store_key key = {0};
    char path[PATH_MAX];
    if (jpi_read_file_name(name, &key.compiler) == JPI_ENTRY_FILE)
        REQUIRE(jpi_file_path(path, "", &key, JPI_ENTRY_SUFFIX) && strcmp(strrchr(path, '/') + 1, name) == 0);
    if (jpi_read_content_name(name, "01", &key))
        REQUIRE(jpi_content_path(path, "", &key) && strcmp(strrchr(path, '/') + 1, name) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    decode((const char *)data, size);
    decode_sealed(data, size);
    char *name = strndup((const char *)data, size);
    read_name(name);
    free(name);
    return 0;
}
