/* A child of fork can call on the CPU, whatever its parent's other threads were doing in the library. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "t/harness/harness.h"

enum { THREADS = 3, FORKS = 300, PATIENCE_SECONDS = 20 };

/* A new context loads its kernels, and unloads them at its end. */
static bool sums_in_a_new_context(void)
{
    jp_context *own;
    uint64_t n = 200000, sum = 0;
    bool right = !jp_context_create(&own, "cpu") &&
                 !jp_reduce(own, jp_counting(1, JP_U64), jp_result(&sum, JP_U64), n, JP_SUM, JP_NONE) &&
                 sum == n * (n + 1) / 2;
    jp_context_destroy(own);
    return right;
}

/* Gives the child's status. */
static int sum_in_a_child(void)
{
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        signal(SIGALRM, SIG_DFL);
        alarm(PATIENCE_SECONDS);
        _exit(!sums_in_a_new_context());
    }
    waitpid(child, &status, 0);
    return status;
}

static atomic_bool stopping, all_right = true;

static void *keep_summing(void *unused)
{
    while (!stopping)
        if (!sums_in_a_new_context())
            all_right = false;
    return unused;
}

TEST(a_child_calls_though_other_threads_were_loading_and_running, ON_CPU)
{
    pthread_t threads[THREADS];
    CHECK(sums_in_a_new_context());
    for (size_t i = 0; i < THREADS; i++)
        SAME(pthread_create(&threads[i], NULL, keep_summing, NULL), 0);
    int status = 0;
    for (int i = 0; i < FORKS && status == 0; i++)
        status = sum_in_a_child();
    stopping = true;
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    SAME(status, 0);
    CHECK(all_right);
}
