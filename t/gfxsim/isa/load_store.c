#include "../base/chance.h"
#include "access.h"
#include "numbers.h"

/* A wave gives way after one global store in this many, so that others see its stores half done. */
enum { STORES_PER_YIELD = 4 };

static void load_narrow(const struct instruction *instruction, uint64_t exec, const struct places *places,
                        uint32_t *to)
{
    const struct access_form *form = &instruction->access;
    struct field field = instruction->result.field;
    u32 inside = field.width ? (u32)low_bits(field.width) << field.shift : ~0u;
    FOR_EACH_LANE(lane, exec)
    {
        const uint8_t *from = places->of_lane[lane];
        u32 value = form->bytes == 1 ? from[0] : from[0] | from[1] << 8;
        if (form->sign_extend)
            value = (u32)sign_extended(value, 8 * form->bytes);
        to[lane] = (value << field.shift & inside) | (to[lane] & ~inside);
    }
}

static void load_words(unsigned words, uint64_t exec, const struct places *places, uint32_t (*to)[MAX_LANES])
{
    for (unsigned word = 0; word < words; word++) {
        FOR_EACH_LANE(lane, exec)
        {
            memcpy(&to[word][lane], places->of_lane[lane] + 4 * word, 4);
        }
    }
}

void execute_load(struct wave *wave, const struct instruction *instruction)
{
    const struct access_form *form = &instruction->access;
    uint64_t exec = wave_exec(wave);
    unsigned words = form->bytes / 4, parts = form->parts;
    /* Both addresses are read first, since the result may overwrite them. */
    struct places places[2];
    locate(wave, form, 0, INTENT_READ, &places[0]);
    if (parts == 2)
        locate(wave, form, 1, INTENT_READ, &places[1]);

    uint32_t(*to)[MAX_LANES] = &wave->vgpr[instruction->result.index];
    if (words == 0)
        load_narrow(instruction, exec, &places[0], *to);
    else
        load_words(words, exec, &places[0], to);
    if (parts == 2)
        load_words(words, exec, &places[1], to + words);

    if (places[0].global_lanes && wave_repeats_load(wave, places[0].first_global_address) && form->coherent)
        wave_poll(wave);
}

static void store_part(struct wave *wave, const struct instruction *instruction, unsigned part)
{
    const struct operand *data = &instruction->source[part];
    unsigned bytes = instruction->access.bytes;
    uint64_t exec = wave_exec(wave);
    struct places places;
    locate(wave, &instruction->access, part, INTENT_WRITE, &places);

    for (unsigned word = 0; word < bytes / 4; word++) {
        const uint32_t *from = wave->vgpr[data->index + word];
        FOR_EACH_LANE(lane, exec)
        {
            memcpy(places.of_lane[lane] + 4 * word, &from[lane], 4);
        }
    }
    FOR_EACH_LANE(lane, bytes < 4 ? exec : 0)
    {
        uint32_t value = wave->vgpr[data->index][lane] >> data->field.shift;
        places.of_lane[lane][0] = (uint8_t)value;
        if (bytes == 2)
            places.of_lane[lane][1] = (uint8_t)(value >> 8);
    }

    if (places.global_lanes) {
        wave->run->idleness = 0;
        if (chance_below(STORES_PER_YIELD) == 0)
            wave->state = WAVE_YIELDED;
    }
}

void execute_store(struct wave *wave, const struct instruction *instruction)
{
    for (unsigned part = 0; part < instruction->access.parts; part++)
        store_part(wave, instruction, part);
}
