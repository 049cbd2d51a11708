/* From text to numbers, for strtol, strtod and sscanf. */
#include <jitprim/decimal.h>

/* 36 for what is no digit in any base. */
int __jitprim_digit_value(char c)
{
    return c >= '0' && c <= '9' ? c - '0' : (c | 32) >= 'a' && (c | 32) <= 'z' ? (c | 32) - 'a' + 10 : 36;
}

const char *__jitprim_skip_spaces(const char *at)
{
    while (__builtin_isspace(*at))
        at++;
    return at;
}

bool __jitprim_take_minus(const char **at)
{
    char sign = **at;
    *at += sign == '-' || sign == '+';
    return sign == '-';
}

/* The word is in lower case, and the text in either. */
bool __jitprim_take_word(const char **at, const char *word)
{
    bool is_there = __builtin_strncasecmp(*at, word, strlen(word)) == 0;
    *at += is_there ? strlen(word) : 0;
    return is_there;
}

__attribute__((noinline))
    unsigned long __jitprim_parse_integer(const char *text, char **end, int base, bool is_signed)
{
    const char *at = __jitprim_skip_spaces(text);
    bool is_negative = __jitprim_take_minus(&at), overflows = false;
    if ((!base || base == 16) && at[0] == '0' && (at[1] | 32) == 'x' && __jitprim_digit_value(at[2]) < 16)
        at += 2, base = 16;
    base = !base ? (*at == '0' ? 8 : 10) : base < 2 || base > 36 ? 0 : base;
    const char *first = at;
    unsigned long value = 0, most = is_signed ? (~0ul >> 1) + is_negative : ~0ul;
    for (; __jitprim_digit_value(*at) < base; at++)
        overflows |= __builtin_mul_overflow(value, base, &value) ||
                     __builtin_add_overflow(value, __jitprim_digit_value(*at), &value);
    if (end)
        *end = (char *)(at > first ? at : text);
    return overflows || value > most ? most : is_negative ? -value : value;
}

/* The float nearest to x * 10^tens * 2^twos, or with `is_inexact` to a little more than that. */
long double __jitprim_nearest(__jitprim_decimal x, long tens, long twos, bool is_inexact, int precision, int lowest)
{
    long least_log2 = ((__jitprim_digit_count(x) - 1 + tens) * 1741647 >> 19) + twos - 1; /* by at most 6 */
    if (!x.count || least_log2 + 7 < lowest)
        return 0;
    if (least_log2 > -lowest)
        return 1.0 / 0;
    long half = max(least_log2 - precision, lowest - 1); /* the place of the bit that decides the rounding */
    __jitprim_scale(&x, 10, max(tens, 0));
    is_inexact |= __jitprim_scale(&x, 2, twos - half);
    is_inexact |= __jitprim_scale(&x, 10, min(tens, 0));
    jp_u128 bits = 0;
    for (int i = x.count; i-- > 0;)
        bits = bits * 1000000000 + x.words[i];
    for (; bits >> (precision + 1); bits >>= 1, half++)
        is_inexact |= bits & 1;
    return ldexpl((bits >> 1) + (bits & 1 && (is_inexact || bits & 2)), half + 1);
}

/* Leaves the cursor where it is if there is no number. */
long double __jitprim_parse_finite(const char **cursor, int precision, int lowest, unsigned *words)
{
    const char *at = *cursor;
    bool is_hex = at[0] == '0' && (at[1] | 32) == 'x' && __jitprim_digit_value(at[2 + (at[2] == '.')]) < 16;
    int base = is_hex ? 16 : 10;
    at += 2 * is_hex;
    if (__jitprim_digit_value(at[*at == '.']) >= base)
        return 0;
    __jitprim_decimal x = {words, 0};
    long places = 0, exponent = 0;
    bool is_inexact = false, is_past_point = false;
    for (; __jitprim_digit_value(*at) < base || (*at == '.' && !is_past_point); at++) {
        if (*at == '.') {
            is_past_point = true;
        } else if (x.count < 3 - lowest / 12) { /* no number halfway between two floats has more digits */
            __jitprim_multiply_add(&x, base, __jitprim_digit_value(*at));
            places -= is_past_point;
        } else {
            is_inexact |= *at != '0';
            places += !is_past_point;
        }
    }
    if ((*at | 32) == (is_hex ? 'p' : 'e') && __builtin_isdigit(at[1 + (at[1] == '+' || at[1] == '-')]))
        exponent = max(min(strtol(at + 1, (char **)&at, 10), 1l << 40), -(1l << 40));
    *cursor = at;
    return __jitprim_nearest(x, is_hex ? 0 : places + exponent, is_hex ? 4 * places + exponent : 0, is_inexact,
                             precision, lowest);
}

/* For the type with `precision` bits whose least number is 2^lowest. */
__attribute__((noinline))
    long double __jitprim_parse_real(const char *text, char **end, int precision, int lowest, unsigned *words)
{
    const char *at = __jitprim_skip_spaces(text);
    bool is_negative = __jitprim_take_minus(&at);
    const char *first = at;
    long double value;
    if (__jitprim_take_word(&at, "inf")) {
        __jitprim_take_word(&at, "inity");
        value = 1.0 / 0;
    } else if (__jitprim_take_word(&at, "nan")) {
        const char *last = at + (*at == '(');
        while (*at == '(' && (__builtin_isalnum(*last) || *last == '_'))
            last++;
        at = *at == '(' && *last == ')' ? last + 1 : at;
        value = nan("");
    } else {
        value = __jitprim_parse_finite(&at, precision, lowest, words);
    }
    if (end)
        *end = (char *)(at > first ? at : text);
    return is_negative && at > first ? -value : value;
}
