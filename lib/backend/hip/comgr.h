/* AMD's code object manager, which knows targets and reads code objects. */
#ifndef JPI_COMGR_H
#define JPI_COMGR_H

#include "lib/backend/vendor_api.h"
#include "lib/base/error.h"

#define JPI_AMD_TRIPLE "amdgcn-amd-amdhsa--"

struct jpi_comgr {
    JPI_COMGR_FUNCTIONS(JPI_POINTER)
};

jp_status jpi_comgr_open(struct jpi_comgr *comgr, const char *path);

enum { JPI_PROPERTY_ROOM = 256 };

/* One field, such as ".vgpr_count", of the metadata of the kernel at an index. False, with an empty `value`,
 * if there is no such kernel or field. */
bool jpi_kernel_property(const struct jpi_comgr *comgr, const char *code, size_t size, size_t kernel,
                         const char *field, char value[JPI_PROPERTY_ROOM]);

#endif
