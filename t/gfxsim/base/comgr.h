/* The real comgr of the ROCm in use, opened on first use from $GFXSIM_COMGR. Linking to it instead would pin
 * one version, and hipRTC crashes on another's. */
#ifndef GFXSIM_COMGR_H
#define GFXSIM_COMGR_H

#if __has_include(<amd_comgr/amd_comgr.h>)
#include <amd_comgr/amd_comgr.h>
#else
#include <amd_comgr.h>
#endif

#define COMGR_FUNCTIONS(X) \
    X(create_data) \
    X(set_data) \
    X(release_data) \
    X(get_data_metadata) \
    X(get_isa_metadata) \
    X(metadata_lookup) \
    X(get_metadata_string) \
    X(index_list_metadata) \
    X(get_metadata_list_size) \
    X(destroy_metadata) \
    X(create_disassembly_info) \
    X(disassemble_instruction) \
    X(destroy_disassembly_info)

struct comgr {
#define MEMBER(name) __typeof__(amd_comgr_##name) *name;
    COMGR_FUNCTIONS(MEMBER)
#undef MEMBER
};

const struct comgr *comgr(void);

#endif
