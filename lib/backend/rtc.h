/* The part of a compiler that hipRTC and NVRTC share. */
#ifndef JPI_RTC_H
#define JPI_RTC_H

#include "lib/backend/backend.h"
#include "lib/backend/vendor_api.h"

struct jpi_rtc {
    JPI_RTC_FUNCTIONS(JPI_SHARED_POINTER)
    const char *target_option;   /* what stands before the target's name */
    const char *replaced_header; /* one to give as an empty file, or NULL */
    size_t skipped_options;      /* how many of the compiler's last options this version goes without */
};

jp_status jpi_rtc_compile(const struct jpi_rtc *rtc, const char *source, const struct jpi_target *target,
                          struct jpi_buffer *code, struct jpi_buffer *log);

#endif
