#include <time.h>

#define thread_local _Thread_local
#define ONCE_FLAG_INIT 0

typedef unsigned long thrd_t;
typedef int once_flag, tss_t;
typedef struct {
    long words[6];
} cnd_t, mtx_t;
int mtx_init(), mtx_lock(), mtx_unlock(), thrd_create(), thrd_join();
void call_once();
