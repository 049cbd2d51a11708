/* lib/c/library.c defines assert, anew at each #include. */
#define __jitprim_assert(...) ((__VA_ARGS__) ? (void)0 : __jitprim_fail("assertion '" #__VA_ARGS__ "' failed"))
