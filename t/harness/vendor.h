/* The GPU's own runtime, as a caller who has streams and graphs would use it. Functions give 0 on success. */
#ifndef HARNESS_VENDOR_H
#define HARNESS_VENDOR_H

#include "checks.h"

bool is_cuda(void);
void *vendor_function(const char *hip_name, const char *cuda_name);
/* Calls whichever of the two the test's device has. Arguments must have the parameters' exact types. */
#define VENDOR(hip, cuda, ...) ((int (*)())vendor_function(#hip, #cuda))(__VA_ARGS__)

void *use_new_stream(void); /* one that does not wait for the default stream */
void *use_new_blocking_stream(void);
bool is_idle(void *stream);
bool can_capture(void);
void need_capture(void);          /* skips the test if not */
void begin_capture(void *stream); /* likewise */
void *end_capture(void *stream);  /* gives a graph to replay */
void replay(void *graph, void *stream);

#endif
