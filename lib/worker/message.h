/* What the library and the compile worker say to each other over a socket: a request, then its reply. */
#ifndef JPI_MESSAGE_H
#define JPI_MESSAGE_H

#include <stdint.h>

#include "lib/base/buffer.h"

enum jpi_request_field { JPI_TARGET_NAME, JPI_MAIN_FILE, JPI_HELPER_FILE, JPI_SOURCE_TEXT, JPI_FIELDS };
enum jpi_reply_field { JPI_FAILURE_TEXT, JPI_CODE_BYTES, JPI_LOG_TEXT };

enum { JPI_LARGEST_FIELD = 1 << 28 };

struct jpi_message {
    uint32_t number; /* a request's platform, or a reply's status */
    struct jpi_field {
        const char *bytes; /* once parsed, followed by a NUL */
        size_t size;
    } fields[JPI_FIELDS];
};

struct jpi_field jpi_text_field(const char *text);

enum jpi_reception {
    JPI_MESSAGE_WHOLE,
    JPI_MESSAGE_PARTIAL, /* when receiving: the other side has gone */
    JPI_MESSAGE_DAMAGED,
    JPI_MESSAGE_FOREIGN, /* from another release */
    JPI_MESSAGE_LATE
};

void jpi_message_encode(struct jpi_buffer *bytes, const struct jpi_message *message);
/* A whole message points into the bytes, and takes them all. */
enum jpi_reception jpi_message_parse(struct jpi_message *message, const char *bytes, size_t size);

#define JPI_NO_DEADLINE 1e300

/* Deadlines are in jpi_milliseconds. Neither raises SIGPIPE. Both work in `bytes`, which is left `failed` if
 * memory runs out. */
enum jpi_reception jpi_message_send(int socket, const struct jpi_message *message, struct jpi_buffer *bytes,
                                    double deadline);
enum jpi_reception jpi_message_receive(int socket, struct jpi_message *message, struct jpi_buffer *bytes,
                                       double deadline);

#endif
