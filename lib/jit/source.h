/* A module's source text, and what each part of it stands for. Every part that can fail to compile follows
 * a #line with a label of its own, by which the compiler's log leads back to it. */
#ifndef JPI_SOURCE_H
#define JPI_SOURCE_H

#include "lib/backend/backend.h"
#include "lib/jit/snippet.h"

#define JPI_LABEL "jp_part_"

/* What the numbers of a failed jp::found mean. */
enum jpi_finding { JPI_FINDS_NOTHING, JPI_FINDS_LAYOUT, JPI_FINDS_NUMBER, JPI_FINDS_COUNT };

struct jpi_part {
    const struct jpi_snippet *snippet; /* NULL for a check of ours */
    jp_status status;
    enum jpi_finding finding;
    size_t words_at; /* in `words`: a snippet's owner, or a check's message */
};

struct jpi_source {
    const struct jpi_description *description;
    struct jpi_buffer text;
    struct jpi_buffer parts, words;
    struct jpi_snippet *snippets; /* one for each of the description's texts */
};

/* Leaves a source to be freed, whether or not it fails. */
jp_status jpi_compose(struct jpi_source *source, const struct jpi_description *description,
                      const struct jpi_target *target);
void jpi_source_free(struct jpi_source *source);

/* Turns a compiler's log into a status and a message about the caller's types and operators. */
jp_status jpi_diagnose(const struct jpi_source *source, const char *log);

/* The rest is for composing. */

JPI_PRINTF(3)
void jpi_begin_part(struct jpi_source *source, struct jpi_part part, const char *format, ...);
jp_status jpi_fail_in_snippet(const struct jpi_snippet *snippet, const char *owner, size_t offset,
                              const char *cause, int cause_length);

/* A type's name in generated code, and an operator's in generated code and in messages. */
struct jpi_alias {
    char text[200];
};
struct jpi_alias jpi_type_alias(const struct jpi_source *source, const struct jpi_type *type);
struct jpi_alias jpi_op_alias(const struct jpi_source *source, const struct jpi_op *op);
struct jpi_alias jpi_op_owner(const struct jpi_op *op);
#define JPI_TYPE_ALIAS(source, type) (jpi_type_alias(source, type).text)
#define JPI_OP_ALIAS(source, op) (jpi_op_alias(source, op).text)

/* The user's code, with an alias for every type and every snippet's function. */
jp_status jpi_compose_snippets(struct jpi_source *source, enum jpi_platform platform);

/* For a description with a kernel of the caller's: what the toolkit must know beforehand; the kernel's
 * source, unless it has been composed as a type's; and after the call's struct, checks and the function that
 * runs it. */
void jpi_compose_block_shape(struct jpi_source *source);
void jpi_compose_own_source(struct jpi_source *source, const struct jpi_snippet *snippet);
void jpi_compose_own_entry(struct jpi_source *source);
struct jpi_alias jpi_kernel_owner(const struct jpi_own_kernel *kernel);

/* A bit for each built-in type that this one converts to with no loss of range. */
uint32_t jpi_lossless_targets(const struct jpi_type *type);
void jpi_check_type(struct jpi_source *source, const struct jpi_type *type);
void jpi_check_op(struct jpi_source *source, const struct jpi_op *op);
void jpi_check_zip(struct jpi_source *source, const struct jpi_view *zip, const char *argument,
                   size_t serial);

#endif
