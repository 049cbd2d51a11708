#include "lib/algorithms/look_back.h"

#include "lib/src_templates/device/tiles_interface.h"

/* Tiles that publish into one sector of memory slow each other down. On NVIDIA, totals that fill a
 * sector gain again from a whole line. */
enum { SECTOR_WORDS = 4, LINE_WORDS = 16 };

unsigned jpi_spaced_slot_words(const struct jpi_call *call, size_t size)
{
    unsigned words = jpi_divide_up(size, sizeof(uint32_t));
    return jpi_round_up(words, call->target->platform == JPI_NVIDIA && words >= SECTOR_WORDS ? LINE_WORDS
                                                                                             : SECTOR_WORDS);
}

struct jpi_zeroed jpi_plan_look_back(struct jpi_call *call, uint64_t tiles, size_t size)
{
    unsigned slot_words = jpi_spaced_slot_words(call, size);
    JPI_PASS_SETTINGS(call, look_back, .slot_words = slot_words);
    uint64_t slots = tiles > 1 ? 1 + tiles + jpi_divide_up(tiles, call->target->wave_size) : 0;
    return jpi_carve_zeroed(call, slots, slot_words * sizeof(uint64_t));
}
