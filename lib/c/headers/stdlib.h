#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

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

void *aligned_alloc(), *alloca(), *calloc(), *malloc(), *realloc();
void _Exit(), abort(), exit(), free(), quick_exit(), srand();
int atexit(), atoi(), mblen(), mbtowc(), posix_memalign(), rand(), system(), wctomb();
long atol(), atoll(), strtol(), strtoll();
unsigned long mbstowcs(), strtoul(), strtoull(), wcstombs();
double atof(), strtod(), strtof(), strtold();
char *getenv();
