/* How people put a name to a message: "ada: hi", "@小王 在吗", "小王你看", "thanks ada". */
#ifndef PLUGINS_ATTENTION_NAMES_H
#define PLUGINS_ATTENTION_NAMES_H

#include <stdbool.h>

enum {
    NAMES_WORD_SIZE = 48
};

/* A name as it is compared. */
typedef struct name {
    char whole[2 * NAMES_WORD_SIZE]; /* folded */
    char letters[NAMES_WORD_SIZE];   /* its letters and digits alone */
} name;

/* The two ends of a message's text, where a name is looked for. */
typedef struct ends {
    char *head;                  /* folded, after any @ */
    char *tail;                  /* folded, before any closing punctuation */
    char first[NAMES_WORD_SIZE]; /* the letters and digits of the first word */
    char last[NAMES_WORD_SIZE];
    bool has_at;    /* the text starts with @ and a word */
    bool has_pause; /* a colon or a comma follows the first word */
} ends;

typedef enum naming {
    NAMING_NONE,
    NAMING_LIKELY, /* it is at either end, or the first word is short for it or a slip away */
    NAMING_SURE,   /* it opens the text, after an @ or before a colon or a comma */
} naming;

name name_of(const char *shown);

ends ends_of(const char *text);
void ends_clear(ends *ends);

naming names_match(const ends *ends, const name *name);

/* The same, but it guesses less in Chinese, where a nickname is often a phrase and its start an
 * everyday word. To take that for another person's name would leave a follow-up unheard. */
naming names_match_person(const ends *ends, const name *name);

#endif
