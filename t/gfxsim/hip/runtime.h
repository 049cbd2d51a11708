/* What the files of the stand-in share. Everything here needs the runtime's lock. */
#ifndef GFXSIM_RUNTIME_H
#define GFXSIM_RUNTIME_H

#include "../base/target.h"
#include "api.h"

enum { MAX_THREADS_PER_BLOCK = 1024, MAX_LDS_BYTES = 65536 };

/* The body of an API function: takes the lock, makes the call, and keeps an error for hipGetLastError. */
#define API_CALL(call) (runtime_enter(), runtime_leave(call))
void runtime_enter(void);
hipError_t runtime_leave(hipError_t status);

/* Before ROCm 5.3, such a launch on a capturing stream runs, and is left out of the graph. */
bool captures_module_launches(void);

int device_count(void);
int current_device(void);
/* NULL if there is no such device. */
const struct target *device_target(int device);

/* Handles are looked up before use, so that a stale one gives an error. */
enum handle_kind { HANDLE_STREAM, HANDLE_EVENT, HANDLE_GRAPH, HANDLE_MODULE, HANDLE_FUNCTION };
enum { NO_DEVICE = -1 };
void handle_add(const void *handle, enum handle_kind kind, int device);
void handle_remove(const void *handle);
bool handle_is(const void *handle, enum handle_kind kind);
/* Any one live handle of the device, or NULL. */
void *handle_on_device(enum handle_kind kind, int device);

/* What hipDeviceReset does to the device's objects. */
void streams_reset(int device);
void events_reset(int device);
void modules_reset(int device);

#endif
