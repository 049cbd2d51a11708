#include "tools/code_object.h"

#include <gelf.h>
#include <inttypes.h>
#include <string.h>

#include "lib/backend/hip/comgr.h"
#include "lib/backend/hip/rocm.h"
#include "lib/base/sizes.h"
#include "lib/jit/archive.h"
#include "tools/command.h"

struct function {
    const char *name, *code;
    uint64_t address, size;
    bool is_global;
};

static bool read_function(Elf *elf, const GElf_Shdr *table, const GElf_Sym *symbol, struct function *function)
{
    GElf_Shdr header;
    Elf_Scn *section = elf_getscn(elf, symbol->st_shndx);
    const Elf_Data *data = section && gelf_getshdr(section, &header) ? elf_rawdata(section, NULL) : NULL;
    if (GELF_ST_TYPE(symbol->st_info) != STT_FUNC || !symbol->st_size || !data || !data->d_buf)
        return false;
    uint64_t offset = symbol->st_value - header.sh_addr;
    if (offset > data->d_size || symbol->st_size > data->d_size - offset)
        return false;
    *function = (struct function){elf_strptr(elf, table->sh_link, symbol->st_name),
                                  (const char *)data->d_buf + offset, symbol->st_value, symbol->st_size,
                                  GELF_ST_BIND(symbol->st_info) == STB_GLOBAL};
    return function->name;
}

static jp_status each_function(const struct jpi_buffer *object,
                               void (*visit)(const struct function *, void *), void *user)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(object->data, object->size);
    jp_status status =
        elf_kind(elf) == ELF_K_ELF ? JP_OK : jpi_fail(JP_ERROR_ARGUMENT, "its code is no ELF file");
    GElf_Shdr table;
    GElf_Sym symbol;
    struct function function;
    for (Elf_Scn *section = NULL; !status && (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &table) && table.sh_type == SHT_SYMTAB)
            for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++)
                if (read_function(elf, &table, &symbol, &function))
                    visit(&function, user);
    elf_end(elf);
    return status;
}

static bool is_amd(const struct jpi_entry *entry)
{
    return strncmp(entry->target, "gfx", 3) == 0;
}

static jp_status open_comgr(struct jpi_comgr *comgr)
{
    if (!*jpi_rocm()->comgr)
        return jpi_fail(JP_ERROR_UNSUPPORTED, "reading AMD's code takes libamd_comgr; " JPI_ROCM_ADVICE);
    return jpi_comgr_open(comgr, jpi_rocm()->comgr);
}

static void add_kernel(const struct function *function, void *kernels)
{
    if (function->is_global)
        json_array_append_new(kernels, json_pack("{so sI}", "name", text_value(function->name), "code_bytes",
                                                 (json_int_t)function->size));
}

static void add_resources(const struct jpi_comgr *comgr, const struct jpi_buffer *object, size_t index,
                          json_t *kernel)
{
    static const char *const fields[][2] = {{"vgprs", ".vgpr_count"},
                                            {"agprs", ".agpr_count"},
                                            {"sgprs", ".sgpr_count"},
                                            {"lds_bytes", ".group_segment_fixed_size"},
                                            {"private_bytes", ".private_segment_fixed_size"},
                                            {"vgpr_spills", ".vgpr_spill_count"},
                                            {"sgpr_spills", ".sgpr_spill_count"},
                                            {"wave_size", ".wavefront_size"}};
    char value[JPI_PROPERTY_ROOM];
    for (size_t i = 0; i < JPI_COUNT(fields); i++) {
        bool known = jpi_kernel_property(comgr, object->data, object->size, index, fields[i][1], value);
        json_object_set_new(kernel, fields[i][0],
                            known ? json_integer(strtoll(value, NULL, 10)) : json_null());
    }
}

static jp_status add_all_resources(const struct jpi_comgr *comgr, const struct jpi_buffer *object,
                                   json_t *kernels)
{
    char name[JPI_PROPERTY_ROOM];
    size_t index = 0;
    for (; jpi_kernel_property(comgr, object->data, object->size, index, ".name", name); index++)
        for (size_t i = 0; i < json_array_size(kernels); i++)
            if (strcmp(json_string_value(json_object_get(json_array_get(kernels, i), "name")), name) == 0)
                add_resources(comgr, object, index, json_array_get(kernels, i));
    return index ? JP_OK
                 : jpi_fail(JP_ERROR_UNSUPPORTED,
                            "%s cannot read its metadata; set ROCM_PATH to a newer ROCm", jpi_rocm()->comgr);
}

jp_status list_kernels(const struct jpi_entry *entry, json_t *kernels)
{
    struct jpi_buffer objects[JPI_MOST_PARTS];
    size_t count = jpi_find_objects(entry->code, entry->code_size, objects);
    jp_status status = JP_OK;
    for (size_t i = 0; !status && i < count; i++)
        status = each_function(&objects[i], add_kernel, kernels);
    struct jpi_comgr comgr;
    if (status || !is_amd(entry) || (status = open_comgr(&comgr)))
        return status;
    for (size_t i = 0; !status && i < count; i++)
        status = add_all_resources(&comgr, &objects[i], kernels);
    return status;
}

struct disassembly {
    struct jpi_comgr comgr;
    uint64_t disassembler;
    struct function function;
    struct jpi_buffer *text;
};

static uint64_t read_code(uint64_t from, char *to, uint64_t size, void *user)
{
    const struct function *function = &((struct disassembly *)user)->function;
    uint64_t offset = jpi_min(from - function->address, function->size);
    size = jpi_min(size, function->size - offset);
    memcpy(to, function->code + offset, size);
    return size;
}

static void print_instruction(const char *instruction, void *user)
{
    jpi_print(((struct disassembly *)user)->text, "%s", instruction + strspn(instruction, " \t"));
}

static void print_branch_target(uint64_t address, void *user)
{
    jpi_print(((struct disassembly *)user)->text, "  ; %" PRIx64, address);
}

static void disassemble_function(const struct function *function, void *user)
{
    struct disassembly *work = user;
    work->function = *function;
    jpi_print(work->text, "%s%s:\n", work->text->size ? "\n" : "", function->name);
    for (uint64_t at = function->address, size; at < function->address + function->size; at += size) {
        jpi_print(work->text, "%8" PRIx64 "  ", at);
        if (work->comgr.amd_comgr_disassemble_instruction(work->disassembler, at, work, &size) != 0 ||
            !size) {
            uint32_t word = 0;
            size = read_code(at, (char *)&word, sizeof word, work);
            jpi_print(work->text, ".long %#" PRIx32, word);
        }
        jpi_print(work->text, "\n");
    }
}

jp_status disassemble(const struct jpi_entry *entry, struct jpi_buffer *text)
{
    if (!is_amd(entry))
        return jpi_fail(JP_ERROR_UNSUPPORTED,
                        "only AMD's code is disassembled; save this with --code, for %s",
                        strncmp(entry->target, "sm_", 3) == 0 ? "cuobjdump -sass" : "objdump -d");
    struct disassembly work = {.text = text};
    jp_status status = open_comgr(&work.comgr);
    if (status)
        return status;
    /* Features do not change the text, and comgr 2.4's disassembler garbles them. */
    char isa[128];
    snprintf(isa, sizeof isa, JPI_AMD_TRIPLE "%.*s", (int)strcspn(entry->target, ":"), entry->target);
    if (work.comgr.amd_comgr_create_disassembly_info(isa, read_code, print_instruction, print_branch_target,
                                                     &work.disassembler) != 0)
        return jpi_fail(JP_ERROR_UNSUPPORTED, "%s does not know %s; set ROCM_PATH to a newer ROCm",
                        jpi_rocm()->comgr, entry->target);
    struct jpi_buffer objects[JPI_MOST_PARTS];
    size_t count = jpi_find_objects(entry->code, entry->code_size, objects);
    for (size_t i = 0; !status && i < count; i++)
        status = each_function(&objects[i], disassemble_function, &work);
    work.comgr.amd_comgr_destroy_disassembly_info(work.disassembler);
    return !status && text->failed ? jpi_out_of_memory() : status;
}
