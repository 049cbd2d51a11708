#include "lib/jit/description.h"

#include "lib/base/hash.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

#define BUILTIN_NAME(NAME, name) [JPI_OP_##NAME] = #name,
const char *const jpi_builtin_names[JPI_OP_EXPRESSION] = {JPI_BUILTIN_OPS(BUILTIN_NAME)};

void jpi_description_reset(struct jpi_description *description, const char *function,
                           const struct jpi_algorithm *algorithm)
{
    description->root = (struct jpi_root){.function = function, .algorithm = algorithm};
    description->arena_used = description->text_count = description->type_count = 0;
}

void jpi_description_key(const struct jpi_description *description, uint64_t key[2])
{
    XXH128_hash_t hash =
        XXH3_128bits(description, offsetof(struct jpi_description, arena) + description->arena_used);
    key[0] = hash.high64;
    key[1] = hash.low64;
}

static const char *past_mark(const char *raw)
{
    return strncmp(raw, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? raw + strlen(BYTE_ORDER_MARK) : raw;
}

/* With each CRLF or CR as an LF. */
static void hash_plainly(XXH3_state_t *state, const char *raw)
{
    for (const char *rest = past_mark(raw); *rest;) {
        const char *end = strchrnul(rest, '\r');
        XXH3_128bits_update(state, rest, end - rest);
        if (*end && end[1] != '\n')
            XXH3_128bits_update(state, "\n", 1);
        rest = end + (*end != '\0');
    }
}

static XXH128_hash_t hash_text(const char *raw)
{
    const char *start = past_mark(raw), *end = strchrnul(start, '\r');
    if (!*end)
        return XXH3_128bits(start, end - start);
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    hash_plainly(&state, raw);
    return XXH3_128bits_digest(&state);
}

const struct jpi_text *jpi_keep_text(struct jpi_description *description, const char *raw)
{
    XXH128_hash_t hash = hash_text(raw);
    struct jpi_text text = {raw, {hash.high64, hash.low64}};
    for (size_t i = 0; i < description->text_count; i++)
        if (memcmp(description->texts[i].hash, text.hash, sizeof text.hash) == 0)
            return &description->texts[i];
    if (description->text_count == JPI_MOST_TEXTS)
        return NULL;
    uint64_t *all = description->root.texts_hash, chain[] = {all[0], all[1], hash.high64, hash.low64};
    hash = XXH3_128bits(chain, sizeof chain);
    all[0] = hash.high64;
    all[1] = hash.low64;
    description->texts[description->text_count] = text;
    return &description->texts[description->text_count++];
}

static bool same_type(const struct jpi_type *a, const struct jpi_type *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind == JPI_TYPE_USER)
        return a->name == b->name && a->source == b->source && a->size == b->size && a->align == b->align;
    return a->count == b->count && memcmp(a->parts, b->parts, a->count * sizeof *a->parts) == 0;
}

const struct jpi_type *jpi_keep_type(struct jpi_description *description, struct jpi_type type)
{
    for (size_t i = 0; i < description->type_count; i++)
        if (same_type(description->types[i], &type))
            return description->types[i];
    type.number = JP_NOT_A_NUMBER;
    type.parts = jpi_keep(description, type.parts, type.count * sizeof *type.parts);
    const struct jpi_type *kept = type.parts ? jpi_keep(description, &type, sizeof type) : NULL;
    if (!kept || description->type_count == JPI_MOST_TYPES)
        return NULL;
    return description->types[description->type_count++] = kept;
}

size_t jpi_type_index(const struct jpi_description *description, const struct jpi_type *type)
{
    size_t index = 0;
    while (description->types[index] != type)
        index++;
    return index;
}
