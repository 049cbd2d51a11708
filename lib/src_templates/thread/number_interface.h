/* Plain C, shared with the host library: the built-in types, as X(NAME, name, C's spelling, bytes). */
#pragma once

#define JP_NUMBERS(X) \
    X(BOOL, bool, "bool", 1) \
    X(I8, i8, "int8_t", 1) \
    X(I16, i16, "int16_t", 2) \
    X(I32, i32, "int32_t", 4) \
    X(I64, i64, "int64_t", 8) \
    X(I128, i128, "jp_i128", 16) \
    X(U8, u8, "uint8_t", 1) \
    X(U16, u16, "uint16_t", 2) \
    X(U32, u32, "uint32_t", 4) \
    X(U64, u64, "uint64_t", 8) \
    X(U128, u128, "jp_u128", 16) \
    X(F16, f16, "jp_f16", 2) \
    X(BF16, bf16, "jp_bf16", 2) \
    X(F32, f32, "float", 4) \
    X(F64, f64, "double", 8) \
    X(POINTER, pointer, "void *", 8) \
    X(C64, c64, "jp_c64", 8) \
    X(C128, c128, "jp_c128", 16)
#define JP_NUMBER_ALIGN(NAME, bytes) (JP_NUMBER_##NAME >= JP_NUMBER_C64 ? (bytes) / 2 : (bytes))

#define JP_NUMBER_ENUMERATOR(NAME, ...) JP_NUMBER_##NAME,
enum jp_number { JP_NUMBERS(JP_NUMBER_ENUMERATOR) JP_NOT_A_NUMBER };
