/* C takes {.y = 1, .x = 2} in any order, and C++ only in the members' own. Which struct a list is for is
 * guessed from tokens. A wrong choice costs a compile error, never a wrong value. */
#include <stdlib.h>
#include <string.h>

#include "lib/jit/snippet.h"
#include "lib/jit/tokens.h"

static struct jpi_token past_brackets(struct jpi_token token)
{
    for (int depth = jpi_nesting(token); depth > 0 && token.kind != JPI_TOKEN_END;
         depth += jpi_nesting(token))
        token = jpi_token_next(token);
    return jpi_token_next(token);
}

static struct jpi_token past_attributes(struct jpi_token token)
{
    while (jpi_token_is(token, "__attribute__") || jpi_token_is(token, "alignas"))
        token = past_brackets(jpi_token_next(token));
    return token;
}

/* Those of a nameless struct or union inside count as the outer one's. */
static void learn_members(struct jpi_buffer *structs, struct jpi_token open)
{
    struct jpi_token token = jpi_token_next(open);
    while (token.kind != JPI_TOKEN_END && !jpi_is_sign(token, "}")) {
        if (token.kind == JPI_TOKEN_WORD && jpi_is_sign(past_attributes(jpi_token_next(token)), ";,[:"))
            jpi_print(structs, " %.*s", (int)token.length, token.start);
        if (jpi_is_sign(token, "{") && jpi_is_sign(past_brackets(token), ";"))
            learn_members(structs, token);
        token = past_brackets(token);
    }
}

/* Adds the line "TAG TYPEDEF: MEMBER MEMBER ...". */
static void learn_struct(struct jpi_buffer *structs, struct jpi_token keyword)
{
    struct jpi_token tag = past_attributes(jpi_token_next(keyword));
    struct jpi_token open = tag.kind == JPI_TOKEN_WORD ? jpi_token_next(tag) : tag;
    if (!jpi_is_sign(open, "{"))
        return;
    struct jpi_token names[] = {tag, past_attributes(past_brackets(open))};
    for (size_t i = 0; i < JPI_COUNT(names); i++)
        jpi_print(structs, " %.*s", names[i].kind == JPI_TOKEN_WORD ? (int)names[i].length : 0,
                  names[i].start);
    jpi_print(structs, ":");
    learn_members(structs, open);
    jpi_print(structs, "\n");
}

/* Among the words that follow `before`; NULL if it is not there. */
static const char *find_word(const char *before, struct jpi_token word)
{
    struct jpi_token token = jpi_token_after(jpi_token_at(before));
    for (; token.kind == JPI_TOKEN_WORD; token = jpi_token_after(token))
        if (token.length == word.length && memcmp(token.start, word.start, word.length) == 0)
            return token.start;
    return NULL;
}

struct entry {
    struct jpi_token name;
    const char *start, *end; /* between the braces and commas around it */
    const char *member;      /* where the struct at hand has its name */
};

/* False unless every entry of the list that opens here has the form .name = value. */
static bool read_entries(struct jpi_token token, struct jpi_buffer *entries)
{
    while (!jpi_is_sign(token, "}") && !jpi_is_sign(jpi_token_next(token), "}")) {
        struct entry entry = {.name = jpi_token_next(jpi_token_next(token)), .start = token.start + 1};
        if (!jpi_is_sign(jpi_token_next(token), ".") || !jpi_is_sign(jpi_token_next(entry.name), "="))
            return false;
        token = entry.name;
        for (int depth = 0; depth > 0 || !jpi_is_sign(token, ",}"); token = jpi_token_next(token)) {
            if (token.kind == JPI_TOKEN_END || jpi_is_sign(token, "#"))
                return false;
            depth += jpi_nesting(token);
        }
        entry.end = token.start;
        jpi_append(entries, &entry, sizeof entry);
    }
    return !entries->failed;
}

static bool find_members(struct entry *entries, size_t count, const char *line, bool *in_order)
{
    *in_order = true;
    for (size_t i = 0; i < count; i++) {
        if (!(entries[i].member = find_word(strchr(line, ':'), entries[i].name)))
            return false;
        *in_order &= i == 0 || entries[i - 1].member < entries[i].member;
    }
    return true;
}

static int by_member(const void *a, const void *b)
{
    const char *first = ((const struct entry *)a)->member, *second = ((const struct entry *)b)->member;
    return (first > second) - (first < second);
}

/* Moves the entries' bytes within `moved`, which has `width` bytes for each byte of the text. */
static void rearrange(struct jpi_buffer *moved, size_t width, const char *text, const struct entry *entries,
                      size_t count, const char *start)
{
    struct jpi_buffer sorted = {0};
    size_t comma = strchr(start, ',') - text;
    for (size_t i = 0; i < count; i++) {
        jpi_append(&sorted, moved->data + comma * width, i ? width : 0);
        jpi_append(&sorted, moved->data + (entries[i].start - text) * width,
                   (entries[i].end - entries[i].start) * width);
    }
    moved->failed |= sorted.failed;
    if (!sorted.failed)
        memcpy(moved->data + (start - text) * width, sorted.data, sorted.size);
    jpi_buffer_free(&sorted);
}

/* The best guess is the struct of that name, then one that has the list in order, then any other of the
 * user's. */
static void order_list(struct jpi_snippet *snippet, const char *structs, struct jpi_token type,
                       struct entry *entries, size_t count)
{
    const char *chosen = " : index value f0 f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 f13 f14 f15\n",
               *start = entries[0].start;
    bool in_order;
    int best = 0;
    for (const char *line = structs; *line; line = strchr(line, '\n') + 1) {
        int merit = !find_members(entries, count, line, &in_order) ? 0
                    : find_word(line, type)                        ? 3
                    : in_order                                     ? 2
                                                                   : 1;
        chosen = merit > best ? line : chosen;
        best = merit > best ? merit : best;
    }
    if (!find_members(entries, count, chosen, &in_order) || in_order)
        return;
    qsort(entries, count, sizeof *entries, by_member);
    rearrange(&snippet->origins, sizeof(size_t), snippet->text.data, entries, count, start);
    rearrange(&snippet->text, 1, snippet->text.data, entries, count, start);
}

bool jpi_order_designators(struct jpi_snippet *snippet, struct jpi_buffer *structs)
{
    struct jpi_buffer entries = {0};
    struct jpi_token token = {JPI_TOKEN_END, jpi_string(&snippet->text), 0},
                     before[3] = {token, token, token};
    while ((token = jpi_token_next(token)).kind != JPI_TOKEN_END && !structs->failed) {
        entries.size = 0;
        if (jpi_token_is(token, "struct"))
            learn_struct(structs, token);
        /* The type stands in "jp::as<T>{" or "T name = {". */
        if (jpi_is_sign(token, "{") && read_entries(token, &entries) && entries.size > sizeof(struct entry))
            order_list(snippet, jpi_string(structs), before[jpi_is_sign(before[0], ">") ? 1 : 2],
                       (struct entry *)entries.data, entries.size / sizeof(struct entry));
        memmove(before + 1, before, 2 * sizeof *before);
        before[0] = token;
    }
    bool failed = entries.failed || structs->failed || snippet->text.failed || snippet->origins.failed;
    jpi_buffer_free(&entries);
    return !failed;
}
