/* The names of a cache's files. docs/cache.md draws the tree. */
#ifndef JPI_LAYOUT_H
#define JPI_LAYOUT_H

#include <limits.h>

#include "cache/entry.h"

/* A change of layout or of format takes a new number, so that no two versions read each other's files. */
#define JPI_ANY_LAYOUT "kernels-v"
#define JPI_LAYOUT JPI_ANY_LAYOUT "1"
#define JPI_TALLY JPI_LAYOUT "/tally"

#define JPI_ENTRY_SUFFIX ".jpk"
#define JPI_TEMPORARY_SUFFIX ".tmp-" /* and six letters or digits */
#define JPI_LEASE_SUFFIX ".lease-"   /* and a digit */

/* These give false, with errno set, if the path is too long. */
bool jpi_join(char path[PATH_MAX], const char *directory, const char *name);
bool jpi_content_path(char path[PATH_MAX], const char *directory, const struct jpi_store_key *key);
bool jpi_file_path(char path[PATH_MAX], const char *directory, const struct jpi_store_key *key,
                   const char *suffix);

/* Runs `create`, which gives -1 on failure, and makes the path's directories if it needs them. */
int jpi_create_below(char *path, int (*create)(char *path, const void *user), const void *user);
void jpi_remove_parent_if_empty(const char *path);

bool jpi_is_shard_name(const char *name);
bool jpi_read_content_name(const char *name, const char *shard, struct jpi_store_key *key);
enum jpi_file_kind { JPI_FOREIGN_FILE, JPI_ENTRY_FILE, JPI_TEMPORARY_FILE, JPI_LEASE_FILE };
enum jpi_file_kind jpi_read_file_name(const char *name, uint64_t *compiler);

#endif
