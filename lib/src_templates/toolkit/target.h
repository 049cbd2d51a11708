// Where hipcc or nvcc includes the toolkit, this finds out what jitprim would have said.
#pragma once

#ifndef JP_WAVE_SIZE
#if __cplusplus < 201703L
#error "jitprim's toolkit needs -std=c++17 or later"
#elif defined(__HIP__)
#define JP_PLATFORM_AMD
#elif defined(__CUDACC__)
#define JP_PLATFORM_NVIDIA
#else
#error "jitprim's toolkit is for hipcc and nvcc; on the CPU, run the kernel with jp_launch"
#endif

#if !defined(__HIP_DEVICE_COMPILE__) && !defined(__CUDA_ARCH__)
#define JP_HOST_PASS // kernels are read here too, though their wave size is not known
#define JP_WAVE_SIZE 32
#elif defined(__AMDGCN_WAVEFRONT_SIZE)
#define JP_WAVE_SIZE __AMDGCN_WAVEFRONT_SIZE
#elif defined(__GFX9__)
#define JP_WAVE_SIZE 64
#else
#define JP_WAVE_SIZE 32
#endif
#define JP_SHAPED_BLOCKS
#endif

// A misuse, which the host reports as this one line.
#ifdef JP_HOST_PASS
#define JP_REQUIRE(condition, message) static_assert(true, message)
#else
#define JP_REQUIRE(condition, message) static_assert(condition, "jitprim: " message)
#endif
