/* A program is all the C of one module: its memory, its names, and the error that ended the work on it.
 *
 * Every function here that takes a program may fail, which jumps back to jpc_try. Nothing leaks, because all
 * memory is the program's. */
#ifndef JPC_PROGRAM_H
#define JPC_PROGRAM_H

#include <setjmp.h>
#include <stdint.h>
#include <string.h>

#include "lib/base/error.h"

/* The limits that docs/snippets.md states. */
enum {
    JPC_DEEPEST_NESTING = 256,
    JPC_DEEPEST_EXPRESSION = 1024,
    JPC_DEEPEST_INCLUDE = 200,
    JPC_MOST_TOKENS = 4 << 20,
    JPC_MOST_STEPS = 32 << 20,
    JPC_MOST_BYTES = 1 << 30,
    JPC_LARGEST_TABLE = 16 << 20
};

#define JPC_LIST(T) \
    struct { \
        T *items; \
        size_t count, capacity; \
    }

/* `value` must not change the list. */
#define JPC_PUSH(program, list, ...) \
    ((list).count == (list).capacity \
         ? (void)((list).items = jpc_grow(program, (list).items, &(list).capacity, sizeof *(list).items)) \
         : (void)0, \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)
#define JPC_LAST(list) ((list).items[(list).count - 1])
#define JPC_RELEASE(program, list) jpc_release(program, (list).items, (list).capacity * sizeof *(list).items)
#define JPC_NEW(program, T, ...) ((T *)jpc_copy(program, &(T){__VA_ARGS__}, sizeof(T)))

/* Growing text in the program's memory, always followed by a NUL. */
struct jpc_text {
    char *items;
    size_t count, capacity;
};

struct jpc_file {
    const char *text;   /* with plain line ends */
    const char *name;   /* as it was included, or NULL for a snippet */
    const char *owner;  /* for messages: whose snippet it is, or included it */
    const char *label;  /* for #line */
    const void *handle; /* from the header's finder */
};

struct jpc_location {
    const struct jpc_file *file; /* NULL for nowhere */
    uint32_t offset, line;
};

/* Equal identifiers have one name. */
struct jpc_name {
    const char *text;
    uint32_t length, hash;
    const char *keyword; /* its standard spelling, if it is one */
    struct jpc_macro *macro;
    const char *declaration; /* the library's, which is parsed if the name is ever looked up */
    bool is_type_parameter;  /* see source.h */
    struct jpc_name *next;
};

struct jpc_header {
    const char *name, *text; /* NULL if there is none */
    size_t size;
    const void *handle;
};

struct jpc_options {
    /* `includer` is the handle of the header that holds the #include, or NULL. A failure leaves its message
     * for jp_last_error. */
    jp_status (*find_header)(void *finder, const void *includer, const char *name, bool quoted,
                             struct jpc_header *found);
    void *finder;
    const char *label;       /* begins each file's label, before its number */
    bool short_long_double;  /* it is a double */
    bool lacks_printf;       /* so that a call of it is refused */
    bool guards_operators;   /* those that snippet/amd_guards.h has are printed as calls */
    bool guards_comparisons; /* so are those of floats, as in snippet/nvidia_guards.h */
    bool keeps_member_names; /* for C++ that is written by hand */
};

struct jpc_program {
    struct jpc_options options;

    struct jpc_chunk *chunks;
    char *free;
    size_t free_bytes, bytes;
    void *released[32]; /* a list of blocks for each power of two */

    struct jpc_name **names;
    size_t name_count, name_buckets;
    struct jpc_entry *entries;
    size_t entry_count, entry_capacity;

    JPC_LIST(const struct jpc_file *) files;
    JPC_LIST(struct jpc_macro_change) macro_changes;
    JPC_LIST(struct jpc_record *) records; /* in the order of their completion */
    JPC_LIST(struct jpc_symbol *) reached; /* functions and static variables */
    JPC_LIST(struct jpc_failure) failures; /* assertions and aborts that are reached */
    size_t visited;                        /* of `reached` */
    JPC_LIST(struct jpc_record *) spelled; /* the records that the printed text names */
    struct jpc_text type_names;            /* what declares the names of those and of other types */
    struct jpc_scope *library;
    const struct jpc_symbol *constructor; /* the first function that would run before main */
    const struct jpc_symbol *function;    /* being read or reached, for the chain of calls */
    struct jpc_location here;             /* of what is being built */
    uint32_t declarations, serial, counter;
    size_t nesting, tokens, steps;

    jmp_buf *escape;
    struct jpc_error {
        jp_status status;
        struct jpc_location location;
        const struct jpc_symbol *function;
        char cause[600];
    } error;
};

/* NULL without memory. */
struct jpc_program *jpc_create(struct jpc_options options);
void jpc_destroy(struct jpc_program *program);

/* Runs `work`, and gives the status of its failure, which is then in the program's `error`. Calls may nest.
 */
jp_status jpc_try(struct jpc_program *program, void (*work)(struct jpc_program *, void *), void *argument);

#define JPC_NORETURN __attribute__((noreturn))
JPC_NORETURN JPI_PRINTF(4) void jpc_refuse(struct jpc_program *program, jp_status status,
                                           struct jpc_location location, const char *format, ...);
#define jpc_fail_at(program, location, ...) jpc_refuse(program, JP_ERROR_COMPILE, location, __VA_ARGS__)
#define jpc_fail(program, ...) jpc_fail_at(program, (program)->here, __VA_ARGS__)
JPC_NORETURN void jpc_fail_again(struct jpc_program *program, const struct jpc_error *error);

/* Every recursion that the text can drive stands between these. */
void jpc_enter(struct jpc_program *program, struct jpc_location location);
static inline void jpc_leave(struct jpc_program *program)
{
    program->nesting--;
}
/* For work that a short text can multiply. */
void jpc_spend(struct jpc_program *program, size_t steps);

void *jpc_allocate(struct jpc_program *program, size_t size); /* zeroed */
void *jpc_copy(struct jpc_program *program, const void *bytes, size_t size);
char *jpc_copy_string(struct jpc_program *program, const char *text, size_t length);
JPI_PRINTF(2) char *jpc_format(struct jpc_program *program, const char *format, ...);
void *jpc_grow(struct jpc_program *program, void *items, size_t *capacity, size_t item_size);
void jpc_release(struct jpc_program *program, void *items, size_t size); /* what jpc_grow gave */

void jpc_append(struct jpc_program *program, struct jpc_text *text, const char *bytes, size_t size);
JPI_PRINTF(3) void jpc_print(struct jpc_program *program, struct jpc_text *text, const char *format, ...);
void jpc_vprint(struct jpc_program *program, struct jpc_text *text, const char *format, va_list arguments);
static inline const char *jpc_string(const struct jpc_text *text)
{
    return text->items ? text->items : "";
}

struct jpc_name *jpc_intern(struct jpc_program *program, const char *text, size_t length);
static inline struct jpc_name *jpc_name(struct jpc_program *program, const char *text)
{
    return jpc_intern(program, text, strlen(text));
}

/* One table serves every scope, struct and cache, each of which is an `owner`. */
void *jpc_get(const struct jpc_program *program, const void *owner, const void *key);
void jpc_put(struct jpc_program *program, const void *owner, const void *key, const void *value);

#endif
