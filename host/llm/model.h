/* What the rest of the host knows of language models. client.h makes the real one; tests and
 * replays make their own. */
#ifndef HOST_LLM_MODEL_H
#define HOST_LLM_MODEL_H

#include <ndfc/value.h>

typedef struct model model;
typedef struct model_call model_call;

/* Who goes first where requests have to wait. */
typedef enum model_priority {
    MODEL_PRIORITY_BACKGROUND = -2, /* nobody waits for it */
    MODEL_PRIORITY_GATE = -1,       /* it decides whether to answer what is not for the bot */
    MODEL_PRIORITY_USUAL = 0,
    MODEL_PRIORITY_ADDRESSED = 1, /* it serves a private chat, a mention or a command */
} model_priority;

/* Borrowed for the length of `ask` only; share the values that you keep. */
typedef struct model_request {
    const char *task;      /* TASK in [model.TASK] */
    const char *name;      /* a label for logs */
    const char *stream_id; /* or NULL */

    /* Chat-completions messages. An item is a map, or text that is its JSON already, which goes
     * out as it is: an unchanged prefix is never encoded again. */
    const ndfc_value *messages;

    /* The messages came from a plugin, so the pairing of calls and results must be repaired. */
    bool edited;

    const ndfc_value *tools;   /* chat-completions tools: a list, its JSON as text, or NULL */
    const ndfc_value *options; /* further body fields, over those of the task; or NULL */
    int64_t deadline_ms;       /* from now, queue included; 0 leaves it to the task's timeout */

    /* {name, data}, in place of messages: a sound, whose transcript is the answer's text. */
    const ndfc_value *audio;

    /* In place of messages: texts, at least one, for which the answer has `vectors`. */
    const ndfc_value *texts;

    model_priority priority;
} model_request;

typedef enum model_outcome {
    MODEL_ANSWERED, /* possibly with neither text nor calls */
    MODEL_OVERFLOW, /* the prompt is too long: trim it and ask again */
    MODEL_FAILED,
} model_outcome;

/* What a provider that failed a request has said of its contents. */
typedef enum model_refusal {
    MODEL_REFUSAL_NONE,
    MODEL_REFUSAL_UNCLEAR, /* it calls the request bad, in words that we do not know */
    MODEL_REFUSAL_PICTURE,
    MODEL_REFUSAL_CONTENT,
} model_refusal;

/* Why a text ends before the model was done. */
typedef enum model_cut {
    MODEL_CUT_NONE,
    MODEL_CUT_LENGTH,
    MODEL_CUT_FILTER,
} model_cut;

/* Borrowed for the length of the callback. */
typedef struct model_answer {
    model_outcome outcome;
    const char *error;        /* for the operator, with secrets blanked; "" if answered */
    int64_t retry_after_ms;   /* how long the endpoint asked us to wait, or 0 */
    const char *model;        /* the name of the model that was asked */
    const char *text;         /* trimmed, with no reasoning; "" for none */
    const ndfc_value *calls;  /* the schema's tool_call records, each with id and args; or NULL */
    const ndfc_value *usage;  /* the schema's usage record, or NULL */
    const ndfc_value *vendor; /* opaque fields for model_assistant_message, or NULL */
    const char *written;      /* the text before markup was taken out; NULL if it had none */
    model_cut cut;
    model_refusal refusal;
    bool overtaken; /* the host has failed it, since a message for the bot came meanwhile */
    const struct fault *fault; /* of the last task that was asked (see fault.h); or NULL */

    /* [{task, usage}], for each task that was sent the request, whether or not it answered. `usage`
     * is nil where the endpoint gave none. The list may be NULL. */
    const ndfc_value *spent;

    /* One for each of the request's `texts`, all of one length; or NULL. Each is bytes, which
     * embedding.h reads. */
    const ndfc_value *vectors;
} model_answer;

typedef void model_answered(void *context, const model_answer *answer);

struct model {
    /* `answered` runs exactly once, never from inside this call, unless cancelled first. */
    model_call *(*ask)(model *model, const model_request *request, model_answered *answered,
                       void *context);
    void (*cancel)(model *model, model_call *call);
};

/* The rest is in message.c, which needs no HTTP. */

/* The message that stands for an answer in later requests. Vendor fields, of the message and of
 * calls whose id is unchanged, are marked with the endpoint that sent them and are sent back only
 * to that endpoint. */
ndfc_value *model_assistant_message(const char *text, const ndfc_value *calls,
                                    const ndfc_value *vendor);

/* Nine letters and digits, which every provider accepts. free() it. */
char *model_call_id(uint64_t seed);

/* Parts of a message's content. An image goes as a data URL. */
ndfc_value *model_text_part(const char *text);
ndfc_value *model_image_part(const void *data, size_t size);

#endif
