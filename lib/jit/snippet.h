/* Turns the user's C into C++ that hipRTC, NVRTC and the host's compiler all read alike. Lines stay where
 * they are. */
#ifndef JPI_SNIPPET_H
#define JPI_SNIPPET_H

#include "lib/jit/description.h"

struct jpi_snippet {
    struct jpi_buffer original; /* with plain line ends */
    struct jpi_buffer text;
    struct jpi_buffer origins; /* a size_t for each byte of text: its offset in the original */
    struct jpi_buffer macros;  /* the set of names that it defines or undefines */
    const char *fault;         /* why it cannot compile, or NULL */
    size_t fault_at;
    /* These are set beforehand. */
    bool of_kernel;
    bool cplusplus; /* keeps all but comments, includes and a GPU's words as they are */
};

struct jpi_position {
    unsigned long line, column; /* from 1; a column counts bytes */
};

/* These run in turn, and give false without memory. */
bool jpi_snippet_rewrite(struct jpi_snippet *snippet, const struct jpi_text *text);
/* `structs` gathers the members of the structs that snippets declare. */
bool jpi_order_designators(struct jpi_snippet *snippet, struct jpi_buffer *structs);
/* `inherited` is the set of functions that it can see. Its own join `defined`, unless that is NULL. */
bool jpi_settle_functions(struct jpi_snippet *snippet, const struct jpi_buffer *inherited,
                          struct jpi_buffer *defined);
/* Puts JPI_OWN_MACRO before the inherited macros that it changes, so that other snippets keep theirs. */
bool jpi_rename_macros(struct jpi_snippet *snippet, const struct jpi_buffer *inherited);
#define JPI_OWN_MACRO "jp_own_"
/* For AMD, whose compiler gets some operators wrong. */
bool jpi_guard_operators(struct jpi_snippet *snippet);
/* For a kernel: tells the CPU where lanes part and join. */
bool jpi_mark_votes(struct jpi_snippet *snippet);

void jpi_snippet_free(struct jpi_snippet *snippet);

/* Appends the text with some declarations blank. Those that depend on the operands' types are kept only if
 * `function` needs them, and the others only if it is NULL. */
void jpi_append_declarations(struct jpi_buffer *to, const struct jpi_snippet *snippet, const char *function);

/* The offset in the original of a position in the rewritten text. Past the end, that of the last word. */
size_t jpi_snippet_origin(const struct jpi_snippet *snippet, struct jpi_position position);
struct jpi_position jpi_position_of(const char *text, size_t offset);

/* Appends an identifier as the rewritten text spells it. */
void jpi_append_identifier(struct jpi_buffer *buffer, const char *word, size_t length);

#endif
