#include "lib/jit/module.h"

#include <stdio.h>
#include <stdlib.h>

const struct jpi_module *jpi_find_module(struct jpi_module *modules,
                                         const struct jpi_description *description)
{
    uint64_t key[2];
    jpi_description_key(description, key);
    struct jpi_module *module;
    HASH_FIND(hh, modules, key, sizeof key, module);
    return module;
}

static jp_status load(struct jpi_module *module, const struct jpi_root *root, struct jpi_device *device,
                      const struct jpi_buffer *code)
{
    const struct jpi_runtime *runtime = device->runtime;
    const struct jpi_kernel *kernels = root->algorithm->kernels;
    jp_status status = runtime->load(device, code, &module->handle);
    for (size_t i = 0; !status && i < JPI_MOST_KERNELS && kernels[i].name; i++) {
        char name[64];
        snprintf(name, sizeof name, "jp_%s", kernels[i].name);
        status = runtime->find_kernel(device, module->handle, name, &module->kernels[i]);
    }
    if (!status && root->staged)
        status = runtime->find_kernel(device, module->handle, "jp_stage_values", &module->stage_values);
    return status;
}

static jp_status get_and_load(struct jpi_module *module, const struct jpi_source *source, struct jpi_jit *jit,
                              struct jpi_device *device, const char *what, bool replace)
{
    struct jpi_buffer code;
    jp_status status = jpi_get_code(jit, source, &device->target, what, replace, &code);
    return status || !device->runtime->load ? status
                                            : load(module, &source->description->root, device, &code);
}

static void destroy(struct jpi_module *module, struct jpi_device *device)
{
    if (module->handle)
        device->runtime->unload(device, module->handle);
    free(module);
}

jp_status jpi_add_module(struct jpi_module **modules, const struct jpi_description *description,
                         struct jpi_jit *jit, struct jpi_device *device, const char *what,
                         const struct jpi_module **added)
{
    struct jpi_module *module = calloc(1, sizeof *module);
    if (!module)
        return jpi_out_of_memory();
    struct jpi_source source;
    jp_status status = jpi_compose(&source, description, &device->target);
    if (!status)
        status = get_and_load(module, &source, jit, device, what, false);
    /* A whole entry may still not load: one made where the C library is newer, say. */
    if (status == JP_ERROR_DEVICE && !module->handle && jit->may_compile)
        status = get_and_load(module, &source, jit, device, what, true);
    jpi_source_free(&source);
    if (!status) {
        jpi_description_key(description, module->key);
        HASH_ADD(hh, *modules, key, sizeof module->key, module);
        status = module->hh.tbl ? JP_OK : jpi_out_of_memory();
    }
    if (status)
        destroy(module, device);
    else
        *added = module;
    return status;
}

void jpi_unload_modules(struct jpi_module **modules, struct jpi_device *device)
{
    struct jpi_module *module = *modules, *next;
    HASH_CLEAR(hh, *modules);
    for (; module; module = next) {
        next = module->hh.next;
        destroy(module, device);
    }
}
