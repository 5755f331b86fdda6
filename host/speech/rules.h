/* The rules that speech.c scans with. Each is a scan_rule's `take`. */
#ifndef HOST_SPEECH_RULES_H
#define HOST_SPEECH_RULES_H

#include "speech/scan.h"

/* From calls.c */
size_t take_call(scan *scan);

/* From echoes.c */
size_t take_marker(scan *scan);
size_t take_note(scan *scan);

/* From chat_lines.c */
size_t take_chat_line(scan *scan);

/* From breaks.c */
size_t take_line_break(scan *scan);

#endif
