#include "lib/base/error.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_once_t key_made = PTHREAD_ONCE_INIT;
static pthread_key_t message_key; /* frees a thread's message when the thread ends */
static _Thread_local bool message_lost;

static void make_key(void)
{
    pthread_key_create(&message_key, free);
}

void jpi_set_error(const char *format, ...)
{
    pthread_once(&key_made, make_key);
    char *message, *previous = pthread_getspecific(message_key);
    va_list args;
    va_start(args, format);
    message_lost = vasprintf(&message, format, args) < 0;
    va_end(args);
    if (message_lost)
        return;
    message_lost = pthread_setspecific(message_key, message) != 0;
    free(message_lost ? message : previous);
}

char *jpi_set_error_aside(void)
{
    pthread_once(&key_made, make_key);
    char *message = pthread_getspecific(message_key);
    pthread_setspecific(message_key, NULL);
    return message;
}

jp_status jpi_restore_error_if_ok(char *message, jp_status status)
{
    free(status ? message : pthread_getspecific(message_key));
    if (!status) {
        pthread_setspecific(message_key, message);
        message_lost = false;
    }
    return status;
}

const char *jp_last_error(void)
{
    pthread_once(&key_made, make_key);
    const char *message = pthread_getspecific(message_key);
    if (message_lost)
        return "the host is out of memory";
    return message ? message : "";
}

const char *jp_status_name(jp_status status)
{
#define NAME(status) [status] = #status
    static const char *const names[] = {NAME(JP_OK),
                                        NAME(JP_ERROR_ARGUMENT),
                                        NAME(JP_ERROR_TYPE),
                                        NAME(JP_ERROR_COMPILE),
                                        NAME(JP_ERROR_NO_DEVICE),
                                        NAME(JP_ERROR_DEVICE),
                                        NAME(JP_ERROR_MEMORY),
                                        NAME(JP_ERROR_LIMIT),
                                        NAME(JP_ERROR_UNSUPPORTED),
                                        NAME(JP_ERROR_NOT_CACHED)};
    return (size_t)status < JPI_COUNT(names) ? names[status] : "an unknown status";
}
