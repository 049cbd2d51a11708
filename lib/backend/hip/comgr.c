#include "lib/backend/hip/comgr.h"

#include "lib/backend/library.h"

jp_status jpi_comgr_open(struct jpi_comgr *comgr, const char *path)
{
#define SYMBOL(result, name, parameters) {#name, offsetof(struct jpi_comgr, name)},
    static const struct jpi_symbol symbols[] = {JPI_COMGR_FUNCTIONS(SYMBOL)};
    return jpi_library_open(path, symbols, JPI_COUNT(symbols), comgr, NULL);
}

bool jpi_kernel_property(const struct jpi_comgr *comgr, const char *code, size_t size, size_t kernel,
                         const char *field, char value[JPI_PROPERTY_ROOM])
{
    uint64_t data, nodes[4];
    size_t held = 0, length;
    *value = '\0';
    if (comgr->amd_comgr_create_data(JPI_COMGR_EXECUTABLE, &data) != 0)
        return false;
    if (comgr->amd_comgr_set_data(data, size, code) == 0)
        held += comgr->amd_comgr_get_data_metadata(data, &nodes[0]) == 0;
    if (held == 1)
        held += comgr->amd_comgr_metadata_lookup(nodes[0], "amdhsa.kernels", &nodes[1]) == 0;
    if (held == 2)
        held += comgr->amd_comgr_index_list_metadata(nodes[1], kernel, &nodes[2]) == 0;
    if (held == 3)
        held += comgr->amd_comgr_metadata_lookup(nodes[2], field, &nodes[3]) == 0;
    if (held == 4 && comgr->amd_comgr_get_metadata_string(nodes[3], &length, NULL) == 0 &&
        length <= JPI_PROPERTY_ROOM)
        comgr->amd_comgr_get_metadata_string(nodes[3], &length, value);
    while (held > 0)
        comgr->amd_comgr_destroy_metadata(nodes[--held]);
    comgr->amd_comgr_release_data(data);
    return *value != '\0';
}
