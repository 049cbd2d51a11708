/* Long whole numbers, with which floats are parsed and formatted exactly. A word has nine decimal digits, and
 * the lowest comes first. A type whose least number is 2^lowest needs 8 - lowest / 8 words.
 *
 * Here and in the files that use this, what is called from many places is kept out of line, to compile sooner. */
typedef struct {
    unsigned *words;
    int count;
} __jitprim_decimal;

__attribute__((noinline))
    void __jitprim_multiply_add(__jitprim_decimal *x, unsigned factor, unsigned long carry)
{
    for (int i = 0; i < x->count || carry; i++) {
        carry += i < x->count ? (unsigned long)x->words[i] * factor : 0;
        x->words[i] = carry % 1000000000;
        carry /= 1000000000;
        x->count = max(x->count, i + 1);
    }
}

/* Gives the remainder. */
__attribute__((noinline))
    unsigned __jitprim_divide(__jitprim_decimal *x, unsigned divisor)
{
    unsigned long rest = 0;
    for (int i = x->count; i-- > 0; rest %= divisor) {
        rest = rest * 1000000000 + x->words[i];
        x->words[i] = rest / divisor;
    }
    while (x->count && !x->words[x->count - 1])
        x->count--;
    return rest;
}

/* Multiplies by a power of the base, and gives whether a fraction was dropped. */
__attribute__((noinline))
    bool __jitprim_scale(__jitprim_decimal *x, unsigned base, long exponent)
{
    bool is_inexact = false;
    for (long left = labs(exponent); left && x->count;) {
        unsigned factor = 1;
        for (; left && factor <= 100000000; left--)
            factor *= base;
        if (exponent > 0)
            __jitprim_multiply_add(x, factor, 0);
        else
            is_inexact |= __jitprim_divide(x, factor) != 0;
    }
    return is_inexact;
}

int __jitprim_digit_count(__jitprim_decimal x)
{
    int count = 9 * max(x.count - 1, 0);
    for (unsigned top = x.count ? x.words[x.count - 1] : 0; top; top /= 10)
        count++;
    return count;
}

__attribute__((noinline))
    int __jitprim_digit_at(__jitprim_decimal x, long place)
{
    unsigned word = place >= 0 && place / 9 < x.count ? x.words[place / 9] : 0;
    for (int i = place % 9; i > 0; i--)
        word /= 10;
    return word % 10;
}
