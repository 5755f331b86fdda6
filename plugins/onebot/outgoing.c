#include "plugins/onebot/outgoing.h"

#include <inttypes.h>

#include <ndfc/text.h>

enum {
    MAX_ERROR_BYTES = 300,
};

static void add_segment(ndfc_value *message, const char *type, const char *key, ndfc_value *value)
{
    ndfc_push_take(message, NDFC_MAP({"type", ndfc_text(type)}, {"data", NDFC_MAP({key, value})}));
}

ndfc_value *outgoing_action(qq_chat chat, const ndfc_value *deliver, const char *text,
                            bool is_first)
{
    ndfc_value *message = ndfc_list();
    int64_t quoted = 0;
    if (is_first && qq_number_read(ndfc_get_text(deliver, "reply_to"), &quoted))
        add_segment(message, "reply", "id", ndfc_textf("%" PRId64, quoted));

    /* The model chooses `at`, so it must be a person's number and never `all`. */
    int64_t mentioned = is_first && chat.is_group ? qq_number(ndfc_get(deliver, "at")) : 0;
    if (mentioned > 0)
        add_segment(message, "at", "qq", ndfc_textf("%" PRId64, mentioned));
    add_segment(message, "text", "text", mentioned > 0 ? ndfc_textf(" %s", text) : ndfc_text(text));

    /* Never send both ids, even to someone from a group: NapCat may then answer in public. */
    ndfc_value *params = NDFC_MAP({chat.is_group ? "group_id" : "user_id", ndfc_int(chat.peer)},
                                  {"message", message});
    return NDFC_MAP({"action", ndfc_text(chat.is_group ? "send_group_msg" : "send_private_msg")},
                    {"params", params});
}

/* The standard defines only 1400-1404, for a request that was never run. Every other code is an
 * implementation's own, and NapCat gives 1200 also to a send that timed out after arriving. */
outgoing_status outgoing_status_of(const ndfc_value *answer)
{
    int64_t code = ndfc_get_int(answer, "retcode");
    if (ndfc_is(answer, "status", "ok"))
        return OUTGOING_SENT;
    return code >= 1400 && code <= 1404 ? OUTGOING_REJECTED : OUTGOING_UNKNOWN;
}

char *outgoing_error(const ndfc_value *answer)
{
    static const char *const keys[] = {"wording", "message", "msg", "status"};
    const char *words = "";
    for (size_t i = 0; i < NDFC_COUNT(keys) && !*words; i++)
        words = ndfc_get_text(answer, keys[i]);
    return ndfc_format("the OneBot client answered retcode %" PRId64 ": %.*s",
                       ndfc_get_int(answer, "retcode"), (int)ndfc_text_fit(words, MAX_ERROR_BYTES),
                       words);
}
