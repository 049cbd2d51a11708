#include "target.h"

#include "stop.h"

#include <stdlib.h>
#include <string.h>

static const struct target known[] = {
    {"gfx90a", "gfx90a:sramecc+:xnack-", 9, 0, 64, 8 << 20, .packs_thread_ids = true},
    {"gfx942", "gfx942:sramecc+:xnack-", 9, 4, 64, 4 << 20, .packs_thread_ids = true,
     .sets_up_scratch = true},
    {"gfx950", "gfx950:sramecc+:xnack-", 9, 5, 64, 4 << 20, .packs_thread_ids = true,
     .sets_up_scratch = true},
    {"gfx1030", "gfx1030", 10, 3, 32, 4 << 20, .packs_thread_ids = false},
    {"gfx1100", "gfx1100", 11, 0, 32, 6 << 20, .packs_thread_ids = true, .sets_up_scratch = true},
    {"gfx1201", "gfx1201", 12, 0, 32, 8 << 20, .packs_thread_ids = true, .sets_up_scratch = true},
};

static bool is_processor(const struct target *target, const char *name, size_t length)
{
    return strlen(target->processor) == length && memcmp(target->processor, name, length) == 0;
}

static const struct target *target_named(const char *name, size_t length)
{
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (is_processor(&known[i], name, length))
            return &known[i];
    stop("\"%.*s\" is not one of gfx90a, gfx942, gfx950, gfx1030, gfx1100 and gfx1201", (int)length, name);
}

int targets_from_environment(const struct target *targets[MAX_DEVICES])
{
    const char *names = getenv("GFXSIM_TARGETS");
    int count = 0;
    while (names && *names) {
        size_t length = strcspn(names, ",");
        if (count == MAX_DEVICES)
            stop("there can be at most %d devices", MAX_DEVICES);
        targets[count++] = target_named(names, length);
        names += length + (names[length] == ',');
    }
    return count;
}

bool target_accepts(const struct target *target, const char *id)
{
    size_t length = strcspn(id, ":");
    if (!is_processor(target, id, length))
        return false;
    for (const char *feature = id + length; *feature; feature += length) {
        length = 1 + strcspn(feature + 1, ":");
        if (!memmem(target->id, strlen(target->id), feature, length))
            return false;
    }
    return true;
}
