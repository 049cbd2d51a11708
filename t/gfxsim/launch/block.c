#include "block.h"

#include "../base/chance.h"
#include "../base/settings.h"
#include "../base/stop.h"
#include "../isa/numbers.h"
#include "../isa/program.h"

#include <stdlib.h>

enum { DYNAMIC_STACK_BYTES = 1024, ARGUMENT_ALIGNMENT = 64 };

/* HSA's kernel dispatch packet. */
struct packet {
    uint16_t header, dimensions, threads[3], reserved0;
    uint32_t grid[3], scratch_size, lds_size;
    uint64_t descriptor, arguments, reserved1, signal;
};

static unsigned bits_at(uint32_t word, unsigned shift, unsigned width)
{
    return word >> shift & low_bits(width);
}

static unsigned rounded_up(unsigned value, unsigned multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

static uint32_t lds_size(const struct launch *launch)
{
    return launch->kernel->descriptor.lds_size + launch->dynamic_lds;
}

static uint32_t scratch_size(const struct descriptor *descriptor)
{
    return descriptor->scratch_size + (descriptor->properties & HAS_DYNAMIC_STACK ? DYNAMIC_STACK_BYTES : 0);
}

static unsigned vgpr_count(const struct kernel *kernel)
{
    unsigned granule = kernel->target->generation == 9 || kernel_wave_size(kernel) == 32 ? 8 : 4;
    unsigned declared = (bits_at(kernel->descriptor.resources1, 0, 6) + 1) * granule;
    return kernel->agprs || declared > FIRST_AGPR ? FIRST_AGPR + LESSER(declared, FIRST_AGPR) : declared;
}

static void check_modes(const struct kernel *kernel)
{
    enum { NEAREST_WITH_SUBNORMALS = 0xf0 };
    if (bits_at(kernel->descriptor.resources1, 12, 8) != NEAREST_WITH_SUBNORMALS)
        stop("%s flushes subnormals or sets a rounding mode, which is not emulated", kernel->name);
    if (kernel->descriptor.preloaded_arguments)
        stop("%s preloads its arguments, which is not emulated", kernel->name);
}

static struct region *publish(const void *bytes, size_t size, int device)
{
    struct region *region = region_create(REGION_ARGUMENTS, device, rounded_up(size + 1, ARGUMENT_ALIGNMENT));
    if (!region)
        stop("the host has no room for a launch");
    memcpy(region->bytes, bytes, size);
    return region;
}

void dispatch_begin(struct dispatch *dispatch, const struct launch *launch, const uint8_t *arguments)
{
    const struct kernel *kernel = launch->kernel;
    if (!kernel->program)
        stop("%s was launched after its module was unloaded", kernel->name);
    check_modes(kernel);
    *dispatch = (struct dispatch){
        .launch = launch,
        .arguments = publish(arguments, kernel->argument_size, kernel->device),
        .run = {kernel->name, kernel->program, kernel->device,
                .counts_transactions = settings()->counters_path},
    };
    struct packet packet = {
        .dimensions = 3,
        .scratch_size = scratch_size(&kernel->descriptor),
        .lds_size = lds_size(launch),
        .descriptor = kernel->descriptor_address,
        .arguments = dispatch->arguments->address,
    };
    for (int axis = 0; axis < 3; axis++) {
        packet.threads[axis] = launch->threads[axis];
        packet.grid[axis] = launch->threads[axis] * launch->blocks[axis];
    }
    dispatch->packet = publish(&packet, sizeof packet, kernel->device);
}

void dispatch_end(struct dispatch *dispatch)
{
    region_destroy(dispatch->packet);
    region_destroy(dispatch->arguments);
}

void block_create(struct block *block, struct dispatch *dispatch)
{
    const struct kernel *kernel = dispatch->launch->kernel;
    struct wave pattern = {
        .size = kernel_wave_size(kernel),
        .vgpr_count = vgpr_count(kernel),
        .lds_size = lds_size(dispatch->launch),
        .scratch_size = scratch_size(&kernel->descriptor),
        .run = &dispatch->run,
    };
    pattern.lds = allocate(pattern.lds_size);
    block->wave_count = (volume(dispatch->launch->threads) + pattern.size - 1) / pattern.size;
    block->waves = allocate(block->wave_count * sizeof *block->waves);
    for (unsigned i = 0; i < block->wave_count; i++) {
        struct wave *wave = &block->waves[i];
        *wave = pattern;
        wave->number = i;
        wave->vgpr = allocate(wave->vgpr_count * sizeof *wave->vgpr);
        wave->scratch = allocate((size_t)wave->size * wave->scratch_size);
    }
}

void block_destroy(struct block *block)
{
    for (unsigned i = 0; i < block->wave_count; i++) {
        free(block->waves[i].vgpr);
        free(block->waves[i].scratch);
    }
    free(block->waves[0].lds);
    free(block->waves);
}

static void set_runtime_values(struct wave *wave, const struct dispatch *dispatch)
{
    const struct kernel *kernel = dispatch->launch->kernel;
    const struct descriptor *descriptor = &kernel->descriptor;
    const struct {
        enum property wanted;
        unsigned words;
        uint64_t value[2];
    } inputs[] = {
        {WANTS_SCRATCH_BUFFER, 4, {0}},
        {WANTS_PACKET, 2, {dispatch->packet->address}},
        {WANTS_QUEUE, 2, {0}},
        {WANTS_ARGUMENTS, 2, {dispatch->arguments->address}},
        {WANTS_DISPATCH_ID, 2, {0}},
        {WANTS_FLAT_SCRATCH, 2, {0}},
        {WANTS_SCRATCH_SIZE, 1, {wave->scratch_size}},
    };
    uint32_t *next = wave->sgpr;
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        if (descriptor->properties & inputs[i].wanted)
            next = mempcpy(next, inputs[i].value, inputs[i].words * sizeof *next);
}

static void set_hardware_values(struct wave *wave, const struct kernel *kernel)
{
    const struct descriptor *descriptor = &kernel->descriptor;
    if (kernel->target->generation >= 12) {
        bool wants_z = bits_at(descriptor->resources2, 9, 1);
        wave->sgpr[REG_BLOCK_X] = wave->block[0];
        wave->sgpr[REG_BLOCK_Y_AND_Z] = (u16)wave->block[1] | (wants_z ? wave->block[2] << 16 : 0);
        return;
    }
    /* They follow the declared number of the runtime's values. */
    uint32_t *next = wave->sgpr + bits_at(descriptor->resources2, 1, 5);
    for (unsigned axis = 0; axis < 3; axis++)
        if (bits_at(descriptor->resources2, 7 + axis, 1))
            *next++ = wave->block[axis];
    bool has_scratch = bits_at(descriptor->resources2, 0, 1);
    if (has_scratch && !kernel->target->sets_up_scratch)
        *next = 0;
}

static void set_thread_ids(struct wave *wave, const struct launch *launch)
{
    const uint32_t *threads = launch->threads;
    unsigned first = wave->number * wave->size, lanes = LESSER(wave->size, volume(threads) - first);
    unsigned last_axis = bits_at(launch->kernel->descriptor.resources2, 11, 2);
    uint32_t id[3] = {first % threads[0], first / threads[0] % threads[1], first / threads[0] / threads[1]};
    for (unsigned lane = 0; lane < lanes; lane++) {
        if (launch->kernel->target->packs_thread_ids)
            wave->vgpr[0][lane] =
                id[0] | (last_axis > 0 ? id[1] << 10 : 0) | (last_axis > 1 ? id[2] << 20 : 0);
        else
            for (unsigned axis = 0; axis <= last_axis && axis < 3; axis++)
                wave->vgpr[axis][lane] = id[axis];
        for (unsigned axis = 0; axis < 3 && ++id[axis] == threads[axis]; axis++)
            id[axis] = 0;
    }
    wave->sgpr[REG_EXEC] = (uint32_t)low_bits(lanes);
    wave->sgpr[REG_EXEC + 1] = low_bits(lanes) >> 32;
}

void block_start(struct block *block, const struct dispatch *dispatch, uint64_t number)
{
    const struct launch *launch = dispatch->launch;
    const struct kernel *kernel = launch->kernel;
    fill_with_junk(block->waves[0].lds, block->waves[0].lds_size);
    block->unfinished = block->wave_count;
    block->at_barrier = 0;
    for (struct wave *wave = block->waves; wave < block->waves + block->wave_count; wave++) {
        fill_with_junk(wave->sgpr, sizeof wave->sgpr);
        fill_with_junk(wave->vgpr, wave->vgpr_count * sizeof *wave->vgpr);
        fill_with_junk(wave->scratch, (size_t)wave->size * wave->scratch_size);
        wave->block[0] = number % launch->blocks[0];
        wave->block[1] = number / launch->blocks[0] % launch->blocks[1];
        wave->block[2] = number / launch->blocks[0] / launch->blocks[1];
        wave->sgpr[REG_SCC] &= 1;
        set_runtime_values(wave, dispatch);
        set_hardware_values(wave, kernel);
        set_thread_ids(wave, launch);
        wave->index_mode = 0;
        wave->state = WAVE_YIELDED;
        wave->next =
            program_at(kernel->program, kernel->descriptor_address + kernel->descriptor.entry_offset);
    }
}
