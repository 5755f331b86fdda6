#include "store/redaction.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "proto/fields.h"
#include "proto/items.h"
#include "proto/prefix.h"
#include "store/sql.h"
#include "store/traces.h"

enum {
    LONGEST_NAME = 256
};

static const char *id_of(const erasure *erasure)
{
    return ndfc_as_text(erasure->sender);
}

static ndfc_value *with_only(const ndfc_value *map, const char *const *keys)
{
    ndfc_value *kept = ndfc_map();
    for (; *keys; keys++)
        if (ndfc_has(map, *keys))
            ndfc_set(kept, *keys, ndfc_get(map, *keys));
    return kept;
}

bool redaction_is_theirs(const erasure *erasure, const ndfc_value *message)
{
    return ndfc_is(message, FIELD_SENDER_ID, id_of(erasure)) && !message_from_bot(message);
}

static bool addresses_them(const erasure *erasure, const ndfc_value *map)
{
    return ndfc_is(map, FIELD_AT, id_of(erasure)) ||
           ndfc_holds_text(ndfc_get(map, REDACTION_ALSO_TO), id_of(erasure));
}

/* A message of the bot's that the platform has reported has a quote or mentions, and no `extra`. */
bool redaction_is_for_them(const erasure *erasure, const ndfc_value *work)
{
    if (!message_from_bot(work))
        return redaction_is_theirs(erasure, ndfc_get(work, FIELD_TRIGGER)) ||
               addresses_them(erasure, work);
    return redaction_is_theirs(erasure, ndfc_get(message_extra(work), "to")) ||
           addresses_them(erasure, message_extra(work)) ||
           redaction_is_theirs(erasure, message_quoted(work)) ||
           ndfc_find(message_mentions(work), FIELD_ID, id_of(erasure));
}

ndfc_value *redaction_stub(const ndfc_value *message)
{
    ndfc_value *stub =
        with_only(message, (const char *[]){FIELD_ID, FIELD_TIME, FIELD_FROM_BOT, NULL});
    ndfc_set_take(stub, FIELD_SENDER_ID, ndfc_text(""));
    ndfc_set_take(stub, FIELD_TEXT, ndfc_text(""));
    return stub;
}

/* Forwards */

bool redaction_is_their_name(const erasure *erasure, const char *name)
{
    return erasure->id &&
           sql_number(erasure->store, "SELECT 1 FROM erasing WHERE kind = 'name' AND item = ?",
                      WITH(TEXT(name)));
}

static bool is_within_word(const char *text, const char *at)
{
    return at > text && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)*at);
}

bool redaction_text_names(const char *text, const char *name)
{
    char *haystack = ndfc_text_fold(text);
    char *needle = ndfc_text_fold(name);
    const char *at = *needle ? strstr(haystack, needle) : NULL;
    while (at && (is_within_word(haystack, at) || is_within_word(haystack, at + strlen(needle))))
        at = strstr(at + 1, needle);
    bool is_named = at != NULL;
    free(needle);
    free(haystack);
    return is_named;
}

/* A name may hold a colon too. */
static bool is_their_line(const erasure *erasure, const char *line)
{
    char name[LONGEST_NAME] = "";
    for (size_t i = 0; i + 1 < sizeof name && line[i] && line[i] != '\n'; i++) {
        if (line[i] == ':' && redaction_is_their_name(erasure, name))
            return true;
        name[i] = line[i];
    }
    return false;
}

/* A message in a forward is `NAME: WORDS`, and its further lines are indented. */
static ndfc_value *without_their_lines(const erasure *erasure, const char *text)
{
    ndfc_buffer kept = {0};
    size_t their_indent = SIZE_MAX;
    for (size_t size = 0; *text; text += size) {
        size_t indent = strspn(text, " ");
        size = strcspn(text, "\n");
        size += text[size] == '\n';
        if (indent <= their_indent)
            their_indent = is_their_line(erasure, text + indent) ? indent : SIZE_MAX;
        if (their_indent == SIZE_MAX)
            ndfc_buffer_add(&kept, text, size);
    }
    return ndfc_text_take(ndfc_buffer_finish(&kept));
}

static ndfc_value *redact_forward(const erasure *erasure, const ndfc_value *forward)
{
    if (redaction_is_their_name(erasure, attachment_name(forward)))
        return with_only(forward, (const char *[]){FIELD_KIND, NULL});
    ndfc_value *copy = ndfc_copy(forward);
    if (*attachment_text(forward))
        ndfc_set_take(copy, FIELD_TEXT, without_their_lines(erasure, attachment_text(forward)));
    return copy;
}

/* Messages, and whatever holds them */

/* The quote may be of the bot's answer to them. */
static bool quotes_erased(const erasure *erasure, const ndfc_value *message)
{
    return erasure->conversation && message_quoted(message) &&
           sql_number(erasure->store,
                      "SELECT state = 'erased' FROM messages"
                      " WHERE conversation = ?1 AND id = iif(?3, char(31) || ?2, ?2)",
                      WITH(NUMBER(erasure->conversation), TEXT(message_reply_to(message)),
                           NUMBER(message_reply_to_bot(message))));
}

static void remove_mentions(const erasure *erasure, ndfc_value *message)
{
    const ndfc_value *mentions = message_mentions(message);
    if (!ndfc_find(mentions, FIELD_ID, id_of(erasure)))
        return;
    ndfc_value *others = ndfc_list();
    for (size_t i = 0; i < ndfc_count(mentions); i++)
        if (!ndfc_is(ndfc_at(mentions, i), FIELD_ID, id_of(erasure)))
            ndfc_push(others, ndfc_at(mentions, i));
    ndfc_set_take(message, FIELD_MENTIONS, others);
}

ndfc_value *redaction_of(const erasure *erasure, const ndfc_value *value)
{
    if (!ndfc_count(value))
        return ndfc_share(value);
    if (redaction_is_theirs(erasure, value))
        return redaction_stub(value);
    if (ndfc_is(value, FIELD_KIND, incoming_kind_name(INCOMING_KIND_FORWARD)))
        return redact_forward(erasure, value);
    ndfc_value *copy = ndfc_type_of(value) == NDFC_TYPE_LIST ? ndfc_list() : ndfc_map();
    for (size_t i = 0; i < ndfc_count(value); i++)
        items_add_like_take(copy, value, i, redaction_of(erasure, ndfc_at(value, i)));
    if (redaction_is_theirs(erasure, message_quoted(value)) || quotes_erased(erasure, value))
        ndfc_unset(copy, FIELD_QUOTED);
    if (ndfc_is(value, FIELD_AT, id_of(erasure)))
        ndfc_unset(copy, FIELD_AT);
    remove_mentions(erasure, copy);
    return copy;
}

bool redaction_changes(const erasure *erasure, const ndfc_value *value)
{
    ndfc_value *redacted = redaction_of(erasure, value);
    bool differs = !ndfc_equal(redacted, value);
    ndfc_free(redacted);
    return differs;
}

/* Plugins' data */

/* As `ID` or as `PLATFORM:ID`. */
static bool is_their_id(const erasure *erasure, const char *text)
{
    const char *id = after_prefix(after_prefix(text, erasure->platform), ":");
    return strcmp(text, id_of(erasure)) == 0 || (id && strcmp(id, id_of(erasure)) == 0);
}

static bool is_about_them(const erasure *erasure, const ndfc_value *value)
{
    for (size_t i = 0; ndfc_type_of(value) == NDFC_TYPE_MAP && i < ndfc_count(value); i++)
        if (is_their_id(erasure, ndfc_as_text(ndfc_at(value, i))))
            return true;
    return is_their_id(erasure, ndfc_as_text(value));
}

/* A row such as [ID, NAME, SCORE], in a list of such rows. */
static bool is_their_row(const erasure *erasure, const ndfc_value *list, const ndfc_value *item)
{
    return ndfc_type_of(list) == NDFC_TYPE_LIST && ndfc_type_of(item) == NDFC_TYPE_LIST &&
           ndfc_holds_text(item, id_of(erasure));
}

ndfc_value *redaction_of_state(const erasure *erasure, const ndfc_value *state)
{
    if (is_about_them(erasure, state))
        return NULL;
    if (!ndfc_count(state))
        return ndfc_share(state);
    bool is_list = ndfc_type_of(state) == NDFC_TYPE_LIST;
    ndfc_value *copy = is_list ? ndfc_list() : ndfc_map();
    for (size_t i = 0; i < ndfc_count(state); i++) {
        const ndfc_value *item = ndfc_at(state, i);
        if (!is_about_them(erasure, item) && !is_their_row(erasure, state, item) &&
            (is_list || !is_their_id(erasure, ndfc_key_at(state, i))))
            items_add_like_take(copy, state, i, redaction_of_state(erasure, item));
    }
    return copy;
}

/* Traces */

ndfc_value *redaction_of_trace(const erasure *erasure, const ndfc_value *trace)
{
    static const char *const kept[] = {
        "time",  "ms",      FIELD_OUTCOME, FIELD_TOKENS,     FIELD_COST,
        "cause", "persona", "horizon",     FIELD_DECIDED_BY, NULL,
    };
    static const char *const cited[] = {FIELD_ID, FIELD_SENDER_ID, FIELD_SENDER_NAME, FIELD_TEXT,
                                        NULL};
    const ndfc_value *messages = ndfc_get(trace, "messages");
    ndfc_value *left = ndfc_list();
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        bool is_theirs = redaction_is_theirs(erasure, ndfc_at(messages, i));
        ndfc_value *message = is_theirs ? redaction_stub(ndfc_at(messages, i))
                                        : with_only(ndfc_at(messages, i), cited);
        if (is_theirs)
            ndfc_set_take(message, FIELD_TEXT, ndfc_text("[erased]"));
        ndfc_push_take(left, message);
    }
    ndfc_value *redacted = with_only(trace, kept);
    ndfc_value *rest =
        NDFC_MAP({FIELD_REASON, ndfc_text(REDACTION_REASON)}, {FIELD_GATE_REASON, ndfc_text("")},
                 {"messages", left}, {"replies", ndfc_list()}, {"steps", ndfc_list()},
                 {TRACE_ERASED_KEY, ndfc_bool(true)});
    ndfc_set_all(redacted, rest);
    ndfc_free(rest);
    return redacted;
}
