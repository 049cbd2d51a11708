/* Finds a comparator's keys by what it answers, and so in whatever way it is written.
 *
 * A candidate is a term of one operand that is compared with its mirror image, or is a flag. Taking each to
 * be below, above or equal to its mirror image decides the result. The first key is the candidate that
 * decides it alone, one way when below and the other when above. The next is the same among items that tie so
 * far. In the end, items that tie in every key must give false. */
#include "lib/c/sort_key.h"

#include "lib/c/terms.h"

enum { MOST_CANDIDATES = 32 };

/* Of the first operand's key to the second's. */
enum relation {
    BELOW = 1,
    ABOVE = 2,
    EQUAL = 4,
    UNORDERED = 8,
    BOTH_SET = 16 /* flags; EQUAL is both clear */
};

struct candidate {
    struct jpi_c_term *term; /* of the first operand */
    unsigned relations;      /* that it may have */
    bool is_key, descending;
    bool ends_at_nan; /* NaNs tie, whatever the later keys are */
};

struct value {
    unsigned __int128 number;
    uint64_t round;
    enum { EXACT, SIGN_ONLY, ZERO_OR_NAN, UNDECIDED, UNKNOWN } kind;
};

struct search {
    struct jpi_c_terms *terms;
    struct jpi_c_term *result;
    struct candidate candidates[MOST_CANDIDATES], *keys[MOST_CANDIDATES];
    size_t candidate_count, key_count;
    struct candidate *undecided; /* that the last evaluation stopped at */
    uint64_t round;
};

static struct value value_of(struct search *search, struct jpi_c_term *term);

static struct value exactly(unsigned __int128 number)
{
    return (struct value){.kind = EXACT, .number = number};
}

static const struct value unknown = {.kind = UNKNOWN}, undecided = {.kind = UNDECIDED};

static bool is_one_sided(const struct jpi_c_term *term)
{
    return term->sides && term->sides != JPI_C_OF_BOTH;
}

/* Of this term to its mirror image, or 0 if it may have several. */
static unsigned relation_of(struct search *search, struct jpi_c_term *term)
{
    bool is_second = term->sides == 1 << JPI_C_SECOND;
    term = is_second ? jpi_c_mirror(search->terms, term) : term;
    struct candidate *candidate = search->candidates;
    while (candidate < search->candidates + search->candidate_count && candidate->term != term)
        candidate++;
    if (candidate == search->candidates + MOST_CANDIDATES)
        jpi_c_give_up(search->terms, JPI_C_TOO_INTRICATE);
    if (candidate == search->candidates + search->candidate_count) {
        unsigned other = jpi_c_is_floating(term->type) ? UNORDERED : jpi_c_is_flag(term) ? BOTH_SET : 0;
        *candidate = (struct candidate){.term = term, .relations = BELOW | ABOVE | EQUAL | other};
        search->candidate_count++;
    }
    unsigned relations = candidate->relations;
    search->undecided = candidate;
    return relations & (relations - 1)       ? 0
           : is_second && relations <= ABOVE ? relations ^ (BELOW | ABOVE)
                                             : relations;
}

static bool holds(enum jpi_c_operator comparison, unsigned relation)
{
    static const unsigned relations[] = {
        [JPI_C_LESS] = BELOW,  [JPI_C_LESS_EQUAL] = BELOW | EQUAL,    [JPI_C_GREATER] = ABOVE,
        [JPI_C_EQUAL] = EQUAL, [JPI_C_GREATER_EQUAL] = ABOVE | EQUAL, [JPI_C_NOT_EQUAL] = ~(unsigned)EQUAL};
    return relations[comparison] & relation;
}

static bool is_zero(const struct jpi_c_term *term)
{
    return term->kind == JPI_C_TERM_CONSTANT && !term->number;
}

/* A difference that overflows a signed type has no result in C, so its sign may be taken as the true one. */
static struct value of_mirror_images(struct search *search, const struct jpi_c_term *binary)
{
    unsigned relation = relation_of(search, jpi_c_narrowest(binary->operands[0]));
    if (!relation)
        return undecided;
    if (jpi_c_gives_truth(binary->op))
        return exactly(holds(binary->op, relation));
    if (relation <= ABOVE)
        return (struct value){.kind = SIGN_ONLY, .number = relation};
    return jpi_c_is_floating(binary->type) ? (struct value){.kind = ZERO_OR_NAN} : exactly(0);
}

static struct value beside_zero(enum jpi_c_operator op, struct value difference, bool is_on_left)
{
    if (!jpi_c_gives_truth(op))
        return unknown;
    if (difference.kind == ZERO_OR_NAN)
        return op == JPI_C_LESS || op == JPI_C_GREATER ? exactly(0) : unknown;
    return exactly(holds(op, (unsigned)difference.number ^ (is_on_left ? 0 : BELOW | ABOVE)));
}

static struct value of_binary(struct search *search, struct jpi_c_term *binary)
{
    struct jpi_c_term *const *operands = binary->operands, *left = jpi_c_narrowest(operands[0]);
    bool subtracts =
        binary->op == JPI_C_SUBTRACT && (binary->type->is_signed || jpi_c_is_floating(binary->type));
    if ((jpi_c_gives_truth(binary->op) || subtracts) && is_one_sided(left) && !jpi_c_is_flag(left) &&
        jpi_c_mirror(search->terms, left) == jpi_c_narrowest(operands[1]))
        return of_mirror_images(search, binary);
    struct value values[2];
    for (int i = 0; i < 2; i++) {
        values[i] = is_zero(operands[i]) ? exactly(0) : value_of(search, operands[i]);
        if (values[i].kind >= UNDECIDED)
            return values[i];
        if (values[i].kind != EXACT)
            return is_zero(operands[!i]) ? beside_zero(binary->op, values[i], i == 0) : unknown;
    }
    unsigned __int128 result;
    if (!jpi_c_is_integer(operands[0]->type) ||
        !jpi_c_compute(binary->op, operands[0]->type, values[0].number, values[1].number, &result))
        return unknown;
    return exactly(jpi_c_wrap(result, binary->type));
}

static struct value of_unary(struct search *search, struct jpi_c_term *term)
{
    struct value value = value_of(search, term->operands[0]);
    bool negates = term->kind == JPI_C_TERM_NEGATE;
    if (value.kind >= UNDECIDED)
        return value;
    if (value.kind == EXACT)
        return !jpi_c_is_integer(term->type) ? unknown
               : term->type->kind == JPI_C_BOOL
                   ? exactly(value.number != 0)
                   : exactly(jpi_c_wrap(negates ? -value.number : value.number, term->type));
    if (term->type->kind == JPI_C_BOOL)
        return beside_zero(JPI_C_NOT_EQUAL, value, true);
    value.number ^= negates ? BELOW | ABOVE : 0;
    return negates || jpi_c_narrowest(term) != term ? value : unknown;
}

/* Whether it only restates another flag. */
static bool tests_flag(struct jpi_c_term *term)
{
    return jpi_c_narrowest(term) != term ||
           (term->kind == JPI_C_TERM_BINARY && jpi_c_is_flag(term->operands[0]) &&
            term->operands[1]->kind == JPI_C_TERM_CONSTANT);
}

static struct value evaluate(struct search *search, struct jpi_c_term *term)
{
    if (is_one_sided(term) && jpi_c_is_flag(term) && !tests_flag(term)) {
        unsigned relation = relation_of(search, term);
        return relation ? exactly(relation == ABOVE || relation == BOTH_SET) : undecided;
    }
    switch (term->kind) {
    case JPI_C_TERM_CONSTANT:
        return jpi_c_is_integer(term->type) ? exactly(term->number) : unknown;
    case JPI_C_TERM_CAST:
    case JPI_C_TERM_NEGATE:
        return of_unary(search, term);
    case JPI_C_TERM_BINARY:
        return of_binary(search, term);
    case JPI_C_TERM_CHOICE: {
        struct value condition = value_of(search, term->operands[0]);
        return condition.kind == EXACT       ? value_of(search, term->operands[condition.number ? 1 : 2])
               : condition.kind == UNDECIDED ? undecided
                                             : unknown;
    }
    default:
        return unknown;
    }
}

static struct value value_of(struct search *search, struct jpi_c_term *term)
{
    struct jpi_c_program *program = search->terms->program;
    struct value *known = jpi_c_get(program, search, term);
    jpi_c_step(search->terms);
    if (!known)
        jpi_c_put(program, search, term, known = jpi_c_allocate(program, sizeof *known));
    if (known->round != search->round) {
        *known = evaluate(search, term);
        known->round = search->round;
    }
    return *known;
}

enum answers { NO = 1, YES = 2, EITHER = NO | YES };

static enum answers answers(struct search *search);

static enum answers answers_if(struct search *search, struct candidate *candidate, unsigned relation)
{
    unsigned relations = candidate->relations;
    candidate->relations = relation;
    enum answers given = answers(search);
    candidate->relations = relations;
    return given;
}

/* That the comparator may give, with the relations that the candidates may have. */
static enum answers answers(struct search *search)
{
    search->round++;
    struct value value = value_of(search, search->result);
    if (value.kind != UNDECIDED)
        return value.kind != EXACT ? EITHER : value.number ? YES : NO;
    struct candidate *candidate = search->undecided;
    enum answers all = 0;
    for (unsigned left = candidate->relations; left && all != EITHER; left &= left - 1)
        all |= answers_if(search, candidate, left & -left);
    return all;
}

static bool take_as_key(struct search *search, struct candidate *candidate)
{
    enum answers below = candidate->is_key ? EITHER : answers_if(search, candidate, BELOW);
    if (below == EITHER || answers_if(search, candidate, ABOVE) != (below ^ EITHER))
        return false;
    /* Where NaNs go before each other there is no order to keep. Where they pass on to the next key, they
     * tie. */
    enum answers at_nan =
        candidate->relations & UNORDERED ? answers_if(search, candidate, UNORDERED) : EITHER;
    candidate->relations &= at_nan == EITHER ? ~(unsigned)(BELOW | ABOVE) : EQUAL;
    candidate->ends_at_nan = at_nan == NO;
    candidate->descending = below == NO;
    candidate->is_key = true;
    search->keys[search->key_count++] = candidate;
    return true;
}

static void find_keys(struct search *search)
{
    for (enum answers tied; (tied = answers(search)) != NO;) {
        if (tied == YES)
            jpi_c_give_up(search->terms, "puts equal items before each other");
        size_t i = 0;
        while (i < search->candidate_count && !take_as_key(search, &search->candidates[i]))
            i++;
        if (i == search->candidate_count)
            jpi_c_give_up(search->terms, "does more than compare keys");
    }
    if (!search->key_count)
        jpi_c_give_up(search->terms, "is never true");
}

/* A key's rank gives its NaNs one place. A comparator that passes them on may give them another, by a later
 * key that can tell them from numbers. A flag may be there to mark them. */
static bool may_place_nans(struct search *search, size_t key)
{
    const struct candidate *passing = search->keys[key];
    for (size_t i = key + 1; i < search->key_count && passing->relations & UNORDERED; i++)
        if (jpi_c_is_flag(search->keys[i]->term) ||
            jpi_c_share_bytes(search->terms, passing->term, search->keys[i]->term))
            return true;
    return false;
}

static unsigned bits_of(const struct jpi_c_term *key)
{
    return jpi_c_is_integer(key->type) ? key->bits : 8 * key->type->size;
}

/* The key as an unsigned number of its own bits, in its direction. */
static struct jpi_c_term *rank_of(struct jpi_c_terms *terms, const struct candidate *key,
                                  const struct jpi_c_type *type)
{
    struct jpi_c_term *rank = key->term;
    uint64_t top = UINT64_C(1) << (bits_of(rank) - 1), all = top | (top - 1);
    uint64_t flipped = (rank->may_be_negative ? top : 0) ^ (key->descending ? all : 0);
    if (jpi_c_is_floating(rank->type))
        rank = JPI_C_TERM(terms, CALL, .type = jpi_c_integer_of_size(rank->type->size, false),
                          .operands = {rank});
    rank = jpi_c_term_binary(terms, JPI_C_BIT_AND, jpi_c_term_cast(terms, rank, type),
                             jpi_c_term_integer(terms, type, all));
    return jpi_c_term_binary(terms, JPI_C_BIT_XOR, rank, jpi_c_term_integer(terms, type, flipped));
}

static struct jpi_c_term *join_keys(struct search *search, const struct jpi_c_type *type)
{
    struct jpi_c_terms *terms = search->terms;
    struct jpi_c_term *zero = jpi_c_term_integer(terms, type, 0), *joined = NULL;
    unsigned bits = 0;
    for (size_t i = search->key_count; i--; bits += bits_of(search->keys[i]->term)) {
        const struct candidate *key = search->keys[i];
        struct jpi_c_term *rank = rank_of(terms, key, type);
        if (joined && key->ends_at_nan)
            joined = jpi_c_term_choice(terms, jpi_c_term_binary(terms, JPI_C_EQUAL, key->term, key->term),
                                       joined, zero);
        if (joined)
            rank = jpi_c_term_binary(
                terms, JPI_C_BIT_OR, joined,
                jpi_c_term_binary(terms, JPI_C_SHIFT_LEFT, rank, jpi_c_term_integer(terms, type, bits)));
        joined = rank;
    }
    return joined;
}

static bool is_item(struct jpi_c_terms *terms, const struct jpi_c_term *key)
{
    return key->kind == JPI_C_TERM_READ && key->operands[0]->kind == JPI_C_TERM_ARGUMENT && !key->width &&
           key->type == jpi_c_term_type(terms, terms->arguments[JPI_C_FIRST]);
}

struct jpi_c_sort_key jpi_c_find_sort_key(struct jpi_c_program *program, struct jpi_c_comparator comparator,
                                          struct jpi_c_symbol *function)
{
    struct jpi_c_terms *terms =
        JPI_C_NEW(program, struct jpi_c_terms, program, jpi_c_pointer_to(program, JPI_C_TYPE(CHAR)),
                  .arguments = {comparator.item, comparator.item, comparator.state});
    struct search *search = JPI_C_NEW(program, struct search, .terms = terms);
    struct jpi_c_term *truth =
        jpi_c_term_cast(terms, jpi_c_result_of(terms, comparator.function), JPI_C_TYPE(BOOL));
    search->result = jpi_c_term_binary(terms, comparator.negated ? JPI_C_EQUAL : JPI_C_NOT_EQUAL, truth,
                                       jpi_c_term_integer(terms, truth->type, 0));
    find_keys(search);

    const struct candidate *first = search->keys[0];
    struct jpi_c_sort_key found = {.fields = search->key_count,
                                   .is_item = comparator.item_is_number && search->key_count == 1 &&
                                              is_item(terms, first->term),
                                   .descending = first->descending};
    for (size_t i = 0; i < search->key_count; i++) {
        if (!jpi_c_is_safe(terms, search->keys[i]->term))
            jpi_c_give_up(terms, "has a key that it does not always work out, and that might fault");
        if (may_place_nans(search, i))
            jpi_c_give_up(terms, "may place a key's NaNs by a later key");
        found.bits += bits_of(search->keys[i]->term);
    }
    if (found.is_item)
        return found;
    if (found.bits > JPI_C_MOST_KEY_BITS)
        jpi_c_give_up(terms, "has keys of %u bits, and a radix sort pays up to %d", found.bits,
                      JPI_C_MOST_KEY_BITS);
    found.may_vary = terms->lends_memory && jpi_c_data_bytes(comparator.item) < jpi_c_size(comparator.item);
    found.is_costly =
        found.may_vary | jpi_c_define_as(terms, function,
                                         join_keys(search, found.bits > 32 ? JPI_C_TYPE(UNSIGNED_LONG)
                                                                           : JPI_C_TYPE(UNSIGNED)));
    return found;
}
