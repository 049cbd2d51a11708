#include "lib/worker/message.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#include "lib/base/log.h"

/* The compilers' options are built into both sides, so only those of one release may talk. */
static const char release[32] = "jitprim " PACKAGE_VERSION;

/* Each field follows, with a NUL after it. */
struct header {
    char release[sizeof release];
    uint32_t number, sizes[JPI_FIELDS];
};

struct jpi_field jpi_text_field(const char *text)
{
    return (struct jpi_field){text, strlen(text)};
}

void jpi_message_encode(struct jpi_buffer *bytes, const struct jpi_message *message)
{
    struct header header = {.number = message->number};
    memcpy(header.release, release, sizeof release);
    for (size_t i = 0; i < JPI_FIELDS; i++) {
        header.sizes[i] = message->fields[i].size;
        bytes->failed |= message->fields[i].size > JPI_LARGEST_FIELD;
    }
    jpi_append(bytes, &header, sizeof header);
    for (size_t i = 0; i < JPI_FIELDS; i++) {
        jpi_append(bytes, message->fields[i].bytes, message->fields[i].size);
        jpi_append(bytes, "", 1);
    }
}

enum jpi_reception jpi_message_parse(struct jpi_message *message, const char *bytes, size_t size)
{
    struct header header;
    if (size >= sizeof release && memcmp(bytes, release, sizeof release) != 0)
        return JPI_MESSAGE_FOREIGN;
    if (size < sizeof header)
        return JPI_MESSAGE_PARTIAL;
    memcpy(&header, bytes, sizeof header);
    message->number = header.number;
    size_t at = sizeof header;
    for (size_t i = 0; i < JPI_FIELDS; i++) {
        if (header.sizes[i] > JPI_LARGEST_FIELD)
            return JPI_MESSAGE_DAMAGED;
        if (header.sizes[i] >= size - at)
            return JPI_MESSAGE_PARTIAL;
        message->fields[i] = (struct jpi_field){bytes + at, header.sizes[i]};
        at += header.sizes[i];
        if (bytes[at++] != '\0')
            return JPI_MESSAGE_DAMAGED;
    }
    return at == size ? JPI_MESSAGE_WHOLE : JPI_MESSAGE_DAMAGED;
}

/* Looks once more after the deadline, in case this process was stopped meanwhile. */
static bool is_ready_in_time(int socket, short event, double deadline)
{
    for (;;) {
        double left = deadline - jpi_milliseconds();
        struct pollfd waiting = {socket, event, 0};
        if (poll(&waiting, 1, left <= 0 ? 0 : left < 1e6 ? (int)left + 1 : (int)1e6) > 0)
            return true;
        if (left <= 0)
            return false;
    }
}

static bool has_gone(ssize_t moved)
{
    return moved == 0 || (moved < 0 && errno != EINTR && errno != EAGAIN);
}

enum jpi_reception jpi_message_send(int socket, const struct jpi_message *message, struct jpi_buffer *bytes,
                                    double deadline)
{
    bytes->size = 0;
    jpi_message_encode(bytes, message);
    if (bytes->failed)
        return JPI_MESSAGE_DAMAGED;
    for (size_t at = 0; at < bytes->size;) {
        if (!is_ready_in_time(socket, POLLOUT, deadline))
            return JPI_MESSAGE_LATE;
        ssize_t sent = send(socket, bytes->data + at, bytes->size - at, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (has_gone(sent))
            return JPI_MESSAGE_PARTIAL;
        at += sent > 0 ? sent : 0;
    }
    return JPI_MESSAGE_WHOLE;
}

enum jpi_reception jpi_message_receive(int socket, struct jpi_message *message, struct jpi_buffer *bytes,
                                       double deadline)
{
    enum { PIECE = 1 << 16 };
    enum jpi_reception reception = JPI_MESSAGE_PARTIAL;
    for (bytes->size = 0; reception == JPI_MESSAGE_PARTIAL;) {
        if (!is_ready_in_time(socket, POLLIN, deadline))
            return JPI_MESSAGE_LATE;
        char *room = jpi_extend(bytes, PIECE);
        if (!room)
            return JPI_MESSAGE_DAMAGED;
        ssize_t got = recv(socket, room, PIECE, MSG_DONTWAIT);
        bytes->size -= PIECE - (got > 0 ? got : 0);
        if (has_gone(got))
            break;
        reception = jpi_message_parse(message, bytes->data, bytes->size);
    }
    return reception;
}
