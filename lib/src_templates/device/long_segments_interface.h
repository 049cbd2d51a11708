/* Plain C, shared with the host library. The list of long segments is zeroed words: a header, the entries,
 * and the slots of their look-backs. */
#pragma once

enum { JP_LIST_HEADER_WORDS = 64, JP_LIST_ENTRY_WORDS = 2 };

/* Of a word that counts entries. They also hold one failed attempt for each thread that runs. */
enum { JP_LIST_ENTRY_BITS = 24 };
