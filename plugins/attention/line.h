/* One message of a room, with whom it is for. Many are kept, so it holds only what is read. */
#ifndef PLUGINS_ATTENTION_LINE_H
#define PLUGINS_ATTENTION_LINE_H

#include <ndfc/value.h>

#include "plugins/attention/names.h"

enum {
    LINE_MAX_ADDRESSEES = 8
};

/* Stands for the id of a person or a message, and is 0 for an empty one. */
typedef uint64_t key;

typedef enum speech {
    SPEECH_REACTION,
    SPEECH_STATEMENT,
    SPEECH_QUESTION,
    SPEECH_ROOM_QUESTION, /* It says that it is for everyone. */
} speech;

typedef struct line {
    key sender;
    double time;
    bool is_bots;
    bool is_command;   /* for another bot, as "!weather" is */
    bool mentions_bot; /* or replies to it */
    bool has_images;
    bool is_unread;
    bool is_fresh;

    /* These depend on the lines before it. They have to be worked out while it is stale. */
    bool is_stale;
    naming names_bot;
    naming names_others; /* a mention or a quote is sure */
    size_t to_count;
    key to[LINE_MAX_ADDRESSEES]; /* those of them who are known */

    speech speech; /* lull.c fills in these two when it first needs them */
    char *words;

    char *id;
    key id_key;
    key reply_to;
    name *speaker;
    ndfc_value *text;
    ndfc_value *details; /* its mentions, quote, attachments and so on; NULL if it has none */
} line;

key key_of(const char *id);

line line_of(const ndfc_value *message); /* It starts stale. */
void line_clear(line *line);

/* Its text and details, as a message. ndfc_free() the result. */
ndfc_value *line_message(const line *line);

/* Roughly the memory that it takes. */
size_t line_bytes(const line *line);

bool line_is_to(const line *line, key person);
bool line_is_to_bot(const line *line);
bool line_is_from(const line *line, key person);

#endif
