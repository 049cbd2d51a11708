/* A message between the library and the compile worker. */
#include "lib/worker/message.h"

#include "fuzz/fuzz.h"

static void parse(const char *bytes, size_t size)
{
    struct jpi_message message;
    struct jpi_buffer again = {0};
    if (jpi_message_parse(&message, bytes, size) != JPI_MESSAGE_WHOLE)
        return;
    jpi_message_encode(&again, &message);
    REQUIRE(again.size == size && memcmp(again.data, bytes, size) == 0);
    jpi_buffer_free(&again);
    /* It may arrive in any pieces. */
    for (size_t arrived = 0; arrived < size; arrived++)
        REQUIRE(jpi_message_parse(&message, bytes, arrived) == JPI_MESSAGE_PARTIAL);
}

/* The input also gets this release's name in front. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { NAME_BYTES = 32 };
    struct jpi_buffer empty = {0};
    jpi_message_encode(&empty, &(struct jpi_message){0});
    char *named = malloc(NAME_BYTES + size);
    REQUIRE(named);
    memcpy(named, empty.data, NAME_BYTES);
    memcpy(named + NAME_BYTES, data, size);
    parse((const char *)data, size);
    parse(named, NAME_BYTES + size);
    free(named);
    jpi_buffer_free(&empty);
    return 0;
}
