/* From a lane's address to the host's bytes, with every bound checked. */
#include "../base/chance.h"
#include "../base/memory.h"
#include "access.h"
#include "numbers.h"

#include <inttypes.h>

enum { TRANSACTION_BYTES = 64 };

static const char *verb(enum intent intent)
{
    return intent == INTENT_READ ? "read" : intent == INTENT_WRITE ? "write" : "atomic update";
}

static const struct region *checked_region(const struct wave *wave, uint64_t address, unsigned bytes,
                                           enum intent intent)
{
    const struct region *region = region_below(address);
    if (!region || address - region->address > region->size + (1 << 16))
        wave_fault(wave, "%s of %u bytes at %#" PRIx64 ", outside every allocation", verb(intent), bytes,
                   address);
    if (!region_holds(region, address, bytes))
        wave_fault(wave,
                   "%s of %u bytes at offset %" PRIu64 ", past the end of an allocation of %" PRIu64 " bytes",
                   verb(intent), bytes, address - region->address, region->size);
    if (region->kind != REGION_HOST && region->device != wave->run->device)
        wave_fault(wave, "%s of device %d's memory from device %d", verb(intent), region->device,
                   wave->run->device);
    if (region->kind == REGION_ARGUMENTS && intent != INTENT_READ)
        wave_fault(wave, "%s of the kernel's arguments", verb(intent));
    return region;
}

static inline uint8_t *lds_place(const struct wave *wave, uint32_t offset, unsigned bytes, enum intent intent)
{
    if ((uint64_t)offset + bytes > wave->lds_size)
        wave_fault(wave, "%s of %u bytes at offset %u, outside the %u bytes of LDS", verb(intent), bytes,
                   offset, wave->lds_size);
    return wave->lds + offset;
}

static inline uint8_t *scratch_place(const struct wave *wave, unsigned lane, uint32_t offset, unsigned bytes,
                                     enum intent intent)
{
    if ((uint64_t)offset + bytes > wave->scratch_size)
        wave_fault(wave, "%s of %u bytes at offset %u, outside the %u bytes of scratch", verb(intent), bytes,
                   offset, wave->scratch_size);
    return wave->scratch + (size_t)lane * wave->scratch_size + offset;
}

static inline uint64_t lane_address(const struct wave *wave, const struct operand *address, unsigned lane)
{
    if (address->kind != OPERAND_VGPR)
        return 0;
    uint64_t high = address->words > 1 ? wave->vgpr[address->index + 1][lane] : 0;
    return high << 32 | wave->vgpr[address->index][lane];
}

static uint64_t count_transactions(const uint64_t *addresses, uint64_t lanes, unsigned bytes)
{
    uint64_t lines[2 * MAX_LANES];
    unsigned count = 0;
    FOR_EACH_LANE(lane, lanes)
    {
        uint64_t last = (addresses[lane] + bytes - 1) / TRANSACTION_BYTES;
        for (uint64_t line = addresses[lane] / TRANSACTION_BYTES; line <= last; line++) {
            unsigned seen = count;
            while (seen > 0 && lines[seen - 1] != line)
                seen--;
            if (seen == 0)
                lines[count++] = line;
        }
    }
    return count;
}

static void locate_flat(struct wave *wave, const struct access_form *form, enum intent intent,
                        struct places *places)
{
    struct counters *counters = &wave->run->counters;
    uint64_t base = read_scalar(wave, &form->base) + form->offset[0], addresses[MAX_LANES];
    uint64_t global_lanes = 0, global_bytes = 0;
    unsigned bytes = form->bytes;
    struct region region = {0};
    FOR_EACH_LANE(lane, wave_exec(wave))
    {
        uint64_t address = addresses[lane] = base + lane_address(wave, &form->address, lane);
        if (!region_holds(&region, address, bytes)) {
            if (form->space == SPACE_FLAT && address >> 32 == SHARED_APERTURE) {
                places->of_lane[lane] = lds_place(wave, (uint32_t)address, bytes, intent);
                counters->lds_bytes += bytes;
                continue;
            }
            if (form->space == SPACE_FLAT && address >> 32 == PRIVATE_APERTURE) {
                places->of_lane[lane] = scratch_place(wave, lane, (uint32_t)address, bytes, intent);
                counters->scratch_bytes += bytes;
                continue;
            }
            region = *checked_region(wave, address, bytes, intent);
        }
        places->of_lane[lane] = region_bytes_at(&region, address);
        if (!global_lanes)
            places->first_global_address = address;
        global_lanes |= 1ull << lane;
        global_bytes += bytes;
    }
    places->global_lanes = global_lanes;
    counters->bytes_read += intent & INTENT_READ ? global_bytes : 0;
    counters->bytes_written += intent & INTENT_WRITE ? global_bytes : 0;
    if (wave->run->counts_transactions)
        counters->transactions += count_transactions(addresses, global_lanes, bytes);
}

void locate(struct wave *wave, const struct access_form *form, unsigned part, enum intent intent,
            struct places *places)
{
    if (form->space == SPACE_GLOBAL || form->space == SPACE_FLAT) {
        locate_flat(wave, form, intent, places);
        return;
    }
    uint64_t exec = wave_exec(wave);
    unsigned bytes = form->bytes, total = bytes * __builtin_popcountll(exec);
    uint32_t base = (uint32_t)read_scalar(wave, &form->base);
    places->global_lanes = 0;
    if (form->space == SPACE_LDS) {
        const uint32_t *offsets = wave->vgpr[form->address.index];
        uint32_t shift = form->offset[part];
        FOR_EACH_LANE(lane, exec)
        {
            places->of_lane[lane] = lds_place(wave, offsets[lane] + shift, bytes, intent);
        }
        wave->run->counters.lds_bytes += total;
        return;
    }
    /* Compilers use buffer instructions for the stack alone. Their scalar offset counts the whole wave's
     * bytes. */
    base = (form->space == SPACE_BUFFER ? base / wave->size : base) + form->offset[0];
    FOR_EACH_LANE(lane, exec)
    {
        uint32_t offset = base + (uint32_t)lane_address(wave, &form->address, lane);
        places->of_lane[lane] = scratch_place(wave, lane, offset, bytes, intent);
    }
    wave->run->counters.scratch_bytes += total;
}

void execute_scalar_load(struct wave *wave, const struct instruction *instruction)
{
    const struct access_form *form = &instruction->access;
    uint64_t address = read_scalar(wave, &form->base) + read_scalar(wave, &form->address) + form->offset[0];
    address &= -(uint64_t)LESSER(form->bytes, 4);
    /* Compilers round a scalar load up to a size that exists, so its tail may lie outside. */
    unsigned needed = form->bytes <= 4 ? 1 : form->bytes / 2 + 1;
    const struct region *region = checked_region(wave, address, needed, INTENT_READ);
    unsigned inside = LESSER(form->bytes, region->address + region->size - address);
    uint8_t *result = (uint8_t *)&wave->sgpr[instruction->result.index];
    memcpy(result, region_bytes_at(region, address), inside);
    fill_with_junk(result + inside, form->bytes - inside);
    if (form->bytes < 4) {
        uint32_t *word = &wave->sgpr[instruction->result.index];
        *word = form->sign_extend ? (u32)sign_extended(*word, 8 * form->bytes)
                                  : *word & low_bits(8 * form->bytes);
    }

    if (region->kind != REGION_ARGUMENTS) {
        wave->run->counters.bytes_read += form->bytes;
        wave->run->counters.transactions += count_transactions(&address, 1, form->bytes);
        wave_repeats_load(wave, address);
    }
}
