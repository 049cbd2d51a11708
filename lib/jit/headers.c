#include "lib/jit/headers.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "lib/base/environment.h"
#include "lib/c/library.h"

enum { LARGEST_HEADER = 64 << 20 };

static struct jpi_header *known(const struct jpi_headers *headers, const char *name, bool is_file)
{
    struct jpi_header *header = headers->all;
    while (header && (header->is_file != is_file || strcmp(header->name, name) != 0))
        header = header->next;
    return header;
}

/* Takes the text. */
static jp_status keep(struct jpi_headers *headers, const char *name, bool is_file, struct jpi_buffer text)
{
    struct jpi_header *header = malloc(sizeof *header);
    char *copy = strdup(name);
    if (!header || !copy || text.failed) {
        free(header);
        free(copy);
        jpi_buffer_free(&text);
        return jpi_out_of_memory();
    }
    *header = (struct jpi_header){headers->all, copy, is_file, text};
    headers->all = header;
    return JP_OK;
}

static const char *last_part(const char *name)
{
    return strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
}

static bool was_sought(const struct jpi_headers *headers, const char *name)
{
    const struct jpi_buffer *sought = &headers->sought;
    for (size_t at = 0; at < sought->size; at += strlen(sought->data + at) + 1)
        if (strcmp(sought->data + at, last_part(name)) == 0)
            return true;
    return sought->failed;
}

jp_status jpi_add_header(struct jpi_headers *headers, const char *name, const char *text)
{
    if (!*name || strlen(name) >= PATH_MAX || strpbrk(name, "\"<>\n"))
        return jpi_fail(JP_ERROR_ARGUMENT, "name is '%.80s', which no #include can spell", name);
    if (jpi_c_is_standard_header(name))
        return jpi_fail(JP_ERROR_ARGUMENT, "'%s' is a standard header, and those are always jitprim's own",
                        name);
    if (strnlen(text, LARGEST_HEADER + 1) > LARGEST_HEADER)
        return jpi_fail(JP_ERROR_LIMIT, "header '%s' is longer than the limit of %d MiB", name,
                        LARGEST_HEADER >> 20);
    const struct jpi_header *earlier = known(headers, name, false);
    if (earlier && strcmp(jpi_string(&earlier->text), text) != 0)
        return jpi_fail(JP_ERROR_ARGUMENT,
                        "this context has another text for '%s'; use another name, or a new context", name);
    if (earlier)
        return JP_OK;
    struct jpi_buffer copy = {0};
    jpi_append(&copy, text, strlen(text));
    headers->generation += was_sought(headers, name);
    return keep(headers, name, false, copy);
}

jp_status jpi_add_include_directory(struct jpi_headers *headers, const char *directory)
{
    char path[PATH_MAX];
    struct stat info;
    bool exists = realpath(directory, path) && stat(path, &info) == 0;
    if (!exists || !S_ISDIR(info.st_mode))
        return jpi_fail(JP_ERROR_ARGUMENT, "directory '%s': %s", directory,
                        strerror(exists ? ENOTDIR : errno));
    struct jpi_buffer *all = &headers->directories;
    for (size_t at = 0; at < all->size; at += strlen(all->data + at) + 1)
        if (strcmp(all->data + at, path) == 0)
            return JP_OK;
    jpi_append(all, path, strlen(path) + 1);
    headers->generation += headers->sought.size || headers->sought.failed;
    bool failed = all->failed;
    all->failed = false;
    return failed ? jpi_out_of_memory() : JP_OK;
}

/* Leaves `*found` NULL if the directory has no such file. */
static jp_status read_file(struct jpi_headers *headers, const char *directory, size_t length,
                           const char *name, const struct jpi_header **found)
{
    char joined[PATH_MAX], path[PATH_MAX];
    struct stat info;
    if (snprintf(joined, sizeof joined, "%.*s/%s", *name == '/' ? 0 : (int)length, directory, name) >=
        PATH_MAX)
        return JP_OK;
    bool exists = realpath(joined, path);
    if ((*found = known(headers, exists ? path : joined, true)) || !exists || stat(path, &info) != 0 ||
        S_ISDIR(info.st_mode))
        return JP_OK;
    if (info.st_size > LARGEST_HEADER)
        return jpi_fail(JP_ERROR_LIMIT, "%s is longer than the limit of %d MiB", path, LARGEST_HEADER >> 20);
    struct jpi_buffer text = {0};
    if (!jpi_append_file(&text, path) && !text.failed) {
        const char *cause = S_ISREG(info.st_mode) ? strerror(errno) : "it is no regular file";
        jpi_buffer_free(&text);
        return jpi_fail(JP_ERROR_COMPILE, "cannot read %s: %s", path, cause);
    }
    jp_status status = keep(headers, path, true, text);
    *found = status ? NULL : headers->all;
    return status;
}

/* Named texts lie beside each other as files of those names would. */
static const struct jpi_header *text_beside(const struct jpi_headers *headers, const char *includer,
                                            const char *name)
{
    char joined[PATH_MAX];
    size_t length = last_part(includer) - includer;
    for (; strncmp(name, "./", 2) == 0 || (length && strncmp(name, "../", 3) == 0);
         name = strchr(name, '/') + 1)
        for (length -= name[1] == '.'; length && includer[length - 1] != '/';)
            length--;
    snprintf(joined, sizeof joined, "%.*s%s", (int)length, includer, name);
    return known(headers, joined, false);
}

static jp_status search(struct jpi_headers *headers, struct jpi_include *include, const char *name)
{
    const struct jpi_header *beside = include->is_quoted ? include->includer : NULL,
                            **found = &include->found;
    jp_status status = JP_OK;
    if (beside && beside->is_file)
        status = read_file(headers, beside->name, last_part(beside->name) - 1 - beside->name, name, found);
    else if (beside)
        *found = text_beside(headers, beside->name, name);
    if (status || *found)
        return status;
    if (!was_sought(headers, name))
        jpi_append(&headers->sought, last_part(name), strlen(last_part(name)) + 1);
    *found = known(headers, name, false);
    if (!*found && *name == '/')
        return read_file(headers, "", 0, name, found);
    const struct jpi_buffer *added = &headers->directories;
    for (size_t at = 0; !status && !*found && at < added->size; at += strlen(added->data + at) + 1)
        status = read_file(headers, added->data + at, strlen(added->data + at), name, found);
    for (const char *rest = jpi_environment("JITPRIM_INCLUDE_PATH", "");
         !status && !*found && *(rest += strspn(rest, ":")); rest += strcspn(rest, ":"))
        status = read_file(headers, rest, strcspn(rest, ":"), name, found);
    return status;
}

static const struct jpi_include *same_include(const struct jpi_include *all, size_t count,
                                              const struct jpi_include *include, const char *name,
                                              bool in_any_call)
{
    while (count--)
        if (all[count].includer == include->includer && all[count].is_quoted == include->is_quoted &&
            strcmp(all[count].name, name) == 0 &&
            (in_any_call ||
             memcmp(all[count].description, include->description, sizeof include->description) == 0))
            return &all[count];
    return NULL;
}

static jp_status find_once(struct jpi_headers *headers, struct jpi_include *include, const char *name)
{
    const struct jpi_include *earlier =
        headers->recorded ? same_include(headers->recorded, headers->recorded_count, include, name, true)
                          : same_include((struct jpi_include *)headers->includes.data,
                                         headers->includes.size / sizeof *include, include, name, false);
    if (earlier || headers->recorded) {
        include->found = earlier ? earlier->found : NULL;
        return JP_OK;
    }
    jp_status status = search(headers, include, name);
    if (status || !include->found)
        return status;
    if ((include->name = strdup(name)))
        jpi_append(&headers->includes, include, sizeof *include);
    if (include->name && !headers->includes.failed)
        return JP_OK;
    free(include->name);
    headers->includes.failed = false;
    return jpi_out_of_memory();
}

jp_status jpi_find_header(void *finder, const void *includer, const char *name, bool quoted,
                          struct jpi_c_header *found)
{
    struct jpi_headers *headers = finder;
    struct jpi_include include = {
        {headers->description[0], headers->description[1]}, includer, .is_quoted = quoted};
    jp_status status = find_once(headers, &include, name);
    if (!status && include.found)
        *found = (struct jpi_c_header){name, jpi_string(&include.found->text), include.found->text.size,
                                       include.found};
    return status;
}

void jpi_headers_free(struct jpi_headers *headers)
{
    for (struct jpi_header *header = headers->all, *next; header; header = next) {
        next = header->next;
        free(header->name);
        jpi_buffer_free(&header->text);
        free(header);
    }
    for (size_t i = 0; i < headers->includes.size / sizeof(struct jpi_include); i++)
        free(((struct jpi_include *)headers->includes.data)[i].name);
    jpi_buffer_free(&headers->directories);
    jpi_buffer_free(&headers->sought);
    jpi_buffer_free(&headers->includes);
}
