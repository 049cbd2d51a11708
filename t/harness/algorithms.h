/* Every algorithm in one shape, for the tests of rules that they all follow. A new one adds a row. */
#ifndef HARNESS_ALGORITHMS_H
#define HARNESS_ALGORITHMS_H

#include <jitprim.h>

extern const struct algorithm {
    const char *name;
    const char *in_name, *out_name; /* as the header calls them */
    jp_status (*call)(jp_view in, jp_view out, size_t n);
    const uint32_t *(*reference)(const uint32_t *in, size_t n);
    bool gives_one_item;
} algorithms[10];

const struct algorithm *algorithm_named(const char *name);
size_t output_count(const struct algorithm *algorithm, size_t n);

/* One call on random u32, in steps, so that a test can come between them. */
struct trial {
    const struct algorithm *algorithm;
    size_t n;
    const uint32_t *items;
    jp_view in, out;
};
struct trial new_trial(const struct algorithm *algorithm, size_t n);
jp_status run_trial(const struct trial *trial);
void check_trial(const struct trial *trial);
void try_algorithm(const struct algorithm *algorithm, size_t n); /* all three */
void reserve_for(const struct algorithm *algorithm, size_t n);

#endif
