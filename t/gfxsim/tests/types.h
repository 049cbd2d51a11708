/* Names for the number types, for the host and the device alike. */
#ifndef GFXSIM_TEST_TYPES_H
#define GFXSIM_TEST_TYPES_H

typedef unsigned char u8;
typedef signed char i8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned u32;
typedef int i32;
typedef unsigned long long u64;
typedef long long i64;
typedef unsigned __int128 u128;
typedef __int128 i128;
typedef float f32;
typedef double f64;
#ifdef __FLT16_MAX__
typedef _Float16 f16;
#endif

#endif
