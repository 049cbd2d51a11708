/* A compile worker that answers at once, with code that is only a word. An entry's name comes from its
 * source, so this serves tests of which entries are made. */
#include <unistd.h>

#include "jitprim.h"
#include "lib/worker/message.h"

int main(void)
{
    if (fork() != 0)
        _exit(0);
    struct jpi_buffer bytes = {0};
    struct jpi_message request, reply = {JP_OK, {[JPI_CODE_BYTES] = jpi_text_field("code")}};
    while (jpi_message_receive(STDIN_FILENO, &request, &bytes, JPI_NO_DEADLINE) == JPI_MESSAGE_WHOLE)
        jpi_message_send(STDIN_FILENO, &reply, &bytes, JPI_NO_DEADLINE);
    _exit(0);
}
