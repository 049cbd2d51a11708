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
    const struct jpc_type *base;
    int shorts, longs, signs;
    bool is_unsigned, is_complex;
};

static struct jpc_symbol *typedef_named(struct jpc_parser *parser, const struct jpc_token *token)
{
    struct jpc_symbol *symbol = token->kind == JPC_IDENTIFIER ? jpc_look_up(parser->program, parser->scope,
                                                                            token->name, parser->horizon)
                                                              : NULL;
    return symbol && symbol->kind == JPC_TYPEDEF ? symbol : NULL;
}

bool jpc_begins_specifiers(struct jpc_parser *parser, const struct jpc_token *token)
{
    if (token->kind == JPC_KEYWORD)
        return jpc_is_among(token->text, token->length, OTHER_STARTS STORAGE_CLASSES);
    return typedef_named(parser, token);
}

unsigned jpc_qualifiers(struct jpc_parser *parser, struct jpc_attributes *attributes)
{
    for (unsigned qualifiers = 0;;) {
        if (jpc_accept(parser, "const"))
            qualifiers |= JPC_CONST;
        else if (jpc_accept(parser, "volatile"))
            qualifiers |= JPC_VOLATILE;
        else if (jpc_sees(parser, "_Atomic") && !jpc_is(parser->at + 1, "(") && jpc_advance(parser))
            qualifiers |= JPC_ATOMIC;
        else if (!jpc_accept(parser, "restrict") && !jpc_attributes(parser, attributes))
            return qualifiers;
    }
}

static const struct jpc_type *type_or_type_of_expression(struct jpc_parser *parser)
{
    jpc_expect(parser, "(");
    const struct jpc_type *type = jpc_begins_specifiers(parser, parser->at) ? jpc_parse_type_name(parser)
                                                                            : jpc_expression(parser)->type;
    jpc_expect(parser, ")");
    return type;
}

static void alignment_specifier(struct jpc_parser *parser, struct jpc_attributes *attributes)
{
    jpc_expect(parser, "(");
    uint32_t align = jpc_begins_specifiers(parser, parser->at)
                         ? jpc_align(jpc_parse_type_name(parser))
                         : jpc_alignment(parser, jpc_integer_constant(parser));
    attributes->align = jpi_max(attributes->align, align);
    jpc_expect(parser, ")");
}

/* Reads a specifier that is no part of the type, and gives whether there was one. */
static bool other_specifier(struct jpc_parser *parser, struct jpc_specifiers *specifiers)
{
    const struct jpc_token *token = parser->at;
    if (jpc_is_among(token->text, token->length, STORAGE_CLASSES)) {
        if (specifiers->storage_class)
            jpc_fail_at(parser->program, token->location, "a declaration has only one storage class");
        specifiers->storage_class = jpc_advance(parser);
        specifiers->is_typedef = jpc_is(token, "typedef");
        specifiers->is_static = jpc_is(token, "static");
        specifiers->is_extern = jpc_is(token, "extern");
    } else if (jpc_accept(parser, "inline")) {
        specifiers->attributes.inlining = jpi_max(specifiers->attributes.inlining, JPC_INLINE);
    } else if (jpc_accept(parser, "_Noreturn")) {
        specifiers->attributes.never_returns = true;
    } else if (jpc_accept(parser, "_Thread_local")) {
        specifiers->is_per_thread = true;
    } else if (jpc_accept(parser, "__jitprim_shared")) {
        specifiers->is_shared = true;
    } else if (parser->scope == parser->program->library && jpc_accept(parser, "__jitprim_provided")) {
        specifiers->is_provided = true;
    } else if (jpc_accept(parser, "_Alignas")) {
        alignment_specifier(parser, &specifiers->attributes);
    } else {
        return jpc_accept(parser, "__extension__");
    }
    return true;
}

static bool modifier(struct jpc_parser *parser, struct words *words)
{
    words->shorts += jpc_sees(parser, "short");
    words->longs += jpc_sees(parser, "long");
    words->signs += jpc_sees(parser, "signed") || jpc_sees(parser, "unsigned");
    words->is_unsigned |= jpc_sees(parser, "unsigned");
    words->is_complex |= jpc_sees(parser, "_Complex");
    return jpc_is_among(parser->at->text, parser->at->length, " short long signed unsigned _Complex ") &&
           jpc_advance(parser);
}

/* NULL if the keyword here begins none. */
static const struct jpc_type *base_type(struct jpc_parser *parser, struct jpc_specifiers *specifiers)
{
    static const struct jpc_type quadruple = {JPC_UNSUPPORTED, .size = 16, .name = "__float128"};
    static const struct {
        const char *word;
        const struct jpc_type *type;
    } basic[] = {{"int", JPC_TYPE(INT)},         {"float", JPC_TYPE(FLOAT)},
                 {"double", JPC_TYPE(DOUBLE)},   {"char", JPC_TYPE(CHAR)},
                 {"void", JPC_TYPE(VOID)},       {"_Bool", JPC_TYPE(BOOL)},
                 {"__int128", JPC_TYPE(INT128)}, {"_Float16", JPC_TYPE(F16)},
                 {"__bf16", JPC_TYPE(BF16)},     {"__auto_type", JPC_TYPE(INFERRED)},
                 {"__float128", &quadruple}};
    for (size_t i = 0; i < JPI_COUNT(basic); i++)
        if (jpc_accept(parser, basic[i].word))
            return basic[i].type;
    if (jpc_sees(parser, "struct") || jpc_sees(parser, "union") || jpc_sees(parser, "enum"))
        return jpc_tagged_specifier(parser, &specifiers->defines_record);
    if (jpc_accept(parser, "typeof"))
        return type_or_type_of_expression(parser);
    if (jpc_accept(parser, "__typeof_unqual__"))
        return jpc_unqualified(type_or_type_of_expression(parser));
    if (jpc_accept(parser, "_Atomic"))
        return jpc_qualified(parser->program, type_or_type_of_expression(parser), JPC_ATOMIC);
    return NULL;
}

/* NULL if the words make no type. */
static const struct jpc_type *type_of_words(struct jpc_program *program, struct words words)
{
    int sizes = words.shorts + words.longs;
    const struct jpc_type *base = words.base             ? words.base
                                  : sizes || words.signs ? JPC_TYPE(INT)
                                                         : JPC_TYPE(DOUBLE);
    if (words.is_complex) {
        words.is_complex = false;
        words.base = base;
        const struct jpc_type *part = type_of_words(program, words);
        return part && jpc_is_floating(part) && !jpc_is_short_float(part)
                   ? jpc_complex_of(program, jpc_unqualified(part))
                   : NULL;
    }
    if (!sizes && !words.signs)
        return base;
    if (base == JPC_TYPE(DOUBLE))
        return words.longs == 1 && sizes == 1 && !words.signs ? jpc_long_double(program) : NULL;
    if (words.signs > 1 || words.longs > 2 || (words.shorts && sizes > 1))
        return NULL;
    if (base == JPC_TYPE(INT))
        return base + 2 * (words.longs - words.shorts) + words.is_unsigned;
    return (base == JPC_TYPE(CHAR) || base == JPC_TYPE(INT128)) && !sizes
               ? jpc_integer_of_size(base->size, !words.is_unsigned)
               : NULL;
}

struct jpc_specifiers jpc_specifiers(struct jpc_parser *parser)
{
    struct jpc_program *program = parser->program;
    struct jpc_specifiers specifiers = {0};
    struct words words = {0};
    unsigned qualifiers = 0;
    bool has_type = false;
    jpc_enter(program, parser->at->location);
    for (;;) {
        qualifiers |= jpc_qualifiers(parser, &specifiers.attributes);
        const struct jpc_token *token = parser->at;
        const struct jpc_symbol *named = has_type ? NULL : typedef_named(parser, token);
        const struct jpc_type *base = named && jpc_advance(parser) ? named->type
                                      : token->kind == JPC_KEYWORD ? base_type(parser, &specifiers)
                                                                   : NULL;
        if (base && words.base)
            jpc_fail_at(program, token->location, "a second type begins here; is a ';' missing before it?");
        words.base = base ? base : words.base;
        if (base || (token->kind == JPC_KEYWORD && modifier(parser, &words)))
            has_type = true;
        else if (token->kind != JPC_KEYWORD || !other_specifier(parser, &specifiers))
            break;
    }
    jpc_leave(program);
    if (!has_type && parser->at->kind == JPC_IDENTIFIER)
        jpc_fail_undeclared(parser, parser->at, "unknown type");
    if (!has_type)
        jpc_expected(parser, "a type");
    const struct jpc_type *type = type_of_words(program, words);
    if (!type)
        jpc_fail(program, "these words make no type that snippets have");
    specifiers.type = jpc_qualified(program, type, qualifiers);
    return specifiers;
}
