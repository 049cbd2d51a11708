/* All that decides a call's code, as nodes in one arena. Whatever may change from call to call without a
 * compile is kept apart, among the call's values, and a node holds only its offset there.
 *
 * The same call leaves the same bytes in the arena, so their hash is the key to its loaded module. */
#ifndef JPI_DESCRIPTION_H
#define JPI_DESCRIPTION_H

#include <stdint.h>
#include <string.h>

#include "lib/base/buffer.h"
#include "lib/src_templates/thread/number_interface.h"

enum { JPI_MOST_OPERANDS = 16, JPI_MOST_TYPES = 256, JPI_MOST_TEXTS = 1024, JPI_ARENA_BYTES = 128 * 1024 };

/* X(NAME, name) */
#define JPI_BUILTIN_OPS(X) \
    X(DEFAULT, default) \
    X(SUM, sum) \
    X(PRODUCT, product) \
    X(MINUS, minus) \
    X(MIN, min) \
    X(MAX, max) \
    X(ARG_MIN, arg_min) \
    X(ARG_MAX, arg_max) \
    X(AND, and) \
    X(OR, or) \
    X(XOR, xor) \
    X(EQUAL, equal) \
    X(NOT_EQUAL, not_equal) \
    X(LESS, less) \
    X(GREATER, greater) \
    X(IDENTITY, identity)

#define JPI_OP_ENUMERATOR(NAME, name) JPI_OP_##NAME,
enum jpi_op_kind { JPI_OP_INVALID, JPI_BUILTIN_OPS(JPI_OP_ENUMERATOR) JPI_OP_EXPRESSION, JPI_OP_FUNCTION };
extern const char *const jpi_builtin_names[JPI_OP_EXPRESSION]; /* "sum", by kind */

enum jpi_state_kind { JPI_NO_STATE, JPI_STATE_VALUE, JPI_STATE_ARRAY };
enum jpi_type_kind { JPI_TYPE_NUMBER, JPI_TYPE_USER, JPI_TYPE_INDEXED, JPI_TYPE_TUPLE };

enum jpi_view_kind {
    JPI_VIEW_NONE,
    JPI_VIEW_ARRAY,
    JPI_VIEW_STRIDED,
    JPI_VIEW_CONSTANT,
    JPI_VIEW_COUNTING,
    JPI_VIEW_DISCARD,
    JPI_VIEW_RESULT,
    JPI_VIEW_MAP,
    JPI_VIEW_MAP_OUTPUT,
    JPI_VIEW_ZIP,
    JPI_VIEW_ZIP_OUTPUT,
    JPI_VIEW_INDEXED,
    JPI_VIEW_REVERSE,
    JPI_VIEW_PERMUTE,
    JPI_VIEW_TRANSPOSE,
    JPI_VIEW_COUNTED,  /* in descriptors only: a call takes it apart */
    JPI_VIEW_BORROWED, /* likewise */
    JPI_VIEW_LIST      /* of an algorithm's own making, for thread/list.h */
};

/* The caller's string. Those that differ only in a byte order mark or in line ends are one text. */
struct jpi_text {
    const char *raw;
    uint64_t hash[2];
};

/* Padding would put junk into the key. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

/* Equal types are one node. */
struct jpi_type {
    enum jpi_type_kind kind;
    enum jp_number number;
    size_t size, align;
    const struct jpi_text *name, *source;
    const struct jpi_type *const *parts; /* a tuple's fields, an indexed value, or what a user's type uses */
    size_t count;
};

/* An operator in one use, with the types that it takes and gives there. */
struct jpi_op {
    enum jpi_op_kind kind;
    enum jpi_state_kind state_kind;
    uint8_t negated;
    uint8_t
        key_bytes; /* unless 0, a comparator is called on one item, and gives its keys as such an integer */
    uint16_t for_effects; /* its result is unused, and it may write to its bound array */
    uint32_t state_at;
    const struct jpi_text *name, *source;
    const struct jpi_type *state, *result;
    const struct jpi_type *work; /* what a built-in operator converts its operands to */
    const struct jpi_type *const *operands;
    size_t count;
    const char *argument; /* the call's argument that holds it, for messages */
    const struct jpi_op *previous;
};

struct jpi_view {
    enum jpi_view_kind kind;
    uint32_t at;
    const struct jpi_type *type;
    const struct jpi_op *op;
    const struct jpi_view *const *parts;
    size_t count;
};

/* What a template finds in its `call`: a view, an operator or a group of compile-time settings. */
struct jpi_member {
    const char *name; /* of settings, all their names with commas between */
    union {
        const struct jpi_view *view;
        const struct jpi_op *op;
        const unsigned *settings;
    };
    enum jpi_member_kind { JPI_MEMBER_VIEW, JPI_MEMBER_OP, JPI_MEMBER_SETTINGS } kind;
    uint32_t after_previous; /* in bytes, or 0 in the first: a warm call hashes all of this */
};

static inline const struct jpi_member *jpi_previous_member(const struct jpi_member *member)
{
    return member->after_previous ? (const struct jpi_member *)((const char *)member - member->after_previous)
                                  : NULL;
}

enum { JPI_MOST_KERNELS = 28 };

/* In a long list of kernels, divides it into four groups that take about as long to compile: see parts.h. */
#define JPI_CUT ""

static inline bool jpi_is_cut(const char *kernel)
{
    return !*kernel;
}

struct jpi_algorithm {
    const char *template_name;
    const char *kernels[JPI_MOST_KERNELS]; /* each a JPI_KERNEL, a function of the template, or a JPI_CUT */
};

enum jpi_argument_kind {
    JPI_ARGUMENT_UNSET,
    JPI_ARGUMENT_VALUE,
    JPI_ARGUMENT_POINTER,
    JPI_ARGUMENT_INPUT,
    JPI_ARGUMENT_OUTPUT,
    JPI_ARGUMENT_OPERATOR
};
#define JPI_ARGUMENT_MEMBER "argument" /* and its number */

/* What jp_launch runs. Each argument is a member of the call too. */
struct jpi_own_kernel {
    const struct jpi_text *name, *source;
    uint32_t block[3], cplusplus;
    const struct jpi_definition {
        const struct jpi_text *name;
        const struct jpi_type *type; /* NULL for a constant */
        int64_t value;
    } * definitions;
    const struct jpi_argument {
        uint64_t kind;
        const struct jpi_type *type; /* NULL for an operator */
    } * arguments;
    size_t definition_count, argument_count;
};

struct jpi_root {
    const char *function; /* the public one, with which the kernels' names start */
    const struct jpi_algorithm *algorithm;
    const struct jpi_own_kernel *own_kernel; /* NULL in our own algorithms */
    const struct jpi_member *last_member;
    const struct jpi_op *last_op;
    uint32_t threads;                   /* in a block */
    uint8_t resident[JPI_MOST_KERNELS]; /* each kernel's blocks that should fit on a compute unit */
    uint32_t value_bytes;
    uint16_t staged;      /* the values go through scratch, not with the kernel's argument */
    uint16_t reads_count; /* from the device's memory, so the module has the kernel save_count */
    uint64_t texts_hash[2];
};

#pragma GCC diagnostic pop

/* A counted call uses that kernel for its results. */
static inline bool jpi_has_stage_values(const struct jpi_root *root)
{
    return root->staged || root->reads_count;
}

struct jpi_description {
    struct jpi_root root;
    unsigned char arena[JPI_ARENA_BYTES];
    size_t arena_used, text_count, type_count;
    struct jpi_text texts[JPI_MOST_TEXTS];
    const struct jpi_type *types[JPI_MOST_TYPES]; /* all but numbers, each after its parts */
};

void jpi_description_reset(struct jpi_description *description, const char *function,
                           const struct jpi_algorithm *algorithm);
void jpi_description_key(const struct jpi_description *description, uint64_t key[2]);

/* These give NULL when there is no room. */
static inline void *jpi_new_node(struct jpi_description *description, size_t size)
{
    if (size > JPI_ARENA_BYTES - description->arena_used)
        return NULL;
    description->arena_used += size;
    return description->arena + description->arena_used - size;
}

static inline const void *jpi_keep(struct jpi_description *description, const void *node, size_t size)
{
    void *kept = jpi_new_node(description, size);
    return kept && size ? memcpy(kept, node, size) : kept;
}

const struct jpi_text *jpi_keep_text(struct jpi_description *description, const char *raw);
const struct jpi_type *jpi_keep_type(struct jpi_description *description, struct jpi_type type);

size_t jpi_type_index(const struct jpi_description *description, const struct jpi_type *type); /* no number */

static inline bool jpi_is_snippet(const struct jpi_op *op)
{
    return op->kind >= JPI_OP_EXPRESSION;
}

/* Of the built-in operators, those that give what they take: not the comparisons, nor JP_IDENTITY. */
static inline bool jpi_computes(enum jpi_op_kind kind)
{
    return kind >= JPI_OP_SUM && kind <= JPI_OP_XOR;
}

#endif
