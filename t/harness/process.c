#include <ftw.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"

const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static void apply_variable(void *pointer)
{
    const char **pair = pointer;
    CHECK((pair[1] ? setenv(pair[0], pair[1], 1) : unsetenv(pair[0])) == 0);
}

void set_variable(const char *name, const char *value)
{
    const char **old = room(2 * sizeof *old), *old_value = getenv(name);
    old[0] = name;
    old[1] = old_value ? text("%s", old_value) : NULL;
    defer(apply_variable, old);
    apply_variable((const char *[]){name, value});
}

static int remove_one(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info, (void)kind, (void)place;
    return remove(path);
}

static void remove_tree(void *path)
{
    nftw(path, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

void use_empty_cache(void)
{
    char *directory = text("%s/jitprim-test-XXXXXX", setting("TMPDIR", "/tmp"));
    CHECK(mkdtemp(directory));
    defer(remove_tree, directory);
    set_variable("JITPRIM_CACHE_DIR", directory);
    reopen_context();
}

static int real_stderr;

static void restore_stderr(__attribute__((unused)) void *nothing)
{
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
}

void capture_stderr(void)
{
    int file = memfd_create("stderr", 0);
    real_stderr = dup(STDERR_FILENO);
    CHECK(file >= 0 && real_stderr >= 0 && dup2(file, STDERR_FILENO) >= 0);
    close(file);
    defer(restore_stderr, NULL);
}

static const char *drain(int file)
{
    off_t size = lseek(file, 0, SEEK_END);
    char *content = room(size);
    CHECK(pread(file, content, size, 0) == size && ftruncate(file, 0) == 0 && lseek(file, 0, SEEK_SET) == 0);
    return content;
}

const char *captured_stderr(void)
{
    return drain(STDERR_FILENO);
}

bool in_processes(const char *test, int count)
{
    if (setting("JITPRIM_TEST_IS_COPY", NULL))
        return true;
    set_variable("JITPRIM_TEST_IS_COPY", "1");
    set_variable("JITPRIM_TEST_DEVICES", device.name);
    set_variable("JITPRIM_TEST_SHARE", NULL);
    struct copy {
        pid_t process;
        int report;
    } *copies = room(count * sizeof *copies);
    for (int i = 0; i < count; i++) {
        set_variable("JITPRIM_TEST_SEED", text("%d", i));
        copies[i].report = memfd_create("report", MFD_CLOEXEC);
        posix_spawn_file_actions_t files;
        posix_spawn_file_actions_init(&files);
        posix_spawn_file_actions_adddup2(&files, copies[i].report, STDOUT_FILENO);
        SAME(posix_spawn(&copies[i].process, "/proc/self/exe", &files, NULL, (char **)WORDS("copy", test),
                         environ),
             0);
        posix_spawn_file_actions_destroy(&files);
    }
    for (int i = 0; i < count; i++) {
        int status = -1;
        waitpid(copies[i].process, &status, 0);
        const char *report = drain(copies[i].report);
        close(copies[i].report);
        if (status != 0 || !strstr(report, test))
            note_failure("process %d ended with status %d:\n%s", i, status, report);
    }
    return false;
}
