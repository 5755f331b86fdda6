/* One pass over a model's text. Code and quotations are copied as they are; at every other place a
 * table of rules may take some of it. */
#ifndef HOST_SPEECH_SCAN_H
#define HOST_SPEECH_SCAN_H

#include <ndfc/text.h>

#include "speech/speech.h"

typedef struct scan {
    const char *text;
    const char *at;
    ndfc_buffer kept; /* it never starts with a space */
    speech *speech;
    const speech_setting *setting;

    /* What rules remember from one place to the next. */
    const char *no_call_before;
    size_t calls_taken;
    const char *technical_until, *prose_until;
    bool is_transcript; /* it began as a chat line does */
    bool is_quoting;    /* the chat line before was introduced by a colon */
} scan;

/* A table ends with a NULL `take`. */
typedef struct scan_rule {
    size_t (*take)(scan *scan); /* gives how many bytes it has dealt with, or 0 */
    const char *change;
} scan_rule;

/* Changes the speech's text. False if no rule took anything. */
bool scan_speech(speech *speech, const scan_rule *rules, const speech_setting *setting);
void speech_note(speech *speech, const char *change);

bool scan_starts_line(const scan *scan);
char scan_last_kept(const scan *scan); /* leaving spaces and line breaks aside; 0 if none */

/* The size of the code or quotation that starts at this place in `text`, or 0. */
size_t quoted_size(const char *text, const char *at);

/* The size of `start` if the text starts with it, in either letter case; or 0. */
size_t starts_with(const char *text, const char *start);

/* The same for the first that fits, of a list that ends with NULL. */
size_t starts_with_any(const char *text, const char *const *starts);

bool is_word_byte(char byte); /* an ASCII letter or digit, or an underscore */
bool ends_line(const char *at);
const char *after_blanks(const char *at); /* spaces and tabs */

/* Whether the word stands in the text, in any letter case, with no byte beside it that `continues`
 * a word. */
bool holds_word(const char *text, const char *word, bool (*continues)(char byte));

/* The size of the mark at this place in `text` if it ends a sentence, or 0. */
size_t sentence_mark_size(const char *text, const char *at);

#endif
