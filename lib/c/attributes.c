/* gcc's attributes. Those that change no result are ignored, as all of C23's own are. */
#include "lib/base/sizes.h"
#include "lib/c/parser.h"

enum { LARGEST_ALIGNMENT = 1 << 28, USUAL_ALIGNMENT = 16 };

uint32_t jpi_c_alignment(struct jpi_c_parser *parser, const struct jpi_c_expression *value)
{
    if (value->integer > LARGEST_ALIGNMENT || value->integer & (value->integer - 1))
        jpi_c_fail_at(parser->program, value->location, "this must be a power of two, up to 2^28");
    return value->integer;
}

/* Without the underscores that may stand around it. */
static const char *word_of(struct jpi_c_parser *parser)
{
    if (!parser->at->name)
        jpi_c_expected(parser, "a name");
    const struct jpi_c_name *name = jpi_c_advance(parser)->name;
    bool is_wrapped = name->length > 4 && strncmp(name->text, "__", 2) == 0 &&
                      strcmp(name->text + name->length - 2, "__") == 0;
    return is_wrapped ? jpi_c_copy_string(parser->program, name->text + 2, name->length - 4) : name->text;
}

static uint32_t mode_bytes(struct jpi_c_parser *parser)
{
    static const char *const modes[] = {" QI byte ", " HI ", " SI ", " DI word pointer ", " TI "};
    const char *mode = word_of(parser);
    for (size_t i = 0; i < JPI_COUNT(modes); i++)
        if (jpi_c_is_among(mode, strlen(mode), modes[i]))
            return 1 << i;
    jpi_c_fail(parser->program, "mode '%s' is not supported", mode);
}

/* Gives whether it has read them. */
static bool read_operands(struct jpi_c_parser *parser, const char *word, struct jpi_c_attributes *attributes)
{
    if (!jpi_c_is_among(word, strlen(word), " aligned vector_size mode alias "))
        return false;
    jpi_c_expect(parser, "(");
    if (strcmp(word, "aligned") == 0)
        attributes->align =
            jpi_max(attributes->align, jpi_c_alignment(parser, jpi_c_integer_constant(parser)));
    else if (strcmp(word, "vector_size") == 0)
        attributes->vector_bytes = jpi_c_alignment(parser, jpi_c_integer_constant(parser));
    else if (strcmp(word, "mode") == 0)
        attributes->mode_bytes = mode_bytes(parser);
    else
        attributes->alias = jpi_c_name(parser->program, jpi_c_string(&jpi_c_string_literal(parser)->image));
    jpi_c_expect(parser, ")");
    return true;
}

static void attribute(struct jpi_c_parser *parser, struct jpi_c_attributes *attributes)
{
    const char *word = word_of(parser);
    if (jpi_c_is_among(word, strlen(word), " scalar_storage_order ms_struct ext_vector_type "))
        jpi_c_fail(parser->program, "attribute '%s' is not supported", word);
    attributes->is_packed |= strcmp(word, "packed") == 0;
    attributes->is_weak |= strcmp(word, "weak") == 0;
    attributes->never_returns |= strcmp(word, "noreturn") == 0;
    attributes->is_constructor |= strcmp(word, "constructor") == 0;
    attributes->has_cleanup |= strcmp(word, "cleanup") == 0;
    if (strcmp(word, "always_inline") == 0)
        attributes->inlining = JPI_C_ALWAYS_INLINE;
    if (strcmp(word, "noinline") == 0)
        attributes->inlining = JPI_C_NEVER_INLINE;
    if (!jpi_c_sees(parser, "(") && strcmp(word, "aligned") == 0)
        attributes->align = jpi_max(attributes->align, USUAL_ALIGNMENT);
    if (jpi_c_sees(parser, "(") && !read_operands(parser, word, attributes))
        jpi_c_skip_brackets(parser);
}

/* From the second '[' on. */
static void bracketed_attributes(struct jpi_c_parser *parser, struct jpi_c_attributes *attributes)
{
    jpi_c_advance(parser);
    do {
        if (!parser->at->name)
            continue;
        const char *word = word_of(parser);
        bool has_prefix = jpi_c_accept(parser, ":");
        if (has_prefix)
            jpi_c_expect(parser, ":");
        if (has_prefix && strcmp(word, "gnu") == 0)
            attribute(parser, attributes);
        else if (has_prefix)
            word_of(parser);
        if (jpi_c_sees(parser, "("))
            jpi_c_skip_brackets(parser);
    } while (jpi_c_accept(parser, ","));
    jpi_c_expect(parser, "]");
    jpi_c_expect(parser, "]");
}

bool jpi_c_attributes(struct jpi_c_parser *parser, struct jpi_c_attributes *attributes)
{
    for (const struct jpi_c_token *first = parser->at;;) {
        if (jpi_c_sees(parser, "[") && jpi_c_is(parser->at + 1, "[") && jpi_c_advance(parser)) {
            bracketed_attributes(parser, attributes);
            continue;
        }
        if (!jpi_c_accept(parser, "__attribute__"))
            return parser->at != first;
        jpi_c_expect(parser, "(");
        jpi_c_expect(parser, "(");
        do
            if (parser->at->name)
                attribute(parser, attributes);
        while (jpi_c_accept(parser, ","));
        jpi_c_expect(parser, ")");
        jpi_c_expect(parser, ")");
    }
}
