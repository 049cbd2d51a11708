/* Every algorithm in one shape, for the tests of rules that they all follow. Each family registers its rows
 * in a file of algorithms/. */
#ifndef HARNESS_ALGORITHMS_H
#define HARNESS_ALGORITHMS_H

#include "run.h"

struct algorithm {
    const char *name;
    const char *in_name, *out_name; /* as the header calls them */
    /* From n u32 to u32. It may not allocate, so its other views are counts, constants and discards. */
    jp_status (*call)(jp_view in, jp_view out, size_t n);
    /* `out` comes zeroed. Gives the number of items written. */
    size_t (*reference)(const uint32_t *in, uint32_t *out, size_t n);
    unsigned traits;
    size_t (*out_count)(size_t n); /* the room that the output needs, if that is not n */
};

enum {
    IN_PLACE = 1,       /* otherwise that must be refused */
    LENGTH_BY_DATA = 2, /* the output may end before its room does */
    /* Another row has the same kernel template. So this one runs on real GPUs, on one CPU mode, and for one
     * target of each compiler. */
    VARIANT = 4,
    MAY_SORT = 8, /* it loads jp_sort's module beside its own, on all but plain cpu */
    /* It passes n on for other ends than as the size of `in`, so its family tests jp_counted by itself. */
    USES_N = 16,
    MAY_SORT_ON_CPU = 128,
};

size_t one_item(size_t n); /* an out_count */

/* ALGORITHMS({"jp_copy", "in", "out", copy, copied, .traits = IN_PLACE}, ...) */
#define ALGORITHMS(...) \
    __attribute__((constructor(101))) static void register_rows(void) \
    { \
        static const struct algorithm rows[] = {__VA_ARGS__}; \
        register_algorithms(rows, COUNT(rows)); \
    }
void register_algorithms(const struct algorithm *rows, size_t count);

/* These define a `call`: any, or that of an algorithm which begins (ctx, in, out, n). */
#define CALL_AS(name, expression) \
    static jp_status name(jp_view in, jp_view out, size_t n) \
    { \
        return expression; \
    }
#define CALL_WITH(name, ...) CALL_AS(name, jp_##name(ctx, in, out, n, __VA_ARGS__))
/* Defines a `reference` from the value of out[i]. */
#define ITEM_BY_ITEM(name, value) \
    static size_t name(const uint32_t *in, uint32_t *out, size_t n) \
    { \
        for (size_t i = 0; i < n; i++) \
            out[i] = value; \
        return n; \
    }
/* The same, with a value only for each i that meets a condition. */
#define KEPT_WHERE(name, condition, value) \
    static size_t name(const uint32_t *in, uint32_t *out, size_t n) \
    { \
        size_t kept = 0; \
        for (size_t i = 0; i < n; i++) \
            if (condition) \
                out[kept++] = value; \
        return kept; \
    }

extern struct algorithm algorithms[];
extern size_t algorithm_count;
#define TEST_ALGORITHMS(name, where) TEST_ROWS(name, where, algorithms, algorithm_count)

const struct algorithm *algorithm_named(const char *name);
size_t output_count(const struct algorithm *algorithm, size_t n);
/* Writes what the algorithm would, and gives the number of items. `out` may be `in`. */
size_t apply_reference(const struct algorithm *algorithm, const uint32_t *in, uint32_t *out, size_t n);

/* One call on random u32, in steps, so that a test can come between them. */
struct trial {
    const struct algorithm *algorithm;
    size_t n;
    const uint32_t *items;
    jp_view in, out;
};
struct trial new_trial(const struct algorithm *algorithm, size_t n);
jp_status run_trial(const struct trial *trial);
const uint32_t *trial_result(const struct trial *trial); /* all that `out` should hold */
void check_trial(const struct trial *trial);
void try_algorithm(const struct algorithm *algorithm, size_t n); /* a new trial, run and checked */
void reserve_for(const struct algorithm *algorithm, size_t n);

#endif
