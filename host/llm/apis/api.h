/* The APIs that an endpoint may speak. The host and its plugins know only chat completions, so a
 * request is translated from that form as it leaves, and an answer into it as it comes. Pure. */
#ifndef HOST_LLM_APIS_API_H
#define HOST_LLM_APIS_API_H

#include <ndfc/value.h>

/* A chat-completions request on its way out. */
typedef struct outgoing {
    ndfc_value *body;           /* the fields other than messages and tools; rewritten in place */
    const ndfc_value *messages; /* maps, with their vendor fields spread */
    const ndfc_value *tools;    /* a list, or NULL */
    const ndfc_value *paused;   /* the part of this answer that has come already, or NULL */
    unsigned quirks;
} outgoing;

typedef struct api {
    const char *name;
    const char *version; /* added to a base URL that lacks it */
    const char *route;

    /* NULL where the key goes as a bearer token. */
    ndfc_value *(*headers)(const char *key);

    /* Both are NULL for chat completions. The second gives NULL for a body of another form. */
    void (*translate)(const outgoing *request);
    ndfc_value *(*completion)(const ndfc_value *body);

    /* The body that these events add up to, or NULL if they do not reach the end of one. */
    ndfc_value *(*join)(const ndfc_value *events);
} api;

const api *api_at(size_t index); /* NULL after the last */

/* Chat completions, for NULL or an unknown name. */
const api *api_named(const char *name);

char *api_url(const api *api, const char *base_url);

/* Answers are known by their form, since a relay may answer in another than it was asked in. */
ndfc_value *api_completion(const ndfc_value *body);
ndfc_value *api_join(const ndfc_value *events);

/* `body`, with the content of the paused answer that it goes on from. */
ndfc_value *anthropic_resumed(const ndfc_value *paused, const ndfc_value *body);

/* The rest is for the files of this folder. */

ndfc_value *anthropic_headers(const char *key);
void anthropic_translate(const outgoing *request);
ndfc_value *anthropic_completion(const ndfc_value *body);
ndfc_value *anthropic_join(const ndfc_value *events);

void responses_translate(const outgoing *request);
ndfc_value *responses_completion(const ndfc_value *body);
ndfc_value *responses_join(const ndfc_value *events);

ndfc_value *chat_join(const ndfc_value *events);

#endif
