// An image whose number of samples is on the device. Only the pixels that lie whole among those are there.
#pragma once

#include "counts.h"

namespace jp
{
// Cuts a jp_pixels to its whole rows, and gives the pixels of the short row that follows them.
template <class Counts, class Image> JP_DEVICE u64 cut_image(const Counts &counts, Image &image)
{
    if constexpr (present<Counts>) {
        if (image.width == 0 || image.height == 0)
            return 0;
        u64 row = image.width * image.channels;
        u64 samples = counted(counts, (image.height - 1) * image.row_stride + row);
        if (image.height == 1) {
            image.width = samples / image.channels;
            return 0;
        }
        image.height = (samples + image.row_stride - row) / image.row_stride;
        u64 whole = image.height * image.row_stride;
        return samples > whole ? (samples - whole) / image.channels : 0;
    }
    return 0;
}
}
