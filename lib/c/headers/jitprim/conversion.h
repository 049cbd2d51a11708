/* What a '%' begins in the format of snprintf or sscanf. */
typedef struct {
    bool is_left, has_plus, has_space, is_alternate, has_zeros, is_long_double;
    int width, precision; /* the second is negative if it is not given */
    int bytes;            /* of an integer */
    char letter;
} __jitprim_conversion;

/* As va_arg does. */
void *__jitprim_next_argument(char **arguments)
{
    return (*arguments += 16) - 16;
}

int __jitprim_take_count(const char **format, char **arguments)
{
    int count = 0;
    if (**format == '*' && ++*format)
        return *(int *)__jitprim_next_argument(arguments);
    for (; __builtin_isdigit(**format); ++*format)
        count = min(10l * count + **format - '0', 0x7fffffff);
    return count;
}

/* From after the '%'. */
__attribute__((noinline))
    __jitprim_conversion __jitprim_take_conversion(const char **format, char **arguments)
{
    __jitprim_conversion conversion = {.precision = -1, .bytes = sizeof(int)};
    const char *at = *format;
    for (; *at && strchr("-+ #0", *at); at++) {
        conversion.is_left |= *at == '-';
        conversion.has_plus |= *at == '+';
        conversion.has_space |= *at == ' ';
        conversion.is_alternate |= *at == '#';
        conversion.has_zeros |= *at == '0';
    }
    int width = __jitprim_take_count(&at, arguments);
    conversion.is_left |= width < 0;
    conversion.width = abs(width);
    if (*at == '.' && ++at)
        conversion.precision = __jitprim_take_count(&at, arguments);
    for (; *at && strchr("hljztL", *at); at++) {
        conversion.bytes = *at == 'h' ? max(conversion.bytes / 2, 1) : sizeof(long);
        conversion.is_long_double = *at == 'L';
    }
    conversion.letter = *at;
    conversion.bytes = *at == 'p' ? sizeof(void *) : conversion.bytes;
    *format = at + (*at != 0);
    return conversion;
}
