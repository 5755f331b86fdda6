/* The question: the user message that a turn puts to the model. Its notes (the clock, moods,
 * reminders) and its images are for this turn alone. Later turns see it without them. */
#ifndef HOST_CHAT_PROMPT_QUESTION_H
#define HOST_CHAT_PROMPT_QUESTION_H

#include "chat/conversation/run.h"

typedef struct question {
    int64_t passage;    /* its place in the context; 0 until it is installed */
    char *text;         /* what this turn sends in that passage's place */
    ndfc_value *images; /* [{ref, number}] */
    char *notes;        /* the part of the text that is the host's own */
    char *recalled;     /* the part before that (recalled.h), or NULL */

    /* What it is made of */
    ndfc_value *lines; /* one for each unread message */
    int64_t image_count;
    char *mutations; /* from the gate */
    char *resume_text;
    ndfc_value *reminders;
} question;

extern const packed_field question_fields[];

/* The first writes the lines, before the gate. The second writes the rest, after it. */
extern const step line_steps[];
extern const step question_steps[];

/* Whether the message is addressed to the bot. A wake word counts as a mention. A comment that
 * replies to nobody is for the page's owner, for whom the bot speaks. */
bool question_is_for_bot(const run *run, const ndfc_value *message);

/* Adds it to the context, and lets go of what it was made of. */
void question_install(run *run);

void question_clear(question *question);

#endif
