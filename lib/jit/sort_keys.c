#include "lib/jit/sort_keys.h"

#include <stdlib.h>

enum { MOST_KNOWN = 1 << 16 };

struct jpi_known_key {
    uint64_t description[2];
    struct jpi_found_key found;
    UT_hash_handle hh;
};

const struct jpi_found_key *jpi_sort_key_of(struct jpi_sort_keys *keys,
                                            const struct jpi_description *description,
                                            const struct jpi_op *less, const struct jpi_target *target,
                                            struct jpi_headers *headers)
{
    static const struct jpi_found_key unread = {.obstacle = "cannot be read"};
    uint64_t key[2];
    jpi_description_key(description, key);
    struct jpi_known_key *known;
    HASH_FIND(hh, keys->table, key, sizeof key, known);
    if (known)
        return &known->found;
    if (HASH_COUNT(keys->table) == MOST_KNOWN)
        jpi_sort_keys_free(keys);
    known = calloc(1, sizeof *known);
    if (known && jpi_find_sort_key(description, target, headers, less, &known->found) == JP_OK) {
        memcpy(known->description, key, sizeof key);
        HASH_ADD(hh, keys->table, description, sizeof key, known);
        if (known->hh.tbl)
            return &known->found;
    }
    free(known);
    return &unread;
}

void jpi_sort_keys_free(struct jpi_sort_keys *keys)
{
    struct jpi_known_key *known = keys->table, *next;
    HASH_CLEAR(hh, keys->table);
    for (; known; known = next) {
        next = known->hh.next;
        free(known);
    }
}
