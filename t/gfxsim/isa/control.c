/* Branches, calls, barriers and the hardware's own registers. */
#include "decode.h"
#include "numbers.h"
#include "program.h"
#include "wave.h"

#include <inttypes.h>

enum { HW_REG_SH_MEM_BASES = 15, HW_REG_FLAT_SCR_LO = 20, HW_REG_FLAT_SCR_HI = 21 };

/* Every instruction completes at once and there is no cache, so waits, hints and flushes have no effect. */
static const char *const prefixes_without_effect[] = {
    "s_nop",     "s_wait",          "s_clause",       "s_delay_alu",
    "s_setprio", "s_inst_prefetch", "s_dcache_",      "s_set_inst_prefetch_distance",
    "v_nop",     "buffer_inv",      "buffer_gl0_inv", "buffer_gl1_inv",
    "s_gl1_inv", "buffer_wbinvl1",  "buffer_wbl2",    "global_inv",
    "global_wb",
};

static void do_nothing(struct wave *wave, const struct instruction *instruction)
{
    (void)wave;
    (void)instruction;
}

#define BRANCH(name, condition) \
    static void name(struct wave *wave, const struct instruction *instruction) \
    { \
        if (condition) \
            wave->next = instruction->target; \
    }
BRANCH(branch, true)
BRANCH(branch_scc0, !wave->sgpr[REG_SCC])
BRANCH(branch_scc1, wave->sgpr[REG_SCC])
BRANCH(branch_vccz, !wave_mask_at(wave, REG_VCC))
BRANCH(branch_vccnz, wave_mask_at(wave, REG_VCC))
BRANCH(branch_execz, !wave_exec(wave))
BRANCH(branch_execnz, wave_exec(wave))

static void get_pc(struct wave *wave, const struct instruction *instruction)
{
    write_scalar(wave, &instruction->result, instruction->following->address);
}

static void set_pc(struct wave *wave, const struct instruction *instruction)
{
    uint64_t address = read_scalar(wave, &instruction->source[0]);
    wave->next = program_at(wave->run->program, address);
    if (!wave->next)
        wave_fault(wave, "jump to %#" PRIx64 ", outside the code object", address);
}

static void swap_pc(struct wave *wave, const struct instruction *instruction)
{
    set_pc(wave, instruction);
    get_pc(wave, instruction);
}

static void end_program(struct wave *wave, const struct instruction *instruction)
{
    (void)instruction;
    wave->state = WAVE_ENDED;
    wave->run->idleness = 0;
}

static void barrier(struct wave *wave, const struct instruction *instruction)
{
    (void)instruction;
    wave->state = WAVE_AT_BARRIER;
}

/* gfx12 splits the barrier in two. Here a wave both arrives and waits at the second half. */
static void signal_barrier(struct wave *wave, const struct instruction *instruction)
{
    if ((i32)read_scalar(wave, &instruction->source[0]) != -1)
        wave_fault(wave, "unknown barrier");
}

static void sleep_briefly(struct wave *wave, const struct instruction *instruction)
{
    (void)instruction;
    wave_poll(wave);
}

static void trap(struct wave *wave, const struct instruction *instruction)
{
    (void)instruction;
    wave_fault(wave, "the kernel trapped");
}

static void send_message(struct wave *wave, const struct instruction *instruction)
{
    if (!strstr(instruction->text, "MSG_DEALLOC_VGPRS"))
        wave_fault(wave, "unknown message");
}

static void get_register(struct wave *wave, const struct instruction *instruction)
{
    unsigned id = instruction->immediate & 63, shift = instruction->immediate >> 6 & 31;
    unsigned width = (instruction->immediate >> 11) + 1;
    if (id != HW_REG_SH_MEM_BASES)
        wave_fault(wave, "unknown hardware register");
    uint32_t bases = SHARED_APERTURE | PRIVATE_APERTURE >> 16;
    write_scalar(wave, &instruction->result, bases >> shift & low_bits(width));
}

/* A wave finds its scratch without the base that the kernel sets here. */
static void set_register(struct wave *wave, const struct instruction *instruction)
{
    unsigned id = instruction->immediate & 63;
    if (id != HW_REG_FLAT_SCR_LO && id != HW_REG_FLAT_SCR_HI)
        wave_fault(wave, "unknown hardware register");
}

static void start_indexing(struct wave *wave, const struct instruction *instruction)
{
    wave->index_mode = instruction->immediate >> 8 & 15;
    wave->sgpr[REG_M0] &= ~0xf0ffu;
    wave->sgpr[REG_M0] |= wave->index_mode << 12 | (read_scalar(wave, &instruction->source[0]) & 255);
}

static void stop_indexing(struct wave *wave, const struct instruction *instruction)
{
    (void)instruction;
    wave->index_mode = 0;
}

static struct operand displaced(const struct wave *wave, struct operand operand)
{
    if (wave->sgpr[REG_M0] + (uint64_t)operand.index + operand.words > REG_VCC)
        wave_fault(wave, "index %u is beyond the scalar registers", wave->sgpr[REG_M0]);
    operand.index += wave->sgpr[REG_M0];
    return operand;
}

static void move_from_indexed(struct wave *wave, const struct instruction *instruction)
{
    struct operand source = displaced(wave, instruction->source[0]);
    write_scalar(wave, &instruction->result, read_scalar(wave, &source));
}

static void move_to_indexed(struct wave *wave, const struct instruction *instruction)
{
    struct operand result = displaced(wave, instruction->result);
    write_scalar(wave, &result, read_scalar(wave, &instruction->source[0]));
}

static const struct control {
    const char *name;
    void (*execute)(struct wave *wave, const struct instruction *instruction);
    bool has_result;
} controls[] = {
    {"s_branch", branch, false},
    {"s_cbranch_scc0", branch_scc0, false},
    {"s_cbranch_scc1", branch_scc1, false},
    {"s_cbranch_vccz", branch_vccz, false},
    {"s_cbranch_vccnz", branch_vccnz, false},
    {"s_cbranch_execz", branch_execz, false},
    {"s_cbranch_execnz", branch_execnz, false},
    {"s_getpc_b64", get_pc, true},
    {"s_setpc_b64", set_pc, false},
    {"s_swappc_b64", swap_pc, true},
    {"s_endpgm", end_program, false},
    {"s_barrier", barrier, false},
    {"s_barrier_signal", signal_barrier, false},
    {"s_barrier_wait", barrier, false},
    {"s_sleep", sleep_briefly, false},
    {"s_trap", trap, false},
    {"s_sendmsg", send_message, false},
    {"s_getreg_b32", get_register, true},
    {"s_setreg_b32", set_register, false},
    {"s_set_gpr_idx_on", start_indexing, false},
    {"s_set_gpr_idx_off", stop_indexing, false},
    {"s_movrels_b32", move_from_indexed, true},
    {"s_movrels_b64", move_from_indexed, true},
    {"s_movreld_b32", move_to_indexed, true},
    {"s_movreld_b64", move_to_indexed, true},
};

static bool has_no_effect(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(prefixes_without_effect); i++)
        if (skip_prefix(&name, prefixes_without_effect[i]))
            return true;
    return false;
}

bool decode_control(const struct target *target, struct syntax *syntax, struct instruction *instruction)
{
    (void)target;
    const struct control *control = FIND_ROW(controls, syntax->name);
    if (control) {
        instruction->execute = control->execute;
        instruction->result = syntax->operand[0];
        instruction->source[0] = typed_operand(syntax->operand[control->has_result], TYPE_u32);
    } else if (has_no_effect(syntax->name)) {
        instruction->execute = do_nothing;
    } else {
        return false;
    }
    instruction->unit = UNIT_SCALAR;
    /* What these instructions need of their modifiers is in the immediate. */
    take_all_modifiers(syntax);
    return true;
}
