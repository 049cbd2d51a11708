/* A program is all the C of one module: its memory, its names, and the error that ended the work on it.
 *
 * Every function here that takes a program may fail, which jumps back to jpi_c_try. Nothing leaks, because
 * all memory is the program's. */
#ifndef JPI_C_PROGRAM_H
#define JPI_C_PROGRAM_H

#include <setjmp.h>
#include <stdint.h>
#include <string.h>

#include "lib/base/error.h"

/* The limits that docs/snippets.md states. */
enum {
    JPI_C_DEEPEST_NESTING = 256,
    JPI_C_DEEPEST_EXPRESSION = 1024,
    JPI_C_DEEPEST_INCLUDE = 200,
    JPI_C_MOST_TOKENS = 4 << 20,
    JPI_C_MOST_STEPS = 32 << 20,
    JPI_C_MOST_BYTES = 1 << 30,
    JPI_C_LARGEST_TABLE = 16 << 20
};

#define JPI_C_LIST(T) \
    struct { \
        T *items; \
        size_t count, capacity; \
    }

/* `value` must not change the list. */
#define JPI_C_PUSH(program, list, ...) \
    ((list).count == (list).capacity \
         ? (void)((list).items = jpi_c_grow(program, (list).items, &(list).capacity, sizeof *(list).items)) \
         : (void)0, \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)
#define JPI_C_LAST(list) ((list).items[(list).count - 1])
#define JPI_C_RELEASE(program, list) \
    jpi_c_release(program, (list).items, (list).capacity * sizeof *(list).items)
#define JPI_C_NEW(program, T, ...) ((T *)jpi_c_copy(program, &(T){__VA_ARGS__}, sizeof(T)))

/* Growing text in the program's memory, always followed by a NUL. */
struct jpi_c_text {
    char *items;
    size_t count, capacity;
};

struct jpi_c_file {
    const char *text;   /* with plain line ends */
    const char *name;   /* as it was included, or NULL for a snippet */
    const char *owner;  /* for messages: whose snippet it is, or included it */
    const char *label;  /* for #line */
    const void *handle; /* from the header's finder */
};

struct jpi_c_location {
    const struct jpi_c_file *file; /* NULL for nowhere */
    uint32_t offset, line;
};

/* Equal identifiers have one name. */
struct jpi_c_name {
    const char *text;
    uint32_t length, hash;
    const char *keyword; /* its standard spelling, if it is one */
    struct jpi_c_macro *macro;
    const char *declaration; /* the library's, which is parsed if the name is ever looked up */
    bool is_type_parameter;  /* see source.h */
    struct jpi_c_name *next;
};

struct jpi_c_header {
    const char *name, *text; /* NULL if there is none */
    size_t size;
    const void *handle;
};

struct jpi_c_options {
    /* `includer` is the handle of the header that holds the #include, or NULL. A failure leaves its message
     * for jp_last_error. */
    jp_status (*find_header)(void *finder, const void *includer, const char *name, bool quoted,
                             struct jpi_c_header *found);
    void *finder;
    const char *label;       /* begins each file's label, before its number */
    bool short_long_double;  /* it is a double */
    bool lacks_printf;       /* so that a call of it is refused */
    bool guards_operators;   /* those that snippet/amd_guards.h has are printed as calls */
    bool guards_comparisons; /* so are those in snippet/nvidia_guards.h */
    bool guards_products;    /* of floats are printed inside JP_UNFUSED */
    bool guards_for_host;    /* casts that mislead g++, and -0, are printed as calls */
    bool keeps_member_names; /* for C++ that is written by hand */
};

struct jpi_c_program {
    struct jpi_c_options options;

    struct jpi_c_chunk *chunks;
    char *free;
    size_t free_bytes, bytes;
    void *released[32]; /* a list of blocks for each power of two */

    struct jpi_c_name **names;
    size_t name_count, name_buckets;
    struct jpi_c_entry *entries;
    size_t entry_count, entry_capacity;

    JPI_C_LIST(const struct jpi_c_file *) files;
    JPI_C_LIST(struct jpi_c_macro_change) macro_changes;
    JPI_C_LIST(struct jpi_c_record *) records; /* in the order of their completion */
    JPI_C_LIST(struct jpi_c_symbol *) reached; /* functions and static variables */
    JPI_C_LIST(struct jpi_c_failure) failures; /* assertions and aborts that are reached */
    size_t visited;                            /* of `reached` */
    JPI_C_LIST(struct jpi_c_record *) spelled; /* the records that the printed text names */
    struct jpi_c_text type_names;              /* what declares the names of those and of other types */
    struct jpi_c_scope *library;
    const struct jpi_c_symbol *constructor; /* the first function that would run before main */
    const struct jpi_c_symbol *function;    /* being read or reached, for the chain of calls */
    struct jpi_c_location here;             /* of what is being built */
    uint32_t declarations, serial, counter;
    bool addresses_locals; /* what is reached indexes a local array, or points to a local variable */
    size_t nesting, tokens, steps;
    /* What is reached takes a pointer to a packed member, so any pointer may be such. x86 does not mind. */
    bool has_misaligned_pointers;

    jmp_buf *escape;
    struct jpi_c_error {
        jp_status status;
        struct jpi_c_location location;
        const struct jpi_c_symbol *function;
        char cause[600];
    } error;
};

/* NULL without memory. */
struct jpi_c_program *jpi_c_create(struct jpi_c_options options);
void jpi_c_destroy(struct jpi_c_program *program);

/* Runs `work`, and gives the status of its failure, which is then in the program's `error`. Calls may nest.
 */
jp_status jpi_c_try(struct jpi_c_program *program, void (*work)(struct jpi_c_program *, void *),
                    void *argument);

#define JPI_C_NORETURN __attribute__((noreturn))
JPI_C_NORETURN JPI_PRINTF(4) void jpi_c_refuse(struct jpi_c_program *program, jp_status status,
                                               struct jpi_c_location location, const char *format, ...);
#define jpi_c_fail_at(program, location, ...) jpi_c_refuse(program, JP_ERROR_COMPILE, location, __VA_ARGS__)
#define jpi_c_fail(program, ...) jpi_c_fail_at(program, (program)->here, __VA_ARGS__)
JPI_C_NORETURN void jpi_c_fail_again(struct jpi_c_program *program, const struct jpi_c_error *error);

/* Every recursion that the text can drive stands between these. */
void jpi_c_enter(struct jpi_c_program *program, struct jpi_c_location location);
static inline void jpi_c_leave(struct jpi_c_program *program)
{
    program->nesting--;
}
/* For work that a short text can multiply. */
void jpi_c_spend(struct jpi_c_program *program, size_t steps);

void *jpi_c_allocate(struct jpi_c_program *program, size_t size); /* zeroed */
void *jpi_c_copy(struct jpi_c_program *program, const void *bytes, size_t size);
char *jpi_c_copy_string(struct jpi_c_program *program, const char *text, size_t length);
JPI_PRINTF(2) char *jpi_c_format(struct jpi_c_program *program, const char *format, ...);
void *jpi_c_grow(struct jpi_c_program *program, void *items, size_t *capacity, size_t item_size);
void jpi_c_release(struct jpi_c_program *program, void *items, size_t size); /* what jpi_c_grow gave */

void jpi_c_append(struct jpi_c_program *program, struct jpi_c_text *text, const char *bytes, size_t size);
JPI_PRINTF(3)
void jpi_c_print(struct jpi_c_program *program, struct jpi_c_text *text, const char *format, ...);
void jpi_c_vprint(struct jpi_c_program *program, struct jpi_c_text *text, const char *format,
                  va_list arguments);
static inline const char *jpi_c_string(const struct jpi_c_text *text)
{
    return text->items ? text->items : "";
}

struct jpi_c_name *jpi_c_intern(struct jpi_c_program *program, const char *text, size_t length);
static inline struct jpi_c_name *jpi_c_name(struct jpi_c_program *program, const char *text)
{
    return jpi_c_intern(program, text, strlen(text));
}

/* One table serves every scope, struct and cache, each of which is an `owner`. */
void *jpi_c_get(const struct jpi_c_program *program, const void *owner, const void *key);
void jpi_c_put(struct jpi_c_program *program, const void *owner, const void *key, const void *value);

#endif
