/* An instruction, decoded once and then run by many waves. */
#ifndef GFXSIM_INSTRUCTION_H
#define GFXSIM_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_LANES = 64, MAX_OPERANDS = 5 };

/* Special registers live in the scalar file, and accumulation registers follow the vector file. */
enum {
    REG_FLAT_SCRATCH = 102,
    REG_VCC = 106,
    REG_BLOCK_Y_AND_Z = 115, /* these two on gfx12 */
    REG_BLOCK_X = 117,
    REG_M0 = 124,
    REG_EXEC = 126,
    REG_SCC = 128,
    SGPR_FILE_SIZE = 130,
    FIRST_AGPR = 256,
};

/* The high words of the flat addresses that reach LDS and scratch. */
enum { SHARED_APERTURE = 0x10000, PRIVATE_APERTURE = 0x20000 };

enum operand_kind {
    OPERAND_NONE, /* reads as zero, and drops writes */
    OPERAND_VGPR,
    OPERAND_SGPR,
    OPERAND_CONSTANT,
    /* These two become constants once the type is known. */
    OPERAND_LITERAL,
    OPERAND_REAL,
};

/* A run of bits in a register. Width 0 is all of it. */
struct field {
    uint8_t shift, width;
};

struct operand {
    enum operand_kind kind;
    uint16_t index, words;
    uint64_t value;
    struct field field;
    bool sign_extend, from_half, absolute, negate;
};

/* Spelled as the tables spell them, which paste these names together. */
enum type {
    TYPE_none,
    TYPE_mask, /* a scalar with one bit for each lane */
    TYPE_u16,
    TYPE_i16,
    TYPE_f16,
    TYPE_u32,
    TYPE_i32,
    TYPE_f32,
    TYPE_u64,
    TYPE_i64,
    TYPE_f64,
};

static inline unsigned type_bits(enum type type)
{
    return type >= TYPE_u64 ? 64 : type >= TYPE_u32 ? 32 : type >= TYPE_u16 ? 16 : 0;
}

enum unit { UNIT_SCALAR, UNIT_VECTOR, UNIT_LDS, UNIT_MEMORY, UNIT_COUNT };

/* What becomes of a result register's bits outside the field. */
enum unused_bits { UNUSED_PAD, UNUSED_SEXT, UNUSED_PRESERVE };

struct dpp {
    int8_t source_lane[MAX_LANES]; /* -1 where there is none */
    uint64_t enabled;              /* by the row and bank masks */
    bool zero_if_missing, fetch_inactive;
};

struct vector_form {
    const struct lane_operation *operation;
    struct operand mask_in, mask_out;
    enum unused_bits unused;
    unsigned condition; /* of a comparison, or the truth table of v_bitop3 */
    bool clamp, writes_exec, has_dpp;
    struct dpp dpp;
};

enum space { SPACE_GLOBAL, SPACE_FLAT, SPACE_SCRATCH, SPACE_BUFFER, SPACE_LDS };

struct access_form {
    enum space space;
    struct operand address, base;
    int32_t offset[2];
    unsigned parts; /* 2 for the LDS accesses with two offsets */
    unsigned bytes; /* in each part */
    bool sign_extend, coherent;
    const struct atomic_operation *atomic;
};

struct wave;

struct instruction {
    void (*execute)(struct wave *wave, const struct instruction *instruction);
    struct instruction *following;
    struct instruction *target;  /* of a branch */
    struct instruction *partner; /* runs at the same time, on the same inputs */
    enum unit unit;
    unsigned vgprs_needed;
    uint64_t times_run;
    struct operand result, source[3];
    uint16_t immediate; /* the encoding's low 16 bits */
    union {
        struct vector_form vector;
        struct access_form access;
    };
    uint64_t address;
    unsigned size;
    char *text;
};

#endif
