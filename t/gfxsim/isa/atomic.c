#include "../base/chance.h"
#include "access.h"
#include "float_steps.h"
#include "numbers.h"
#include "syntax.h"

struct atomic_operation {
    const char *name;
    u64 (*apply)(u64 old, u64 data, u64 expected, unsigned bits);
};

static double real_of(u64 value, unsigned bits)
{
    return bits == 32 ? float_of_bits((u32)value) : double_of_bits(value);
}

static u64 bits_of(double value, unsigned bits)
{
    return bits == 32 ? bits_of_float((float)value) : bits_of_double(value);
}

#define ATOMICS(X) \
    X(swap_b, data) \
    X(cmpswap_b, old == expected ? data : old) \
    X(add_u, old + data) \
    X(sub_u, old - data) \
    X(rsub_u, data - old) \
    X(inc_u, old >= data ? 0 : old + 1) \
    X(dec_u, old == 0 || old > data ? data : old - 1) \
    X(and_b, (old & data)) \
    X(or_b, old | data) \
    X(xor_b, old ^ data) \
    X(min_u, LESSER(old, data)) \
    X(max_u, GREATER(old, data)) \
    X(min_i, sign_extended(old, bits) < sign_extended(data, bits) ? old : data) \
    X(max_i, sign_extended(old, bits) > sign_extended(data, bits) ? old : data) \
    X(add_f, bits_of(real_of(old, bits) + real_of(data, bits), bits)) \
    X(min_f, bits_of(minimum(real_of(old, bits), real_of(data, bits)), bits)) \
    X(max_f, bits_of(maximum(real_of(old, bits), real_of(data, bits)), bits))

#define DEFINE(name, expression) \
    static u64 name(u64 old, u64 data, u64 expected, unsigned bits) \
    { \
        (void)old, (void)expected, (void)bits; \
        return expression; \
    }
ATOMICS(DEFINE)

#define ROW(name, expression) {#name, name},
static const struct atomic_operation operations[] = {ATOMICS(ROW)};

const struct atomic_operation *find_atomic_operation(const char *name)
{
    return FIND_ROW(operations, name);
}

static u64 lane_value(const struct wave *wave, const struct operand *operand, unsigned lane, bool wide)
{
    if (operand->kind != OPERAND_VGPR)
        return 0;
    return wave->vgpr[operand->index][lane] | (wide ? (u64)wave->vgpr[operand->index + 1][lane] << 32 : 0);
}

/* Gives whether memory changed. */
static bool update_lane(struct wave *wave, const struct instruction *instruction, unsigned lane,
                        uint8_t *place)
{
    const struct access_form *form = &instruction->access;
    bool wide = form->bytes == 8;
    if ((uintptr_t)place & (form->bytes - 1))
        wave_fault(wave, "misaligned atomic update of %u bytes", form->bytes);
    u64 old = wide ? *(u64 *)place : *(u32 *)place;
    u64 value = form->atomic->apply(old, lane_value(wave, &instruction->source[0], lane, wide),
                                    lane_value(wave, &instruction->source[1], lane, wide), 8 * form->bytes);
    if (wide)
        *(u64 *)place = value;
    else
        *(u32 *)place = value = (u32)value;
    for (unsigned word = 0; instruction->result.kind == OPERAND_VGPR && word <= wide; word++)
        wave->vgpr[instruction->result.index + word][lane] = (u32)(old >> 32 * word);
    return value != old;
}

void execute_atomic(struct wave *wave, const struct instruction *instruction)
{
    struct places places;
    locate(wave, &instruction->access, 0, INTENT_UPDATE, &places);

    /* No manual promises an order among lanes that meet at one address. */
    unsigned shuffle = chance_below(wave->size);
    uint64_t exec = wave_exec(wave);
    bool changed = false;
    for (unsigned turn = 0; turn < wave->size; turn++) {
        unsigned lane = turn ^ shuffle;
        if (exec >> lane & 1)
            changed |= update_lane(wave, instruction, lane, places.of_lane[lane]);
    }

    if (!places.global_lanes)
        return;
    wave->state = WAVE_YIELDED;
    if (changed)
        wave->run->idleness = 0;
    else if (wave_repeats_load(wave, places.first_global_address))
        wave_poll(wave);
}
