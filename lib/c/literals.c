#include "lib/c/literals.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static unsigned digit_value(char digit)
{
    return isdigit((unsigned char)digit)    ? digit - '0'
           : isxdigit((unsigned char)digit) ? tolower(digit) - 'a' + 10
                                            : 99;
}

static JPI_C_NORETURN void refuse_number(struct jpi_c_program *program, const struct jpi_c_token *token)
{
    jpi_c_fail_at(program, token->location, "'%.*s' is no number", (int)token->length, token->text);
}

/* Takes gcc's i or j from either end of a suffix. */
static bool take_imaginary(char **suffix)
{
    size_t length = strlen(*suffix);
    if (length && strchr("iIjJ", (*suffix)[length - 1]))
        (*suffix)[length - 1] = '\0';
    else if (length && strchr("iIjJ", **suffix))
        ++*suffix;
    else
        return false;
    return true;
}

static struct jpi_c_literal read_real(struct jpi_c_program *program, const struct jpi_c_token *token,
                                      char *text)
{
    char *suffix;
    struct jpi_c_literal literal = {.real = strtold(text, &suffix)};
    if (tolower((unsigned char)text[1]) == 'x' && !strpbrk(text, "pP"))
        refuse_number(program, token);
    literal.is_imaginary = take_imaginary(&suffix);
    if (!*suffix || strcasecmp(suffix, "f64") == 0)
        literal.type = JPI_C_TYPE(DOUBLE);
    else if (strcasecmp(suffix, "f") == 0 || strcasecmp(suffix, "f32") == 0)
        literal.type = JPI_C_TYPE(FLOAT);
    else if (strcasecmp(suffix, "l") == 0)
        literal.type = jpi_c_long_double(program);
    else if (strcasecmp(suffix, "f16") == 0 && !literal.is_imaginary)
        literal.type = JPI_C_TYPE(F16);
    else
        refuse_number(program, token);
    /* Read again, so as to round only once. */
    if (literal.type->size == sizeof(float))
        literal.real = strtof(text, NULL);
    else if (literal.type->size == sizeof(double))
        literal.real = strtod(text, NULL);
    return literal;
}

static struct jpi_c_literal read_integer(struct jpi_c_program *program, const struct jpi_c_token *token,
                                         char *at, unsigned base)
{
    unsigned __int128 value = 0;
    if (digit_value(*at) >= base)
        refuse_number(program, token);
    for (; digit_value(*at) < base; at++)
        if ((value = value * base + digit_value(*at)) > UINT64_MAX)
            jpi_c_fail_at(program, token->location, "this number has more than 64 bits");
    if (take_imaginary(&at) && !*at)
        return (struct jpi_c_literal){JPI_C_TYPE(DOUBLE), .real = (double)value, .is_imaginary = true};
    bool is_unsigned = tolower((unsigned char)*at) == 'u';
    at += is_unsigned;
    int longs = tolower((unsigned char)*at) == 'l' ? 1 + (at[1] == *at) : 0;
    at += longs;
    if (!is_unsigned && tolower((unsigned char)*at) == 'u')
        is_unsigned = *at++;
    if (*at)
        refuse_number(program, token);
    /* The kinds alternate between signed and unsigned. */
    for (int kind = JPI_C_INT + 2 * longs;; kind++) {
        const struct jpi_c_type *type = &jpi_c_basic_types[kind];
        bool allowed = type->is_signed ? !is_unsigned : is_unsigned || base != 10;
        if (allowed && value >> (8 * type->size - type->is_signed) == 0)
            return (struct jpi_c_literal){type, .integer = value};
    }
}

struct jpi_c_literal jpi_c_read_number(struct jpi_c_program *program, const struct jpi_c_token *token)
{
    char room[64], *text = token->length < sizeof room ? room : jpi_c_allocate(program, token->length + 1);
    memcpy(text, token->text, token->length);
    text[token->length] = '\0';
    int marker = *text == '0' ? tolower((unsigned char)text[1]) : 0;
    if (strpbrk(text, marker == 'x' ? ".pP" : ".eE"))
        return read_real(program, token, text);
    if (marker == 'x' || marker == 'b')
        return read_integer(program, token, text + 2, marker == 'x' ? 16 : 2);
    return read_integer(program, token, text, *text == '0' ? 8 : 10);
}

const struct jpi_c_type *jpi_c_character_type(const struct jpi_c_token *token)
{
    if (*token->text == 'u' && token->text[1] != '8')
        return JPI_C_TYPE(UNSIGNED_SHORT);
    return *token->text == 'U'   ? JPI_C_TYPE(UNSIGNED)
           : *token->text == 'L' ? JPI_C_TYPE(INT)
                                 : JPI_C_TYPE(CHAR);
}

static void append_unit(struct jpi_c_program *program, struct jpi_c_text *to, uint32_t value, size_t unit)
{
    jpi_c_append(program, to, (const char *)&value, unit);
}

static void append_code_point(struct jpi_c_program *program, struct jpi_c_text *to, uint32_t point,
                              size_t unit)
{
    if (unit == 1 && point >= 0x80) {
        int following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
        append_unit(program, to, 0xff80 >> following | point >> 6 * following, 1);
        while (following--)
            append_unit(program, to, 0x80 | (point >> 6 * following & 0x3f), 1);
    } else if (unit == 2 && point > 0xffff) {
        append_unit(program, to, 0xd800 | (point - 0x10000) >> 10, 2);
        append_unit(program, to, 0xdc00 | (point & 0x3ff), 2);
    } else {
        append_unit(program, to, point, unit);
    }
}

static uint32_t read_digits(const char **at, const char *end, unsigned base, size_t most)
{
    uint32_t value = 0;
    for (; *at < end && most-- && digit_value(**at) < base; ++*at)
        value = value * base + digit_value(**at);
    return value;
}

/* `at` follows the backslash. Gives where the escape ends. */
static const char *decode_escape(struct jpi_c_program *program, const struct jpi_c_token *token,
                                 const char *at, const char *end, size_t unit, struct jpi_c_text *to)
{
    static const char letters[] = "abefnrtvE", meanings[] = "\a\b\033\f\n\r\t\v\033";
    const char *start = at++, *letter = strchr(letters, *start);
    if (*start == 'u' || *start == 'U') {
        size_t digits = *start == 'u' ? 4 : 8;
        uint32_t point = read_digits(&at, end, 16, digits);
        if (at != start + 1 + digits || point > 0x10ffff ||
            (point < 0xa0 && !strchr("$@`", point ? (int)point : 1)))
            jpi_c_fail_at(program, token->location, "'\\%.*s' names no character", (int)(at - start), start);
        append_code_point(program, to, point, unit);
    } else if (*start == 'x') {
        append_unit(program, to, read_digits(&at, end, 16, SIZE_MAX), unit);
        if (at == start + 1)
            jpi_c_fail_at(program, token->location, "'\\x' needs digits");
    } else if (digit_value(*start) < 8) {
        at = start;
        append_unit(program, to, read_digits(&at, end, 8, 3), unit);
    } else {
        append_unit(program, to, (unsigned char)(letter ? meanings[letter - letters] : *start), unit);
    }
    return at;
}

static uint32_t read_utf8(const char **at, const char *end)
{
    uint32_t point = (unsigned char)*(*at)++;
    int following = point >= 0xf0 ? 3 : point >= 0xe0 ? 2 : point >= 0xc0;
    for (point &= following ? 0x3f >> following : 0xff; following-- && *at < end; ++*at)
        point = point << 6 | (**at & 0x3f);
    return point;
}

void jpi_c_decode(struct jpi_c_program *program, const struct jpi_c_token *token, const char *text,
                  const char *end, size_t unit, struct jpi_c_text *to)
{
    while (text < end) {
        if (*text == '\\' && text + 1 < end)
            text = decode_escape(program, token, text + 1, end, unit, to);
        else if (unit == 1)
            jpi_c_append(program, to, text++, 1);
        else
            append_code_point(program, to, read_utf8(&text, end), unit);
    }
}

void jpi_c_decode_quoted(struct jpi_c_program *program, const struct jpi_c_token *token, size_t unit,
                         struct jpi_c_text *to)
{
    jpi_c_spend(program, token->length / 4);
    jpi_c_decode(program, token, strpbrk(token->text, "'\"") + 1, token->text + token->length - 1, unit, to);
}

struct jpi_c_literal jpi_c_read_character(struct jpi_c_program *program, const struct jpi_c_token *token)
{
    const struct jpi_c_type *type = jpi_c_character_type(token);
    struct jpi_c_text items = {0};
    jpi_c_decode_quoted(program, token, type->size, &items);
    if (!items.count)
        jpi_c_fail_at(program, token->location, "a character constant cannot be empty");
    uint32_t value = 0;
    if (type->size > 1)
        memcpy(&value, items.items + items.count - type->size, type->size);
    for (size_t i = 0; type->size == 1 && i < items.count; i++)
        value = value << 8 | (unsigned char)items.items[i];
    JPI_C_RELEASE(program, items);
    const struct jpi_c_type *wraps_as = type->size == 1 && items.count > 1 ? JPI_C_TYPE(INT) : type;
    return (struct jpi_c_literal){type->size == 1 ? JPI_C_TYPE(INT) : type,
                                  .integer = jpi_c_wrap(value, wraps_as)};
}
