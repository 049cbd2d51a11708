/* jitprim inspect: the entries of the caches, and what one holds. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cache/upkeep.h"
#include "tools/code_object.h"
#include "tools/command.h"

static enum { SUMMARY, SOURCE = 's', DISASSEMBLY = 'd', CODE = 'c' } shown;

static bool take_option(int letter, __attribute__((unused)) const char *value)
{
    bool is_first = shown == SUMMARY;
    if (!is_first)
        complain(MISUSED, "give only one of --source, --disassembly and --code");
    shown = letter;
    return is_first;
}

enum { NAME_ROOM = 64 };

/* Its beginning is what JITPRIM_LOG shows. */
static void name_entry(char name[NAME_ROOM], const struct jpi_store_key *key)
{
    snprintf(name, NAME_ROOM, "%016" PRIx64 "-%016" PRIx64, key->content[0], key->compiler);
}

static bool read_entry(const char *path, struct jpi_entry *entry, struct jpi_buffer *bytes)
{
    struct stat info;
    return stat(path, &info) == 0 && info.st_size <= JPI_LARGEST_ENTRY && jpi_append_file(bytes, path) &&
           jpi_entry_decode(entry, bytes->data, bytes->size);
}

struct search {
    const char *prefix;
    struct jpi_buffer found; /* struct jpi_cache_file, with paths of their own */
};

static void gather(const struct jpi_cache_file *file, void *user)
{
    struct search *search = user;
    char name[NAME_ROOM];
    name_entry(name, &file->key);
    if (!file->is_entry || strncmp(name, search->prefix, strlen(search->prefix)) != 0)
        return;
    struct jpi_cache_file kept = *file;
    kept.path = strdup(file->path);
    jpi_append(&search->found, &kept, sizeof kept);
    if (!kept.path || search->found.failed)
        exit(complain(FAILED, "out of memory"));
}

static enum exit_code search_cache(struct search *search, const char *directory)
{
    int error = directory ? jpi_cache_walk(directory, gather, search) : 0;
    return error ? complain(FAILED, "%s: %s", directory, strerror(error)) : SUCCEEDED;
}

static int by_use(const void *a, const void *b)
{
    const struct jpi_cache_file *first = a, *second = b;
    return first->used != second->used ? (first->used > second->used ? 1 : -1)
                                       : strcmp(first->path, second->path);
}

static void list(struct jpi_cache_file *files, size_t count)
{
    json_t *rows = json_array();
    if (count)
        qsort(files, count, sizeof *files, by_use);
    for (size_t i = 0; i < count; i++) {
        struct jpi_entry entry;
        struct jpi_buffer bytes = {0};
        bool whole = read_entry(files[i].path, &entry, &bytes);
        char name[NAME_ROOM], used[32] = "";
        name_entry(name, &files[i].key);
        const struct tm *time = gmtime(&(time_t){files[i].used / 1000000000});
        strftime(used, sizeof used, "%FT%TZ", time);
        json_array_append_new(rows, json_pack("{ss so so sI ss}", "entry", name, "function",
                                              text_value(whole ? entry.function : NULL), "target",
                                              text_value(whole ? entry.target : NULL), "bytes",
                                              (json_int_t)files[i].bytes, "last_used", used));
        jpi_buffer_free(&bytes);
    }
    print_report(json_pack("{so sI}", "entries", rows, "count", (json_int_t)count));
}

static jp_status summarize(const char *path, const struct jpi_entry *entry)
{
    char name[NAME_ROOM];
    name_entry(name, &entry->key);
    json_t *kernels = json_array();
    jp_status status = list_kernels(entry, kernels);
    print_report(json_pack("{ss so so so sI so}", "entry", name, "file", text_value(path), "function",
                           text_value(entry->function), "target", text_value(entry->target), "code_bytes",
                           (json_int_t)entry->code_size, "kernels", kernels));
    return status;
}

static void print_text(const char *name, const char *text)
{
    if (wants_json)
        print_report(json_pack("{so}", name, text_value(text)));
    else
        fputs(text, stdout);
}

static enum exit_code show(const char *path)
{
    struct jpi_entry entry;
    struct jpi_buffer bytes = {0}, text = {0};
    jp_status status = JP_OK;
    if (!read_entry(path, &entry, &bytes))
        status =
            jpi_fail(JP_ERROR_ARGUMENT, "%s",
                     access(path, R_OK) != 0 ? strerror(errno) : "it is damaged, or is no entry of a cache");
    else if (shown == SUMMARY)
        status = summarize(path, &entry);
    else if (shown == SOURCE)
        print_text("source", entry.source);
    else if (shown == CODE)
        fwrite(entry.code, 1, entry.code_size, stdout);
    else if (!(status = disassemble(&entry, &text)))
        print_text("disassembly", jpi_string(&text));
    jpi_buffer_free(&bytes);
    jpi_buffer_free(&text);
    return status ? complain(FAILED, "%s: %s", path, jp_last_error()) : SUCCEEDED;
}

static enum exit_code choose_and_show(const char *prefix, const struct jpi_cache_file *files, size_t count)
{
    if (count == 0)
        return complain(FAILED, "no entry's name begins with '%s'; jitprim inspect lists them", prefix);
    /* Several caches may hold the same one. */
    for (size_t i = 1; i < count; i++)
        if (memcmp(&files[i].key, &files->key, sizeof files->key) != 0)
            return complain(FAILED, "several entries' names begin with '%s'; jitprim inspect lists them",
                            prefix);
    return show(files->path);
}

static enum exit_code run(char **operands, const struct jpi_settings *settings)
{
    const char *wanted = *operands;
    if (wanted ? operands[1] != NULL : shown != SUMMARY)
        return complain(MISUSED, "name one entry");
    if (shown == CODE && (wants_json || isatty(STDOUT_FILENO)))
        return complain(MISUSED, "--code writes binary data: send it to a file, and leave out --json");
    if (wanted && wanted[strspn(wanted, "0123456789abcdef-")])
        return show(wanted);

    struct search search = {wanted ? wanted : "", {0}};
    enum exit_code code = search_cache(&search, settings->cache_directory);
    for (const char *other = NULL; (other = jpi_next_cache(settings, other));)
        code |= search_cache(&search, other);
    struct jpi_cache_file *files = (struct jpi_cache_file *)search.found.data;
    size_t count = search.found.size / sizeof *files;
    if (wanted)
        code |= choose_and_show(wanted, files, count);
    else
        list(files, count);
    while (count)
        free((char *)files[--count].path);
    free(files);
    return code;
}

const struct command inspect_command = {
    "inspect",
    "show an entry's source, registers, LDS, spills or disassembly",
    "[OPTION...] [ENTRY]\n\n"
    "Lists the caches' entries, the most recently used last, or shows one with its kernels. ENTRY is a file, "
    "or\n"
    "the beginning of a name in that list or in JITPRIM_LOG's brackets. Registers, LDS, spills and "
    "disassembly\n"
    "are for AMD targets, and take comgr.\n\n"
    "  --source           print the source that was compiled\n"
    "  --disassembly      print the machine code as text\n"
    "  --code             write the code object, for other tools\n",
    (const struct option[]){{"source", no_argument, NULL, SOURCE},
                            {"disassembly", no_argument, NULL, DISASSEMBLY},
                            {"code", no_argument, NULL, CODE},
                            COMMON_OPTIONS},
    "h",
    take_option,
    run};
