/* A session's brief: its model, its system prompt and its tools. It is stored once for all the
 * conversations whose briefs are the same. */
#ifndef HOST_CHAT_PROMPT_BRIEF_H
#define HOST_CHAT_PROMPT_BRIEF_H

#include "store/store.h"

/* Thousands of turns may hold one brief, so even its texts are values that they can share. */
typedef struct brief {
    ndfc_value *task_name;
    ndfc_value *request_name;
    ndfc_value *request;  /* further fields of the request's body */
    ndfc_value *system;   /* the system message, as JSON */
    ndfc_value *tools;    /* as JSON; NULL if there are none */
    ndfc_value *registry; /* the schema's tools, with only what the host needs to run them */
    int64_t tokens;       /* of the system message and the tools */
} brief;

/* False if there is none with that id, or retention has deleted it. */
bool brief_load(brief *brief, store *store, int64_t id);
int64_t brief_save(const brief *brief, store *store);
void brief_clear(brief *brief);

/* The value as JSON text, in which a brief keeps `system` and `tools`. */
ndfc_value *brief_json_take(ndfc_value *value);

#endif
