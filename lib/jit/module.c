#include "lib/jit/module.h"

#include <stdlib.h>

static void note_use(struct jpi_modules *modules, struct jpi_module *module)
{
    module->last_use = ++modules->uses;
    if (module->assertions.kernel)
        modules->may_have_failed = module->assertions.may_have_failed = true;
}

const struct jpi_module *jpi_use_module(struct jpi_modules *modules,
                                        const struct jpi_description *description, bool capturing)
{
    uint64_t key[2];
    jpi_description_key(description, key);
    struct jpi_module *module;
    HASH_FIND(hh, modules->table, key, sizeof key, module);
    if (module) {
        modules->captured += capturing && !module->captured;
        module->captured |= capturing;
        note_use(modules, module);
    }
    return module;
}

static jp_status find_kernels(struct jpi_module *module, const struct jpi_root *root,
                              struct jpi_device *device)
{
    const struct jpi_runtime *runtime = device->runtime;
    const char *const *kernels = root->algorithm->kernels;
    void *part = jpi_part_with(&module->parts, 0);
    jp_status status = JP_OK;
    for (size_t i = 0, group = 0; !status && i < JPI_MOST_KERNELS && kernels[i]; i++) {
        if (jpi_is_cut(kernels[i]))
            part = jpi_part_with(&module->parts, ++group);
        else
            status = runtime->find_kernel(device, part, jpi_entry_name(root, kernels[i]).text,
                                          &module->kernels[i]);
    }
    if (!status && jpi_has_stage_values(root))
        status = runtime->find_kernel(device, part, jpi_entry_name(root, "stage_values").text,
                                      &module->stage_values);
    if (!status && root->reads_count)
        status =
            runtime->find_kernel(device, part, jpi_entry_name(root, "save_count").text, &module->save_count);
    return status;
}

static void destroy(struct jpi_module *module, struct jpi_device *device)
{
    jpi_assertions_free(&module->assertions, device);
    jpi_unload_parts(&module->parts, device);
    if (module->code)
        jpi_code_release(module->code);
    free(module);
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc,clang-analyzer-core.NullDereference): it misreads HASH_DELETE */
static struct jpi_module *least_recently_used(const struct jpi_modules *modules)
{
    struct jpi_module *oldest = NULL;
    for (struct jpi_module *module = modules->table; module; module = module->hh.next)
        if (!module->captured && !module->assertions.may_have_failed &&
            (!oldest || module->last_use < oldest->last_use))
            oldest = module;
    return oldest;
}

/* Queued work may still need a module, so this waits for the device. It unloads an eighth, to wait seldom. */
static jp_status make_room(struct jpi_modules *modules, uint64_t most, struct jpi_device *device)
{
    if (HASH_COUNT(modules->table) - modules->captured < most)
        return JP_OK;
    jp_status status = device->runtime->streams ? device->runtime->streams->wait_for_device(device) : JP_OK;
    struct jpi_module *oldest;
    for (uint64_t i = 0; !status && i <= most / 8 && (oldest = least_recently_used(modules)); i++) {
        HASH_DELETE(hh, modules->table, oldest);
        destroy(oldest, device);
    }
    return status;
}

jp_status jpi_add_module(struct jpi_modules *modules, const struct jpi_description *description,
                         const struct jpi_target *target, struct jpi_jit *jit, struct jpi_device *device,
                         const char *function, const struct jpi_module **added)
{
    struct jpi_module *module = calloc(1, sizeof *module);
    if (!module)
        return jpi_out_of_memory();
    struct jpi_source source;
    jp_status status = jpi_compose(&source, description, target, &jit->headers);
    if (!status)
        status = jpi_load_code(jit, &source, device, function, &module->code, &module->parts);
    if (!status && module->parts.count)
        status =
            jpi_assertions_prepare(&module->assertions, source.program, device, module->parts.handles[0]);
    jpi_source_free(&source);
    if (!status && module->parts.count)
        status = find_kernels(module, &description->root, device);
    if (!status)
        status = make_room(modules, jit->settings.loaded_modules, device);
    if (!status) {
        note_use(modules, module);
        jpi_description_key(description, module->key);
        HASH_ADD(hh, modules->table, key, sizeof module->key, module);
        status = module->hh.tbl ? JP_OK : jpi_out_of_memory();
    }
    if (status)
        destroy(module, device);
    else
        *added = module;
    return status;
}
/* NOLINTEND(clang-analyzer-unix.Malloc,clang-analyzer-core.NullDereference) */

jp_status jpi_check_assertions(struct jpi_modules *modules, struct jpi_device *device)
{
    if (!modules->may_have_failed)
        return JP_OK;
    bool later = false;
    for (struct jpi_module *module = modules->table; module; module = module->hh.next) {
        if (!module->assertions.may_have_failed)
            continue;
        /* A graph may run it again at any time. */
        later |= module->assertions.may_have_failed = module->captured;
        jp_status status = jpi_assertions_check(&module->assertions, device);
        if (status)
            return status;
    }
    modules->may_have_failed = later;
    return JP_OK;
}

void jpi_unload_modules(struct jpi_modules *modules, struct jpi_device *device)
{
    struct jpi_module *module = modules->table, *next;
    HASH_CLEAR(hh, modules->table);
    for (; module; module = next) {
        next = module->hh.next;
        destroy(module, device);
    }
}
