/* The host's C++ compiler, spawned without a shell. It makes a shared object. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/backend/backend.h"
#include "lib/backend/cpu/levels.h"
#include "lib/backend/library.h"
#include "lib/base/environment.h"

#define ADVICE "install g++ (on Debian or Ubuntu: apt install g++), or set JITPRIM_CXX to a C++20 compiler"

enum { MOST_ARGUMENTS = 128, NAME_ROOM = 16 };

static const char *const options[] = {"-O2",
                                      "-ftree-vectorize",
                                      "-std=c++20",
                                      "-ffp-contract=off",
                                      "-fno-strict-aliasing",
                                      "-fno-math-errno",
                                      "-fno-exceptions",
                                      "-fno-rtti",
                                      "-fvisibility=hidden",
                                      "-Wno-narrowing",
                                      "-Wno-unused-value", /* or clang fills the log before any error */
                                      "-Werror=return-type",
                                      "-nostdinc",
                                      "-pipe",
                                      "-fPIC",
                                      "-shared",
                                      "-nostartfiles", /* with which unloading takes a lock of fork's */
                                      "-Wl,--as-needed",
                                      NULL};

static bool find_program(const char *name, char path[PATH_MAX])
{
    if (strchr(name, '/'))
        return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX && jpi_is_program(path);
    for (const char *rest = jpi_environment("PATH", "/usr/bin:/bin"); *rest; rest += strspn(rest, ":")) {
        int length = (int)strcspn(rest, ":");
        if (length && snprintf(path, PATH_MAX, "%.*s/%s", length, rest, name) < PATH_MAX &&
            jpi_is_program(path))
            return true;
        rest += length;
    }
    return false;
}

static jp_status locate(struct jpi_compiler_files *files)
{
    char *path = files->main;
    *files->helper = '\0';
    const char *chosen = jpi_environment("JITPRIM_CXX", NULL);
    if (chosen && !find_program(chosen, path))
        return jpi_fail(JP_ERROR_COMPILE, "JITPRIM_CXX is '%s', which is no program; " ADVICE, chosen);
    if (!chosen && !find_program("c++", path) && !find_program("g++", path) && !find_program("clang++", path))
        return jpi_fail(JP_ERROR_COMPILE,
                        "the cpu device needs a C++ compiler, and none is on PATH; " ADVICE);
    return JP_OK;
}

static jp_status identify(uint64_t *identity)
{
    struct jpi_compiler_files files;
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    jp_status status;
    if ((status = locate(&files)) || (status = jpi_hash_file(&state, files.main)))
        return status;
    *identity = XXH3_128bits_digest(&state).low64;
    return JP_OK;
}

struct workshop {
    char directory[PATH_MAX - NAME_ROOM], source[PATH_MAX], module[PATH_MAX], log[PATH_MAX];
};

/* The caller's environment, but with messages in the language that we can read. The caller frees it. */
static char **compiler_environment(void)
{
    size_t count = 0, kept = 0;
    while (environ && environ[count])
        count++;
    char **all = calloc(count + 2, sizeof *all);
    if (!all)
        return NULL;
    all[kept++] = "LC_ALL=C";
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], "LC_ALL=", strlen("LC_ALL=")) != 0)
            all[kept++] = environ[i];
    return all;
}

/* Gives an errno value. `*succeeded` stays true if the caller's own handling of SIGCHLD took the status. */
static int spawn_and_wait(const char **arguments, const char *log, bool *succeeded)
{
    char **environment = compiler_environment();
    if (!environment)
        return ENOMEM;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    /* The compiler waits for children of its own, which an ignored SIGCHLD would break. */
    posix_spawnattr_t attributes;
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &child_signal);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    pid_t child;
    int status = 0;
    int error = posix_spawn(&child, arguments[0], &files, &attributes, (char **)arguments, environment);
    while (!error && waitpid(child, &status, 0) < 0 && errno == EINTR)
        ;
    *succeeded = status == 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    free(environment);
    return error;
}

static jp_status run_compiler(const char *program, const struct jpi_cpu_level *level,
                              const struct workshop *files, struct jpi_buffer *code, struct jpi_buffer *log)
{
    char flags[4096], *rest = NULL;
    const char *arguments[MOST_ARGUMENTS] = {program, files->source, "-o", files->module};
    size_t count = 4;
    for (const char *const *option = options; *option; option++)
        arguments[count++] = *option;
    bool fits = snprintf(flags, sizeof flags, "%s %s", level->flags,
                         jpi_environment("JITPRIM_CXXFLAGS", "")) < (int)sizeof flags;
    /* An undefined function should fail the compile, but a sanitizer's own are found only on loading. */
    if (!strstr(flags, "-fsanitize"))
        arguments[count++] = "-Wl,-z,defs";
    for (char *flag = strtok_r(flags, " ", &rest); flag && fits; flag = strtok_r(NULL, " ", &rest)) {
        arguments[count++] = flag;
        fits = count < MOST_ARGUMENTS;
    }
    if (!fits)
        return jpi_fail(JP_ERROR_LIMIT, "JITPRIM_CXXFLAGS is too long");

    bool succeeded;
    int error = spawn_and_wait(arguments, files->log, &succeeded);
    if (error == ENOMEM)
        return jpi_out_of_memory();
    if (error)
        return jpi_fail(JP_ERROR_COMPILE, "cannot run %s: %s; " ADVICE, program, strerror(error));
    if (succeeded && jpi_append_file(code, files->module))
        return JP_OK;
    jpi_append_file(log, files->log);
    if (code->failed || log->failed)
        return jpi_out_of_memory();
    return jpi_fail(JP_ERROR_COMPILE, "%s failed and gave no log; " ADVICE, program);
}

static jp_status compile(const struct jpi_compiler_files *compiler, const char *source,
                         const struct jpi_target *target, struct jpi_buffer *code, struct jpi_buffer *log)
{
    struct workshop files;
    const char *temporary = jpi_environment("TMPDIR", "/tmp");
    snprintf(files.directory, sizeof files.directory, "%s/jitprim-XXXXXX", temporary);
    if (!mkdtemp(files.directory))
        return jpi_fail(JP_ERROR_COMPILE, "cannot make a directory in %s: %s; set TMPDIR to a writable one",
                        temporary, strerror(errno));
    snprintf(files.source, PATH_MAX, "%s/module.cc", files.directory);
    snprintf(files.module, PATH_MAX, "%s/module.so", files.directory);
    snprintf(files.log, PATH_MAX, "%s/log", files.directory);

    FILE *file = fopen(files.source, "we");
    bool written = file && fputs(source, file) >= 0;
    jp_status status =
        file && fclose(file) == 0 && written
            ? run_compiler(compiler->main, jpi_cpu_level_named(target->name), &files, code, log)
            : jpi_fail(JP_ERROR_COMPILE, "cannot write %s: %s; set TMPDIR to a directory with room",
                       files.source, strerror(errno));
    unlink(files.source);
    unlink(files.module);
    unlink(files.log);
    rmdir(files.directory);
    return status;
}

static const char *const variables[] = {"JITPRIM_CXXFLAGS", NULL};
static const struct jpi_compiler compiler = {"the C++ compiler", options, variables, locate,
                                             identify,           compile};

jp_status jpi_cpu_target(struct jpi_target *target, const char *level, unsigned wave_size)
{
    if (!jpi_cpu_level_named(level))
        return jpi_fail(JP_ERROR_ARGUMENT, "this kind of processor has no vector level '%s'", level);
    *target = (struct jpi_target){&compiler, wave_size == 1 ? JPI_SERIAL : JPI_FIBERS, wave_size, ""};
    snprintf(target->name, sizeof target->name, "%s", level);
    return JP_OK;
}
