/* What launching by module and launching by hipcc's stubs have in common. */
#ifndef GFXSIM_MODULE_H
#define GFXSIM_MODULE_H

#include "../launch/code_object.h"
#include "queue.h"

/* Onto the current device. */
hipError_t load_code(struct code_object *object, const void *image);

/* Checks the launch against the device's limits, copies its arguments and queues it. */
hipError_t submit_launch(const struct launch *launch, struct stream *stream, void **arguments, void **extra);

#endif
