/* Finding, starting and keeping compile workers. A worker ends when its socket is closed. One that outlasts
 * its compile leaves its parent at once, so that between calls the caller has no child of ours. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/backend/library.h"
#include "lib/base/environment.h"
#include "lib/worker/worker.h"

extern const char jpi_installed_worker[];

/* The file that holds this code. */
static bool find_own_file(char path[PATH_MAX])
{
    Dl_info info;
    struct link_map *map;
    bool in_library = dladdr1(jpi_installed_worker, &info, (void **)&map, RTLD_DL_LINKMAP) && *map->l_name;
    return realpath(in_library ? map->l_name : "/proc/self/exe", path);
}

/* Anyone may have put a file near ours, as in /tmp, so it must have the same owner. */
static bool find_nearby(char path[PATH_MAX])
{
    /* From the installed library, a copied program, the installed command, and the build tree. */
    static const char *const places[] = {"jitprim", ".", "../lib/jitprim", "../tools"};
    char own[PATH_MAX], directory[PATH_MAX];
    struct stat ours, found;
    if (!find_own_file(own) || stat(own, &ours) != 0)
        return false;
    jpi_library_directory(own, directory);
    for (size_t i = 0; i < JPI_COUNT(places); i++)
        if (snprintf(own, PATH_MAX, "%s/%s/jitprim-worker", directory, places[i]) < PATH_MAX &&
            realpath(own, path) && jpi_is_program(path) && stat(path, &found) == 0 &&
            found.st_uid == ours.st_uid)
            return true;
    return false;
}

jp_status jpi_find_worker(char path[PATH_MAX])
{
    const char *chosen = jpi_environment("JITPRIM_WORKER", NULL);
    if (!chosen && find_nearby(path))
        return JP_OK;
    snprintf(path, PATH_MAX, "%s", chosen ? chosen : jpi_installed_worker);
    if (jpi_is_program(path))
        return JP_OK;
    if (chosen)
        return jpi_fail(JP_ERROR_COMPILE, "JITPRIM_WORKER is '%s', which is no program", chosen);
    return jpi_fail(JP_ERROR_UNSUPPORTED,
                    "jitprim-worker is neither beside the library or the program, nor at %s", path);
}

static uint64_t hash_surroundings(void)
{
    struct stat directory = {0};
    stat(".", &directory);
    uint64_t numbers[] = {getpid(), geteuid(), directory.st_dev, directory.st_ino};
    uint64_t hash = XXH3_64bits(numbers, sizeof numbers);
    for (char **variable = environ; variable && *variable; variable++)
        hash = XXH3_64bits_withSeed(*variable, strlen(*variable), hash);
    return hash;
}

/* 0 for anything but a socket. */
static uint64_t inode_of(int socket)
{
    struct stat info;
    return fstat(socket, &info) == 0 && S_ISSOCK(info.st_mode) ? info.st_ino : 0;
}

/* A program that has closed its standard streams would otherwise print into the socket. */
static int past_standard_streams(int file)
{
    if (file > STDERR_FILENO)
        return file;
    int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
    return moved;
}

/* The caller may reap it first, and its status says nothing that the socket does not. */
static void reap(struct jpi_worker *worker)
{
    while (worker->child && waitpid(worker->child, NULL, 0) < 0 && errno == EINTR)
        ;
    worker->child = 0;
}

/* Gives an errno value. posix_spawn runs no fork handlers and copies no pinned pages, which MPI needs. */
static int spawn(pid_t *child, const char *path, bool lasting, int socket)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID);
    posix_spawn_file_actions_init(&files);
    char *arguments[] = {(char *)path, lasting ? "--detach" : NULL, NULL};
    int error;
    if (!(error = posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO)) &&
        !(error = posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0)) &&
        !(error = posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO)))
        error = posix_spawn(child, path, &files, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static jp_status start(struct jpi_worker *worker, const char *path, bool lasting)
{
    int ends[2], error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
    if (!error) {
        worker->socket = past_standard_streams(ends[0]);
        int theirs = past_standard_streams(ends[1]);
        error = worker->socket < 0 || theirs < 0 ? EMFILE : spawn(&worker->child, path, lasting, theirs);
        worker->inode = inode_of(worker->socket);
        if (theirs >= 0)
            close(theirs);
        if (error && worker->socket >= 0)
            close(worker->socket);
    }
    if (!error && lasting)
        reap(worker);
    return !error ? JP_OK
                  : jpi_fail(error == ENOMEM ? JP_ERROR_MEMORY : JP_ERROR_COMPILE,
                             "cannot start the compile worker %s: %s; JITPRIM_COMPILE=inprocess compiles "
                             "without it",
                             path, strerror(error));
}

/* These need no lock, which a fork could leave held. */
enum { EMPTY, IN_HAND, IDLE };
static struct place {
    atomic_int state;
    struct jpi_worker worker;
} places[64];

static struct place *claim_place(int state)
{
    for (size_t i = 0; i < JPI_COUNT(places); i++)
        if (atomic_compare_exchange_strong(&places[i].state, &(int){state}, IN_HAND))
            return &places[i];
    return NULL;
}

jp_status jpi_hire_worker(struct jpi_worker *worker, const char *path, bool lasting)
{
    uint64_t surroundings = hash_surroundings();
    for (struct place *place; lasting && (place = claim_place(IDLE));) {
        *worker = place->worker;
        atomic_store(&place->state, EMPTY);
        if (inode_of(worker->socket) != worker->inode)
            continue;
        if (worker->surroundings == surroundings)
            return JP_OK;
        close(worker->socket); /* no shutdown: after a fork, the worker is still the parent's */
    }
    *worker = (struct jpi_worker){.surroundings = surroundings};
    return start(worker, path, lasting);
}

void jpi_rest_worker(struct jpi_worker *worker)
{
    struct place *place = claim_place(EMPTY);
    if (!place) {
        jpi_dismiss_worker(worker);
        return;
    }
    place->worker = *worker;
    place->worker.has_served = true;
    atomic_store(&place->state, IDLE);
}

void jpi_dismiss_worker(struct jpi_worker *worker)
{
    shutdown(worker->socket, SHUT_RDWR); /* a fork of the caller may hold a copy */
    close(worker->socket);
    reap(worker);
}
