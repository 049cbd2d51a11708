/* The headers that a context's snippets may include. */
#ifndef JPI_HEADERS_H
#define JPI_HEADERS_H

#include "lib/c/program.h"

struct jpi_header {
    struct jpi_header *next;
    char *name; /* that it was given, or a file's real path */
    bool is_file;
    struct jpi_buffer text;
};

/* An #include and what it found, which is all that a record needs to find the same again. */
struct jpi_include {
    uint64_t description[2];
    const struct jpi_header *includer, *found; /* the first is NULL for a snippet */
    char *name;
    bool is_quoted;
};

struct jpi_headers {
    struct jpi_header *all;
    struct jpi_buffer directories; /* each with its NUL */
    struct jpi_buffer sought;   /* likewise the names that were looked for in vain, or found in a directory */
    struct jpi_buffer includes; /* of struct jpi_include */
    /* Joins the key of each call with a snippet. It changes when an #include might find something else. */
    uint64_t generation;
    uint64_t description[2]; /* the key of the call that is being composed */
    /* While a record is replayed, these are all that there is. */
    const struct jpi_include *recorded;
    size_t recorded_count;
};

jp_status jpi_add_header(struct jpi_headers *headers, const char *name, const char *text);
jp_status jpi_add_include_directory(struct jpi_headers *headers, const char *directory);
/* For jpi_c_options. */
jp_status jpi_find_header(void *headers, const void *includer, const char *name, bool quoted,
                          struct jpi_c_header *found);
void jpi_headers_free(struct jpi_headers *headers);

#endif
