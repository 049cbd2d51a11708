/* From text to a format's fields, for sscanf. Each function gives the length of its field, or 0 if the text
 * has none, and stores the field unless `to` is null. */
#include <jitprim/conversion.h>
#include <jitprim/parse.h>

/* A number with a width is parsed from a copy, and so has at most 255 characters. */
size_t __jitprim_scan_number(const char *text, __jitprim_conversion how, void *to)
{
    char copy[256], *end;
    if (how.width) {
        size_t length = strnlen(text, min(how.width, sizeof copy - 1));
        ((char *)memcpy(copy, text, length))[length] = 0;
        text = copy;
    }
    union {
        unsigned long integer;
        float single;
        double real;
        long double extended;
    } number = {.extended = 0};
    if (strchr("diouxXp", how.letter))
        number.integer = __jitprim_parse_integer(
            text, &end, how.letter == 'i' ? 0 : how.letter == 'o' ? 8 : strchr("du", how.letter) ? 10 : 16,
            how.letter == 'd' || how.letter == 'i');
    else if (how.is_long_double)
        number.extended = strtold(text, &end), how.bytes = sizeof(long double);
    else if (how.bytes == sizeof(double))
        number.real = strtod(text, &end);
    else
        number.single = strtof(text, &end);
    if (to && end > text)
        memcpy(to, &number, how.bytes);
    return end - text;
}

/* `set` is what follows a '[', and `end` is its ']'. */
bool __jitprim_is_in_set(unsigned char c, const char *set, const char *end)
{
    bool is_inverted = *set == '^', is_listed = false;
    for (set += is_inverted; set < end; set++) {
        unsigned char low = *set;
        set += set[1] == '-' && set + 2 < end ? 2 : 0;
        is_listed |= c >= low && c <= (unsigned char)*set;
    }
    return is_listed != is_inverted;
}

size_t __jitprim_scan_text(const char *text, __jitprim_conversion how, const char **format, char *to)
{
    const char *set = *format, *end = set;
    if (how.letter == '[') {
        end += *end == '^';
        if (!*end || !(end = strchr(end + 1, ']')))
            return 0;
        *format = end + 1;
    }
    size_t length = 0, most = how.width ? how.width : how.letter == 'c' ? 1 : -1;
    while (length < most && text[length] &&
           (how.letter == '[' ? __jitprim_is_in_set(text[length], set, end)
                              : how.letter == 'c' || !__builtin_isspace(text[length])))
        length++;
    if (to)
        memcpy(to, text, length);
    if (to && length && how.letter != 'c')
        to[length] = 0;
    return length;
}

__attribute__((noinline))
    int __jitprim_scan(const char *text, const char *format, char *arguments)
{
    int stored = 0;
    for (const char *at = text; *format;) {
        char c = *format++;
        size_t length = 0;
        if (__builtin_isspace(c)) {
            at = __jitprim_skip_spaces(at);
            continue;
        }
        if (c != '%' || *format == '%') {
            at = c == '%' ? __jitprim_skip_spaces(at) : at;
            format += c == '%';
            length = *at == c;
        } else {
            bool is_skipped = *format == '*' && ++format;
            __jitprim_conversion how = __jitprim_take_conversion(&format, &arguments);
            void *to = is_skipped ? 0 : *(void **)__jitprim_next_argument(&arguments);
            at = strchr("c[n", how.letter) ? at : __jitprim_skip_spaces(at);
            if (how.letter == 'n') {
                if (to)
                    memcpy(to, &(size_t){at - text}, how.bytes);
                continue;
            }
            if (how.letter && strchr("diouxXpaAeEfFgG", how.letter))
                length = __jitprim_scan_number(at, how, to);
            else if (how.letter && strchr("cs[", how.letter) && how.bytes == sizeof(int))
                length = __jitprim_scan_text(at, how, &format, to);
            stored += length && to;
        }
        if (!length)
            return stored || *at ? stored : -1;
        at += length;
    }
    return stored;
}
