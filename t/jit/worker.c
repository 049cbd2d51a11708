/* The compile worker: what a compiler's crash or hang becomes, and what the caller's process sees of it. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "t/harness/harness.h"

enum { WITH_A_COMPILER = ON_CPU | ON_COMPILERS, PATIENCE_MILLISECONDS = 60000 };

static const char *temporary; /* the test's TMPDIR */

static const char *own_file(const char *name)
{
    return text("%s/%s", getenv("JITPRIM_CACHE_DIR"), name);
}

static void begin(void)
{
    set_variable("JITPRIM_COMPILE", NULL);
    use_empty_cache();
    temporary = own_file("tmp");
    SAME(mkdir(temporary, 0700), 0);
    set_variable("TMPDIR", temporary);
}

static jp_status compile_in(jp_context *context, const char *prelude)
{
    static _Atomic int count;
    char source[1024];
    snprintf(source, sizeof source, "%s\nint f(int a) { return a + %d; }", prelude, count++);
    /* Only C++ reaches the vendor's compiler as it was written. */
    if (*prelude)
        return jp_launch(context, &(jp_kernel){"f", source, {.x = 1}, .cplusplus = true}, (jp_dim){0},
                         (jp_argument[]){jp_value(&(int){0}, JP_I32)}, 1);
    return jp_transform(context, jp_counting(0, JP_I32), jp_discard(JP_I32), 0, jp_function("f", source));
}

static void check_compiles(void)
{
    uint64_t before = jp_count(ctx, JP_COUNT_COMPILES);
    MUST(compile_in(ctx, ""));
    SAME(jp_count(ctx, JP_COUNT_COMPILES), before + 1);
}

static const char *new_script(const char *name, const char *body)
{
    const char *path = own_file(name);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0700);
    CHECK(dprintf(file, "#!/bin/sh\n%s\n", body) > 0 && close(file) == 0);
    return path;
}

/* A compiler that includes this named pipe waits until the test has opened and closed it. A kernel in C++ may
 * not #include a file. */
static const char *new_gate(void)
{
    SAME(mkfifo(own_file("gate.h"), 0600), 0);
    return text("#include_next \"%s\"", own_file("gate.h"));
}

static const char *new_holding_gate(void)
{
    if (strstr(device.name, "sm_"))
        skip_test("NVRTC opens a pipe, but does not wait to read it");
    return new_gate();
}

static int meet_at_gate(void)
{
    int gate = open(own_file("gate.h"), O_WRONLY | O_CLOEXEC);
    CHECK(gate >= 0);
    return gate;
}

static bool other_end_closes(int pipe_end, int milliseconds)
{
    bool closes = poll(&(struct pollfd){pipe_end, 0, 0}, 1, milliseconds) == 1;
    close(pipe_end);
    return closes;
}

static void check_leaves_no_files(void)
{
    for (int waited = 0; rmdir(temporary) != 0; waited += 10) {
        CHECK(waited < PATIENCE_MILLISECONDS);
        usleep(10000);
    }
    SAME(mkdir(temporary, 0700), 0);
}

static bool is_amd(void)
{
    return strstr(device.name, "gfx");
}

TEST(a_crash_is_an_error_with_the_last_words, WITH_A_COMPILER)
{
    begin();
    if (is_amd()) {
        GIVES(JP_ERROR_COMPILE, compile_in(ctx, "#pragma clang __debug llvm_fatal_error"), "hipRTC crashed",
              "LLVM ERROR");
        GIVES(JP_ERROR_COMPILE, compile_in(ctx, "#pragma clang __debug crash"), "hipRTC crashed (signal");
    } else if (device.kind == ON_CPU) {
        const char *compiler = setting("JITPRIM_CXX", NULL);
        set_variable("JITPRIM_CXX", new_script("c++", "kill -ABRT $PPID"));
        GIVES(JP_ERROR_COMPILE, compile_in(ctx, ""), "jp_transform", "crashed (signal 6");
        set_variable("JITPRIM_CXX", compiler);
    } else {
        skip_test("nothing is known to crash NVRTC");
    }
    check_leaves_no_files();
    check_compiles();
}

TEST(a_compile_that_never_ends_is_stopped, WITH_A_COMPILER)
{
    begin();
    set_variable("JITPRIM_COMPILE_TIMEOUT", "1");
    reopen_context();
    GIVES(JP_ERROR_COMPILE, compile_in(ctx, new_gate()), "did not finish in 1 s", "JITPRIM_COMPILE_TIMEOUT");
    check_leaves_no_files();
    int gate = open(own_file("gate.h"), O_WRONLY | O_NONBLOCK); /* a killed reader may take a while to go */
    CHECK(gate < 0 ? errno == ENXIO : other_end_closes(gate, PATIENCE_MILLISECONDS));
    set_variable("JITPRIM_COMPILE_TIMEOUT", NULL);
    reopen_context();
    check_compiles();
}

TEST(a_killed_caller_leaves_no_compiler_and_no_files, WITH_A_COMPILER)
{
    begin();
    const char *prelude = new_holding_gate();
    pid_t caller = fork();
    if (caller == 0)
        _exit(compile_in(ctx, prelude));
    int gate = meet_at_gate();
    CHECK(kill(caller, SIGKILL) == 0 && waitpid(caller, NULL, 0) == caller);
    CHECK(other_end_closes(gate, PATIENCE_MILLISECONDS));
    check_leaves_no_files();
}

static void *compile_apart(void *prelude)
{
    jp_context *own;
    jp_status status = jp_context_create(&own, device.name);
    status = status ? status : compile_in(own, prelude);
    jp_context_destroy(own);
    return (void *)(intptr_t)status;
}

/* In one process, hipRTC takes a lock for the whole of a compile. */
TEST(two_compiles_run_at_once, WITH_A_COMPILER)
{
    begin();
    pthread_t thread;
    void *status;
    SAME(pthread_create(&thread, NULL, compile_apart, (void *)new_holding_gate()), 0);
    int gate = meet_at_gate();
    check_compiles();
    SAME(pthread_tryjoin_np(thread, NULL), EBUSY);
    CHECK(unlink(own_file("gate.h")) == 0 && close(creat(own_file("gate.h"), 0600)) == 0);
    close(gate);
    CHECK(pthread_join(thread, &status) == 0 && !status);
}

static void reap_all(int number)
{
    (void)number;
    int error = errno;
    while (waitpid(-1, NULL, WNOHANG) > 0)
        ;
    errno = error;
}

static void restore_signals(__attribute__((unused)) void *nothing)
{
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    signal(SIGCHLD, SIG_DFL);
}

static const struct {
    const char *name;
    void (*handler)(int);
    int flags;
    bool blocks;
} habits[] = {{"SIGCHLD is ignored", SIG_IGN, 0, false},
              {"a handler reaps every child", reap_all, 0, false},
              {"children are never kept", SIG_DFL, SA_NOCLDWAIT, false},
              {"signals are blocked", SIG_DFL, 0, true}};

TEST_EACH(the_callers_signals_stay_as_they_are, ON_CPU, habits)
{
    begin();
    defer(restore_signals, NULL);
    struct sigaction action = {.sa_handler = row->handler, .sa_flags = row->flags};
    SAME(sigaction(SIGCHLD, &action, NULL), 0);
    sigset_t mask;
    sigfillset(&mask);
    sigdelset(&mask, SIGALRM);
    pthread_sigmask(row->blocks ? SIG_BLOCK : SIG_UNBLOCK, &mask, NULL);
    check_compiles();
    GIVES(JP_ERROR_COMPILE, compile_in(ctx, "int g = oops;"), "line 1", "oops");
    CHECK(sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler == row->handler);
    SAME(pthread_sigmask(SIG_BLOCK, NULL, &mask), 0);
    SAME(sigismember(&mask, SIGCHLD), row->blocks);
    SAME(sigismember(&mask, SIGPIPE), row->blocks);
}

TEST(the_caller_keeps_its_children_and_gains_none, WITH_A_COMPILER)
{
    begin();
    int status, ends[2];
    pid_t child = fork();
    if (child == 0)
        _exit(42);
    SAME(pipe(ends), 0);
    check_compiles();
    close(ends[1]);
    CHECK(other_end_closes(ends[0], 0));
    CHECK(wait(&status) == child && WEXITSTATUS(status) == 42);
    CHECK(wait(NULL) < 0 && errno == ECHILD);
}

/* -1 if there is none. */
static int idle_socket(ino_t *inode)
{
    struct stat info;
    for (int file = 255; file > STDERR_FILENO; file--)
        if (fstat(file, &info) == 0 && S_ISSOCK(info.st_mode) && fcntl(file, F_GETFD) == FD_CLOEXEC)
            return *inode = info.st_ino, file;
    return -1;
}

TEST(a_worker_serves_again_until_it_has_been_idle, ON_COMPILERS)
{
    ino_t first = 0, second = 1;
    begin();
    check_compiles();
    CHECK(idle_socket(&first) >= 0);
    pid_t child = fork(); /* which must not talk to its parent's worker */
    if (child == 0)
        _exit(compile_in(ctx, "// the child") || idle_socket(&second) < 0 || second == first);
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    check_compiles();
    idle_socket(&first);
    check_compiles();
    int socket = idle_socket(&second);
    SAME(first, second);
    CHECK(other_end_closes(dup(socket), PATIENCE_MILLISECONDS));
    check_compiles();
}

TEST(a_descriptor_that_the_caller_took_over_is_left_alone, ON_COMPILERS)
{
    ino_t inode;
    struct stat info;
    begin();
    check_compiles();
    int number = idle_socket(&inode), file = creat(own_file("data"), 0600);
    CHECK(dup2(file, number) == number && close(file) == 0);
    check_compiles();
    CHECK(fstat(number, &info) == 0 && S_ISREG(info.st_mode) && info.st_size == 0 && close(number) == 0);
}

TEST(the_standard_streams_may_be_closed, WITH_A_COMPILER)
{
    begin();
    int status;
    pid_t child = fork();
    if (child == 0) {
        close(0), close(1), close(2);
        _exit(compile_in(ctx, "") || fcntl(0, F_GETFD) >= 0 || fcntl(1, F_GETFD) >= 0);
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

TEST(trouble_with_the_worker_is_named, ON_CPU)
{
    begin();
    set_variable("JITPRIM_WORKER", "/no/such/worker");
    GIVES(JP_ERROR_COMPILE, compile_in(ctx, ""), "JITPRIM_WORKER", "/no/such/worker");
    set_variable("JITPRIM_WORKER", new_script("mute", "exit 1"));
    GIVES(JP_ERROR_COMPILE, compile_in(ctx, ""), "mute ended with no answer", "JITPRIM_COMPILE=inprocess");

    set_variable("JITPRIM_WORKER", new_script("old", "printf '%-64s' 'jitprim 0.0.1' >&0"));
    set_variable("JITPRIM_LOG", "1");
    reopen_context();
    capture_stderr();
    GIVES(JP_ERROR_ARGUMENT, jp_context_create(NULL, NULL), "jp_context_create");
    check_compiles();
    MENTIONS(jp_last_error(), "jp_context_create");
    MENTIONS(captured_stderr(), "compiling in this process", "old is of another release");

    set_variable("JITPRIM_WORKER", "/no/such/worker");
    set_variable("JITPRIM_COMPILE", "inprocess");
    reopen_context();
    check_compiles();
}
