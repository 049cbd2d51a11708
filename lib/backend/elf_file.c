#include "lib/backend/elf_file.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct file {
    char *bytes;
    size_t size;
};

/* Empty if it cannot be read. */
static struct file map_file(const char *path)
{
    struct stat info;
    int opened = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (opened < 0)
        return (struct file){0};
    void *bytes =
        fstat(opened, &info) == 0 ? mmap(NULL, info.st_size, PROT_READ, MAP_PRIVATE, opened, 0) : MAP_FAILED;
    close(opened);
    return bytes == MAP_FAILED ? (struct file){0} : (struct file){bytes, info.st_size};
}

static void unmap_file(struct file file)
{
    if (file.size)
        munmap(file.bytes, file.size);
}

static bool read_at(struct file file, uint64_t offset, void *to, size_t size)
{
    bool inside = offset < file.size && size <= file.size - offset;
    if (inside)
        memcpy(to, file.bytes + offset, size);
    return inside;
}

static bool read_segment(struct file file, unsigned index, Elf64_Phdr *segment)
{
    Elf64_Ehdr header;
    return read_at(file, 0, &header, sizeof header) && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
           header.e_ident[EI_CLASS] == ELFCLASS64 && index < header.e_phnum &&
           read_at(file, header.e_phoff + index * sizeof *segment, segment, sizeof *segment);
}

static bool read_tag(struct file file, Elf64_Sxword tag, uint64_t *value)
{
    Elf64_Phdr segment;
    Elf64_Dyn entry;
    for (unsigned i = 0; read_segment(file, i, &segment); i++)
        for (uint64_t at = segment.p_offset;
             segment.p_type == PT_DYNAMIC && read_at(file, at, &entry, sizeof entry) &&
             entry.d_tag != DT_NULL;
             at += sizeof entry)
            if (entry.d_tag == tag) {
                *value = entry.d_un.d_val;
                return true;
            }
    return false;
}

static const char *string_at_address(struct file file, uint64_t address)
{
    Elf64_Phdr segment;
    for (unsigned i = 0; read_segment(file, i, &segment); i++) {
        uint64_t inside = address - segment.p_vaddr, at = segment.p_offset + inside;
        if (segment.p_type == PT_LOAD && inside < segment.p_filesz && at < file.size)
            return memchr(file.bytes + at, '\0', file.size - at) ? file.bytes + at : NULL;
    }
    return NULL;
}

bool jpi_append_dynamic_string(struct jpi_buffer *text, const char *path, Elf64_Sxword tag)
{
    struct file file = map_file(path);
    uint64_t table, offset;
    const char *string = read_tag(file, DT_STRTAB, &table) && read_tag(file, tag, &offset)
                             ? string_at_address(file, table + offset)
                             : NULL;
    if (string)
        jpi_print(text, "%s", string);
    unmap_file(file);
    return string != NULL;
}

bool jpi_is_soname(const char *name, const char *stem)
{
    size_t length = strlen(stem);
    return strncmp(name, stem, length) == 0 && name[length] &&
           !name[length + strspn(name + length, "0123456789")];
}

static const char *soname_of_loaded(const struct dl_phdr_info *object)
{
    uintptr_t table = 0, offset = 0;
    for (const Elf64_Phdr *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum;
         segment++)
        for (const Elf64_Dyn *entry = (const Elf64_Dyn *)(object->dlpi_addr + segment->p_vaddr);
             segment->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; entry++) {
            table = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : table;
            offset = entry->d_tag == DT_SONAME ? entry->d_un.d_val : offset;
        }
    /* The loader relocates the table's address only where it can write to the segment. */
    return offset ? (const char *)((table < object->dlpi_addr ? object->dlpi_addr : 0) + table + offset) : "";
}

struct soname_search {
    const char *stem;
    char *found;
};

static int take_if_matching(struct dl_phdr_info *object, size_t size, void *argument)
{
    (void)size;
    const struct soname_search *search = argument;
    const char *soname = soname_of_loaded(object);
    return jpi_is_soname(soname, search->stem) && snprintf(search->found, NAME_MAX + 1, "%s", soname) > 0;
}

const char *jpi_loaded_soname(const char *stem, char soname[NAME_MAX + 1])
{
    return dl_iterate_phdr(take_if_matching, &(struct soname_search){stem, soname}) ? soname : NULL;
}

const char *jpi_soname_mentioned(const char *path, const char *stem, char soname[NAME_MAX + 1])
{
    struct file file = map_file(path);
    *soname = '\0';
    const char *name;
    for (size_t at = 0;
         at < file.size && (name = memmem(file.bytes + at, file.size - at, stem, strlen(stem))); at++) {
        at = name - file.bytes;
        if (memchr(name, '\0', file.size - at) && jpi_is_soname(name, stem) && strverscmp(name, soname) > 0)
            snprintf(soname, NAME_MAX + 1, "%s", name);
    }
    unmap_file(file);
    return *soname ? soname : NULL;
}
