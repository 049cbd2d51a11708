#!/bin/bash
# The algorithms through the hip back end, on an emulated gfx90a.

# shellcheck source=t/harness/vendors.sh
. "${top_srcdir:?}/t/harness/vendors.sh"

emulate gfx90a/system 1/1 copy transform adjacent_difference reduce scan sort
GFXSIM_ORDER=reverse emulate gfx90a/system 1/1 look_back
GFXSIM_RESIDENT=400 emulate gfx90a/system 1/1 "look_back keeps_order"
done_testing
