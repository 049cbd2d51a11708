/* Checks on conditions and statuses. The first that fails ends the test. */
#ifndef HARNESS_CHECKS_H
#define HARNESS_CHECKS_H

#include "run.h"

#define HERE __FILE__ ":" EXPANDED_TEXT(__LINE__)
#define EXPANDED_TEXT(macro) JP_SOURCE(macro)
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define CHECK(condition) ((condition) ? (void)0 : fail("%s: %s", HERE, #condition))
#define SAME(got, wanted) check_same(HERE ": " #got, got, wanted)
#define MUST(call) check_status(HERE, call, JP_OK, WORDS(NULL))
#define MENTIONS(string, ...) check_mentions(HERE, string, WORDS(__VA_ARGS__))

/* The call gives this status and a message with each of these words. */
#define GIVES(status, call, ...) check_status(HERE, call, status, WORDS(__VA_ARGS__))
/* The same, and it launches nothing, and the context still works. */
#define FAILS(status, call, ...) \
    do { \
        uint64_t launches_before = launches(); \
        GIVES(status, call, __VA_ARGS__); \
        SAME(launches(), launches_before); \
        check_context_works(); \
    } while (0)

void check_same(const char *where, int64_t got, int64_t wanted);
void check_status(const char *where, jp_status got, jp_status wanted, const char *const *words);
void check_mentions(const char *where, const char *string, const char *const *words);
void check_context_works(void); /* sums 1, 2 and 3 */

uint64_t launches(void);
uint64_t modules_fetched(void); /* compiles and disk hits: either means a new description */

#endif
