#include "vector.h"

#include "lane_operations.h"
#include "numbers.h"

struct value {
    uint32_t low[MAX_LANES], high[MAX_LANES];
};

/* Where a source's lanes are. A scalar fills one group, which then serves for both. */
struct source {
    const uint32_t *low, *high;
    unsigned lanes;
};

struct outcome {
    struct value value;
    uint64_t flags, written;
};

static bool is_modified(const struct operand *operand)
{
    return operand->field.width || operand->from_half || operand->absolute || operand->negate;
}

static void fill_group(uint32_t *lanes, uint32_t word)
{
    for (unsigned i = 0; i < GROUP; i++)
        lanes[i] = word;
}

static void modify(const struct operand *operand, enum type type, struct source *source, struct value *room)
{
    if (operand->field.width) {
        unsigned left = 32 - operand->field.shift - operand->field.width, right = 32 - operand->field.width;
        for (unsigned i = 0; i < source->lanes; i++) {
            u32 top = source->low[i] << left;
            room->low[i] = operand->sign_extend ? (u32)((i32)top >> right) : top >> right;
        }
        source->low = room->low;
    }
    if (operand->from_half) {
        for (unsigned i = 0; i < source->lanes; i++)
            room->low[i] = bits_of_float((float)double_of_half(source->low[i]));
        source->low = room->low;
    }
    if (operand->absolute || operand->negate) {
        bool wide = type_bits(type) == 64;
        u32 sign = type_bits(type) == 16 ? 1u << 15 : 1u << 31;
        u32 kept = operand->absolute ? ~sign : ~0u, flipped = operand->negate ? sign : 0;
        const u32 **from = wide ? &source->high : &source->low;
        u32 *to = wide ? room->high : room->low;
        for (unsigned i = 0; i < source->lanes; i++)
            to[i] = ((*from)[i] & kept) ^ flipped;
        *from = to;
    }
}

static struct source fetch(const struct wave *wave, const struct operand *operand, enum type type,
                           struct value *room)
{
    bool wide = type_bits(type) == 64;
    if (operand->kind == OPERAND_VGPR)
        return (struct source){wave->vgpr[operand->index], wave->vgpr[operand->index + wide], wave->size};
    uint64_t scalar = read_scalar(wave, operand);
    fill_group(room->low, (uint32_t)scalar);
    if (wide)
        fill_group(room->high, scalar >> 32);
    return (struct source){room->low, room->high, GROUP};
}

static double clamp_to_unit(double x)
{
    return x > 1 ? 1 : x > 0 ? x : 0;
}

static void clamp_group(enum type type, uint32_t *low, uint32_t *high)
{
    for (unsigned i = 0; i < GROUP; i++) {
        if (type == TYPE_f16) {
            low[i] = half_of_double(clamp_to_unit(double_of_half(low[i])));
        } else if (type == TYPE_f32) {
            low[i] = bits_of_float((float)clamp_to_unit(float_of_bits(low[i])));
        } else {
            u64 bits = bits_of_double(clamp_to_unit(double_of_bits(low[i] | (u64)high[i] << 32)));
            low[i] = (u32)bits;
            high[i] = bits >> 32;
        }
    }
}

static void compute(const struct wave *wave, const struct instruction *instruction, uint64_t lanes,
                    struct outcome *outcome)
{
    const struct vector_form *form = &instruction->vector;
    const struct lane_operation *operation = form->operation;
    struct value room[3];
    struct source sources[3];
    unsigned count = 0;

    outcome->written = lanes;
    outcome->flags = 0;
    for (; count < 3 && type_bits(operation->source[count]); count++) {
        const struct operand *operand = &instruction->source[count];
        enum type type = operation->source[count];
        sources[count] = fetch(wave, operand, type, &room[count]);
        if (count == 0 && form->has_dpp) {
            outcome->written = dpp_move(wave, &form->dpp, sources[0].low, room[0].low);
            if (type_bits(type) == 64)
                dpp_move(wave, &form->dpp, sources[0].high, room[0].high);
            sources[0] = (struct source){room[0].low, room[0].high, wave->size};
        }
        if (is_modified(operand))
            modify(operand, type, &sources[count], &room[count]);
    }

    /* comgr names one register for a mask on gfx10 and later, even in wave64 code. */
    uint64_t mask =
        form->mask_in.kind == OPERAND_SGPR ? wave_mask_at(wave, form->mask_in.index) : form->mask_in.value;
    for (unsigned first = 0; first < wave_lanes(wave); first += GROUP) {
        if (!(uint32_t)(outcome->written >> first))
            continue;
        struct lane_inputs in = {.mask = mask >> first, .first_lane = first, .condition = form->condition};
        for (unsigned i = 0; i < count; i++) {
            unsigned at = sources[i].lanes > GROUP ? first : 0;
            in.low[i] = sources[i].low + at;
            in.high[i] = sources[i].high + at;
        }
        uint32_t *low = outcome->value.low + first, *high = outcome->value.high + first;
        outcome->flags |= (uint64_t)operation->compute(&in, low, high) << first;
        if (form->clamp)
            clamp_group(operation->result, low, high);
    }
}

static void place_in_field(const struct instruction *instruction, const uint32_t *restrict old,
                           uint32_t *restrict lanes)
{
    struct field field = instruction->result.field;
    u32 inside = (u32)low_bits(field.width) << field.shift;
    u32 kept = instruction->vector.unused == UNUSED_PRESERVE ? ~inside : 0;
    u32 above = instruction->vector.unused == UNUSED_SEXT ? (u32)~low_bits(field.shift + field.width) : 0;
    for (unsigned i = 0; i < GROUP; i++) {
        u32 sign = -(lanes[i] >> (field.width - 1) & 1);
        lanes[i] = (lanes[i] << field.shift & inside) | (old[i] & kept) | (sign & above);
    }
}

static void write_group(uint32_t *restrict to, const uint32_t *restrict from, uint32_t written)
{
    if (written == UINT32_MAX) {
        memcpy(to, from, GROUP * sizeof *to);
        return;
    }
    for (unsigned i = 0; i < GROUP; i++) {
        u32 taken = -(u32)((written & lane_bit[i]) != 0);
        to[i] = (from[i] & taken) | (to[i] & ~taken);
    }
}

static void commit(struct wave *wave, const struct instruction *instruction, struct outcome *outcome)
{
    const struct vector_form *form = &instruction->vector;
    const struct operand *result = &instruction->result;
    for (unsigned first = 0; result->kind == OPERAND_VGPR && first < wave_lanes(wave); first += GROUP) {
        uint32_t written = (uint32_t)(outcome->written >> first);
        if (!written)
            continue;
        if (result->field.width)
            place_in_field(instruction, wave->vgpr[result->index] + first, outcome->value.low + first);
        write_group(wave->vgpr[result->index] + first, outcome->value.low + first, written);
        if (type_bits(form->operation->result) == 64)
            write_group(wave->vgpr[result->index + 1] + first, outcome->value.high + first, written);
    }
    if (form->mask_out.kind == OPERAND_SGPR)
        wave_set_mask_at(wave, form->mask_out.index, outcome->flags & outcome->written);
    if (form->writes_exec)
        wave_set_mask_at(wave, REG_EXEC, outcome->flags & outcome->written);
}

static void execute_directly(struct wave *wave, const struct instruction *instruction)
{
    struct outcome outcome, partner_outcome;
    compute(wave, instruction, wave_exec(wave), &outcome);
    if (instruction->partner) {
        compute(wave, instruction->partner, wave_exec(wave), &partner_outcome);
        commit(wave, instruction->partner, &partner_outcome);
    }
    commit(wave, instruction, &outcome);
}

void execute_on_scalars(struct wave *wave, const struct instruction *instruction)
{
    struct outcome outcome;
    compute(wave, instruction, 1, &outcome);
    if (instruction->vector.operation->result == TYPE_none)
        wave->sgpr[REG_SCC] = outcome.flags & 1;
    else
        write_scalar(wave, &instruction->result, outcome.value.low[0]);
}

static void execute_displaced(struct wave *wave, const struct instruction *instruction, unsigned mode,
                              uint32_t distance)
{
    struct instruction moved = *instruction;
    struct operand *operands[] = {&moved.source[0], &moved.source[1], &moved.source[2], &moved.result};
    for (unsigned i = 0; i < COUNT_OF(operands); i++) {
        if (!(mode >> i & 1) || operands[i]->kind != OPERAND_VGPR)
            continue;
        if ((uint64_t)distance + operands[i]->index + operands[i]->words > wave->vgpr_count)
            wave_fault(wave, "index %u is beyond the vector registers", distance);
        operands[i]->index += distance;
    }
    execute_directly(wave, &moved);
}

void execute_vector(struct wave *wave, const struct instruction *instruction)
{
    if (wave->index_mode)
        execute_displaced(wave, instruction, wave->index_mode, wave->sgpr[REG_M0] & 255);
    else
        execute_directly(wave, instruction);
}

void execute_indexed_source(struct wave *wave, const struct instruction *instruction)
{
    execute_displaced(wave, instruction, INDEX_SOURCE0, wave->sgpr[REG_M0]);
}

void execute_indexed_result(struct wave *wave, const struct instruction *instruction)
{
    execute_displaced(wave, instruction, INDEX_RESULT, wave->sgpr[REG_M0]);
}
