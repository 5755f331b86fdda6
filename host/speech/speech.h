/* The exit for what a model writes: only speech comes out. docs/speech.md lists what it removes.
 * Everything in this folder is pure, and takes time in proportion to the text. */
#ifndef HOST_SPEECH_SPEECH_H
#define HOST_SPEECH_SPEECH_H

#include <ndfc/value.h>

#include "speech/labels.h"

/* What the model has read, and so may imitate. No text may be NULL. */
typedef struct speech_setting {
    const char *name;         /* the bot's */
    const char *you;          /* what its own chat lines have in place of that name */
    const char *marker;       /* what stands in its context for a turn's end */
    const char *question;     /* the chat lines that it answers */
    const char *notes;        /* the host's words to it */
    const char *note_mark;    /* what each line of those starts with */
    const ndfc_value *people; /* messages, for their senders' names */
    const ndfc_value *tools;  /* maps, each with a `name` */
    const char *declarations; /* the same as chat-completions tools, in JSON */
    int64_t max_repeats;      /* these two are 0 for no limit */
    int64_t max_chars;
    label_namer *name_of; /* NULL where people have no labels */
    const void *names;    /* its context */
    const char *heads;    /* of the chat lines that it has read; may be NULL */
    const char *recalled; /* earlier words that it was shown, in lines; may be NULL */
} speech_setting;

typedef struct speech {
    char *text;          /* trimmed; "" if nothing is left to say */
    ndfc_value *calls;   /* [{name, args, error}] if it wrote nothing but calls, or else NULL */
    ndfc_value *changes; /* what was done to it, as clauses for the trace; NULL if nothing */
    bool has_marker;
} speech;

/* `is_cut` says that the text ends before the model was done. */
speech speech_read(const char *written, bool is_cut, const speech_setting *setting);
void speech_clear(speech *speech);

#endif
