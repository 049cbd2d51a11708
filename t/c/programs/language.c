/* What C++ refuses or answers otherwise, and gcc's extensions. run(i) gives the result of the i-th function. */
#include <assert.h>
#include <complex.h>
#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIX(x) (sum = sum * 1000003 + (uint64_t)(x))
#define CASE(name) static uint64_t name(int a, uint64_t sum)
#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)

static uint64_t hash(const void *bytes, size_t size)
{
    uint64_t sum = 0;
    for (const unsigned char *at = bytes; size--;)
        MIX(*at++);
    return sum;
}

CASE(types_of_expressions)
{
    enum { LOW = 1, TOP = 1u << 31 };
    typedef enum { N, E, S, W } dir;
    struct e {};
    struct s { struct e e; int x; };
    uint64_t m = ~0ull;
    dir d = a - a;
    uint8_t x = 200, y = 100;
    typeof(a ? x : y) z = x + y;
    bool b = false;
#if __GNUC__ >= 13 && !defined __JITPRIM__ /* which follows C23, where LOW is unsigned too */
#define LOW ((int)LOW)
#endif
    m &= ~LOW, b++, b++;
    MIX(m >> 32), MIX((d - 1) % 4), MIX(sizeof TEXT(xor)), MIX(z), MIX(sizeof 'a'), MIX(sizeof(a < 1)), MIX(b);
    MIX(sizeof(struct s)), MIX(++d), MIX(__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__), MIX(-1L < 1u), MIX(-1LL < 1ul);
    return MIX(_Generic(x + y, int : 1, default : 2) + _Generic("", char * : 10, default : 20) + L'\xe9' + '\377');
}

#define TWICE(x) x x
#define SELF(x) SELF(x) + 1
#define JOIN(a, b) a##b
#define REST(first, ...) first, ##__VA_ARGS__
#define OPTION(...) [__VA_OPT__(some __VA_ARGS__)]
#define LEFT(x) x *RIGHT
#define RIGHT(x) LEFT(x)
CASE(preprocessing)
{
    static const char text[] = EXPANDED(TWICE(SELF(2)); JOIN(, x) JOIN(1, 2) JOIN(, ); REST(1); REST(1, 2); OPTION();
                                        OPTION(3); LEFT(2)(9) "\n" '"');
    int new = a, class = 2, café = 3;
#if -1 > 0u && (0 && 1 / 0 || defined TWICE) && 'a' == 97 && __has_include(<math.h>) && !__has_include("none.h")
    MIX(new + class + café + JOIN(ne, w) + __LINE__);
#endif
    for (const char *at = text; *at; at++)
        *at == ' ' || MIX(*at);
    return sum;
}

struct point { int x, y; };
struct shape { struct point corners[2]; union { int whole; float real; }; char name[4]; struct point point; };
static struct shape shapes[] = {[2].corners[1].y = 5, 6, "abcd", [0] = {{1, 2, 3}, .real = 1.5f}};
static const char *names[] = {"zero", "one", [3] = "three" + 1};
static const int *const second = &shapes[2].corners[1].y;
static const int fixed = 4, *to_fixed = &fixed, *const *indirect = &to_fixed;
static short ranges[10] = {[1 ... 5] = -7, [3] = 2};
CASE(initializers)
{
    struct shape own = {.point.y = a, .corners = {[1] = {.y = 2}}, 3, .name = "hi"}, *literal = &(struct shape){.whole = a};
    int many[20] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18}, *list = (int[]){a, 2, [4] = 9};
    many[a % 20] += **indirect;
    to_fixed = &fixed;
    MIX(hash(shapes, sizeof shapes)), MIX(hash(&own, sizeof own)), MIX(hash(many, sizeof many)), MIX(literal->whole);
    return MIX(list[a % 5] + names[3][a % 4] + !names[2] + *second + ranges[a % 10]);
}

#pragma pack(push, 2)
struct by_two { char tag; long wide; int few : 3, more : 31; };
#pragma pack(pop)
struct __attribute__((packed)) packed { char tag; double real; short items[3]; struct point point; unsigned bits : 27; };
struct bits { unsigned low : 3; int : 0; signed char tiny : 2; uint64_t high : 40; bool flag : 1; };
typedef float __attribute__((aligned(16))) vector[4];
CASE(layouts)
{
    static const struct bits constant = {5, -2, 1ul << 39, 7};
    struct bits bits = constant;
    struct packed packed = {1, 2.5, {3, 4, 5}, {6, 7}, 8};
    struct by_two two = {1, -a, -1, a};
    struct { char tag; vector v; char rest[]; } spaced;
    struct [[gnu::packed, deprecated("")]] bracketed { char tag; int tight; [[gnu::aligned(2)]] int apart; };
    int i = a % 2;
    MIX(bits.low += a), MIX(bits.low - 8 < 0), MIX(bits.tiny--), MIX(bits.tiny), MIX(bits.high * 3), MIX(bits.flag);
    packed.items[i++] += a, packed.point.y *= a, packed.real /= 2, packed.bits -= a + 9;
    packed.point.x = *(volatile int *)&a, MIX(packed.point.x);
    MIX(packed.items[0] + packed.items[1] + i), MIX(packed.point.y), MIX(packed.real * 8), MIX(packed.bits);
    MIX(two.wide), MIX(two.few), MIX(two.more), MIX(sizeof two), MIX(sizeof packed), MIX(sizeof bits);
    MIX(sizeof(struct bracketed)), MIX(__DBL_MANT_DIG__ + __INT_WIDTH__ + __UINT32_MAX__);
    return MIX(sizeof spaced + offsetof(typeof(spaced), v[2]));
}

#define CHECKED(x) ({ int checked = (x); if (checked > 40) return sum; checked; })
CASE(jumps)
{
    int n = a;
    goto inside;
    for (int late = 5; n < a + 3; n++) {
    inside:
        late = n;
        MIX(late);
    }
    switch (a % 8) {
        int skipped = 1;
    case 0 ... 2:
        do {
            MIX(1);
        case 3:
        default:
            skipped = 2;
            MIX(skipped);
        } while (n-- > a);
    }
    for (n = 0; CHECKED(n) < 9; n += CHECKED(2))
        if (n != 4 && ({ MIX(n); n > 6; }))
            continue;
    MIX(a ?: 3), MIX(a > 100 ? CHECKED(99) : 1);
    return MIX(CHECKED(a + 50));
}

static long total(int count, ...)
{
    va_list list;
    va_start(list, count);
    long all = va_arg(list, struct point).y;
    while (count--)
        all += va_arg(list, double) + va_arg(list, int);
    va_end(list);
    return all;
}
static int trace(int n, int matrix[static n][n]) { return matrix[n - 1][n - 1] + sizeof *matrix; }
static int old_style(c, f) char c; float f; { return c + f; }
static int bump(int *p) { return ++*p; }
struct large { int items[300]; };
static struct large changed(struct large copy, struct large *same) { same->items[1]++, copy.items[2] = copy.items[1]; return copy; }
static int seen(struct large copy, struct large *same) { return same->items[1]++, copy.items[1]; }
static int digits(int a, int b, int c) { return 10000 * a + 100 * b + c; }
static void never_called(void) { free(malloc(1)), fclose(fopen("", "")); __asm__("nop"); }
CASE(calls)
{
    int matrix[2][2] = {1, 2, 3, a}, x = a;
    struct large large = {{1, a}};
    x += bump(&x);
    MIX(x), MIX(total(2, (struct point){1, a}, 1.5f, 'a', 2.5, true)), MIX(trace(2, matrix)), MIX(old_style(a, 2.5));
    MIX(changed(large, &large).items[2]), MIX(seen(large, &large)), MIX(large.items[1] + large.items[2]);
#if defined __JITPRIM__ || (defined __x86_64__ && !defined __clang__) /* C leaves this order open, and snippets have gcc's */
    MIX(digits(bump(&x), x, bump(&x))), MIX(total(1, (struct point){0, bump(&x)}, 2.0 * bump(&x), 9 * bump(&x)));
    MIX(3 > (((bump(&x) > bump(&x)) < a, 5) & a)); /* g++ could take a part of this for a function's type */
    MIX(x + bump(&x)), MIX(x - bump(&x)), MIX(bump(&x) - digits(bump(&x), bump(&x), 0)), MIX(hash((double complex[]){CMPLX(bump(&x), bump(&x))}, 16));
#endif
    if (0)
        never_called();
    assert(a >= 0);
    return sum;
}

#define TIMES_4(x) x x x x
#define TIMES_8(x) TIMES_4(x x)
CASE(wide_numbers)
{
    __int128 wide = ((__int128)a << 100) + 12345;
    int small;
    uint64_t large;
    MIX(wide / (a + 3) >> 60), MIX(wide % 1000003), MIX((double)wide / 0x1p90), MIX((__int128)(a * 0x1p70) >> 68);
    MIX(__builtin_add_overflow(INT32_MAX, a, &small)), MIX(small), MIX(__builtin_mul_overflow(~0ul / 4, a, &large));
    MIX(__builtin_uadd_overflow(-1, a, &(unsigned){0})), MIX(__builtin_ssub_overflow(1l << 32, a, &small));
    MIX(!!isfinite(LDBL_MAX / a) + 2 * !!isnormal(LDBL_MIN * a)), MIX(TIMES_8(TIMES_8(TIMES_4(+a - small))));
    MIX(__builtin_mul_overflow_p(a, 20, (signed char)0)), MIX(__builtin_bswap128(wide) >> 20), MIX(*__builtin_FUNCTION());
    MIX(__builtin_fpclassify(5, 6, 7, 8, 9, 0x1p-1021 / a)), MIX(__builtin_isinf_sign(-0x1p1022 * a));
    MIX(large), MIX(__builtin_sub_overflow(1u, a, &large)), MIX(__builtin_bswap64(a + 0x1234)), MIX(__builtin_clz(a));
    return MIX(__builtin_popcountll(-a) + __builtin_ffs(a) + toupper('a' + a) + strspn("aab", "a") + div(a, 3).rem);
}

CASE(complex_numbers)
{
    static const double complex turn = 0.5 + 2 * I;
    double complex z = a + 3 * I, w = (z * turn - 1) / (z + conj(turn));
    float complex f = z;
    f *= f, f /= 2 - I, __imag__ f += 1;
    return MIX(hash(&w, sizeof w)), MIX(hash(&f, sizeof f)), MIX(z == CMPLX(a, 3)), MIX(cabs(z / a) * 100), MIX(!z);
}

uint64_t run(int i)
{
    int a = i / 8 * 3 + 1;
    switch (i % 8) {
    case 0: return types_of_expressions(a, 0);
    case 1: return preprocessing(a, 0);
    case 2: return initializers(a, 0);
    case 3: return layouts(a, 0);
    case 4: return jumps(a, 0);
    case 5: return calls(a, 0);
    case 6: return wide_numbers(a, 0);
    default: return complex_numbers(a, 0);
    }
}
