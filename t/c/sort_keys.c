/* Which comparators have keys, as the log says. Nothing here is compiled. */
#include "t/harness/harness.h"

JP_STRUCT(thing, {
    float x, y;
    int32_t i;
    uint32_t u;
    double d;
    int16_t h;
    uint8_t v[3];
    bool flag;
    unsigned low : 5;
    const int *p;
});

static void stop_compiling(void)
{
    set_variable("JITPRIM_LOG", "1");
    set_variable("JITPRIM_COMPILE", "never");
    capture_stderr();
    use_empty_cache();
}

static const char *way_of(const jp_type *type, jp_op less)
{
    jp_view items = output(type, 2);
    GIVES(JP_ERROR_NOT_CACHED, jp_sort(ctx, items, items, 2, less), "JITPRIM_COMPILE");
    return captured_stderr();
}

/* An expression, or a source with the function `less`. Either has the state `s`, an array of ints. */
static const char *way_by(const char *source)
{
    jp_op less = strstr(source, " less(") ? jp_function("less", source) : jp_expr(source);
    return way_of(&thing_type, jp_bind_array(less, address(output(JP_I32, 1)), JP_I32));
}

#define LESS(body) " int less(thing a, thing b, const int *s) { " body " }"

static const struct {
    const char *source;
    int bytes;
} keyed[] = {
    {"a.x < b.x", 4},
    {"b.d < a.d", 8},
    {"!(a.i >= b.i)", 4},
    {"a.h > b.h", 2},
    {"(double)a.x < b.x", 4},
    {"(float)a.d < (float)b.d", 4},
    {"(unsigned)a.h < (unsigned)b.h", 4},
    {"a.u >> 24 < b.u >> 24", 1},
    {"a.u % 1000 < b.u % 1000", 2},
    {"a.low < b.low", 1},
    {"s[a.i] < s[b.i]", 4},
    {"*a.p < *b.p", 4},
    {"a.p < b.p", 8},
    {"(a.p ? *a.p : -1) < (b.p ? *b.p : -1)", 4},
    {"a.v[*s] < b.v[*s]", 1},
    {"hypotf(a.x, a.y) < hypotf(b.x, b.y)", 4},
    {"a.x != b.x ? a.x < b.x : a.i > b.i", 8},
    {"a.i == b.i ? a.h < b.h : a.i < b.i", 6},
    {"a.i < b.i || (a.i == b.i && a.h < b.h)", 6},
    {"a.i < b.i || (!(b.i < a.i) && a.h < b.h)", 6},
    {"a.i <= b.i && (a.i < b.i || a.h < b.h)", 6},
    {"(a.h < b.h) & (a.i == b.i) | (a.i < b.i)", 6},
    {"a.flag != b.flag ? a.flag : a.low < b.low", 1},
    {"a.flag && !b.flag", 1},
    {"isnan(a.x) != isnan(b.x) ? isnan(a.x) < isnan(b.x) : a.h < b.h", 6},
    {"a.h != b.h ? a.h < b.h : a.i / 7 < b.i / 7", 6},
    {"a.h != b.h ? a.h < b.h : sqrtf(a.x) < sqrtf(b.x)", 6},
    {"s[a.i] != s[b.i] ? s[a.i] < s[b.i] : a.h < b.h", 6},
    {"a.i - b.i < 0", 4},
    {"a.x - b.x > 0", 4},
    {LESS("if (a.h != b.h) return a.h < b.h; return a.x < b.x;"), 6},
    {LESS("if (a.x < b.x) return true; if (a.x > b.x) return false; return a.u < b.u;"), 8},
    {"a.x < b.x || (!(a.x > b.x) && a.y < b.y)", 8},
    {"s[a.i] * .5f < s[b.i] * .5f || (!(s[a.i] * .5f > s[b.i] * .5f) && a.i < b.i)", 8},
    {"fabsf(a.x) != fabsf(b.x) ? fabsf(a.x) < fabsf(b.x) : a.x < b.x", 8},
    {LESS("for (int i = 0; i < 3; i++) if (a.v[i] != b.v[i]) return a.v[i] < b.v[i]; return 0;"), 3},
    {LESS("int i = 0; while (i < 2 && a.v[i] == b.v[i]) i++; return i == 0 ? a.v[0] < b.v[0] : i == 1 && "
          "a.v[1] < b.v[1];"),
     2},
    {LESS("int j = s[a.u], k = s[b.u]; return a.h != b.h ? a.h < b.h : j < k;"), 6},
    {LESS("int r = a.h - b.h; if (!r) r = (a.u > b.u) - (a.u < b.u); return r < 0;"), 6},
    {"int less(const thing *a, const thing *b, const int *s) { return a->y > b->y; }", 4},
    {"int less(thing *a, thing *b, const int *s) { a->i++, b->i++; return a->i < b->i; }", 4},
    {"int order(const void *a, const void *b) { int x = *(const short *)a, y = *(const short *)b; return x < "
     "y ? -1 : x > y; }" LESS("return order(&a.h, &b.h) == -1;"),
     2},
    {"typedef struct { float x, y; } pair; pair from(const thing *t) { return (pair){t->x - 1, t->y}; }"
     "float square(pair p) { float sum = 0; sum += p.x * p.x; return sum + p.y * p.y; }" LESS(
         "return square(from(&a)) < square(from(&b));"),
     4},
    {"int steps(unsigned n) { int k = 0; for (; n > 1; k++) n = n % 2 ? 3 * n + 1 : n / 2; return k; }" LESS(
         "return steps(a.u) < steps(b.u);"),
     4},
    {"char rank(const thing *t) { switch (t->i) { case 3: return 0; default: return t->v[0]; } }" LESS(
         "return rank(&a) < rank(&b);"),
     1},
    {"uint32_t bits(float x) { uint32_t u; memcpy(&u, &x, 4); return u; }" LESS(
         "return bits(a.x) < bits(b.x);"),
     4},
    {"static const short weights[32] = {3, 1};" LESS("return weights[a.low] < weights[b.low];"), 2},
};

TEST(finds_keys_and_their_widths, ON_CPU)
{
    stop_compiling();
    for (size_t i = 0; i < COUNT(keyed); i++)
        check_mentions(
            keyed[i].source, way_by(keyed[i].source),
            WORDS(text("jp_sort: radix sort by %d bits", 8 * keyed[i].bytes), "only compares keys"));
}

#define NO_CHAIN "does more than compare keys"
#define MIGHT_FAULT "might fault"
#define PLACES_NANS "NaNs by a later key"

static const struct {
    const char *source, *why;
} keyless[] = {
    {"a.i <= b.i", "equal items"},
    {"a.x < b.y", NO_CHAIN},
    {"a.x + 1 < b.x", NO_CHAIN},
    {"(short)a.i < b.i", NO_CHAIN},
    {"a.i != b.i", NO_CHAIN},
    {"a.i < b.i || a.h < b.h", NO_CHAIN},
    {"a.i < b.i && a.h < b.h", NO_CHAIN},
    {"a.i / 4 != b.i / 4 ? a.i < b.i : a.h < b.h", NO_CHAIN},
    {"a.i != b.i ? a.i : a.h < b.h", NO_CHAIN},
    {"(int)(a.u - b.u) < 0", NO_CHAIN},
    {"(char)(a.h - b.h) < 0", NO_CHAIN},
    {"(int)(a.x - b.x) < 0", NO_CHAIN},
    {"a.i - b.i < -1", NO_CHAIN},
    {"a.x - b.x != 0 ? a.x < b.x : a.h < b.h", NO_CHAIN},
    {"*s ? a.i < b.i : a.i > b.i", NO_CHAIN},
    {"a.x * b.y < b.x * a.y", NO_CHAIN},
    {"memcmp(a.v, b.v, 3) < 0", NO_CHAIN},
    {"0", "never true"},
    {"a.d != b.d ? a.d < b.d : a.flag < b.flag", "65 bits"},
    {"a.x < b.x || (!(a.x > b.x) && isnan(a.x) > isnan(b.x))", PLACES_NANS},
    {"a.x < b.x || (!(a.x > b.x) && ((short *)&a.x)[1] > ((short *)&b.x)[1])", PLACES_NANS},
    {"a.x < b.x || (!(a.x > b.x) && a.flag > b.flag)", PLACES_NANS},
    {"sqrtf(a.x) < sqrtf(b.x) || (!(sqrtf(a.x) > sqrtf(b.x)) && a.x < b.x)", PLACES_NANS},
    {"float key(const thing *t) { switch (t->i) { case 3: return 0; default: return t->x; } }" LESS(
         "return key(&a) < key(&b) || (!(key(&a) > key(&b)) && isnan(a.x) > isnan(b.x));"),
     PLACES_NANS},
    {"a.h != b.h ? a.h < b.h : s[a.i] < s[b.i]", MIGHT_FAULT},
    {"a.h != b.h ? a.h < b.h : *a.p < *b.p", MIGHT_FAULT},
    {"a.h != b.h ? a.h < b.h : 9 / a.i < 9 / b.i", MIGHT_FAULT},
    {"a.h != b.h ? a.h < b.h : a.i / -1 < b.i / -1", MIGHT_FAULT},
    {"a.h != b.h ? a.h < b.h : a.v[a.i] < b.v[b.i]", MIGHT_FAULT},
    {LESS("if (a.h != b.h) return a.h < b.h; int j = s[a.u], k = s[b.u]; return j < k;"), MIGHT_FAULT},
    {"int steps(unsigned n) { int k = 0; for (; n != 1; k++) n /= 2; return k; }" LESS(
         "return a.h != b.h ? a.h < b.h : steps(a.u) < steps(b.u);"),
     MIGHT_FAULT},
    {"#include <stdio.h>\n" LESS("printf(\"%d\", a.i); return a.i < b.i;"), "printf"},
    {"#include <assert.h>\n" LESS("assert(a.i); return a.i < b.i;"), "assertion"},
    {"++*(int *)s, a.i < b.i", "side effects"},
    {"__atomic_fetch_add((int *)s, 1, __ATOMIC_RELAXED), a.i < b.i", "side effects"},
    {"*(volatile int *)a.p < *(volatile int *)b.p", "side effects"},
    {"int calls; int key(int i) { calls++; return i; }" LESS("return key(a.i) < key(b.i);"), "side effects"},
    {"#include <assert.h>\nint key(int i) { while (i > 9) i /= 2; assert(i); return i; }" LESS(
         "return key(a.i) < key(b.i);"),
     "merge sort"},
    {"int key(int i) { int k; if (i) k = i; return k; }" LESS("return key(a.i) < key(b.i);"), "not set"},
    {"int less(const thing *a, const thing *b, const int *s) { return a < b; }", "address"},
    {"((char *)&a)[31] < ((char *)&b)[31]", "padding"},
};

TEST(says_why_there_is_no_key, ON_CPU)
{
    stop_compiling();
    for (size_t i = 0; i < COUNT(keyless); i++)
        check_mentions(keyless[i].source, way_by(keyless[i].source),
                       WORDS("jp_sort: merge sort", keyless[i].why));
}

TEST(sees_through_jp_not_and_state, ON_CPU)
{
    stop_compiling();
    MENTIONS(way_of(JP_F16, jp_not(jp_expr("a >= b"))), "radix sort by 16 bits");
    MENTIONS(way_of(JP_I32, jp_not(jp_expr("a > b"))), "merge sort", "equal items");
    MENTIONS(way_of(JP_I32, jp_not(JP_GREATER)), "merge sort", "equal items");
    MENTIONS(way_of(JP_I128, jp_expr("a > b")), "radix sort by 128 bits");
    jp_op nearer = jp_expr("a / 2 != b / 2 ? a / 2 < b / 2 : abs(a - s.i) < abs(b - s.i)");
    MENTIONS(way_of(JP_I16, jp_bind(nearer, &(thing){0}, &thing_type)), "radix sort by 64 bits");
}

TEST(gathers_only_large_items, ON_FIBERS)
{
    stop_compiling();
    CHECK(!strstr(way_of(blob_type(16, 4), jp_expr("*(int *)&a < *(int *)&b")), "gather"));
    MENTIONS(way_of(blob_type(20, 4), jp_expr("*(int *)&a < *(int *)&b")), "radix sort", "gather");
    MENTIONS(way_of(blob_type(20, 4), jp_expr("*(long *)&a < *(long *)&b")), "merge sort", "too large");
}

/* Each pass could find other bytes there. */
TEST(a_key_that_may_read_padding_is_worked_out_only_once, ON_CPU)
{
    static const jp_type padded = {"padded", "typedef struct { int i; char c; } padded;", 8, .align = 4};
    jp_op less = jp_function(
        "less", "int sum(const char *p) { int k = 0; for (int i = 0; i < 8; i++) k += p[i]; return k; }"
                "int less(padded a, padded b) { return sum((char *)&a) < sum((char *)&b); }");
    stop_compiling();
    MENTIONS(way_of(&padded, less), "merge sort", "padding");
}

TEST(a_huge_comparator_is_left_alone, ON_CPU)
{
    stop_compiling();
    MENTIONS(
        way_by(LESS("unsigned x = a.u, y = b.u;"
                    "for (int i = 0; i < 30; i++) for (int j = 0; j < 30; j++) for (int k = 0; k < 30; k++)"
                    "    x ^= x * 3 + k, y ^= y * 3 + k;"
                    "return x < y;")),
        "merge sort", "too intricate");
}
