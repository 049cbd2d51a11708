/* Changing one line of the tuning file. */
#ifndef TUNING_STORE_H
#define TUNING_STORE_H

#include "lib/config/tuning_file.h"

/* Replaces the lines with this one's key, or only removes them if it has no settings. All others stay,
 * comments too. Makes the file and its directories if need be; with no line, that is all. */
jp_status store_tuned(const char *path, const struct jpi_tuned *tuned, const char *comment);

#endif
