#include "wave.h"

#include "../base/settings.h"
#include "../base/stop.h"
#include "program.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* In instructions. Weighing a poll heavily finds a deadlock soon, yet leaves time for long computations. */
enum { IDLENESS_OF_POLL = 1000 };

void wave_run(struct wave *wave, unsigned limit)
{
    struct run *run = wave->run;
    unsigned done = 0;
    for (wave->state = WAVE_RUNNING; wave->state == WAVE_RUNNING && done < limit; done++) {
        struct instruction *instruction = wave->current = wave->next;
        if (!instruction->execute && !program_decode(run->program, instruction))
            wave_fault(wave, "unknown instruction");
        if (instruction->vgprs_needed > wave->vgpr_count)
            wave_fault(wave, "the kernel declares only %u vector registers", wave->vgpr_count);
        wave->next = instruction->following;
        instruction->times_run++;
        run->counters.instructions[instruction->unit]++;
        instruction->execute(wave, instruction);
    }
    run->idleness += done;
}

void wave_fault(const struct wave *wave, const char *format, ...)
{
    char cause[512];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    stop("%s\n  at %#" PRIx64 ": %s\n  in wave %u of block (%u, %u, %u) of %s, with GFXSIM_SEED=%" PRIu64,
         cause, program_offset(wave->run->program, wave->current), wave->current->text, wave->number,
         wave->block[0], wave->block[1], wave->block[2], wave->run->kernel_name, settings()->seed);
}

void wave_poll(struct wave *wave)
{
    wave->run->idleness += IDLENESS_OF_POLL;
    wave->state = WAVE_YIELDED;
}

bool wave_repeats_load(struct wave *wave, uint64_t address)
{
    uint32_t matches = 0;
    for (int i = 0; i < RECENT_LOADS; i++)
        matches += wave->recent_loads[i] == (uint32_t)address;
    if (!matches) {
        wave->recent_loads[wave->load_count++ % RECENT_LOADS] = (uint32_t)address;
        wave->run->idleness = 0;
    }
    return matches;
}
