/* A program's two hash tables: its names, and its pairs of pointers. */
#include "lib/base/hash.h"
#include "lib/c/program.h"

enum { FIRST_BUCKETS = 1024, FIRST_ENTRIES = 256 };

struct jpi_c_entry {
    const void *owner, *key, *value;
};

static void add_name(struct jpi_c_name **buckets, size_t count, struct jpi_c_name *name)
{
    name->next = buckets[name->hash & (count - 1)];
    buckets[name->hash & (count - 1)] = name;
}

static void grow_names(struct jpi_c_program *program)
{
    size_t count = program->name_buckets ? 4 * program->name_buckets : FIRST_BUCKETS;
    struct jpi_c_name **buckets = jpi_c_allocate(program, count * sizeof *buckets);
    for (size_t i = 0; i < program->name_buckets; i++) {
        for (struct jpi_c_name *name = program->names[i], *next; name; name = next) {
            next = name->next;
            add_name(buckets, count, name);
        }
    }
    program->names = buckets;
    program->name_buckets = count;
}

struct jpi_c_name *jpi_c_intern(struct jpi_c_program *program, const char *text, size_t length)
{
    if (program->name_count == program->name_buckets)
        grow_names(program);
    uint32_t hash = XXH3_64bits(text, length);
    struct jpi_c_name *name = program->names[hash & (program->name_buckets - 1)];
    while (name && (name->hash != hash || name->length != length || memcmp(name->text, text, length) != 0))
        name = name->next;
    if (name)
        return name;
    name =
        JPI_C_NEW(program, struct jpi_c_name, jpi_c_copy_string(program, text, length), length, .hash = hash);
    add_name(program->names, program->name_buckets, name);
    program->name_count++;
    return name;
}

/* The pair's entry, or the empty one that it would take. */
static struct jpi_c_entry *find(struct jpi_c_entry *entries, size_t capacity, const void *owner,
                                const void *key)
{
    size_t index = XXH3_64bits((const void *[]){owner, key}, 2 * sizeof owner);
    for (;; index++) {
        struct jpi_c_entry *entry = &entries[index & (capacity - 1)];
        if (!entry->owner || (entry->owner == owner && entry->key == key))
            return entry;
    }
}

void *jpi_c_get(const struct jpi_c_program *program, const void *owner, const void *key)
{
    return program->entries ? (void *)find(program->entries, program->entry_capacity, owner, key)->value
                            : NULL;
}

static void grow_entries(struct jpi_c_program *program)
{
    size_t capacity = program->entries ? 2 * program->entry_capacity : FIRST_ENTRIES;
    struct jpi_c_entry *entries = jpi_c_allocate(program, capacity * sizeof *entries);
    for (size_t i = 0; i < program->entry_capacity; i++) {
        struct jpi_c_entry entry = program->entries[i];
        if (entry.owner)
            *find(entries, capacity, entry.owner, entry.key) = entry;
    }
    program->entries = entries;
    program->entry_capacity = capacity;
}

void jpi_c_put(struct jpi_c_program *program, const void *owner, const void *key, const void *value)
{
    if (4 * program->entry_count >= 3 * program->entry_capacity)
        grow_entries(program);
    struct jpi_c_entry *entry = find(program->entries, program->entry_capacity, owner, key);
    program->entry_count += !entry->owner;
    *entry = (struct jpi_c_entry){owner, key, value};
}
