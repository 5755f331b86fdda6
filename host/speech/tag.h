/* Tags and templates' tokens, whatever their spelling: <think>, </seed:think>, <|END_THINKING|>,
 * [/THINK] and <｜tool▁calls▁begin｜> each come down to a word, and whether they open or close. */
#ifndef HOST_SPEECH_TAG_H
#define HOST_SPEECH_TAG_H

#include <stdbool.h>
#include <stddef.h>

enum {
    MAX_TAG_SIZE = 120
};

typedef struct tag {
    size_t size; /* 0 if there is none */
    bool closes;
    bool is_token; /* it has a bar, as no tag in a person's text has */
    bool is_call;  /* it belongs to the syntax of a tool call */
    char word[MAX_TAG_SIZE];
} tag;

tag tag_at(const char *at);

/* Whether its word is one of a list that ends with NULL. */
bool tag_is_any(const tag *tag, const char *const *words);

/* Whether the tag at this place in `text` is only spoken of, as in "the <think> tag". */
bool tag_is_mentioned(const tag *tag, const char *text, const char *at);

/* The size of the call that this tag begins: up to the tag that closes it, or else to the end. */
size_t tag_call_size(const char *at);

#endif
