/* gcc's attributes. Those that change no result are ignored, and so are C23's. */
#include "lib/base/sizes.h"
#include "lib/c/parser.h"

enum { LARGEST_ALIGNMENT = 1 << 28, USUAL_ALIGNMENT = 16 };

uint32_t jpc_alignment(struct jpc_parser *parser, const struct jpc_expression *value)
{
    if (value->integer > LARGEST_ALIGNMENT || value->integer & (value->integer - 1))
        jpc_fail_at(parser->program, value->location, "this must be a power of two, up to 2^28");
    return value->integer;
}

/* Without the underscores that may stand around it. */
static const char *word_of(struct jpc_parser *parser)
{
    if (!parser->at->name)
        jpc_expected(parser, "a name");
    const struct jpc_name *name = jpc_advance(parser)->name;
    bool is_wrapped = name->length > 4 && strncmp(name->text, "__", 2) == 0 &&
                      strcmp(name->text + name->length - 2, "__") == 0;
    return is_wrapped ? jpc_copy_string(parser->program, name->text + 2, name->length - 4) : name->text;
}

static uint32_t mode_bytes(struct jpc_parser *parser)
{
    static const char *const modes[] = {" QI byte ", " HI ", " SI ", " DI word pointer ", " TI "};
    const char *mode = word_of(parser);
    for (size_t i = 0; i < JPI_COUNT(modes); i++)
        if (jpc_is_among(mode, strlen(mode), modes[i]))
            return 1 << i;
    jpc_fail(parser->program, "mode '%s' is not supported", mode);
}

/* Gives whether it has read them. */
static bool read_operands(struct jpc_parser *parser, const char *word, struct jpc_attributes *attributes)
{
    if (!jpc_is_among(word, strlen(word), " aligned vector_size mode alias "))
        return false;
    jpc_expect(parser, "(");
    if (strcmp(word, "aligned") == 0)
        attributes->align = jpi_max(attributes->align, jpc_alignment(parser, jpc_integer_constant(parser)));
    else if (strcmp(word, "vector_size") == 0)
        attributes->vector_bytes = jpc_alignment(parser, jpc_integer_constant(parser));
    else if (strcmp(word, "mode") == 0)
        attributes->mode_bytes = mode_bytes(parser);
    else
        attributes->alias = jpc_name(parser->program, jpc_string(&jpc_string_literal(parser)->image));
    jpc_expect(parser, ")");
    return true;
}

static void attribute(struct jpc_parser *parser, struct jpc_attributes *attributes)
{
    const char *word = word_of(parser);
    if (jpc_is_among(word, strlen(word), " scalar_storage_order ms_struct ext_vector_type "))
        jpc_fail(parser->program, "attribute '%s' is not supported", word);
    attributes->is_packed |= strcmp(word, "packed") == 0;
    attributes->is_weak |= strcmp(word, "weak") == 0;
    attributes->never_returns |= strcmp(word, "noreturn") == 0;
    attributes->is_constructor |= strcmp(word, "constructor") == 0;
    attributes->has_cleanup |= strcmp(word, "cleanup") == 0;
    if (strcmp(word, "always_inline") == 0)
        attributes->inlining = JPC_ALWAYS_INLINE;
    if (strcmp(word, "noinline") == 0)
        attributes->inlining = JPC_NEVER_INLINE;
    if (!jpc_sees(parser, "(") && strcmp(word, "aligned") == 0)
        attributes->align = jpi_max(attributes->align, USUAL_ALIGNMENT);
    if (jpc_sees(parser, "(") && !read_operands(parser, word, attributes))
        jpc_skip_brackets(parser);
}

bool jpc_attributes(struct jpc_parser *parser, struct jpc_attributes *attributes)
{
    for (const struct jpc_token *first = parser->at;;) {
        if (jpc_sees(parser, "[") && jpc_is(parser->at + 1, "[")) {
            jpc_skip_brackets(parser);
            continue;
        }
        if (!jpc_accept(parser, "__attribute__"))
            return parser->at != first;
        jpc_expect(parser, "(");
        jpc_expect(parser, "(");
        do
            if (parser->at->name)
                attribute(parser, attributes);
        while (jpc_accept(parser, ","));
        jpc_expect(parser, ")");
        jpc_expect(parser, ")");
    }
}
