#include "llm/vendor.h"

#include <string.h>

#include "llm/message.h"
#include "llm/quirk.h"

static ndfc_value *with_fields(const ndfc_value *map, const ndfc_value *fields)
{
    if (ndfc_type_of(map) != NDFC_TYPE_MAP || ndfc_type_of(fields) != NDFC_TYPE_MAP)
        return ndfc_share(map);
    ndfc_value *both = ndfc_copy(map);
    ndfc_set_all(both, fields);
    return both;
}

static ndfc_value *spread_vendor(const ndfc_value *message, const ndfc_value *vendor)
{
    ndfc_value *spread = ndfc_copy(message);
    ndfc_replace_take(&spread, with_fields(spread, ndfc_get(vendor, "fields")));
    const ndfc_value *calls = ndfc_get(message, "tool_calls");
    if (!ndfc_count(calls))
        return spread;
    ndfc_value *full_calls = ndfc_list();
    for (size_t i = 0; i < ndfc_count(calls); i++) {
        const ndfc_value *call = ndfc_at(calls, i);
        const ndfc_value *fields = ndfc_get(ndfc_get(vendor, "calls"), ndfc_get_text(call, "id"));
        ndfc_push_take(full_calls, with_fields(call, fields));
    }
    ndfc_set_take(spread, "tool_calls", full_calls);
    return spread;
}

/* The vendor's map is a message's last field, so a long context need not be searched. */
static bool may_hold_vendor(const ndfc_value *item)
{
    size_t size = ndfc_size(item);
    return size < 2 || strcmp(ndfc_as_text(item) + size - 2, "}}") == 0;
}

/* Google documents this value for a call that its model did not make. */
static ndfc_value *signed_call(const ndfc_value *call)
{
    ndfc_value *signature =
        NDFC_MAP({"thought_signature", ndfc_text("skip_thought_signature_validator")});
    ndfc_value *fields = NDFC_MAP({"extra_content", NDFC_MAP({"google", signature})});
    ndfc_value *signed_one = with_fields(call, ndfc_get(call, "extra_content") ? NULL : fields);
    ndfc_free(fields);
    return signed_one;
}

/* The host, a plugin or another model wrote some of the assistant's messages. These lack what an
 * endpoint may demand of all. Moonshot takes an empty text for a missing one. */
static void add_stand_ins(ndfc_value *message, unsigned quirks)
{
    if (quirks & QUIRK_ALWAYS_REASONING && !*ndfc_get_text(message, "reasoning_content"))
        ndfc_set_take(message, "reasoning_content", ndfc_text(" "));
    const ndfc_value *calls = ndfc_get(message, "tool_calls");
    if (quirks & QUIRK_SIGNED_CALLS && calls && !ndfc_get(ndfc_at(calls, 0), "extra_content"))
        ndfc_set_take(message, "tool_calls", ndfc_transform(calls, signed_call));
}

/* `origin` is NULL where no vendor fields are to return. */
static ndfc_value *message_to_send(const ndfc_value *item, const char *origin, unsigned quirks)
{
    bool may_lack = quirks & (QUIRK_ALWAYS_REASONING | QUIRK_SIGNED_CALLS) &&
                    message_has_role(item, "assistant");
    ndfc_value *message = may_lack || may_hold_vendor(item) ? message_open(item) : NULL;
    if (!may_lack && !ndfc_has(message, MESSAGE_VENDOR_KEY)) {
        ndfc_free(message);
        return ndfc_share(item);
    }
    const ndfc_value *vendor = ndfc_get(message, MESSAGE_VENDOR_KEY);
    ndfc_value *spread =
        spread_vendor(message, origin && ndfc_is(vendor, "origin", origin) ? vendor : NULL);
    ndfc_unset(spread, MESSAGE_VENDOR_KEY);
    if (may_lack)
        add_stand_ins(spread, quirks);
    ndfc_free(message);
    return spread;
}

/* An endpoint may sign its reasoning together with the prompt before it. That prompt changes when
 * a turn ends, since the question loses the host's notes. */
static size_t first_returned(const ndfc_value *items, unsigned quirks)
{
    size_t first = ndfc_count(items);
    if (quirks & (QUIRK_NO_VENDOR | QUIRK_NO_REASONING))
        return first;
    if (!(quirks & QUIRK_NO_OLD_REASONING))
        return 0;
    while (first && !message_has_role(ndfc_at(items, first - 1), "user"))
        first--;
    return first;
}

ndfc_value *vendor_return(const ndfc_value *items, const char *origin, unsigned quirks)
{
    size_t first = first_returned(items, quirks);
    ndfc_value *messages = ndfc_list_sized(ndfc_count(items));
    for (size_t i = 0; i < ndfc_count(items); i++)
        ndfc_push_take(messages,
                       message_to_send(ndfc_at(items, i), i >= first ? origin : NULL, quirks));
    return messages;
}
