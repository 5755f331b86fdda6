/* Texts that go on too long, or break off too soon. free() what these return. */
#ifndef HOST_SPEECH_LENGTH_H
#define HOST_SPEECH_LENGTH_H

#include <stdint.h>

/* What stands more than `max_repeats` times in a row, outside code and quotations, stands once.
 * Laughter is no loop, so what holds no sentence must also fill the square of that many bytes. */
char *length_without_loops(const char *text, int64_t max_repeats);

/* Up to the end of its last whole sentence or line, and then an ellipsis; "" if it has none. */
char *length_whole_sentences(const char *text);

/* At most this many code points, with the ellipsis that shows a cut. */
char *length_within(const char *text, int64_t max_chars);

#endif
