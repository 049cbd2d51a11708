#include "tools/tuning_store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cache/layout.h"

static int open_or_make(char *path, __attribute__((unused)) const void *nothing)
{
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
}

/* Tuners on other nodes may share the file. One that waited for the lock may find that it has been replaced.
 */
static int open_locked(const char *path, struct stat *info)
{
    for (;;) {
        char copy[PATH_MAX];
        snprintf(copy, sizeof copy, "%s", path);
        int file = jpi_create_below(copy, open_or_make, NULL);
        if (file < 0)
            return file;
        struct stat named;
        flock(file, LOCK_EX);
        if (fstat(file, info) != 0 || stat(path, &named) != 0 || named.st_ino == info->st_ino)
            return file;
        close(file);
    }
}

static bool has_key(const char *line, const struct jpi_tuned *tuned)
{
    struct jpi_buffer text = {0};
    struct jpi_tuning_file alone = {0};
    jpi_print(&text, JPI_TUNING_HEADING "%d\n%s", JPI_TUNING_FORMAT, line);
    bool has = jpi_tuning_parse(&alone, &text) == JP_OK &&
               jpi_tuning_find(&alone, tuned->architecture, tuned->workload);
    jpi_tuning_free(&alone);
    jpi_buffer_free(&text);
    return has;
}

static void rewrite(struct jpi_buffer *changed, struct jpi_buffer *old, const struct jpi_tuned *tuned,
                    const char *comment)
{
    bool has_heading = false;
    for (char *unread = old->data; unread && *unread;) {
        const char *line = jpi_cut_line(&unread);
        has_heading |= memmem(line, strcspn(line, "#"), "jitprim", strlen("jitprim")) != NULL;
        if (!tuned || !has_key(line, tuned))
            jpi_print(changed, "%s\n", line);
    }
    if (!has_heading)
        jpi_print(changed, JPI_TUNING_HEADING "%d\n", JPI_TUNING_FORMAT);
    if (tuned && jpi_config_is_set(&tuned->config)) {
        jpi_tuned_print(changed, tuned);
        jpi_print(changed, "  # %s\n", comment);
    }
}

/* By a rename, so that a program which starts meanwhile reads a whole file. Gives an errno value. */
static int replace(const char *path, const struct jpi_buffer *text, mode_t mode)
{
    char real[PATH_MAX], temporary[PATH_MAX + sizeof ".XXXXXX"];
    if (!realpath(path, real))
        return errno;
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", real);
    int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return errno;
    errno = ENOSPC; /* of a short write */
    bool done = write(file, text->data, text->size) == (ssize_t)text->size &&
                fchmod(file, mode & 0777) == 0 && fsync(file) == 0 && rename(temporary, real) == 0;
    int error = done ? 0 : errno;
    close(file);
    if (!done)
        unlink(temporary);
    return error;
}

jp_status store_tuned(const char *path, const struct jpi_tuned *tuned, const char *comment)
{
    struct stat info = {0};
    int file = open_locked(path, &info), error = file < 0 ? errno : 0;
    struct jpi_tuning_file checked = {0};
    struct jpi_buffer old = {0}, changed = {0};
    jp_status status = error ? JP_OK : jpi_tuning_read(&checked, path);
    if (!error && !status && !(status = jpi_tuning_read_text(&old, path))) {
        rewrite(&changed, &old, tuned, comment);
        error = changed.failed                         ? ENOMEM
                : changed.size > JPI_MOST_TUNING_BYTES ? EFBIG
                                                       : replace(path, &changed, info.st_mode);
    }
    jpi_tuning_free(&checked);
    jpi_buffer_free(&old);
    jpi_buffer_free(&changed);
    if (file >= 0)
        close(file);
    return error ? jpi_fail(JP_ERROR_ARGUMENT, "cannot write the tuning file %s: %s", path, strerror(error))
                 : status;
}
