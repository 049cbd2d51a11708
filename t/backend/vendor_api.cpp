// Compiles only if lib/backend/vendor_api.h agrees with the real header that t/backend/vendor_api.sh selects.
#include <cstddef>
#include <string_view>
#include <type_traits>

#include HEADER
#include OUR_HEADER

// Whether the two are passed alike. We write enums as int, and handles as void * or uint64_t.
template <class Ours, class Theirs> constexpr bool alike()
{
    using pointee = std::remove_cv_t<std::remove_pointer_t<Ours>>;
    if constexpr (std::is_function_v<pointee>)
        return std::is_same_v<Ours, Theirs>;
    else if constexpr (std::is_pointer_v<Ours> && !std::is_void_v<pointee>)
        return std::is_pointer_v<Theirs> && alike<pointee, std::remove_cv_t<std::remove_pointer_t<Theirs>>>();
    else
        return sizeof(Ours) == sizeof(Theirs) && !std::is_floating_point_v<Theirs>;
}

template <class Ours, class Theirs> struct same_call;
template <class Result, class... Ours, class TheirResult, class... Theirs>
struct same_call<Result(Ours...), TheirResult(Theirs...)> {
    static constexpr bool value = alike<Result, TheirResult>() && (alike<Ours, Theirs>() && ...);
};

// A header that renames a function has a newer version of it than the one that we would load.
#define SPELLING(name) #name
#define FUNCTION(result, name, spelling, parameters) \
    static_assert(std::string_view(SPELLING(name)) == spelling, spelling " has been renamed"); \
    static_assert(same_call<result parameters, decltype(name)>::value, spelling " differs");
#define OWN_FUNCTION(result, name, parameters) FUNCTION(result, name, #name, parameters)
#define AMD_FUNCTION(ours, hip, cuda, parameters) FUNCTION(int, hip, #hip, parameters)
#define NVIDIA_FUNCTION(ours, hip, cuda, parameters) FUNCTION(int, cuda, #cuda, parameters)
#define OWN_CONSTANT(ours, theirs, value) static_assert(int(ours) == int(theirs), #theirs " differs");
#define AMD_CONSTANT(ours, hip, cuda, value) OWN_CONSTANT(ours, hip, value)
#define NVIDIA_CONSTANT(ours, hip, cuda, value) OWN_CONSTANT(ours, cuda, value)

#if defined(CHECK_HIP)
JPI_GPU_FUNCTIONS(AMD_FUNCTION)
JPI_GPU_CONSTANTS(AMD_CONSTANT)
JPI_HIP_FUNCTIONS(OWN_FUNCTION)
JPI_HIP_CONSTANTS(OWN_CONSTANT)
static_assert(offsetof(hipDeviceProp_t, name) == 0 && sizeof(hipDeviceProp_t) <= JPI_HIP_PROPERTIES_ROOM);
static_assert(offsetof(hipDeviceProp_t, gcnArchName) ==
                  (HIP_VERSION_MAJOR < 6 ? JPI_HIP_TARGET_AT : JPI_HIP_TARGET_AT_R0600),
              "the place of gcnArchName differs");
#elif defined(CHECK_HIPRTC)
JPI_RTC_FUNCTIONS(AMD_FUNCTION)
#elif defined(CHECK_COMGR)
JPI_COMGR_FUNCTIONS(OWN_FUNCTION)
JPI_COMGR_CONSTANTS(OWN_CONSTANT)
#elif defined(CHECK_CUDA)
JPI_GPU_FUNCTIONS(NVIDIA_FUNCTION)
JPI_GPU_CONSTANTS(NVIDIA_CONSTANT)
JPI_CUDA_FUNCTIONS(OWN_FUNCTION)
JPI_CUDA_CONSTANTS(OWN_CONSTANT)
static_assert(sizeof(jpi_cuda_attribute) == sizeof(CUlaunchAttribute) &&
                  offsetof(jpi_cuda_attribute, value) == offsetof(CUlaunchAttribute, value),
              "CUlaunchAttribute differs");
static_assert(sizeof(jpi_cuda_launch) == sizeof(CUlaunchConfig) &&
                  offsetof(jpi_cuda_launch, block) == offsetof(CUlaunchConfig, blockDimX) &&
                  offsetof(jpi_cuda_launch, stream) == offsetof(CUlaunchConfig, hStream) &&
                  offsetof(jpi_cuda_launch, attributes) == offsetof(CUlaunchConfig, attrs) &&
                  offsetof(jpi_cuda_launch, attribute_count) == offsetof(CUlaunchConfig, numAttrs),
              "CUlaunchConfig differs");
#elif defined(CHECK_NVRTC)
JPI_RTC_FUNCTIONS(NVIDIA_FUNCTION)
JPI_NVRTC_FUNCTIONS(OWN_FUNCTION)
#else
#error "no library was selected"
#endif
