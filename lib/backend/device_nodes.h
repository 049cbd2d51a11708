/* Why a vendor's runtime finds no GPU. These give JP_ERROR_DEVICE if there is a card that the user may not
 * open, and JP_ERROR_NO_DEVICE if there is none or it has been hidden on purpose. */
#ifndef JPI_DEVICE_NODES_H
#define JPI_DEVICE_NODES_H

#include "lib/base/error.h"

jp_status jpi_explain_no_amd_gpu(void);
jp_status jpi_explain_no_nvidia_gpu(void);

#endif
