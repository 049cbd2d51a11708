/* The state of a wave, and of the launch that it belongs to. */
#ifndef GFXSIM_WAVE_H
#define GFXSIM_WAVE_H

#include "instruction.h"

#include <stddef.h>

struct counters {
    uint64_t instructions[UNIT_COUNT];
    uint64_t bytes_read, bytes_written, transactions; /* global memory */
    uint64_t lds_bytes, scratch_bytes;
};

struct run {
    const char *kernel_name;
    struct program *program;
    int device;
    bool counts_transactions;
    struct counters counters;
    uint64_t idleness; /* work done since anything last moved forward */
};

enum wave_state { WAVE_RUNNING, WAVE_YIELDED, WAVE_AT_BARRIER, WAVE_ENDED };

/* The bits of index_mode: which operands M0 displaces. */
enum { INDEX_SOURCE0 = 1, INDEX_RESULT = 8 };

enum { RECENT_LOADS = 32 };

struct wave {
    uint32_t sgpr[SGPR_FILE_SIZE];
    uint32_t (*vgpr)[MAX_LANES];
    unsigned vgpr_count, size;
    unsigned index_mode;
    enum wave_state state;
    struct instruction *current, *next;

    uint8_t *lds, *scratch; /* scratch holds each lane's bytes in turn */
    uint32_t lds_size, scratch_size;

    struct run *run;
    uint32_t block[3], number;
    uint32_t recent_loads[RECENT_LOADS], load_count;
};

/* Runs until the wave yields, waits or ends, or has run that many instructions. */
void wave_run(struct wave *wave, unsigned limit);

/* Stops the run, naming the kernel, the wave and the instruction. */
__attribute__((noreturn, format(printf, 2, 3))) void wave_fault(const struct wave *wave, const char *format,
                                                                ...);

/* The wave is probably waiting for another, so let the others run. */
void wave_poll(struct wave *wave);

/* Whether the wave has lately loaded from this address. If not, that counts as moving forward. */
bool wave_repeats_load(struct wave *wave, uint64_t address);

static inline uint64_t wave_mask_at(const struct wave *wave, unsigned index)
{
    return wave->sgpr[index] | (wave->size == 64 ? (uint64_t)wave->sgpr[index + 1] << 32 : 0);
}

static inline void wave_set_mask_at(struct wave *wave, unsigned index, uint64_t mask)
{
    wave->sgpr[index] = (uint32_t)mask;
    if (wave->size == 64)
        wave->sgpr[index + 1] = mask >> 32;
}

/* The size, in a form that tells the compiler its bounds. */
static inline unsigned wave_lanes(const struct wave *wave)
{
    return wave->size == 64 ? 64 : 32;
}

static inline uint64_t wave_exec(const struct wave *wave)
{
    return wave_mask_at(wave, REG_EXEC);
}

static inline uint64_t read_scalar(const struct wave *wave, const struct operand *operand)
{
    if (operand->kind != OPERAND_SGPR)
        return operand->value;
    const uint32_t *words = &wave->sgpr[operand->index];
    return words[0] | (operand->words > 1 ? (uint64_t)words[1] << 32 : 0);
}

static inline void write_scalar(struct wave *wave, const struct operand *operand, uint64_t value)
{
    if (operand->kind != OPERAND_SGPR)
        return;
    wave->sgpr[operand->index] = (uint32_t)value;
    if (operand->words > 1)
        wave->sgpr[operand->index + 1] = value >> 32;
}

#define FOR_EACH_LANE(lane, mask) \
    for (uint64_t left_ = (mask), lane; left_ && (lane = __builtin_ctzll(left_), true); left_ &= left_ - 1)

#endif
