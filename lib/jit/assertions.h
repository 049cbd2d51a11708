/* How a failed assertion gets from a module's kernels to the host. See snippet/assertions.h. */
#ifndef JPI_ASSERTIONS_H
#define JPI_ASSERTIONS_H

#include "lib/backend/backend.h"
#include "lib/c/program.h"

struct jpi_assertions {
    void *kernel;               /* NULL if the module has none */
    void *word;                 /* on the device, where that puts the number of one that has failed */
    struct jpi_buffer messages; /* each with its NUL */
    bool may_have_failed;
};

jp_status jpi_assertions_prepare(struct jpi_assertions *assertions, const struct jpi_c_program *program,
                                 struct jpi_device *device, void *module);
jp_status jpi_assertions_check(const struct jpi_assertions *assertions,
                               struct jpi_device *device); /* waits */
void jpi_assertions_free(struct jpi_assertions *assertions, struct jpi_device *device);

#endif
