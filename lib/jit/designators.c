/* C takes {.y = 1, .x = 2} in any order, and C++ only in the members' own. Which struct a list is for is not
 * known here, so its names choose one. A wrong choice costs a compile error, never a wrong value. */
#include <stdlib.h>
#include <string.h>

#include "lib/jit/snippet.h"
#include "lib/jit/tokens.h"

static struct jpi_token next(struct jpi_token token)
{
    do
        token = jpi_token_after(token);
    while (token.kind == JPI_TOKEN_NEWLINE);
    return token;
}

static bool is_one_of(struct jpi_token token, const char *signs)
{
    return token.kind == JPI_TOKEN_SIGN && strchr(signs, *token.start);
}

static int nesting(struct jpi_token token)
{
    return is_one_of(token, "{([") - is_one_of(token, "})]");
}

/* Adds a line of the members' names, each between spaces. */
static void learn_struct(struct jpi_buffer *structs, struct jpi_token token)
{
    for (int depth = 1; depth > 0 && token.kind != JPI_TOKEN_END; depth += nesting(token)) {
        token = next(token);
        if (depth == 1 && token.kind == JPI_TOKEN_WORD && is_one_of(next(token), ";,[:"))
            jpi_print(structs, " %.*s ", (int)token.length, token.start);
    }
    jpi_append(structs, "\n", 1);
}

struct entry {
    struct jpi_token name;
    const char *start, *end; /* between the braces and commas around it */
    const char *member;      /* where the struct at hand has its name */
};

/* False unless every entry of the list that opens here has the form .name = value. */
static bool read_entries(struct jpi_token token, struct jpi_buffer *entries)
{
    while (!is_one_of(token, "}") && !is_one_of(next(token), "}")) {
        struct entry entry = {.name = next(next(token)), .start = token.start + 1};
        if (!is_one_of(next(token), ".") || !is_one_of(next(entry.name), "="))
            return false;
        token = entry.name;
        for (int depth = 0; depth > 0 || !is_one_of(token, ",}"); token = next(token)) {
            if (token.kind == JPI_TOKEN_END || is_one_of(token, "#"))
                return false;
            depth += nesting(token);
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
        struct jpi_token member = jpi_token_after(jpi_token_at(line));
        while (member.kind == JPI_TOKEN_WORD &&
               (member.length != entries[i].name.length ||
                memcmp(member.start, entries[i].name.start, member.length) != 0))
            member = jpi_token_after(member);
        if (*line == '\n' || member.kind != JPI_TOKEN_WORD)
            return false;
        entries[i].member = member.start;
        *in_order &= i == 0 || entries[i - 1].member < member.start;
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

static void order_list(struct jpi_snippet *snippet, const char *structs, struct entry *entries, size_t count)
{
    const char *chosen = NULL, *start = entries[0].start;
    bool in_order;
    for (const char *line = structs; *line; line = strchr(line, '\n') + 1) {
        if (!find_members(entries, count, line, &in_order))
            continue;
        if (in_order)
            return;
        chosen = line;
    }
    if (!chosen)
        return;
    find_members(entries, count, chosen, &in_order);
    qsort(entries, count, sizeof *entries, by_member);
    rearrange(&snippet->origins, sizeof(size_t), snippet->text.data, entries, count, start);
    rearrange(&snippet->text, 1, snippet->text.data, entries, count, start);
}

bool jpi_order_designators(struct jpi_snippet *snippet, struct jpi_buffer *structs)
{
    struct jpi_buffer entries = {0};
    if (!structs->size)
        jpi_print(structs, " index value\n f0 f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 f13 f14 f15\n");
    for (struct jpi_token token = jpi_token_at(jpi_string(&snippet->text));
         token.kind != JPI_TOKEN_END && !structs->failed; token = next(token)) {
        entries.size = 0;
        if (jpi_token_is(token, "struct")) {
            struct jpi_token open = next(token).kind == JPI_TOKEN_WORD ? next(next(token)) : next(token);
            if (is_one_of(open, "{"))
                learn_struct(structs, open);
        } else if (is_one_of(token, "{") && read_entries(token, &entries) &&
                   entries.size > sizeof(struct entry)) {
            order_list(snippet, structs->data, (struct entry *)entries.data,
                       entries.size / sizeof(struct entry));
        }
    }
    bool failed = entries.failed || structs->failed || snippet->text.failed || snippet->origins.failed;
    jpi_buffer_free(&entries);
    return !failed;
}
