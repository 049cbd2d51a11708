/* The functions of C's library that snippets get from us and not from a vendor. */
#include <arpa/inet.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define MIX(x) (sum = sum * 1000003 + (uint64_t)(x))
#define PICK(list) (list)[i % (sizeof(list) / sizeof *(list))]
#define BITS(x) ((union { double real; uint64_t bits; }){x}.bits)

static uint64_t hash(const char *text)
{
    uint64_t sum = 0;
    while (*text)
        MIX(*text++);
    return sum;
}

static uint64_t random_bits(uint64_t seed)
{
    seed = (seed + 1) * 0x9e3779b97f4a7c15;
    seed = (seed ^ seed >> 30) * 0xbf58476d1ce4e5b9;
    return seed ^ seed >> 27;
}

static const char numbers[][32] = {
    "0", "-0", " +12abc", "0x1F", "0x", "077", "-", ".", "1e", "1e+", ".5e1", "5.e-1", "0x.8p1", "0x1.8p", "1e23", "inf",
    "-INFINITY", "infinit", "nan(x_1)", "nan(", "9007199254740993", "9007199254740993.0000000001", "4.9e-324",
    "2.4703282292062327e-324", "2.4703282292062328e-324", "2.2250738585072011e-308", "1.7976931348623158e308",
    "1.7976931348623159e308", "1e-99999999999999999999", "1e400", "3.4028235677973366e38", "7.006492321624086e-46",
    "1.00000005960464477539063", "9223372036854775808", "-9223372036854775809", "18446744073709551616", "-1", "zz"};

static uint64_t parses(const char *text, int base)
{
    uint64_t sum = 0;
    char *end;
    MIX(strtol(text, &end, base)), MIX(end - text), MIX(strtoull(text, NULL, base));
    double value = strtod(text, &end);
    return MIX(end - text), MIX(isnan(value) ? 1 : BITS(value) ^ BITS(strtof(text, NULL)) >> 1);
}

/* What is formatted is parsed again. */
static uint64_t formats(unsigned i)
{
    static const char reals[][12] = {"%.*g", "%.*e", "%.*f", "%#.*G", "%+030.*E", "%-30.*g|", "% .*a", "%#25.*A", "%.*F"},
                      integers[][12] = {"%*d", "%-+*hd|", "%0*hhx", "%#*o", "%*.12u", "%#0*X", "%*.0i", "%*c%%"};
    static const double edges[] = {0, -0., 0.5, 2.5, 9.9999995, 0.0001, 100000, 1e15, 5e-324, 0x1.fffffffffffffp1023, INFINITY};
    uint64_t sum = 0, bits = random_bits(i);
    double value = i % 4 == 0 ? PICK(edges) : ldexp((int64_t)bits >> 11, i % 4 == 1 ? (int)(bits % 2090) - 1120 : -(int)(bits % 70));
    char text[1200];
    MIX(snprintf(text, sizeof text, PICK(reals), i % 13 == 0 ? 800 : (int)(bits >> 20 & 31) % 21 - 1, value));
    MIX(hash(text)), MIX(parses(text, 10));
    MIX(snprintf(text, i % 19, "%" PRId64 " %.3s %" PRIxPTR, (int64_t)bits, PICK(numbers), bits)), MIX(hash(text));
    MIX(sprintf(text, PICK(integers), (int)(bits % 30) - 10, i % 5 ? (int)(bits >> 32) : 0));
    return MIX(hash(text));
}

static uint64_t scans(unsigned i)
{
    static const char lines[][32] = {"12 0x1f,2.5e1 ab-c] z%", "-7 010,1234567.9 b]q %", "", "x", "5 ", "300 9,.1 ^"};
    uint64_t sum = 0;
    signed char small = 0;
    long large = 0;
    float real = 0;
    int length = 0;
    char word[8] = "", letter = 0;
    MIX(sscanf(PICK(lines), "%hhd%li,%5f%*[0-9.] %7[]a-c-]%c%n", &small, &large, &real, word, &letter, &length));
    MIX(small), MIX(large), MIX(BITS(real)), MIX(hash(word)), MIX(letter), MIX(length);
    MIX(sscanf(PICK(lines), "%*d %*s %3s %c%%%n", word, &letter, &length));
    return MIX(hash(word)), MIX(letter), MIX(length);
}

static uint64_t other_functions(unsigned i)
{
    uint64_t sum = 0;
    char text[] = ",a,,bc;d", *rest;
    for (char *token = strtok_r(text, ",;", &rest); token; token = strtok_r(NULL, ",;", &rest))
        MIX(hash(token));
    wchar_t wide[16], *wide_rest;
    wcsncat(wcscat(wcsncpy(wmemset(wide, L'x', 16), L"a b", 5), L"\x3b1 ab"), L"cde", i % 4);
    MIX(wcslen(wide)), MIX(wcsstr(wide, L"ab") - wide), MIX(wcsrchr(wide, L' ') - wide), MIX(wcspbrk(wide, L"bc") - wide);
    MIX(wcscmp(wide, L"a b\x3b1 abc") > 0), MIX(wmemcmp(wmemmove(wide, wide + 1, 3), L" c", i % 3) < 0);
    MIX(wcslen(wcstok(wide, L" ", &wide_rest))), MIX(wcslen(wcscpy(wide, L"four"))), MIX(htonl(i) + ntohs(i));
    return MIX(BITS(nexttowardf(i % 3, 1) + nexttoward(0, i % 2) * 0x1p1000)), MIX(imaxdiv(i, 7).rem);
}

uint64_t run(int i)
{
    uint64_t sum = 0;
    MIX(parses(PICK(numbers), i < 76 ? i / 38 * 10 : 16 + i % 2 * 20)), MIX(scans(i)), MIX(other_functions(i));
    for (int round = 0; round < 4; round++)
        MIX(formats(4 * i + round));
    return sum;
}
