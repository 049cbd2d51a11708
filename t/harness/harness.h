/* What the test programs share. It supplies main; t/README.md shows how to write and run a test. */
#ifndef HARNESS_H
#define HARNESS_H

#include <jitprim.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "algorithms.h"
#include "buffers.h"
#include "checks.h"
#include "counts.h"
#include "data.h"
#include "intervals.h"
#include "labels.h"
#include "numbers.h"
#include "operands.h"
#include "pretend.h"
#include "process.h"
#include "run.h"
#include "segments.h"
#include "sizes.h"
#include "tags.h"

#endif
