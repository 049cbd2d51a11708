#include "../base/chance.h"
#include "../base/stop.h"
#include "../isa/syntax.h"
#include "launch.h"

#include <string.h>

static bool is_hidden(const struct argument *argument)
{
    const char *kind = argument->kind;
    return skip_prefix(&kind, "hidden_");
}

/* The rest are offsets and remainders, which HIP leaves zero, and buffers for printf and malloc, whose null
 * pointers stop a kernel that uses them. */
static uint64_t hidden_value(const struct launch *launch, const char *kind)
{
    if (skip_prefix(&kind, "hidden_block_count_"))
        return launch->blocks[*kind - 'x'];
    if (skip_prefix(&kind, "hidden_group_size_"))
        return launch->threads[*kind - 'x'];
    if (strcmp(kind, "hidden_grid_dims") == 0)
        return 3;
    if (strcmp(kind, "hidden_dynamic_lds_size") == 0)
        return launch->dynamic_lds;
    return 0;
}

size_t arguments_explicit_size(const struct kernel *kernel)
{
    size_t size = 0;
    for (size_t i = 0; i < kernel->argument_count && !is_hidden(&kernel->arguments[i]); i++)
        size = kernel->arguments[i].offset + kernel->arguments[i].size;
    return size;
}

uint8_t *arguments_pack(const struct launch *launch, void *const *pointers, const void *packed,
                        size_t packed_size)
{
    const struct kernel *kernel = launch->kernel;
    uint8_t *bytes = allocate(kernel->argument_size);
    fill_with_junk(bytes, kernel->argument_size);
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        if (is_hidden(argument)) {
            uint64_t value = hidden_value(launch, argument->kind);
            memcpy(bytes + argument->offset, &value, argument->size < 8 ? argument->size : 8);
        } else if (pointers) {
            memcpy(bytes + argument->offset, pointers[i], argument->size);
        } else if (argument->offset + argument->size <= packed_size) {
            memcpy(bytes + argument->offset, (const char *)packed + argument->offset, argument->size);
        }
    }
    return bytes;
}
