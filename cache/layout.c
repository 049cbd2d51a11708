#include "cache/layout.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DIGITS "0123456789"
#define HEX DIGITS "abcdef"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

#define CONTENT_FORMAT "%s/" JPI_LAYOUT "/%02x/%016" PRIx64 "%016" PRIx64
#define CONTENT_OF(key) (unsigned)((key)->content[0] >> 56), (key)->content[0], (key)->content[1]

enum { WORD_DIGITS = 16, MOST_TRIES = 8 };

static bool fits(int length)
{
    if (length >= PATH_MAX)
        errno = ENAMETOOLONG;
    return length < PATH_MAX;
}

bool jpi_join(char path[PATH_MAX], const char *directory, const char *name)
{
    return fits(snprintf(path, PATH_MAX, "%s/%s", directory, name));
}

bool jpi_content_path(char path[PATH_MAX], const char *directory, const struct jpi_store_key *key)
{
    return fits(snprintf(path, PATH_MAX, CONTENT_FORMAT, directory, CONTENT_OF(key)));
}

bool jpi_file_path(char path[PATH_MAX], const char *directory, const struct jpi_store_key *key,
                   const char *suffix)
{
    return fits(snprintf(path, PATH_MAX, CONTENT_FORMAT "/%016" PRIx64 "%s", directory, CONTENT_OF(key),
                         key->compiler, suffix));
}

/* From the innermost outwards, since most are there. Entries are code, so the directories are private. */
static bool make_parent(char *path)
{
    char *slash = strrchr(path, '/');
    if (!slash || slash == path)
        return false;
    *slash = '\0';
    bool made = mkdir(path, 0700) == 0 || (errno == ENOENT && make_parent(path) && mkdir(path, 0700) == 0) ||
                errno == EEXIST;
    *slash = '/';
    return made;
}

/* Others remove directories that they find empty, ours too. */
int jpi_create_below(char *path, int (*create)(char *path, const void *user), const void *user)
{
    int result = create(path, user);
    for (int tries = 0; result < 0 && errno == ENOENT && tries < MOST_TRIES; tries++)
        if (make_parent(path))
            result = create(path, user);
    return result;
}

void jpi_remove_parent_if_empty(const char *path)
{
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%.*s", (int)(strrchr(path, '/') - path), path);
    rmdir(parent);
}

static bool consists_of(const char *text, size_t count, const char *letters)
{
    return strspn(text, letters) == count && !text[count];
}

static bool is_suffix(const char *text, const char *start, size_t count, const char *letters)
{
    return strncmp(text, start, strlen(start)) == 0 && consists_of(text + strlen(start), count, letters);
}

static uint64_t read_word(const char *digits)
{
    uint64_t word = 0;
    for (int i = 0; i < WORD_DIGITS; i++)
        word = word << 4 | (digits[i] <= '9' ? digits[i] - '0' : digits[i] - 'a' + 10);
    return word;
}

bool jpi_is_shard_name(const char *name)
{
    return consists_of(name, 2, HEX);
}

bool jpi_read_content_name(const char *name, const char *shard, struct jpi_store_key *key)
{
    if (!consists_of(name, 2 * WORD_DIGITS, HEX) || strncmp(name, shard, 2) != 0)
        return false;
    key->content[0] = read_word(name);
    key->content[1] = read_word(name + WORD_DIGITS);
    return true;
}

enum jpi_file_kind jpi_read_file_name(const char *name, uint64_t *compiler)
{
    if (strspn(name, HEX) != WORD_DIGITS)
        return JPI_FOREIGN_FILE;
    *compiler = read_word(name);
    const char *suffix = name + WORD_DIGITS;
    return strcmp(suffix, JPI_ENTRY_SUFFIX) == 0                        ? JPI_ENTRY_FILE
           : is_suffix(suffix, JPI_TEMPORARY_SUFFIX, 6, DIGITS LETTERS) ? JPI_TEMPORARY_FILE
           : is_suffix(suffix, JPI_LEASE_SUFFIX, 1, DIGITS)             ? JPI_LEASE_FILE
                                                                        : JPI_FOREIGN_FILE;
}
