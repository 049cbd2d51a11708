#include "lib/jit/snippet.h"

#include <string.h>

#include "lib/jit/tokens.h"

enum { DEEPEST_BRACKETS = 256 };

#define HEADERS \
    "<assert.h> <float.h> <inttypes.h> <limits.h> <math.h> <stdalign.h> <stdbool.h> <stddef.h> <stdint.h> " \
    "<stdlib.h> <string.h>"

/* C's words that C++ spells otherwise, or does without. */
static const char *const respelled[][2] = {
    {"restrict", ""},        {"register", ""},         {"_Noreturn", ""},
    {"_Bool", "bool"},       {"_Float16", "jp_f16"},   {"_Alignas", "alignas"},
    {"_Alignof", "alignof"}, {"typeof", "__typeof__"}, {"_Static_assert", "static_assert"}};

/* Words that C++, or a GPU's compiler, takes for itself, but C leaves to the programmer. */
static const char *const taken[] = {"__cplusplus",  "and",
                                    "and_eq",       "bitand",
                                    "bitor",        "catch",
                                    "char16_t",     "char32_t",
                                    "char8_t",      "class",
                                    "co_await",     "co_return",
                                    "co_yield",     "compl",
                                    "concept",      "consteval",
                                    "constinit",    "const_cast",
                                    "decltype",     "delete",
                                    "dynamic_cast", "explicit",
                                    "export",       "friend",
                                    "jp",           "mutable",
                                    "namespace",    "new",
                                    "noexcept",     "not",
                                    "not_eq",       "operator",
                                    "or",           "or_eq",
                                    "private",      "protected",
                                    "public",       "reinterpret_cast",
                                    "requires",     "static_cast",
                                    "template",     "this",
                                    "throw",        "try",
                                    "typeid",       "typename",
                                    "using",        "virtual",
                                    "wchar_t",      "xor",
                                    "xor_eq"};

/* From HIP and CUDA, so that a kernel written for them needs no change here. */
static const char *const gpu_words[][2] = {{"__global__", ""},
                                           {"__device__", ""},
                                           {"__host__", ""},
                                           {"__forceinline__", "inline"},
                                           {"__launch_bounds__", "JP_NO_BOUNDS"},
                                           {"__shared__", "JP_SHARED"}};

static bool respell(struct jpi_buffer *buffer, struct jpi_token word, const char *const table[][2],
                    size_t rows)
{
    for (size_t i = 0; i < rows; i++)
        if (jpi_token_is(word, table[i][0])) {
            jpi_append(buffer, table[i][1], strlen(table[i][1]));
            return true;
        }
    return false;
}

void jpi_append_identifier(struct jpi_buffer *buffer, const char *word, size_t length)
{
    struct jpi_token token = {JPI_TOKEN_WORD, word, length};
    if (respell(buffer, token, respelled, JPI_COUNT(respelled)))
        return;
    for (size_t i = 0; i < JPI_COUNT(taken); i++)
        if (jpi_token_is(token, taken[i]))
            jpi_append(buffer, "jp_c_", strlen("jp_c_"));
    jpi_append(buffer, word, length);
}

struct rewriter {
    struct jpi_snippet *snippet;
    struct jpi_token previous;    /* the last token that was no space or comment */
    const char *defined_name;     /* where the #define that we are in has its name, or NULL */
    const char *literal_type_end; /* the ')' of the compound literal that we are in */
    bool in_directive;
    bool braces_unsure; /* conditionals or macros may balance them */
    size_t depth;
    const char *braces[DEEPEST_BRACKETS];
    int parentheses;
    uint64_t calls;  /* a bit for each of those, the innermost lowest: does it follow a name? */
    bool after_call; /* the last ')' closed one that did */
};

static void fail(struct rewriter *rewriter, const char *where, const char *fault)
{
    struct jpi_snippet *snippet = rewriter->snippet;
    if (!snippet->fault) {
        snippet->fault = fault;
        snippet->fault_at = where - jpi_string(&snippet->original);
    }
}

/* Says that the text appended since the last call came from this token. */
static void note_origin(struct jpi_snippet *snippet, struct jpi_token token)
{
    size_t start = token.start - jpi_string(&snippet->original);
    for (size_t i = 0, end = snippet->text.size - snippet->origins.size / sizeof start; i < end; i++) {
        size_t origin = start + (i < token.length ? i : token.length - 1);
        jpi_append(&snippet->origins, &origin, sizeof origin);
    }
}

/* Keeps the token's lines, joined if they belong to a directive. */
static void blank(struct rewriter *rewriter, struct jpi_token token)
{
    struct jpi_buffer *text = &rewriter->snippet->text;
    for (size_t i = 0; i < token.length; i++) {
        const char *filler = token.start[i] != '\n' ? " " : rewriter->in_directive ? "\\\n" : "\n";
        jpi_append(text, filler, strlen(filler));
    }
}

/* Gives the token that it handled, which for an #include is the whole of it. */
static struct jpi_token rewrite_directive(struct rewriter *rewriter, struct jpi_token hash)
{
    struct jpi_snippet *snippet = rewriter->snippet;
    struct jpi_token directive = jpi_token_after(hash), name = jpi_token_after(directive);
    rewriter->in_directive = true;
    rewriter->braces_unsure |= directive.length >= 2 && strncmp(directive.start, "if", 2) == 0;
    if (jpi_token_is(directive, "include")) {
        const char *end = name.start + strcspn(name.start, ">\n");
        end += *end == '>';
        hash.length = end - hash.start;
        const char *headers = snippet->of_kernel ? HEADERS " <jitprim_device.h>" : HEADERS;
        bool known = *name.start == '<' && end[-1] == '>' &&
                     memmem(headers, strlen(headers), name.start, end - name.start);
        /* #error, since the directive may stand in a branch that is left out. */
        if (known)
            blank(rewriter, hash);
        else
            jpi_print(&snippet->text, "#error a snippet can include only " HEADERS);
        return hash;
    }
    bool defines = jpi_token_is(directive, "define");
    rewriter->defined_name = defines ? name.start : NULL;
    if ((defines || jpi_token_is(directive, "undef")) && name.kind == JPI_TOKEN_WORD) {
        jpi_append(&snippet->macros, " ", 1);
        jpi_append_identifier(&snippet->macros, name.start, name.length);
        jpi_append(&snippet->macros, " ", 1);
    }
    jpi_append(&snippet->text, "#", 1);
    return hash;
}

static struct jpi_token next_in_code(const struct rewriter *rewriter, struct jpi_token token)
{
    do
        token = jpi_token_after(token);
    while (token.kind == JPI_TOKEN_NEWLINE && !rewriter->in_directive);
    return token;
}

/* Whether a '(' here would begin the arguments of a function, a statement or a macro. */
static bool follows_name(const struct rewriter *rewriter)
{
    struct jpi_token before = rewriter->previous;
    return before.kind == JPI_TOKEN_WORD && before.start != rewriter->defined_name &&
           !jpi_token_is(before, "return") && !jpi_token_is(before, "sizeof");
}

/* "(words) {" is a compound literal, unless it ends the head of a function, a statement or a macro. */
static const char *literal_type_end(const struct rewriter *rewriter, struct jpi_token open)
{
    struct jpi_token before = rewriter->previous, token = next_in_code(rewriter, open);
    bool lists_parameters =
        before.start == rewriter->defined_name && before.start + before.length == open.start;
    bool ends_head =
        jpi_is_sign(before, ")") && (rewriter->after_call || (!rewriter->depth && !rewriter->in_directive));
    if (follows_name(rewriter) || lists_parameters || ends_head || token.kind != JPI_TOKEN_WORD)
        return NULL;
    while (token.kind == JPI_TOKEN_WORD || jpi_is_sign(token, "*[]#"))
        token = next_in_code(rewriter, token);
    return jpi_token_is(token, ")") && jpi_token_is(next_in_code(rewriter, token), "{") ? token.start : NULL;
}

static void follow_braces(struct rewriter *rewriter, struct jpi_token token)
{
    if (rewriter->in_directive) {
        rewriter->braces_unsure |= *token.start == '{' || *token.start == '}';
    } else if (*token.start == '{') {
        if (rewriter->depth == DEEPEST_BRACKETS)
            fail(rewriter, token.start, "braces nest too deeply");
        else
            rewriter->braces[rewriter->depth++] = token.start;
    } else if (*token.start == '}') {
        if (rewriter->depth)
            rewriter->depth--;
        else if (!rewriter->braces_unsure)
            fail(rewriter, token.start, "this '}' closes nothing");
    }
}

/* &(T){...} as an argument, which lives for as long as the call. */
static bool takes_literals_address(const struct rewriter *rewriter, struct jpi_token sign)
{
    struct jpi_token open = next_in_code(rewriter, sign);
    return *sign.start == '&' && rewriter->parentheses > 0 && jpi_is_sign(rewriter->previous, "(,") &&
           jpi_is_sign(open, "(") && literal_type_end(rewriter, open);
}

static void rewrite_sign(struct rewriter *rewriter, struct jpi_token token)
{
    struct jpi_buffer *text = &rewriter->snippet->text;
    /* NVRTC has no compound literals, but all take jp::as<T>{...}. */
    if (*token.start == '(' && (rewriter->literal_type_end = literal_type_end(rewriter, token)))
        jpi_print(text, " jp::as<");
    else if (takes_literals_address(rewriter, token))
        jpi_print(text, " jp::address_of{}->*");
    else
        jpi_append(text, token.start == rewriter->literal_type_end ? ">" : token.start, 1);
    follow_braces(rewriter, token);
    if (*token.start == '(') {
        rewriter->parentheses++;
        rewriter->calls = rewriter->calls << 1 | follows_name(rewriter);
    } else if (*token.start == ')') {
        rewriter->parentheses--;
        rewriter->after_call = rewriter->calls & 1;
        rewriter->calls >>= 1;
    }
}

/* In a kernel's source. Gives the token that it handled. */
static struct jpi_token rewrite_extern(struct rewriter *rewriter, struct jpi_token word)
{
    struct jpi_token next = jpi_token_next(word), after = jpi_token_next(next);
    if (jpi_token_is(next, "__shared__") || jpi_token_is(next, "JP_SHARED"))
        fail(rewriter, word.start, "shared memory is static here; give the array a size, and no 'extern'");
    /* A function that takes views is a template, which cannot have C's linkage. */
    if (jpi_token_is(next, "\"C\"") && !jpi_token_is(after, "__device__")) {
        word.length = next.start + next.length - word.start;
        if (jpi_is_sign(after, "{"))
            jpi_print(&rewriter->snippet->text, "extern \"C++\"");
        blank(rewriter, word);
    } else {
        jpi_append(&rewriter->snippet->text, word.start, word.length);
    }
    return word;
}

static struct jpi_token rewrite_token(struct rewriter *rewriter, struct jpi_token token)
{
    struct jpi_buffer *text = &rewriter->snippet->text;
    if (jpi_is_sign(token, "#") && !rewriter->in_directive)
        return rewrite_directive(rewriter, token);
    if (rewriter->snippet->of_kernel && jpi_token_is(token, "extern"))
        return rewrite_extern(rewriter, token);
    if (token.kind == JPI_TOKEN_WORD && respell(text, token, gpu_words, JPI_COUNT(gpu_words)))
        return token;
    if (rewriter->snippet->cplusplus && token.kind >= JPI_TOKEN_WORD) {
        jpi_append(text, token.start, token.length);
        follow_braces(rewriter, token);
    } else if (token.kind == JPI_TOKEN_SIGN) {
        rewrite_sign(rewriter, token);
    } else if (jpi_token_is(token, "_Alignas") && rewriter->previous.kind == JPI_TOKEN_WORD) {
        jpi_print(text, "JP_ALIGNED"); /* alignas must come first */
    } else if (token.kind == JPI_TOKEN_WORD) {
        jpi_append_identifier(text, token.start, token.length);
    } else if (token.kind == JPI_TOKEN_COMMENT) {
        blank(rewriter, token);
    } else if (token.kind == JPI_TOKEN_OPEN_COMMENT) {
        fail(rewriter, token.start, "this comment never ends");
    } else {
        jpi_append(text, token.start, token.length);
    }
    return token;
}

bool jpi_snippet_rewrite(struct jpi_snippet *snippet, const struct jpi_text *text)
{
    *snippet = (struct jpi_snippet){.of_kernel = snippet->of_kernel, .cplusplus = snippet->cplusplus};
    jpi_append_text(&snippet->original, text);
    const char *start = jpi_string(&snippet->original);
    struct rewriter rewriter = {.snippet = snippet, .previous = {JPI_TOKEN_END, start, 0}};
    if (strncmp(start, "\xFF\xFE", 2) == 0 || strncmp(start, "\xFE\xFF", 2) == 0)
        fail(&rewriter, start, "the text is UTF-16; save it as UTF-8");

    for (struct jpi_token token = jpi_token_at(start); token.kind != JPI_TOKEN_END;
         token = jpi_token_at(token.start + token.length)) {
        token = rewrite_token(&rewriter, token);
        note_origin(snippet, token);
        if (token.kind == JPI_TOKEN_NEWLINE && rewriter.in_directive) {
            rewriter.in_directive = false;
            rewriter.previous = token;
        } else if (token.kind >= JPI_TOKEN_WORD) {
            rewriter.previous = token;
        }
    }
    if (rewriter.depth && !rewriter.braces_unsure)
        fail(&rewriter, rewriter.braces[rewriter.depth - 1], "this '{' is never closed");

    return !snippet->original.failed && !snippet->text.failed && !snippet->origins.failed &&
           !snippet->macros.failed;
}

void jpi_snippet_free(struct jpi_snippet *snippet)
{
    jpi_buffer_free(&snippet->original);
    jpi_buffer_free(&snippet->text);
    jpi_buffer_free(&snippet->origins);
    jpi_buffer_free(&snippet->macros);
}

size_t jpi_snippet_origin(const struct jpi_snippet *snippet, struct jpi_position position)
{
    const char *text = jpi_string(&snippet->text), *line = text;
    for (unsigned long i = 1; i < position.line && *line; i++) {
        line = strchrnul(line, '\n');
        line += *line != '\0';
    }
    size_t length = strcspn(line, "\n"), column = position.column ? position.column - 1 : strspn(line, " \t");
    size_t offset = line - text + (column < length ? column : length), origin = 0;
    if (offset >= snippet->text.size)
        for (offset = snippet->text.size - 1; offset + 1 > 1 && strchr(" \t\n", text[offset]);)
            offset--;
    if (snippet->text.size)
        memcpy(&origin, snippet->origins.data + offset * sizeof origin, sizeof origin);
    return origin;
}

struct jpi_position jpi_position_of(const char *text, size_t offset)
{
    struct jpi_position position = {1, 1};
    for (size_t i = 0; i < offset; i++)
        position = text[i] == '\n' ? (struct jpi_position){position.line + 1, 1}
                                   : (struct jpi_position){position.line, position.column + 1};
    return position;
}
