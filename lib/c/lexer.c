/* From text to preprocessing tokens. */
#include <ctype.h>

#include "lib/c/literals.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct jpi_c_splice {
    uint32_t at, removed; /* its offset in the joined text, and all bytes removed up to its end */
};

static bool begins(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool jpi_c_is_among(const char *word, size_t length, const char *words)
{
    if (memchr(word, ' ', length))
        return false;
    for (const char *at = words, *end = at + strlen(at); length && (at = memmem(at, end - at, word, length));
         at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

const struct jpi_c_file *jpi_c_add_file(struct jpi_c_program *program, struct jpi_c_file file, size_t size,
                                        const char *title)
{
    const char *raw = file.text, *end = raw + size;
    char *text = jpi_c_allocate(program, size + 1), *to = text;
    for (raw += begins(raw, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0; raw < end; raw++)
        if (*raw != '\r' || raw[1] != '\n')
            *to++ = (char)(*raw == '\r' ? '\n' : *raw);
    char *label = jpi_c_format(program, "%s%zu/%.100s", program->options.label, program->files.count, title);
    for (char *letter = label; *letter; letter++)
        *letter = (char)(isalnum((unsigned char)*letter) || strchr("./-", *letter) ? *letter : '_');
    file.text = text;
    file.label = label;
    const struct jpi_c_file *kept = jpi_c_copy(program, &file, sizeof file);
    JPI_C_PUSH(program, program->files, kept);
    if (begins(text, "\xFF\xFE") || begins(text, "\xFE\xFF") || text + strlen(text) != to) {
        *text = '\0';
        jpi_c_fail_at(program, ((struct jpi_c_location){kept, 0, 1}),
                      "the text is UTF-16, or holds a NUL; save it as UTF-8");
    }
    return kept;
}

/* As gcc does, this lets spaces follow the backslash. */
static size_t splice_length(const char *at)
{
    size_t blanks = *at == '\\' ? strspn(at + 1, " \t") : 0;
    return *at == '\\' && at[1 + blanks] == '\n' ? blanks + 2 : 0;
}

struct jpi_c_lexer jpi_c_lexer_of(struct jpi_c_program *program, const struct jpi_c_file *file,
                                  const char *text, size_t size)
{
    struct jpi_c_lexer lexer = {program, file, text, text, text + size, .line = 1, .starts_line = true};
    if (!memchr(text, '\\', size))
        return lexer;
    char *joined = jpi_c_allocate(program, size + 1), *to = joined;
    for (const char *at = text; at < text + size;) {
        size_t length = splice_length(at);
        at += length;
        if (length)
            JPI_C_PUSH(program, lexer.splices,
                       (struct jpi_c_splice){to - joined, (at - text) - (to - joined)});
        else
            *to++ = *at++;
    }
    lexer.start = lexer.at = joined;
    lexer.end = to;
    return lexer;
}

static struct jpi_c_location locate(struct jpi_c_lexer *lexer)
{
    uint32_t offset = lexer->at - lexer->start;
    for (; lexer->splices_passed < lexer->splices.count; lexer->splices_passed++, lexer->line++) {
        if (lexer->splices.items[lexer->splices_passed].at > offset)
            break;
        lexer->removed = lexer->splices.items[lexer->splices_passed].removed;
    }
    return (struct jpi_c_location){lexer->file, offset + lexer->removed, lexer->line};
}

static void skip_comment(struct jpi_c_lexer *lexer)
{
    const char *end = strstr(lexer->at + 2, "*/");
    if (!end)
        jpi_c_fail_at(lexer->program, locate(lexer), "this comment never ends");
    for (; lexer->at < end + 2; lexer->at++)
        lexer->line += *lexer->at == '\n';
}

/* Gives the length of what counts as a space here, short of a line's end or a comment in stars. Files that
 * were joined leave byte order marks within a text. */
static size_t space_length(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\n");
    if (*at == ' ' || *at == '\t' || *at == '\f' || *at == '\v')
        return 1;
    return *at == *BYTE_ORDER_MARK && begins(at, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
}

/* Gives whether there was any. */
static bool skip_spaces(struct jpi_c_lexer *lexer)
{
    const char *start = lexer->at;
    while (lexer->at < lexer->end) {
        size_t length = space_length(lexer->at);
        if (length)
            lexer->at += length;
        else if (lexer->at[0] == '/' && lexer->at[1] == '*')
            skip_comment(lexer);
        else
            break;
    }
    return lexer->at != start;
}

bool jpi_c_line_has_ended(struct jpi_c_lexer *lexer)
{
    struct jpi_c_lexer ahead = *lexer;
    skip_spaces(&ahead);
    return ahead.at >= ahead.end || *ahead.at == '\n';
}

/* What word processors and web pages put for spaces, quotes and dashes: U+00A0, U+2000 to U+203F, U+2212. */
static size_t lookalike_length(const char *at)
{
    if (begins(at, "\xC2\xA0"))
        return 2;
    return (begins(at, "\xE2\x80") && at[2]) || begins(at, "\xE2\x88\x92") ? 3 : 0;
}

static size_t letter_length(const char *at)
{
    unsigned char byte = *at;
    if (byte >= 0x80)
        return !lookalike_length(at) && !begins(at, BYTE_ORDER_MARK);
    if (byte == '\\') {
        size_t digits = at[1] == 'u' ? 4 : at[1] == 'U' ? 8 : 0;
        return digits && strspn(at + 2, "0123456789abcdefABCDEF") >= digits ? digits + 2 : 0;
    }
    return (byte | 0x20) - (unsigned)'a' < 26 || byte - (unsigned)'0' < 10 || byte == '_' || byte == '$';
}

static const char *end_of_word(const char *at)
{
    for (size_t length; (length = letter_length(at));)
        at += length;
    return at;
}

bool jpi_c_is_identifier(const char *text)
{
    return *text && !isdigit((unsigned char)*text) && !*end_of_word(text) && !strchr(text, '\\');
}

/* C++ may put an apostrophe between digits. */
static const char *end_of_number(const char *at)
{
    for (at = end_of_word(at);; at = end_of_word(at + 1))
        if (*at != '.' && !((*at == '+' || *at == '-') && strchr("eEpP", at[-1])) &&
            !(*at == '\'' && isxdigit((unsigned char)at[1])))
            return at;
}

/* NULL if it is never closed. */
static const char *end_of_quoted(const char *quote)
{
    for (const char *at = quote + 1; *at && *at != '\n'; at += *at == '\\' && at[1] && at[1] != '\n' ? 2 : 1)
        if (*at == *quote)
            return at + 1;
    return NULL;
}

static size_t punctuator_length(const char *at)
{
    if (begins(at, "...") || begins(at, "<<=") || begins(at, ">>="))
        return 3;
    if ((at[1] == '=' && strchr("+-*/%&|^<>=!", *at)) || (at[1] == *at && strchr("+-&|<>#", *at)) ||
        begins(at, "->"))
        return 2;
    return strchr("()[]{};,.+-*/%&|^~!<>=?:#", *at) != NULL;
}

static const char *read_punctuator(struct jpi_c_token *token)
{
    static const char *const digraphs[][2] = {{"%:%:", "##"}, {"%:", "#"}, {"<:", "["},
                                              {":>", "]"},    {"<%", "{"}, {"%>", "}"}};
    const char *at = token->text;
    token->kind = JPI_C_PUNCTUATOR;
    for (size_t i = 0; (*at == '%' || *at == '<' || *at == ':') && i < JPI_COUNT(digraphs); i++) {
        if (begins(at, digraphs[i][0]) && !begins(at, "<::")) {
            token->text = digraphs[i][1];
            token->length = strlen(token->text);
            return at + strlen(digraphs[i][0]);
        }
    }
    if (!(token->length = punctuator_length(at))) {
        token->kind = JPI_C_STRAY;
        token->length = lookalike_length(at) ? lookalike_length(at) : 1;
    }
    return at + token->length;
}

static struct jpi_c_name *name_of(struct jpi_c_program *program, const struct jpi_c_token *token)
{
    if (!memchr(token->text, '\\', token->length))
        return jpi_c_intern(program, token->text, token->length);
    struct jpi_c_text text = {0};
    jpi_c_decode(program, token, token->text, token->text + token->length, 1, &text);
    return jpi_c_intern(program, text.items, text.count);
}

/* Gives where the token ends. */
static const char *read_token(struct jpi_c_program *program, struct jpi_c_token *token)
{
    const char *at = token->text, *end;
    const char *quote = at + (begins(at, "u8\"") ? 2 : *at == 'u' || *at == 'U' || *at == 'L');
    if (*quote == '"' || *quote == '\'') {
        end = end_of_quoted(quote);
        token->kind = !end ? JPI_C_STRAY : *quote == '"' ? JPI_C_STRING : JPI_C_CHARACTER;
        end = end ? end : strchrnul(quote, '\n');
    } else if (isdigit((unsigned char)at[*at == '.'])) {
        token->kind = JPI_C_NUMBER;
        end = end_of_number(at);
    } else if ((end = end_of_word(at)) != at) {
        token->kind = JPI_C_IDENTIFIER;
    } else {
        return read_punctuator(token);
    }
    token->length = end - at;
    if (token->kind == JPI_C_IDENTIFIER)
        token->name = name_of(program, token);
    return end;
}

struct jpi_c_token jpi_c_lex(struct jpi_c_lexer *lexer)
{
    struct jpi_c_token token = {
        .text = "", .after_space = skip_spaces(lexer), .starts_line = lexer->starts_line};
    while (lexer->at < lexer->end && *lexer->at == '\n') {
        lexer->at++;
        lexer->line++;
        token.after_space = token.starts_line = true;
        skip_spaces(lexer);
    }
    lexer->starts_line = false;
    token.location = locate(lexer);
    if (lexer->at < lexer->end) {
        token.text = lexer->at;
        lexer->at = read_token(lexer->program, &token);
    }
    return token;
}

struct jpi_c_tokens jpi_c_lex_all(struct jpi_c_program *program, const struct jpi_c_file *file,
                                  const char *text, size_t size)
{
    struct jpi_c_lexer lexer = jpi_c_lexer_of(program, file, text, size);
    struct jpi_c_tokens tokens = {0};
    do
        JPI_C_PUSH(program, tokens, jpi_c_lex(&lexer));
    while (JPI_C_LAST(tokens).kind != JPI_C_END);
    return tokens;
}
