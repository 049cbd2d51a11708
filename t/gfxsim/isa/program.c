#include "program.h"

#include "../base/comgr.h"
#include "../base/stop.h"
#include "decode.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { WORD = 4 };

struct program {
    const struct target *target;
    const struct region *image;
    struct instruction **by_word;
    amd_comgr_disassembly_info_t disassembler;
    char text[MAX_TEXT];
};

static uint64_t read_code(uint64_t from, char *to, uint64_t size, void *context)
{
    const struct region *image = ((struct program *)context)->image;
    if (!region_holds(image, from, 1))
        return 0;
    uint64_t left = image->address + image->size - from;
    size = size < left ? size : left;
    memcpy(to, region_bytes_at(image, from), size);
    return size;
}

static void keep_text(const char *text, void *context)
{
    struct program *program = context;
    snprintf(program->text, sizeof program->text, "%s", text + strspn(text, " \t"));
}

static void ignore_annotation(uint64_t address, void *context)
{
    (void)address;
    (void)context;
}

struct program *program_create(const struct target *target, const struct region *image)
{
    struct program *program = allocate(sizeof *program);
    program->target = target;
    program->image = image;
    program->by_word = allocate(image->size / WORD * sizeof *program->by_word);

    /* Features do not change the text, and comgr 2.4's disassembler garbles them. */
    char isa[128];
    snprintf(isa, sizeof isa, ISA_PREFIX "%s", target->processor);
    if (comgr()->create_disassembly_info(isa, read_code, keep_text, ignore_annotation,
                                         &program->disassembler))
        stop("comgr cannot disassemble %s", target->id);
    return program;
}

void program_destroy(struct program *program)
{
    if (!program)
        return;
    for (uint64_t i = 0; i < program->image->size / WORD; i++) {
        if (program->by_word[i]) {
            free(program->by_word[i]->partner);
            free(program->by_word[i]->text);
            free(program->by_word[i]);
        }
    }
    comgr()->destroy_disassembly_info(program->disassembler);
    free(program->by_word);
    free(program);
}

struct instruction *program_at(struct program *program, uint64_t address)
{
    if (address % WORD || !region_holds(program->image, address, WORD))
        return NULL;
    struct instruction **slot = &program->by_word[(address - program->image->address) / WORD];
    if (!*slot) {
        *slot = allocate(sizeof **slot);
        (*slot)->address = address;
    }
    return *slot;
}

bool program_decode(struct program *program, struct instruction *instruction)
{
    uint32_t encoding;
    uint64_t size = WORD;
    memcpy(&encoding, region_bytes_at(program->image, instruction->address), WORD);
    if (comgr()->disassemble_instruction(program->disassembler, instruction->address, program, &size))
        snprintf(program->text, sizeof program->text, ".long %#x", encoding);
    instruction->text = duplicate(program->text, strlen(program->text) + 1);
    instruction->size = size;
    instruction->immediate = (uint16_t)encoding;

    uint64_t end = instruction->address + size;
    instruction->following = program_at(program, end);
    if (strncmp(program->text, "s_", 2) == 0 && strstr(program->text, "branch")) {
        instruction->target = program_at(program, end + (int64_t)(int16_t)encoding * WORD);
        if (!instruction->target)
            return false;
    }
    return instruction->following && decode(program->target, instruction);
}

uint64_t program_offset(const struct program *program, const struct instruction *instruction)
{
    return instruction->address - program->image->address;
}

void program_list(struct program *program, FILE *file)
{
    for (uint64_t i = 0; i < program->image->size / WORD; i++) {
        struct instruction *instruction = program->by_word[i];
        if (instruction && instruction->times_run) {
            fprintf(file, "%10" PRIu64 " %#8" PRIx64 " %s\n", instruction->times_run, i * WORD,
                    instruction->text);
            instruction->times_run = 0;
        }
    }
}
