/* Guarded device memory. When a test or a round ends, each array must hold what the test last saw in it:
 * so inputs are checked to be unchanged, and outputs that were never looked at to be unwritten. */
#ifndef HARNESS_BUFFERS_H
#define HARNESS_BUFFERS_H

#include "checks.h"

enum { UNWRITTEN = 0xEE }; /* each byte of a new output */

/* An input touches one end of its allocation, which on the CPU is a guard page. Rounds vary which. */
extern bool inputs_end_at_guard;

/* These give a jp_array, by which the rest find the memory again. */
#define input(type, items, n) new_array(HERE, type, items, n)
#define output(type, n) new_array(HERE, type, NULL, n)
#define INPUT(type, T, ...) input(type, ((T[]){__VA_ARGS__}), COUNT(((T[]){__VA_ARGS__})))
jp_view new_array(const char *where, const jp_type *type, const void *items, size_t n);

void *unwritten(const jp_type *type, size_t n); /* on the host: what a new output holds */
char *address(jp_view array);
void refill(jp_view array, const void *items);
const void *fetch(jp_view array); /* waits; valid until the next look at this array */
void *contents(jp_view array);    /* the same, in a copy to keep and to change */
void erase(jp_view array);        /* back to UNWRITTEN */

/* Binds as `void *` the address of a u32, which fails the test if the operator sets it. */
jp_op with_alarm(jp_op op, const char *name);

/* The whole array has these bytes. */
#define EXPECT(array, items) check_array(HERE, array, items, SIZE_MAX)
#define EXPECT_ITEMS(array, T, ...) check_array(HERE, array, (T[]){__VA_ARGS__}, sizeof((T[]){__VA_ARGS__}))
void check_array(const char *where, jp_view array, const void *items, size_t bytes);

/* Scratch comes full of 0xCD and between canaries, and must all go back. */
extern struct scratch {
    size_t offset, limit; /* to set: how far past an aligned address blocks begin; the most to give in all */
    size_t allocations, bytes, peak_bytes;
    void *stream; /* of the latest allocation */
} scratch;
void use_dirty_scratch(void);
void dirty_scratch_again(void);

void finish_with_buffers(void);

#endif
