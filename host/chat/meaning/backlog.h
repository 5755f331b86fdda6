/* The items that may need a vector (store/vectors.h). The list is kept only in memory: a survey of
 * the store finds them at each start, and the store reports every later change. */
#ifndef HOST_CHAT_MEANING_BACKLOG_H
#define HOST_CHAT_MEANING_BACKLOG_H

#include "chat/conversation/shared.h"

enum {
    BACKLOG_TEXT_SIZE = 2000 /* so much of a text is embedded; it is some 500 tokens of English */
};

typedef struct item_stack {
    int64_t *items;
    size_t count;
    size_t capacity;
} item_stack;

/* Start from {chat}, with backlog_survey. */
typedef struct backlog {
    chat *chat;
    int64_t space;
    item_stack touched; /* not yet looked at */
    item_stack recent;  /* they go before the old ones */
    item_stack old;

    /* Where the survey is */
    bool is_surveying;
    bool is_at_shelves;
    int64_t scope_id;
    int64_t scope; /* or 0 between two */
    int64_t after;
} backlog;

/* Forgets all items, and begins to look for those that have no vector in this space. */
void backlog_survey(backlog *backlog, int64_t space);
void backlog_clear(backlog *backlog);

void backlog_touch(backlog *backlog, int64_t item);

/* Does a piece of the survey, and of looking at what was touched. Returns whether there is more. */
bool backlog_gather(backlog *backlog);

size_t backlog_count(const backlog *backlog);

/* As vectors_wanted, but also NULL for a chat that is switched off. */
ndfc_value *backlog_wanted(const backlog *backlog, int64_t item);

/* Takes out the latest items, up to `most`, and gives those that are still wanted. */
ndfc_value *backlog_take(backlog *backlog, size_t most);

/* Puts back what backlog_take gave, to be taken next. */
void backlog_put_back(backlog *backlog, const ndfc_value *batch);

#endif
