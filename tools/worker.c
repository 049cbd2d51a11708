/* jitprim-worker: compiles what the library sends to the socket that is its standard input.
 *
 * It is two processes. The server runs the compilers. The keeper reports the server's death, ends it when the
 * library hangs up, and removes what it left. */
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/backend/backend.h"
#include "lib/base/environment.h"
#include "lib/base/log.h"
#include "lib/worker/message.h"

enum { SOCKET = STDIN_FILENO, IDLE_MILLISECONDS = 5000, SHOWN_OUTPUT = 2000 };

/* Shared by the two. */
static struct state {
    const char *_Atomic running_compiler; /* its name */
    char directory[PATH_MAX];             /* the compile's TMPDIR, or empty */
} * state;

static void reply(jp_status status, const struct jpi_buffer *code, const struct jpi_buffer *log)
{
    struct jpi_buffer bytes = {0};
    struct jpi_message message = {status,
                                  {[JPI_FAILURE_TEXT] = jpi_text_field(status ? jp_last_error() : ""),
                                   [JPI_CODE_BYTES] = {code->data, status ? 0 : code->size},
                                   [JPI_LOG_TEXT] = {log->data, log->size}}};
    if (jpi_message_send(SOCKET, &message, &bytes, JPI_NO_DEADLINE) != JPI_MESSAGE_WHOLE)
        shutdown(SOCKET, SHUT_RDWR);
    jpi_buffer_free(&bytes);
}

static void refuse(jp_status status)
{
    reply(status, &(struct jpi_buffer){0}, &(struct jpi_buffer){0});
}

static int remove_one(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_directory(void)
{
    if (*state->directory)
        nftw(state->directory, remove_one, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    *state->directory = '\0';
}

/* ---- The server ---- */

/* If that fails, the compiler says so or does without. */
static void make_directory(const char *parent)
{
    char path[PATH_MAX];
    bool made = snprintf(path, sizeof path, "%s/jitprim-XXXXXX", parent) < PATH_MAX && mkdtemp(path);
    if (made)
        memcpy(state->directory, path, sizeof path);
    setenv("TMPDIR", made ? path : parent, 1);
}

static jp_status compile(const struct jpi_message *request, struct jpi_buffer *code, struct jpi_buffer *log)
{
    const struct jpi_field *fields = request->fields;
    struct jpi_target target;
    const char *name = fields[JPI_TARGET_NAME].bytes;
    jp_status status = request->number == JPI_SERIAL || request->number == JPI_FIBERS
                           ? jpi_cpu_target(&target, name, 1) /* the source holds the wave's size */
                           : jpi_gpu_target(&target, name);
    if (status)
        return status;
    struct jpi_compiler_files files;
    snprintf(files.main, PATH_MAX, "%s", fields[JPI_MAIN_FILE].bytes);
    snprintf(files.helper, PATH_MAX, "%s", fields[JPI_HELPER_FILE].bytes);
    state->running_compiler = target.compiler->name;
    status = target.compiler->compile(&files, fields[JPI_SOURCE_TEXT].bytes, &target, code, log);
    state->running_compiler = NULL;
    return status;
}

static void serve(void)
{
    char temporary[PATH_MAX];
    snprintf(temporary, sizeof temporary, "%s", jpi_environment("TMPDIR", "/tmp"));
    /* comgr 3 would store each kernel again, in a cache of its own that has crashed on NFS. */
    setenv("AMD_COMGR_CACHE", "0", 1);
    struct jpi_message request;
    struct jpi_buffer bytes = {0};
    enum jpi_reception reception;
    /* The first request is sure to come, or else the socket is closed. */
    for (double deadline = JPI_NO_DEADLINE;
         (reception = jpi_message_receive(SOCKET, &request, &bytes, deadline)) == JPI_MESSAGE_WHOLE;
         deadline = jpi_milliseconds() + IDLE_MILLISECONDS) {
        struct jpi_buffer code = {0}, log = {0};
        if (ftruncate(STDERR_FILENO, 0) == 0)
            lseek(STDERR_FILENO, 0, SEEK_SET);
        make_directory(temporary);
        jp_status status = compile(&request, &code, &log);
        remove_directory();
        reply(status, &code, &log);
        jpi_buffer_free(&code);
        jpi_buffer_free(&log);
    }
    if (reception == JPI_MESSAGE_FOREIGN)
        refuse(JP_ERROR_UNSUPPORTED); /* any message shows the other side which release this is */
}

/* ---- The keeper ---- */

static void report_death(int status)
{
    char output[SHOWN_OUTPUT + 1] = "", cause[64];
    ssize_t size = pread(STDERR_FILENO, output, SHOWN_OUTPUT, 0);
    while (size > 0 && output[size - 1] == '\n')
        output[--size] = '\0';
    if (WIFSIGNALED(status))
        snprintf(cause, sizeof cause, "signal %d, %s", WTERMSIG(status), strsignal(WTERMSIG(status)));
    else
        snprintf(cause, sizeof cause, "exit status %d", WEXITSTATUS(status));
    refuse(jpi_fail(JP_ERROR_COMPILE, "%s crashed (%s)%s%s", state->running_compiler, cause,
                    size > 0 ? ", and wrote:\n" : "", output));
}

/* `lifeline` is a pipe that only the server holds open. */
static void keep(pid_t server, int lifeline)
{
    struct pollfd ends[] = {{SOCKET, POLLRDHUP, 0}, {lifeline, POLLIN, 0}};
    while (poll(ends, JPI_COUNT(ends), -1) <= 0)
        ;
    int status = 0;
    kill(-server, SIGKILL); /* with any compiler that it has started */
    waitpid(server, &status, 0);
    remove_directory();
    if (state->running_compiler)
        report_death(status);
}

/* Or we would hold the caller's pipes, locks and devices open. */
static void close_inherited_files(void)
{
    DIR *files = opendir("/proc/self/fd");
    for (long file = files ? 0 : sysconf(_SC_OPEN_MAX); file > STDERR_FILENO; file--)
        close((int)file);
    for (const struct dirent *entry; files && (entry = readdir(files));) {
        long file = strtol(entry->d_name, NULL, 10);
        if (file > STDERR_FILENO && file != dirfd(files))
            close((int)file);
    }
    if (files)
        closedir(files);
}

int main(int argc, char **argv)
{
    struct stat input;
    if (fstat(SOCKET, &input) != 0 || !S_ISSOCK(input.st_mode)) {
        fputs("jitprim-worker is started by the jitprim library, to compile for it\n", stderr);
        return 2;
    }
    close_inherited_files();
    if (argc > 1 && strcmp(argv[1], "--detach") == 0 && fork() != 0)
        _exit(0);

    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int output = memfd_create("output", MFD_CLOEXEC), lifeline[2];
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    state = mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t server = state != MAP_FAILED && pipe2(lifeline, O_CLOEXEC) == 0 ? fork() : -1;
    if (server < 0)
        _exit(1);
    setpgid(server, server); /* by both, so that it is done whichever runs first */
    if (server == 0) {
        serve();
    } else {
        close(lifeline[1]);
        keep(server, lifeline[0]);
    }
    _exit(0); /* the compilers' destructors are slow, and of no use */
}
