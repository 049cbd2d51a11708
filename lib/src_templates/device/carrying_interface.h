/* Plain C, shared with the host library: what a sort or a merge moves while it finds the order. */
#pragma once

enum jp_carrying { JP_CARRY_ITEMS, JP_CARRY_KEYS_AND_INDICES, JP_CARRY_INDICES };
