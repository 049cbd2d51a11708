#include "runtime.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local hipError_t last_error;

void runtime_enter(void)
{
    pthread_mutex_lock(&lock);
}

hipError_t runtime_leave(hipError_t status)
{
    pthread_mutex_unlock(&lock);
    if (status != hipSuccess && status != hipErrorNotReady)
        last_error = status;
    return status;
}

hipError_t hipPeekAtLastError(void)
{
    return last_error;
}

hipError_t hipGetLastError(void)
{
    hipError_t error = last_error;
    last_error = hipSuccess;
    return error;
}

const char *hipGetErrorName(hipError_t error)
{
    switch (error) {
#define NAME(name, code, text) \
    case name: \
        return #name;
        HIP_ERRORS(NAME)
    }
    return "hipErrorUnknown";
}

const char *hipGetErrorString(hipError_t error)
{
    switch (error) {
#define TEXT(name, code, text) \
    case name: \
        return text;
        HIP_ERRORS(TEXT)
    }
    return "unknown error";
}
