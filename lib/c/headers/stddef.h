typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef int wchar_t;
typedef struct {
    _Alignas(16) char bytes[32];
} max_align_t;

#define NULL ((void *)0)
#define offsetof __builtin_offsetof
