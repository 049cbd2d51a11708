#include "metadata.h"

#include "../base/comgr.h"
#include "../base/stop.h"

#include <stdlib.h>

typedef amd_comgr_metadata_node_t node;

/* NULL if the key is absent. */
static char *text_at(node map, const char *key)
{
    node value;
    size_t size;
    char *text = NULL;
    if (comgr()->metadata_lookup(map, key, &value))
        return NULL;
    if (!comgr()->get_metadata_string(value, &size, NULL)) {
        text = allocate(size + 1);
        comgr()->get_metadata_string(value, &size, text);
    }
    comgr()->destroy_metadata(value);
    return text;
}

static uint32_t number_at(node map, const char *key)
{
    char *text = text_at(map, key);
    uint32_t number = text ? strtoul(text, NULL, 10) : 0;
    free(text);
    return number;
}

/* Gives an array with an item for each in the list, which may be absent. */
static void *list_at(node map, const char *key, size_t item_size, void (*read_item)(node, void *),
                     size_t *count)
{
    node list, item;
    *count = 0;
    if (comgr()->metadata_lookup(map, key, &list))
        return NULL;
    comgr()->get_metadata_list_size(list, count);
    char *items = allocate(*count * item_size);
    for (size_t i = 0; i < *count && !comgr()->index_list_metadata(list, i, &item); i++) {
        read_item(item, items + i * item_size);
        comgr()->destroy_metadata(item);
    }
    comgr()->destroy_metadata(list);
    return items;
}

static void read_argument(node map, void *item)
{
    *(struct argument *)item =
        (struct argument){text_at(map, ".value_kind"), number_at(map, ".offset"), number_at(map, ".size")};
}

static void read_kernel(node map, void *item)
{
    struct kernel *kernel = item;
    kernel->name = text_at(map, ".name");
    kernel->symbol = text_at(map, ".symbol");
    kernel->arguments =
        list_at(map, ".args", sizeof(struct argument), read_argument, &kernel->argument_count);
    kernel->argument_size = number_at(map, ".kernarg_segment_size");
    kernel->max_threads = number_at(map, ".max_flat_workgroup_size");
    kernel->vgprs = number_at(map, ".vgpr_count");
    kernel->agprs = number_at(map, ".agpr_count");
    kernel->sgprs = number_at(map, ".sgpr_count");
    kernel->vgpr_spills = number_at(map, ".vgpr_spill_count");
    kernel->sgpr_spills = number_at(map, ".sgpr_spill_count");
}

static bool is_complete(const struct kernel *kernel)
{
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        if (!argument->kind || (uint64_t)argument->offset + argument->size > kernel->argument_size)
            return false;
    }
    return kernel->name && kernel->symbol;
}

bool metadata_read(struct metadata *metadata, const void *image, size_t size)
{
    amd_comgr_data_t data;
    node root;
    *metadata = (struct metadata){0};
    if (comgr()->create_data(AMD_COMGR_DATA_KIND_EXECUTABLE, &data))
        return false;
    if (!comgr()->set_data(data, size, image) && !comgr()->get_data_metadata(data, &root)) {
        metadata->isa = text_at(root, "amdhsa.target");
        metadata->kernels =
            list_at(root, "amdhsa.kernels", sizeof(struct kernel), read_kernel, &metadata->kernel_count);
        comgr()->destroy_metadata(root);
    }
    comgr()->release_data(data);

    for (size_t i = 0; i < metadata->kernel_count; i++)
        if (!is_complete(&metadata->kernels[i]))
            return false;
    return metadata->isa;
}

void metadata_clear(struct metadata *metadata)
{
    for (size_t i = 0; i < metadata->kernel_count; i++) {
        struct kernel *kernel = &metadata->kernels[i];
        for (size_t j = 0; j < kernel->argument_count; j++)
            free(kernel->arguments[j].kind);
        free(kernel->arguments);
        free(kernel->name);
        free(kernel->symbol);
    }
    free(metadata->kernels);
    free(metadata->isa);
    *metadata = (struct metadata){0};
}
