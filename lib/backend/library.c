#include "lib/backend/library.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/backend/elf_file.h"
#include "lib/backend/once.h"

static bool is_stem(const char *name)
{
    return name[strlen(name) - 1] == '.';
}

static bool is_readable(const char *directory, const char *name, char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s/%s", directory, name) < PATH_MAX && access(path, R_OK) == 0;
}

static bool newest_in(const char *directory, const char *stem, char path[PATH_MAX])
{
    char newest[NAME_MAX + 1] = "";
    DIR *files = opendir(directory);
    for (const struct dirent *file; files && (file = readdir(files));)
        if (jpi_is_soname(file->d_name, stem) && strverscmp(file->d_name, newest) > 0 &&
            is_readable(directory, file->d_name, path))
            snprintf(newest, sizeof newest, "%s", file->d_name);
    if (files)
        closedir(files);
    return *newest && is_readable(directory, newest, path);
}

bool jpi_library_in(const char *directory, const char *const *names, char path[PATH_MAX])
{
    for (; *names; names++)
        if ((is_stem(*names) ? newest_in : is_readable)(directory, *names, path))
            return true;
    *path = '\0';
    return false;
}

static bool ask_loader(const char *name, int flags, char path[PATH_MAX])
{
    struct link_map *map;
    void *handle = dlopen(name, RTLD_LAZY | flags);
    return handle && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 &&
           snprintf(path, PATH_MAX, "%s", map->l_name) < PATH_MAX;
}

static bool among_loaded(const char *const *names, char path[PATH_MAX])
{
    for (; *names; names++) {
        char soname[NAME_MAX + 1];
        const char *name = is_stem(*names) ? jpi_loaded_soname(*names, soname) : *names;
        if (name && ask_loader(name, RTLD_NOLOAD, path))
            return true;
    }
    return false;
}

/* The last resort, since it loads the library: only the loader can choose from its cache. */
static bool in_loaders_cache(const char *const *names, char path[PATH_MAX])
{
    for (; *names; names++) {
        char soname[NAME_MAX + 1];
        const char *name =
            is_stem(*names) ? jpi_soname_mentioned("/etc/ld.so.cache", *names, soname) : *names;
        if (name && ask_loader(name, 0, path))
            return true;
    }
    return false;
}

static bool under_prefixes(const char *const *names, const char *const *prefixes, char path[PATH_MAX])
{
    static const char *const places[] = {"lib", "lib64"};
    char directory[PATH_MAX];
    for (; *prefixes; prefixes++)
        for (size_t i = 0; **prefixes && i < JPI_COUNT(places); i++) {
            snprintf(directory, sizeof directory, "%s/%s", *prefixes, places[i]);
            if (jpi_library_in(directory, names, path))
                return true;
        }
    return false;
}

/* The program's run path, LD_LIBRARY_PATH and the system's directories, searched without loading. */
static bool on_search_path(const char *const *names, char path[PATH_MAX])
{
    Dl_serinfo size;
    void *program = dlopen(NULL, RTLD_LAZY);
    if (!program || dlinfo(program, RTLD_DI_SERINFOSIZE, &size) != 0)
        return false;
    Dl_serinfo *search = malloc(size.dls_size);
    bool found = false;
    if (search && dlinfo(program, RTLD_DI_SERINFOSIZE, search) == 0 &&
        dlinfo(program, RTLD_DI_SERINFO, search) == 0)
        for (unsigned i = 0; i < search->dls_cnt && !found; i++)
            found = jpi_library_in(search->dls_serpath[i].dls_name, names, path);
    free(search);
    return found;
}

bool jpi_library_find(const char *const *names, const char *const *prefixes, char path[PATH_MAX])
{
    return among_loaded(names, path) || under_prefixes(names, prefixes, path) ||
           on_search_path(names, path) || in_loaders_cache(names, path);
}

void jpi_library_directory(const char *path, char directory[PATH_MAX])
{
    const char *slash = strrchr(path, '/');
    snprintf(directory, PATH_MAX, "%.*s", slash ? (int)(slash - path) : 1, slash ? path : ".");
}

bool jpi_is_program(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && access(path, X_OK) == 0;
}

static bool hash_part(XXH3_state_t *state, FILE *file, off_t from, off_t size)
{
    char chunk[4096];
    if (fseeko(file, from, SEEK_SET) != 0)
        return false;
    for (size_t got; size > 0 && (got = fread(chunk, 1, sizeof chunk, file)) > 0; size -= (off_t)got)
        XXH3_128bits_update(state, chunk, got);
    return !ferror(file);
}

jp_status jpi_hash_file(XXH3_state_t *state, const char *path)
{
    const off_t end_size = 64 << 10;
    char resolved[PATH_MAX];
    struct stat info;
    FILE *file = realpath(path, resolved) ? fopen(resolved, "re") : NULL;
    bool whole = file && fstat(fileno(file), &info) == 0 && hash_part(state, file, 0, end_size) &&
                 (info.st_size <= end_size || hash_part(state, file, info.st_size - end_size, end_size));
    int error = errno;
    if (file)
        fclose(file);
    if (!whole && error == ENOMEM)
        return jpi_out_of_memory();
    if (!whole)
        return jpi_fail(JP_ERROR_COMPILE, "cannot read the compiler's file %s: %s", path, strerror(error));
    jpi_hash_string(state, basename(resolved));
    XXH3_128bits_update(state, &info.st_size, sizeof info.st_size);
    return JP_OK;
}

jp_status jpi_library_bind(void *handle, const struct jpi_symbol *symbols, size_t count, void *functions)
{
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(handle, symbols[i].name);
        if (!function)
            return jpi_fail(JP_ERROR_UNSUPPORTED, "%s", dlerror());
        memcpy((char *)functions + symbols[i].offset, &function, sizeof function);
    }
    return JP_OK;
}

jp_status jpi_library_open(const char *path, const struct jpi_symbol *symbols, size_t count, void *functions,
                           void **handle)
{
    /* Through a symbolic link, the library's $ORIGIN would be the link's directory. */
    char resolved[PATH_MAX];
    jpi_hold_forks();
    void *opened = dlopen(strchr(path, '/') && realpath(path, resolved) ? resolved : path, RTLD_LAZY);
    jpi_allow_forks();
    if (!opened)
        return jpi_fail(JP_ERROR_UNSUPPORTED, "%s", dlerror());
    if (handle)
        *handle = opened;
    return jpi_library_bind(opened, symbols, count, functions);
}
