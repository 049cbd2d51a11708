/* Contexts on many threads share compiled code, and nothing else. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "t/harness/harness.h"

enum { THREADS = 16 };

struct worker {
    pthread_t thread;
    uint64_t n, sum, compiles;
    jp_status status;
    bool kept_its_message;
};

static void *sum_a_count(void *pointer)
{
    struct worker *worker = pointer;
    jp_context *own;
    char name[32];
    snprintf(name, sizeof name, "thread%zu;", (size_t)worker->n);
    jp_context_create(&own, name);
    worker->status = jp_context_create(&own, device.name);
    for (int call = 0; call < 3 && !worker->status; call++)
        worker->status = jp_reduce(own, jp_counting(1, JP_U64), jp_result(&worker->sum, JP_U64), worker->n,
                                   JP_SUM, JP_NONE);
    worker->compiles = own ? jp_count(own, JP_COUNT_COMPILES) : 0;
    worker->kept_its_message = strstr(jp_last_error(), name);
    jp_context_destroy(own);
    return NULL;
}

static void start(struct worker *workers)
{
    for (size_t i = 0; i < THREADS; i++) {
        workers[i].n = many(8) + i;
        SAME(pthread_create(&workers[i].thread, NULL, sum_a_count, &workers[i]), 0);
    }
}

static void finish(struct worker *workers)
{
    uint64_t compiles = 0;
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    for (size_t i = 0; i < THREADS; i++) {
        SAME(workers[i].status, JP_OK);
        SAME(workers[i].sum, workers[i].n * (workers[i].n + 1) / 2);
        CHECK(workers[i].kept_its_message);
        compiles += workers[i].compiles;
    }
    SAME(compiles, 1);
}

TEST(sixteen_threads_want_one_kernel, EVERYWHERE)
{
    static struct worker workers[THREADS];
    use_empty_cache();
    start(workers);
    finish(workers);
}

/* The compiler reads a header that is a named pipe, and so waits for as long as the test likes. */
TEST(cached_kernels_launch_during_a_compile, ON_CPU)
{
    static struct worker workers[THREADS];
    use_empty_cache();
    char *header = text("%s/gate.h", getenv("JITPRIM_CACHE_DIR"));
    set_variable("JITPRIM_CXXFLAGS", text("-include %s", header));
    SAME(close(creat(header, 0600)), 0);
    reopen_context();
    check_context_works();

    CHECK(unlink(header) == 0 && mkfifo(header, 0600) == 0);
    start(workers);
    int gate = open(header, O_WRONLY | O_CLOEXEC);
    CHECK(gate >= 0);
    check_context_works();
    reopen_context();
    check_context_works();
    close(gate);
    finish(workers);
}

static void wait_for_all_to_open(int file)
{
    struct stat ours, other;
    SAME(fstat(file, &ours), 0);
    for (int openers = 0, waited = 0; openers < 1 + THREADS; usleep(10000)) {
        openers = 0;
        CHECK(waited++ < 6000);
        for (int number = 0; number < 256; number++) {
            char link[32];
            snprintf(link, sizeof link, "/proc/self/fd/%d", number);
            openers += stat(link, &other) == 0 && other.st_ino == ours.st_ino && other.st_dev == ours.st_dev;
        }
    }
}

/* The record is locked, so the threads wait to write their line. */
TEST(threads_record_a_call_once_and_hold_up_no_other, ON_CPU)
{
    static struct worker workers[THREADS];
    use_empty_cache();
    const char *path = text("%s/record", getenv("JITPRIM_CACHE_DIR"));
    set_variable("JITPRIM_RECORD", path);
    reopen_context();
    jp_view in = jp_counting(0, JP_I32), out = jp_discard(JP_I32);
    MUST(jp_copy(ctx, in, out, 0));
    int record = open(path, O_RDWR | O_CLOEXEC), status, lines = 0;
    SAME(fcntl(record, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}), 0);
    start(workers);
    wait_for_all_to_open(record);

    MUST(jp_copy(ctx, in, out, 0));
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(jp_copy(ctx, in, out, 0));
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    SAME(pthread_tryjoin_np(workers[0].thread, NULL), EBUSY);
    SAME(fcntl(record, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK}), 0);
    finish(workers);
    for (char byte; read(record, &byte, 1) == 1;)
        lines += byte == '\n';
    close(record);
    SAME(lines, 2);
}
