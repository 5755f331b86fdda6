/* What the bot says: from review, through the outbox, to an adapter. */
#ifndef HOST_CHAT_OUTBOX_REPLY_H
#define HOST_CHAT_OUTBOX_REPLY_H

#include <ndfc/value.h>

/* In a trace's `replies`: the id of the draft that one became. */
#define REPLY_DRAFT_ID_KEY "draft_id"

typedef struct reply {
    char *text;
    ndfc_value *parts;       /* the schema's; if there are any, they go out instead of the text */
    ndfc_value *attachments; /* as attachments.h has them */
    bool markdown;           /* the text may hold some */
    char *reply_to;          /* the id of a message to quote, or NULL */
    char *at;                /* the id of a sender to mention, or NULL */
    char *persona;           /* the name that is shown */
    ndfc_value *trigger;     /* the message that led to it, or NULL */
    ndfc_value *also_to;     /* the ids of those whom it is for, besides that sender; or NULL */
    bool scripted;           /* the model did not write it, so it has yet to read it */
    bool drafted;            /* it was held as a draft, so the model may have to read it again */
    int64_t queued_as;       /* of a draft that is `approved`: the id of its first part */
    bool aside;              /* no model is to read it */

    /* For one part of a reply that was split */
    int64_t part;
    int64_t part_count;
    double delay_ms;
} reply;

ndfc_value *reply_pack(const reply *reply);
reply reply_unpack(const ndfc_value *body);
void reply_clear(reply *reply);

#endif
