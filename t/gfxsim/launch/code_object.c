#include "code_object.h"

#include "../base/stop.h"
#include "../isa/program.h"
#include "../isa/syntax.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

enum { R_AMDGPU_ABSOLUTE = 3, R_AMDGPU_RELATIVE = 13 };

static uint64_t take_word(const char **at)
{
    uint64_t word;
    memcpy(&word, *at, sizeof word);
    *at += sizeof word;
    return word;
}

/* A bundle lists its files: each one's offset, size, and a name that ends in the ISA. */
static const void *file_for_target(const char *file, const struct target *target)
{
    const char *at = file;
    if (!skip_prefix(&at, "__CLANG_OFFLOAD_BUNDLE__"))
        return file;
    for (uint64_t count = take_word(&at); count > 0; count--) {
        uint64_t offset = take_word(&at), size = take_word(&at), name_length = take_word(&at);
        char *name = memcpy(allocate(name_length + 1), at, name_length), *isa = strstr(name, ISA_PREFIX);
        bool fits = size && isa && target_accepts(target, isa + strlen(ISA_PREFIX));
        free(name);
        if (fits)
            return file + offset;
        at += name_length;
    }
    return NULL;
}

/* Zero if it is no code object. The linker puts the section headers last. */
static size_t file_size(const void *file)
{
    Elf64_Ehdr header;
    if (strncmp(file, ELFMAG, SELFMAG) != 0)
        return 0;
    memcpy(&header, file, sizeof header);
    if (header.e_machine != EM_AMDGPU || header.e_type != ET_DYN)
        return 0;
    return header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
}

static bool map_segments(struct code_object *object, Elf *elf, int device)
{
    GElf_Phdr segment;
    uint64_t size = 0;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_vaddr + segment.p_memsz > size)
            size = segment.p_vaddr + segment.p_memsz;
    object->image = size ? region_create(REGION_CODE, device, size) : NULL;
    if (!object->image)
        return false;
    memset(object->image->bytes, 0, size);
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type != PT_LOAD)
            continue;
        if (segment.p_filesz > segment.p_memsz || segment.p_offset + segment.p_filesz > object->file_size)
            return false;
        memcpy(object->image->bytes + segment.p_vaddr, (const char *)object->file + segment.p_offset,
               segment.p_filesz);
    }
    return true;
}

static Elf_Data *section_of_type(Elf *elf, unsigned type, GElf_Shdr *header)
{
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section))
        if (gelf_getshdr(section, header) && header->sh_type == type)
            return elf_getdata(section, NULL);
    return NULL;
}

static enum load_status relocate(const struct region *image, Elf *elf, Elf_Data *symbols)
{
    GElf_Shdr header;
    GElf_Rela entry;
    Elf_Data *entries = section_of_type(elf, SHT_RELA, &header);
    for (int i = 0; entries && gelf_getrela(entries, i, &entry); i++) {
        GElf_Sym symbol;
        unsigned type = GELF_R_TYPE(entry.r_info);
        if ((type != R_AMDGPU_ABSOLUTE && type != R_AMDGPU_RELATIVE) ||
            !gelf_getsym(symbols, GELF_R_SYM(entry.r_info), &symbol) ||
            !region_holds(image, image->address + entry.r_offset, sizeof(uint64_t)))
            return LOAD_INVALID;
        uint64_t value = image->address + symbol.st_value + entry.r_addend;
        memcpy(image->bytes + entry.r_offset, &value, sizeof value);
    }
    return LOAD_DONE;
}

static enum load_status link_symbols(struct code_object *object, Elf *elf)
{
    GElf_Shdr header;
    GElf_Sym symbol;
    Elf_Data *symbols = section_of_type(elf, SHT_DYNSYM, &header);
    if (!symbols)
        return LOAD_INVALID;
    for (int i = 1; gelf_getsym(symbols, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (symbol.st_shndx == SHN_UNDEF)
            return LOAD_UNDEFINED_SYMBOL;
        for (size_t k = 0; name && k < object->metadata.kernel_count; k++)
            if (strcmp(object->metadata.kernels[k].symbol, name) == 0)
                object->metadata.kernels[k].descriptor_address = object->image->address + symbol.st_value;
    }
    return relocate(object->image, elf, symbols);
}

static enum load_status prepare_kernels(struct code_object *object, const struct target *target, int device)
{
    object->program = program_create(target, object->image);
    for (size_t i = 0; i < object->metadata.kernel_count; i++) {
        struct kernel *kernel = &object->metadata.kernels[i];
        if (!region_holds(object->image, kernel->descriptor_address, sizeof kernel->descriptor))
            return LOAD_INVALID;
        memcpy(&kernel->descriptor, region_bytes_at(object->image, kernel->descriptor_address),
               sizeof kernel->descriptor);
        if (!program_at(object->program, kernel->descriptor_address + kernel->descriptor.entry_offset))
            return LOAD_INVALID;
        kernel->program = object->program;
        kernel->target = target;
        kernel->device = device;
    }
    return LOAD_DONE;
}

static enum load_status load_file(struct code_object *object, const struct target *target, int device)
{
    if (!metadata_read(&object->metadata, object->file, object->file_size))
        return LOAD_INVALID;
    const char *id = object->metadata.isa;
    if (!skip_prefix(&id, ISA_PREFIX) || !target_accepts(target, id))
        return LOAD_WRONG_TARGET;

    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(object->file_copy, object->file_size);
    enum load_status status =
        elf && map_segments(object, elf, device) ? link_symbols(object, elf) : LOAD_INVALID;
    elf_end(elf);
    return status == LOAD_DONE ? prepare_kernels(object, target, device) : status;
}

enum load_status code_object_load(struct code_object *object, const void *file, const struct target *target,
                                  int device)
{
    *object = (struct code_object){.file = file_for_target(file, target)};
    if (!object->file)
        return LOAD_WRONG_TARGET;
    object->file_size = file_size(object->file);
    if (!object->file_size)
        return LOAD_INVALID;
    object->file_copy = duplicate(object->file, object->file_size);
    enum load_status status = load_file(object, target, device);
    if (status != LOAD_DONE) {
        code_object_unload(object);
        metadata_clear(&object->metadata);
    }
    return status;
}

void code_object_unload(struct code_object *object)
{
    for (size_t i = 0; i < object->metadata.kernel_count; i++)
        object->metadata.kernels[i].program = NULL;
    program_destroy(object->program);
    region_destroy(object->image);
    free(object->file_copy);
    *object = (struct code_object){.metadata = object->metadata};
}

struct kernel *code_object_kernel(const struct code_object *object, const char *name)
{
    for (size_t i = 0; i < object->metadata.kernel_count; i++)
        if (strcmp(object->metadata.kernels[i].name, name) == 0)
            return &object->metadata.kernels[i];
    return NULL;
}

void code_object_check_file(const struct code_object *object)
{
    if (memcmp(object->file, object->file_copy, object->file_size) != 0)
        stop("a module's image was changed or freed while the module was loaded");
}
