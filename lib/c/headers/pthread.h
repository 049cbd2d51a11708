#include <sched.h>
#include <time.h>

#define PTHREAD_COND_INITIALIZER {0}
#define PTHREAD_MUTEX_INITIALIZER {0}
#define PTHREAD_ONCE_INIT 0
#define PTHREAD_RWLOCK_INITIALIZER {0}

typedef unsigned long pthread_t;
typedef unsigned pthread_key_t;
typedef int pthread_once_t, pthread_spinlock_t, pthread_condattr_t, pthread_mutexattr_t;
typedef struct {
    long words[5];
} pthread_mutex_t;
typedef struct {
    long words[6];
} pthread_cond_t;
typedef struct {
    long words[7];
} pthread_attr_t, pthread_rwlock_t;
int pthread_create(), pthread_join(), pthread_mutex_lock(), pthread_mutex_unlock(), pthread_once();
