#include <jitprim/parse.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define MB_CUR_MAX 1UL

__jitprim_provided int abs(int);
__jitprim_provided long labs(long);
__jitprim_provided long long llabs(long long);

typedef struct {
    int quot, rem;
} div_t;
div_t div(int x, int y)
{
    return (div_t){x / y, x % y};
}
typedef struct {
    long quot, rem;
} ldiv_t;
ldiv_t ldiv(long x, long y)
{
    return (ldiv_t){x / y, x % y};
}
typedef struct {
    long long quot, rem;
} lldiv_t;
lldiv_t lldiv(long long x, long long y)
{
    return (lldiv_t){x / y, x % y};
}
void *bsearch(const void *key, const void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    while (count) {
        const char *middle = (const char *)items + count / 2 * size;
        int order = compare(key, middle);
        if (!order)
            return (void *)middle;
        items = order > 0 ? middle + size : items;
        count = (count - (order > 0)) / 2;
    }
    return 0;
}

/* Shell's sort, which needs no stack. */
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    for (size_t gap = count; gap > 1;) {
        gap = gap / 3 + 1;
        for (size_t i = gap; i < count; i++) {
            for (size_t j = i; j >= gap; j -= gap) {
                char *high = (char *)items + j * size, *low = high - gap * size;
                if (compare(low, high) <= 0)
                    break;
                for (size_t k = 0; k < size; k++) {
                    char byte = low[k];
                    low[k] = high[k];
                    high[k] = byte;
                }
            }
        }
    }
}

long strtol(const char *text, char **end, int base)
{
    return __jitprim_parse_integer(text, end, base, true);
}
long long strtoll(const char *text, char **end, int base)
{
    return strtol(text, end, base);
}
unsigned long strtoul(const char *text, char **end, int base)
{
    return __jitprim_parse_integer(text, end, base, false);
}
unsigned long long strtoull(const char *text, char **end, int base)
{
    return strtoul(text, end, base);
}
float strtof(const char *text, char **end)
{
    unsigned words[8 + 149 / 8];
    return __jitprim_parse_real(text, end, 24, -149, words);
}
double strtod(const char *text, char **end)
{
    unsigned words[8 + 1074 / 8];
    return __jitprim_parse_real(text, end, 53, -1074, words);
}
long double strtold(const char *text, char **end)
{
    unsigned words[8 - __jitprim_long_double_lowest / 8];
    return __jitprim_parse_real(text, end, __jitprim_long_double_precision, __jitprim_long_double_lowest, words);
}
int atoi(const char *text)
{
    return strtol(text, 0, 10);
}
long atol(const char *text)
{
    return strtol(text, 0, 10);
}
long long atoll(const char *text)
{
    return strtol(text, 0, 10);
}
double atof(const char *text)
{
    return strtod(text, 0);
}

void *aligned_alloc(), *alloca(), *calloc(), *malloc(), *realloc();
void _Exit(), abort(), exit(), free(), quick_exit(), srand();
int at_quick_exit(), atexit(), mblen(), mbtowc(), posix_memalign(), rand(), system(), wctomb();
unsigned long mbstowcs(), wcstombs();
char *getenv();
