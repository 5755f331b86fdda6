/* Finding the person of an erasure in a stored value, and taking them out of it. */
#ifndef HOST_STORE_REDACTION_H
#define HOST_STORE_REDACTION_H

#include "store/erasure.h"

/* In a reply, and in the `extra` of its message: the ids of further people whom it is for. */
#define REDACTION_ALSO_TO "also_to"

#define REDACTION_REASON "The details went when a person was erased from this conversation."

/* Whether they wrote this message or quote. */
bool redaction_is_theirs(const erasure *erasure, const ndfc_value *message);

/* Whether this job, reply or message of the bot's is on their behalf, or addressed to them. */
bool redaction_is_for_them(const erasure *erasure, const ndfc_value *work);

/* Whether the search has found this name of theirs. In a preview it has found none. */
bool redaction_is_their_name(const erasure *erasure, const char *name);

/* What stays of an erased message: enough to know it if it is posted again. */
ndfc_value *redaction_stub(const ndfc_value *message);

/* The value with stubs for their messages, and without quotes, mentions and forwards of them. */
ndfc_value *redaction_of(const erasure *erasure, const ndfc_value *value);
bool redaction_changes(const erasure *erasure, const ndfc_value *value);

/* The same for a plugin's own data, whose shape is unknown. An entry goes if its key or its value
 * is their id, and so does a map that has their id as a value. If that is the outermost map, the
 * result is NULL. */
ndfc_value *redaction_of_state(const erasure *erasure, const ndfc_value *state);

/* The trace with its outcome, cost and others' words, and nothing from a model or a plugin. */
ndfc_value *redaction_of_trace(const erasure *erasure, const ndfc_value *trace);

/* Whether `name` stands in the text, in any letter case, and not as a piece of a longer word. */
bool redaction_text_names(const char *text, const char *name);

#endif
