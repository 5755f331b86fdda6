#include "chat/outbox/reply.h"

#include "chat/conversation/packing.h"
#include "store/redaction.h"

static const packed_field reply_fields[] = {
    PACKED("text", reply, text),
    PACKED("parts", reply, parts),
    PACKED("attachments", reply, attachments),
    PACKED("markdown", reply, markdown),
    PACKED("reply_to", reply, reply_to),
    PACKED("at", reply, at),
    PACKED("persona", reply, persona),
    PACKED("trigger", reply, trigger),
    PACKED(REDACTION_ALSO_TO, reply, also_to),
    PACKED("scripted", reply, scripted),
    PACKED("drafted", reply, drafted),
    PACKED("queued_as", reply, queued_as),
    PACKED("aside", reply, aside),
    PACKED("part", reply, part),
    PACKED("part_count", reply, part_count),
    PACKED("delay_ms", reply, delay_ms),
    {0},
};

ndfc_value *reply_pack(const reply *reply)
{
    return pack(reply, reply_fields);
}

reply reply_unpack(const ndfc_value *body)
{
    reply reply = {0};
    unpack(&reply, reply_fields, body);
    return reply;
}

void reply_clear(reply *reply)
{
    packed_clear(reply, reply_fields);
}
