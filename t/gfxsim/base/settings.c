#include "settings.h"

#include "stop.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const char *text_setting(const char *name)
{
    const char *text = getenv(name);
    return text && *text ? text : NULL;
}

static const char *path_setting(const char *name)
{
    const char *text = text_setting(name);
    return text ? duplicate(text, strlen(text) + 1) : NULL;
}

static uint64_t number_setting(const char *name, uint64_t fallback, uint64_t least, uint64_t most)
{
    const char *text = text_setting(name);
    if (!text)
        return fallback;
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || value < least || value > most)
        stop("%s is \"%s\", but must be a number from %" PRIu64 " to %" PRIu64, name, text, least, most);
    return value;
}

static enum order order_setting(void)
{
    const char *text = text_setting("GFXSIM_ORDER");
    if (!text || strcmp(text, "random") == 0)
        return ORDER_RANDOM;
    if (strcmp(text, "forward") == 0)
        return ORDER_FORWARD;
    if (strcmp(text, "reverse") == 0)
        return ORDER_REVERSE;
    stop("GFXSIM_ORDER is \"%s\", but must be random, forward or reverse", text);
}

const struct settings *settings(void)
{
    static struct settings values;
    static bool known;
    if (!known) {
        values = (struct settings){
            .order = order_setting(),
            .seed = number_setting("GFXSIM_SEED", 1, 0, UINT64_MAX),
            .resident_blocks = number_setting("GFXSIM_RESIDENT", 4, 1, 4096),
            .compute_units = number_setting("GFXSIM_CUS", 2, 1, 1024),
            .memory_bytes = number_setting("GFXSIM_MEMORY_MIB", 4096, 1, 1 << 20) << 20,
            .patience = number_setting("GFXSIM_PATIENCE", 200000000, 1, UINT64_MAX),
            .counters_path = path_setting("GFXSIM_COUNTERS"),
            .listing_path = path_setting("GFXSIM_LISTING"),
        };
        known = true;
    }
    return &values;
}
