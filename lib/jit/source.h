/* A module's source text, and what each part of it stands for. Every part that a vendor's compiler may refuse
 * follows a #line with a label of its own, by which the compiler's log leads back to it. */
#ifndef JPI_SOURCE_H
#define JPI_SOURCE_H

#include "lib/backend/backend.h"
#include "lib/c/sort_key.h"
#include "lib/jit/description.h"
#include "lib/jit/headers.h"

#define JPI_LABEL "jp_part_"
#define JPI_CHECK_LABEL JPI_LABEL "check"

/* What the numbers of a failed jp::found mean. */
enum jpi_finding { JPI_FINDS_NOTHING, JPI_FINDS_NUMBER, JPI_FINDS_COUNT };

/* Something about a kernel in C++, which only its compiler can tell. */
struct jpi_check {
    jp_status status;
    enum jpi_finding finding;
    const char *message;
};

struct jpi_source {
    const struct jpi_description *description;
    const struct jpi_target *target;
    struct jpi_buffer text;
    size_t cuts; /* between groups of kernels that may be compiled apart */
    /* The user's code, or NULL if the call has none and no types but numbers. It holds all that follows. */
    struct jpi_c_program *program;
    struct jpi_c_text before_call, after_call; /* its C++, around the call's struct */
    bool needs_library;
    JPI_C_LIST(struct jpi_check) checks;
    const struct jpi_c_file *cplusplus;          /* a kernel's text */
    JPI_C_LIST(struct jpi_insertion) insertions; /* into that, in order */
};

struct jpi_insertion {
    uint32_t offset;
    const char *text;
};

/* Leaves a source to be freed, whether or not it fails. */
jp_status jpi_compose(struct jpi_source *source, const struct jpi_description *description,
                      const struct jpi_target *target, struct jpi_headers *headers);
void jpi_source_free(struct jpi_source *source);

/* Turns a compiler's log into a status and a message about the caller's types and operators. */
jp_status jpi_diagnose(const struct jpi_source *source, const char *log);

/* Reads the description's types, and gives the layout of one of them, whatever size it was given. With a
 * member, it gives that one's offset too. */
struct jpi_layout {
    size_t size, align, offset;
};
jp_status jpi_find_layout(const struct jpi_description *description, const struct jpi_target *target,
                          struct jpi_headers *headers, const struct jpi_type *type, const char *member,
                          struct jpi_layout *layout);

/* Fails only if the comparator cannot be read. */
struct jpi_found_key {
    struct jpi_c_sort_key key; /* with no bits if there is none */
    char obstacle[100];        /* then why, to follow "the comparator" */
};
jp_status jpi_find_sort_key(const struct jpi_description *description, const struct jpi_target *target,
                            struct jpi_headers *headers, const struct jpi_op *less,
                            struct jpi_found_key *found);

/* Fills in the result, as jp_result_type gives it, for a snippet among the description's operators. */
struct jpi_inference {
    const struct jpi_op *op;
    const void *untyped_state; /* or NULL */
    const struct jpi_type *result;
};
jp_status jpi_find_result_type(const struct jpi_description *description, const struct jpi_target *target,
                               struct jpi_headers *headers, struct jpi_inference *inference);

/* The rest is for composing. */

/* A type's name in generated code, and an operator's in generated code and in messages. */
struct jpi_alias {
    char text[200];
};
struct jpi_alias jpi_type_alias(const struct jpi_source *source, const struct jpi_type *type);
struct jpi_alias jpi_op_alias(const struct jpi_source *source, const struct jpi_op *op);
struct jpi_alias jpi_op_owner(const struct jpi_op *op);
/* A kernel's name in its module, as profilers show it: "jp_sort__onesweep". */
struct jpi_alias jpi_entry_name(const struct jpi_root *root, const char *kernel);
#define JPI_TYPE_ALIAS(source, type) (jpi_type_alias(source, type).text)
#define JPI_OP_ALIAS(source, op) (jpi_op_alias(source, op).text)

/* A zip's struct of members is jp_members and this number. */
static inline size_t jpi_zip_number(const struct jpi_source *source, const struct jpi_view *zip)
{
    return (const unsigned char *)zip - source->description->arena;
}

/* Reads and checks the user's code, and prints it with an alias for every type and every snippet's function.
 */
jp_status jpi_compose_snippets(struct jpi_source *source, const struct jpi_target *target,
                               struct jpi_headers *headers);
/* What the toolkit must know before it is read. */
void jpi_compose_block_shape(struct jpi_source *source);

#endif
