/* From numbers to text, for snprintf. */
#include <jitprim/conversion.h>
#include <jitprim/decimal.h>

typedef struct {
    char *text;
    size_t size, length; /* the second counts what did not fit too */
} __jitprim_output;

__attribute__((noinline))
    void __jitprim_put(__jitprim_output *out, char c, long times)
{
    for (; times > 0; times--, out->length++)
        if (out->length + 1 < out->size)
            out->text[out->length] = c;
}

void __jitprim_put_text(__jitprim_output *out, const char *text, size_t most)
{
    for (size_t i = 0; i < most && text[i]; i++)
        __jitprim_put(out, text[i], 1);
}

void __jitprim_put_sign(__jitprim_output *out, __jitprim_conversion how, bool is_negative)
{
    __jitprim_put(out, is_negative ? '-' : how.has_plus ? '+' : ' ', is_negative || how.has_plus || how.has_space);
}

char __jitprim_in_case(char c, __jitprim_conversion how)
{
    return __builtin_isupper(how.letter) ? __builtin_toupper(c) : c;
}

void __jitprim_put_digit(__jitprim_output *out, __jitprim_conversion how, int digit)
{
    __jitprim_put(out, __jitprim_in_case("0123456789abcdef"[digit], how), 1);
}

void __jitprim_put_hex_prefix(__jitprim_output *out, __jitprim_conversion how)
{
    __jitprim_put(out, '0', 1);
    __jitprim_put(out, __jitprim_in_case('x', how), 1);
}

__attribute__((noinline))
    void __jitprim_put_digits(__jitprim_output *out, __jitprim_conversion how, unsigned long value, int base, int least)
{
    char digits[22];
    int count = 0;
    for (; value; value /= base)
        digits[count++] = value % base;
    __jitprim_put(out, '0', max(least - count, base == 8 && how.is_alternate));
    while (count)
        __jitprim_put_digit(out, how, digits[--count]);
}

void __jitprim_put_integer(__jitprim_output *out, __jitprim_conversion how, const void *argument, long zeros)
{
    unsigned long bits = 0, sign = 1ul << (8 * how.bytes - 1);
    memcpy(&bits, argument, how.bytes);
    bool is_signed = how.letter == 'd' || how.letter == 'i', is_negative = is_signed && bits & sign;
    int base = is_signed || how.letter == 'u' ? 10 : how.letter == 'o' ? 8 : 16;
    if (is_signed)
        __jitprim_put_sign(out, how, is_negative);
    if (how.letter == 'p' || (base == 16 && how.is_alternate && bits))
        __jitprim_put_hex_prefix(out, how);
    __jitprim_put(out, '0', zeros);
    __jitprim_put_digits(out, how, is_negative ? 2 * sign - bits : bits, base, how.precision < 0 ? 1 : how.precision);
}

void __jitprim_put_exponent(__jitprim_output *out, __jitprim_conversion how, char letter, int exponent)
{
    __jitprim_put(out, __jitprim_in_case(letter, how), 1);
    __jitprim_put(out, exponent < 0 ? '-' : '+', 1);
    __jitprim_put_digits(out, how, abs(exponent), 10, letter == 'e' ? 2 : 1);
}

void __jitprim_put_hex_real(__jitprim_output *out, __jitprim_conversion how, long double value)
{
    int exponent = !value ? 0 : how.is_long_double ? ilogbl(value) : max(ilogbl(value), -1022);
    value = ldexpl(value, -exponent);
    if (how.precision >= 0 && how.precision < 30)
        value = ldexpl(rintl(ldexpl(value, 4 * how.precision)), -4 * how.precision);
    for (long place = 0; !place || value || place <= how.precision; place++) {
        __jitprim_put_digit(out, how, (int)value);
        value = (value - (int)value) * 16;
        __jitprim_put(out, '.', !place && (value || how.precision > 0 || how.is_alternate));
    }
    __jitprim_put_exponent(out, how, 'p', exponent);
}

/* Makes x * 10^result equal to the value. */
long __jitprim_expand(__jitprim_decimal *x, long double value)
{
    int exponent;
    for (value = frexpl(value, &exponent); value; exponent -= 28) {
        value *= 1 << 28;
        __jitprim_multiply_add(x, 1 << 28, (unsigned)value);
        value -= (unsigned)value;
    }
    __jitprim_scale(x, exponent < 0 ? 5 : 2, abs(exponent));
    return min(exponent, 0);
}

/* A tie goes to the even number. */
void __jitprim_drop_digits(__jitprim_decimal *x, long count)
{
    bool is_inexact = __jitprim_scale(x, 10, 1 - count);
    unsigned next = __jitprim_divide(x, 10);
    __jitprim_multiply_add(x, 1, next > 5 || (next == 5 && (is_inexact || __jitprim_digit_at(*x, 0) % 2)));
}

/* A place is the power of ten that a digit stands for. */
void __jitprim_put_decimal_real(__jitprim_output *out, __jitprim_conversion how, long double value)
{
    unsigned words[8 - __jitprim_long_double_lowest / 8];
    __jitprim_decimal x = {words, 0};
    char style = __builtin_tolower(how.letter);
    long lowest = __jitprim_expand(&x, value), decimals = how.precision < 0 ? 6 : how.precision;
    decimals -= style == 'g' && decimals;
    long last = (style == 'f' ? 0 : __jitprim_digit_count(x) - 1 + lowest) - decimals;
    if (last > lowest)
        __jitprim_drop_digits(&x, last - lowest), lowest = last;
    long highest = x.count ? __jitprim_digit_count(x) - 1 + lowest : 0;
    bool has_exponent = style == 'e' || (style == 'g' && (highest < -4 || highest > decimals));
    long point = has_exponent ? highest : 0;
    last = (style == 'f' ? 0 : highest) - decimals;
    while (style == 'g' && !how.is_alternate && last < point && !__jitprim_digit_at(x, last - lowest))
        last++;
    for (long place = max(highest, point); place >= last; place--) {
        __jitprim_put_digit(out, how, __jitprim_digit_at(x, place - lowest));
        __jitprim_put(out, '.', place == point && (last < point || how.is_alternate));
    }
    if (has_exponent)
        __jitprim_put_exponent(out, how, 'e', highest);
}

/* `padding` goes before the field as spaces, or within it as zeros. */
void __jitprim_put_real(__jitprim_output *out, __jitprim_conversion how, const void *argument, long padding)
{
    long double value = how.is_long_double ? *(const long double *)argument : *(const double *)argument;
    bool has_zeros = how.has_zeros && isfinite(value), is_hex = __builtin_tolower(how.letter) == 'a';
    __jitprim_put(out, ' ', has_zeros ? 0 : padding);
    __jitprim_put_sign(out, how, signbit(value));
    if (!isfinite(value)) {
        for (const char *word = isnan(value) ? "nan" : "inf"; *word; word++)
            __jitprim_put(out, __jitprim_in_case(*word, how), 1);
        return;
    }
    if (is_hex)
        __jitprim_put_hex_prefix(out, how);
    __jitprim_put(out, '0', has_zeros ? padding : 0);
    if (is_hex)
        __jitprim_put_hex_real(out, how, fabsl(value));
    else
        __jitprim_put_decimal_real(out, how, fabsl(value));
}

/* Gives false for a conversion that there is not. */
__attribute__((noinline))
    bool __jitprim_put_field(__jitprim_output *out, __jitprim_conversion how, const void *argument, long padding)
{
    bool is_integer = how.letter && strchr("diouxXp", how.letter);
    if (how.letter && strchr("aAeEfFgG", how.letter))
        return __jitprim_put_real(out, how, argument, padding), true;
    long zeros = is_integer && how.has_zeros && how.precision < 0 ? padding : 0;
    __jitprim_put(out, ' ', padding - zeros);
    if (is_integer)
        __jitprim_put_integer(out, how, argument, zeros);
    else if (how.letter == 'c' && how.bytes == sizeof(int))
        __jitprim_put(out, *(const int *)argument, 1);
    else if (how.letter == 's' && how.bytes == sizeof(int))
        __jitprim_put_text(out, *(const char *const *)argument ?: "(null)", how.precision);
    else
        return false;
    return true;
}

/* A field with a width is put twice: first nowhere, to measure it. */
bool __jitprim_put_conversion(__jitprim_output *out, __jitprim_conversion how, const void *argument)
{
    __jitprim_output measure = {0};
    if (how.letter == 'n')
        return memcpy(*(void *const *)argument, &out->length, how.bytes);
    for (bool is_measured = !how.width;; is_measured = true) {
        long padding = is_measured ? max(how.width - (long)measure.length, 0) : 0;
        if (!__jitprim_put_field(is_measured ? out : &measure, how, argument, how.is_left ? 0 : padding))
            return false;
        __jitprim_put(out, ' ', how.is_left ? padding : 0);
        if (is_measured)
            return true;
    }
}

__attribute__((noinline))
    int __jitprim_format(char *text, size_t size, const char *format, char *arguments)
{
    __jitprim_output out = {text, size};
    bool is_valid = true;
    while (*format && is_valid) {
        char c = *format++;
        if (c != '%' || *format == '%') {
            __jitprim_put(&out, c, 1);
            format += c == '%';
        } else {
            __jitprim_conversion how = __jitprim_take_conversion(&format, &arguments);
            is_valid = __jitprim_put_conversion(&out, how, __jitprim_next_argument(&arguments));
        }
    }
    if (size)
        text[min(out.length, size - 1)] = 0;
    return is_valid && out.length <= 0x7fffffff ? (int)out.length : -1;
}
