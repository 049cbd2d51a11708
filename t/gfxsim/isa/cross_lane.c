/* Instructions whose whole job is to move values between lanes. */
#include "decode.h"
#include "wave.h"

#include <string.h>

static uint32_t read_lane(const struct wave *wave, const struct operand *operand, unsigned lane)
{
    return operand->kind == OPERAND_VGPR ? wave->vgpr[operand->index][lane] : read_scalar(wave, operand);
}

static unsigned chosen_lane(const struct wave *wave, const struct instruction *instruction)
{
    return read_scalar(wave, &instruction->source[1]) & (wave->size - 1);
}

static void read_one_lane(struct wave *wave, const struct instruction *instruction)
{
    write_scalar(wave, &instruction->result,
                 read_lane(wave, &instruction->source[0], chosen_lane(wave, instruction)));
}

static void read_first_lane(struct wave *wave, const struct instruction *instruction)
{
    uint64_t exec = wave_exec(wave);
    write_scalar(wave, &instruction->result,
                 read_lane(wave, &instruction->source[0], exec ? __builtin_ctzll(exec) : 0));
}

static void write_one_lane(struct wave *wave, const struct instruction *instruction)
{
    wave->vgpr[instruction->result.index][chosen_lane(wave, instruction)] =
        read_scalar(wave, &instruction->source[0]);
}

static void write_active(struct wave *wave, const struct instruction *instruction, const uint32_t *values,
                         uint64_t lanes)
{
    FOR_EACH_LANE(lane, lanes)
    {
        wave->vgpr[instruction->result.index][lane] = values[lane];
    }
}

/* Each active lane takes the data of the lane that it names, or zero if that one is inactive. */
static void gather(struct wave *wave, const struct instruction *instruction, const struct operand *data,
                   const uint8_t *source_lane)
{
    uint32_t values[MAX_LANES] = {0};
    uint64_t exec = wave_exec(wave);
    for (unsigned lane = 0; lane < wave->size; lane++)
        values[lane] = exec >> source_lane[lane] & 1 ? wave->vgpr[data->index][source_lane[lane]] : 0;
    write_active(wave, instruction, values, exec);
}

/* From gfx10 on, a permute stays within 32 lanes even in a wave of 64. The decoder puts that span in
 * source[2]. */
static unsigned addressed_lane(const struct wave *wave, const struct instruction *instruction, unsigned lane)
{
    unsigned within = instruction->source[2].value - 1;
    uint32_t address = wave->vgpr[instruction->source[0].index][lane] + instruction->immediate;
    return (lane & ~within) | (address / 4 & within);
}

static void permute_backward(struct wave *wave, const struct instruction *instruction)
{
    uint8_t source_lane[MAX_LANES] = {0};
    for (unsigned lane = 0; lane < wave->size; lane++)
        source_lane[lane] = addressed_lane(wave, instruction, lane);
    gather(wave, instruction, &instruction->source[1], source_lane);
}

static void permute_forward(struct wave *wave, const struct instruction *instruction)
{
    uint32_t values[MAX_LANES] = {0};
    FOR_EACH_LANE(lane, wave_exec(wave))
    {
        values[addressed_lane(wave, instruction, lane)] = wave->vgpr[instruction->source[1].index][lane];
    }
    write_active(wave, instruction, values, wave_exec(wave));
}

static void swizzle(struct wave *wave, const struct instruction *instruction)
{
    enum { QUAD_MODE = 0x8000, OTHER_MODES = 0xc000 };
    unsigned pattern = instruction->immediate;
    if (pattern >= OTHER_MODES)
        wave_fault(wave, "unknown swizzle mode");
    unsigned kept = pattern & 31, set = pattern >> 5 & 31, flipped = pattern >> 10 & 31;
    uint8_t source_lane[MAX_LANES] = {0};
    for (unsigned lane = 0; lane < wave->size; lane++)
        source_lane[lane] = pattern & QUAD_MODE ? (lane & ~3u) | (pattern >> lane % 4 * 2 & 3)
                                                : (lane & 32) | (((lane & kept) | set) ^ flipped);
    gather(wave, instruction, &instruction->source[0], source_lane);
}

static void permute_rows(struct wave *wave, const struct instruction *instruction, unsigned row_flip)
{
    enum { FETCH_INACTIVE = 1 << 11, ZERO_IF_MISSING = 1 << 12 }; /* op_sel, in the encoding */
    uint64_t columns = (uint32_t)read_scalar(wave, &instruction->source[1]) |
                       read_scalar(wave, &instruction->source[2]) << 32;
    uint64_t exec = wave_exec(wave), written = exec;
    uint32_t values[MAX_LANES] = {0};
    FOR_EACH_LANE(lane, exec)
    {
        unsigned source = ((lane & ~15u) ^ row_flip) | (columns >> lane % 16 * 4 & 15);
        if (exec >> source & 1 || instruction->immediate & FETCH_INACTIVE)
            values[lane] = read_lane(wave, &instruction->source[0], source);
        else if (!(instruction->immediate & ZERO_IF_MISSING))
            written &= ~(1ull << lane);
    }
    write_active(wave, instruction, values, written);
}

static void permute_within_rows(struct wave *wave, const struct instruction *instruction)
{
    permute_rows(wave, instruction, 0);
}

static void permute_across_rows(struct wave *wave, const struct instruction *instruction)
{
    permute_rows(wave, instruction, 16);
}

static const struct cross_lane {
    const char *name;
    void (*execute)(struct wave *wave, const struct instruction *instruction);
    enum unit unit;
} operations[] = {
    {"v_readlane_b32", read_one_lane, UNIT_VECTOR},
    {"v_readfirstlane_b32", read_first_lane, UNIT_VECTOR},
    {"v_writelane_b32", write_one_lane, UNIT_VECTOR},
    {"v_permlane16_b32", permute_within_rows, UNIT_VECTOR},
    {"v_permlanex16_b32", permute_across_rows, UNIT_VECTOR},
    {"ds_bpermute_b32", permute_backward, UNIT_LDS},
    {"ds_permute_b32", permute_forward, UNIT_LDS},
    {"ds_swizzle_b32", swizzle, UNIT_LDS},
};

bool decode_cross_lane(const struct target *target, struct syntax *syntax, struct instruction *instruction)
{
    const struct cross_lane *operation = FIND_ROW(operations, syntax->name);
    if (!operation)
        return false;
    instruction->execute = operation->execute;
    instruction->unit = operation->unit;
    instruction->result = syntax->operand[0];
    for (int i = 0; i < 3; i++)
        instruction->source[i] = typed_operand(syntax->operand[1 + i], TYPE_u32);
    if (operation->unit == UNIT_LDS)
        instruction->source[2].value = target->wave_size;
    /* Both are read from the immediate. */
    take_modifier(syntax, operation->unit == UNIT_LDS ? "offset" : "op_sel");
    return true;
}
