/* What comes before a declaration's declarators. */
#include "lib/base/sizes.h"
#include "lib/c/parser.h"

#define STORAGE_CLASSES " typedef static extern auto register "
#define OTHER_STARTS \
    " void _Bool char short int long signed unsigned float double __int128 _Float16 __bf16 __float128 " \
    "_Complex " \
    "struct union enum const volatile restrict _Atomic inline _Noreturn _Alignas _Thread_local typeof " \
    "__typeof_unqual__ __auto_type __attribute__ __jitprim_provided __jitprim_shared "

/* The words that make up a basic type. */
struct words {
    const struct jpi_c_type *base;
    int shorts, longs, signs;
    bool is_unsigned, is_complex;
};

static struct jpi_c_symbol *typedef_named(struct jpi_c_parser *parser, const struct jpi_c_token *token)
{
    struct jpi_c_symbol *symbol =
        token->kind == JPI_C_IDENTIFIER
            ? jpi_c_look_up(parser->program, parser->scope, token->name, parser->horizon)
            : NULL;
    return symbol && symbol->kind == JPI_C_TYPEDEF ? symbol : NULL;
}

bool jpi_c_begins_specifiers(struct jpi_c_parser *parser, const struct jpi_c_token *token)
{
    if (token->kind == JPI_C_KEYWORD)
        return jpi_c_is_among(token->text, token->length, OTHER_STARTS STORAGE_CLASSES);
    return typedef_named(parser, token);
}

unsigned jpi_c_qualifiers(struct jpi_c_parser *parser, struct jpi_c_attributes *attributes)
{
    for (unsigned qualifiers = 0;;) {
        if (jpi_c_accept(parser, "const"))
            qualifiers |= JPI_C_CONST;
        else if (jpi_c_accept(parser, "volatile"))
            qualifiers |= JPI_C_VOLATILE;
        else if (jpi_c_sees(parser, "_Atomic") && !jpi_c_is(parser->at + 1, "(") && jpi_c_advance(parser))
            qualifiers |= JPI_C_ATOMIC;
        else if (!jpi_c_accept(parser, "restrict") && !jpi_c_attributes(parser, attributes))
            return qualifiers;
    }
}

static const struct jpi_c_type *type_or_type_of_expression(struct jpi_c_parser *parser)
{
    jpi_c_expect(parser, "(");
    const struct jpi_c_type *type = jpi_c_begins_specifiers(parser, parser->at)
                                        ? jpi_c_parse_type_name(parser)
                                        : jpi_c_expression(parser)->type;
    jpi_c_expect(parser, ")");
    return type;
}

static void alignment_specifier(struct jpi_c_parser *parser, struct jpi_c_attributes *attributes)
{
    jpi_c_expect(parser, "(");
    uint32_t align = jpi_c_begins_specifiers(parser, parser->at)
                         ? jpi_c_align(jpi_c_parse_type_name(parser))
                         : jpi_c_alignment(parser, jpi_c_integer_constant(parser));
    attributes->align = jpi_max(attributes->align, align);
    jpi_c_expect(parser, ")");
}

/* Reads a specifier that is no part of the type, and gives whether there was one. */
static bool other_specifier(struct jpi_c_parser *parser, struct jpi_c_specifiers *specifiers)
{
    const struct jpi_c_token *token = parser->at;
    if (jpi_c_is_among(token->text, token->length, STORAGE_CLASSES)) {
        if (specifiers->storage_class)
            jpi_c_fail_at(parser->program, token->location, "a declaration has only one storage class");
        specifiers->storage_class = jpi_c_advance(parser);
        specifiers->is_typedef = jpi_c_is(token, "typedef");
        specifiers->is_static = jpi_c_is(token, "static");
        specifiers->is_extern = jpi_c_is(token, "extern");
    } else if (jpi_c_accept(parser, "inline")) {
        specifiers->attributes.inlining = jpi_max(specifiers->attributes.inlining, JPI_C_INLINE);
    } else if (jpi_c_accept(parser, "_Noreturn")) {
        specifiers->attributes.never_returns = true;
    } else if (jpi_c_accept(parser, "_Thread_local")) {
        specifiers->is_per_thread = true;
    } else if (jpi_c_accept(parser, "__jitprim_shared")) {
        specifiers->is_shared = true;
    } else if (parser->scope == parser->program->library && jpi_c_accept(parser, "__jitprim_provided")) {
        specifiers->is_provided = true;
    } else if (jpi_c_accept(parser, "_Alignas")) {
        alignment_specifier(parser, &specifiers->attributes);
    } else {
        return jpi_c_accept(parser, "__extension__");
    }
    return true;
}

static bool modifier(struct jpi_c_parser *parser, struct words *words)
{
    words->shorts += jpi_c_sees(parser, "short");
    words->longs += jpi_c_sees(parser, "long");
    words->signs += jpi_c_sees(parser, "signed") || jpi_c_sees(parser, "unsigned");
    words->is_unsigned |= jpi_c_sees(parser, "unsigned");
    words->is_complex |= jpi_c_sees(parser, "_Complex");
    return jpi_c_is_among(parser->at->text, parser->at->length, " short long signed unsigned _Complex ") &&
           jpi_c_advance(parser);
}

/* NULL if the keyword here begins none. */
static const struct jpi_c_type *base_type(struct jpi_c_parser *parser, struct jpi_c_specifiers *specifiers)
{
    static const struct jpi_c_type quadruple = {JPI_C_UNSUPPORTED, .size = 16, .name = "__float128"};
    static const struct {
        const char *word;
        const struct jpi_c_type *type;
    } basic[] = {{"int", JPI_C_TYPE(INT)},         {"float", JPI_C_TYPE(FLOAT)},
                 {"double", JPI_C_TYPE(DOUBLE)},   {"char", JPI_C_TYPE(CHAR)},
                 {"void", JPI_C_TYPE(VOID)},       {"_Bool", JPI_C_TYPE(BOOL)},
                 {"__int128", JPI_C_TYPE(INT128)}, {"_Float16", JPI_C_TYPE(F16)},
                 {"__bf16", JPI_C_TYPE(BF16)},     {"__auto_type", JPI_C_TYPE(INFERRED)},
                 {"__float128", &quadruple}};
    for (size_t i = 0; i < JPI_COUNT(basic); i++)
        if (jpi_c_accept(parser, basic[i].word))
            return basic[i].type;
    if (jpi_c_sees(parser, "struct") || jpi_c_sees(parser, "union") || jpi_c_sees(parser, "enum"))
        return jpi_c_tagged_specifier(parser, &specifiers->defines_record);
    if (jpi_c_accept(parser, "typeof"))
        return type_or_type_of_expression(parser);
    if (jpi_c_accept(parser, "__typeof_unqual__"))
        return jpi_c_unqualified(type_or_type_of_expression(parser));
    if (jpi_c_accept(parser, "_Atomic"))
        return jpi_c_qualified(parser->program, type_or_type_of_expression(parser), JPI_C_ATOMIC);
    return NULL;
}

/* NULL if the words make no type. */
static const struct jpi_c_type *type_of_words(struct jpi_c_program *program, struct words words)
{
    int sizes = words.shorts + words.longs;
    const struct jpi_c_type *base = words.base             ? words.base
                                    : sizes || words.signs ? JPI_C_TYPE(INT)
                                                           : JPI_C_TYPE(DOUBLE);
    if (words.is_complex) {
        words.is_complex = false;
        words.base = base;
        const struct jpi_c_type *part = type_of_words(program, words);
        return part && jpi_c_is_floating(part) && !jpi_c_is_short_float(part)
                   ? jpi_c_complex_of(program, jpi_c_unqualified(part))
                   : NULL;
    }
    if (!sizes && !words.signs)
        return base;
    if (base == JPI_C_TYPE(DOUBLE))
        return words.longs == 1 && sizes == 1 && !words.signs ? jpi_c_long_double(program) : NULL;
    if (words.signs > 1 || words.longs > 2 || (words.shorts && sizes > 1))
        return NULL;
    if (base == JPI_C_TYPE(INT))
        return base + 2 * (words.longs - words.shorts) + words.is_unsigned;
    return (base == JPI_C_TYPE(CHAR) || base == JPI_C_TYPE(INT128)) && !sizes
               ? jpi_c_integer_of_size(base->size, !words.is_unsigned)
               : NULL;
}

struct jpi_c_specifiers jpi_c_specifiers(struct jpi_c_parser *parser)
{
    struct jpi_c_program *program = parser->program;
    struct jpi_c_specifiers specifiers = {0};
    struct words words = {0};
    unsigned qualifiers = 0;
    bool has_type = false;
    jpi_c_enter(program, parser->at->location);
    for (;;) {
        qualifiers |= jpi_c_qualifiers(parser, &specifiers.attributes);
        const struct jpi_c_token *token = parser->at;
        const struct jpi_c_symbol *named = has_type ? NULL : typedef_named(parser, token);
        const struct jpi_c_type *base = named && jpi_c_advance(parser) ? named->type
                                        : token->kind == JPI_C_KEYWORD ? base_type(parser, &specifiers)
                                                                       : NULL;
        if (base && words.base)
            jpi_c_fail_at(program, token->location, "a second type begins here; is a ';' missing before it?");
        words.base = base ? base : words.base;
        if (base || (token->kind == JPI_C_KEYWORD && modifier(parser, &words)))
            has_type = true;
        else if (token->kind != JPI_C_KEYWORD || !other_specifier(parser, &specifiers))
            break;
    }
    jpi_c_leave(program);
    if (!has_type && parser->at->kind == JPI_C_IDENTIFIER)
        jpi_c_fail_undeclared(parser, parser->at, "unknown type");
    if (!has_type)
        jpi_c_expected(parser, "a type");
    const struct jpi_c_type *type = type_of_words(program, words);
    if (!type)
        jpi_c_fail(program, "these words make no type that snippets have");
    specifiers.type = jpi_c_qualified(program, type, qualifiers);
    return specifiers;
}
