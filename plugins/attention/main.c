/* attention: follows who is talking to whom in a group, so that the sub-agent is asked only where
 * there is doubt. Its state is the ids of the unread questions that were already judged in a
 * lull. */
#include <math.h>
#include <stdlib.h>

#include <ndfc.h>

#include "plugins/attention/exchange.h"
#include "plugins/attention/lull.h"
#include "plugins/attention/rooms.h"
#include "plugins/kit/options.h"
#include "plugins/words/words.h"

enum {
    WEIGHT = 75,
    BUSY_SECONDS = 180, /* after which a question to everyone waits no longer for a lull */
};

typedef struct attention {
    ndfc_value *names;
    lull_words words;
    rooms rooms;
} attention;

static ndfc_answer decide_take(ndfc_call *call, bool proceed, ndfc_value *reason)
{
    ndfc_change_take(call, "proceed", ndfc_bool(proceed));
    ndfc_change_take(call, "reason", reason);
    return ndfc_stop(call);
}

static ndfc_answer have_judged(ndfc_call *call, const ndfc_value *ids, const char *reason)
{
    ndfc_change_take(call, "focus", ndfc_share(ids));
    ndfc_note(call, "%s, so it is left to the sub-agent", reason);
    return ndfc_success(call);
}

static ndfc_value *open_questions(const ndfc_call *call, const room *room)
{
    const attention *self = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *config = ndfc_call_config(call);
    if (!ndfc_get_float(config, "lull_seconds"))
        return ndfc_list();
    double since = ndfc_get_float(ndfc_params(call), "now") -
                   ndfc_get_float(config, "lull_seconds") -
                   ndfc_get_float(config, "question_minutes") * 60;
    return lull_open_questions(room, &self->words, config, ndfc_state(call), since);
}

static void keep_as_judged(ndfc_call *call, const room *room, const ndfc_value *questions)
{
    ndfc_value *judged = ndfc_copy(questions);
    for (size_t i = 0; i < room->count; i++)
        if (room->lines[i].is_unread && ndfc_holds_text(ndfc_state(call), room->lines[i].id))
            ndfc_push_take(judged, ndfc_text(room->lines[i].id));
    ndfc_keep_state_take(call, judged);
}

/* The model reads all that is unread, so it is told which of it waits for an answer. */
static void point_out(ndfc_call *call, const ndfc_value *questions)
{
    char *ids = ndfc_text_join(questions, ", #");
    char *hint = words_say_take(words_language(ndfc_setup(ndfc_plugin_of(call))), "unanswered",
                                NDFC_MAP({"ids", ndfc_textf("#%s", ids)}));
    const char *earlier = ndfc_get_text(ndfc_params(call), "mutations");
    ndfc_change_take(call, "mutations", ndfc_textf("%s%s%s", earlier, *earlier ? "\n" : "", hint));
    free(hint);
    free(ids);
}

static ndfc_answer on_lull(ndfc_call *call, const room *room, const ndfc_value *questions)
{
    if (!ndfc_count(questions))
        return decide_take(call, false, ndfc_text("no recent question to the room is still open"));
    keep_as_judged(call, room, questions);
    point_out(call, questions);
    return have_judged(call, questions, "nobody has answered a question to the room");
}

/* Each message starts the wait for a lull afresh, or ends it. Returns what `why` adds for that. */
static const char *await_lull(ndfc_call *call, bool waits)
{
    double seconds = waits ? ndfc_get_float(ndfc_call_config(call), "lull_seconds") : 0;
    if (!waits && !ndfc_get(ndfc_params(call), "ask_again_seconds"))
        return "";
    ndfc_change_take(call, "ask_again_seconds", ndfc_float(seconds));
    return waits ? "; an open question to the room will be judged after a lull"
                 : "; the question to the room now counts as answered, or is too old";
}

static standing read_fresh(const ndfc_call *call, const room *room, ndfc_value *doubtful)
{
    standing highest = STANDING_OUTSIDE;
    for (size_t i = 0; i < room->count; i++) {
        if (!room->lines[i].is_fresh)
            continue;
        standing standing = exchange_standing(room, i, ndfc_call_config(call));
        highest = standing > highest ? standing : highest;
        if (standing_may_be_for_bot(standing))
            ndfc_push_take(doubtful, ndfc_text(room->lines[i].id));
    }
    return highest;
}

static ndfc_answer on_others_talk(ndfc_call *call, const room *room, const ndfc_value *open,
                                  const char *reason)
{
    const attention *self = ndfc_context(ndfc_plugin_of(call));
    double patience = fmax(BUSY_SECONDS, ndfc_get_float(ndfc_call_config(call), "lull_seconds"));
    ndfc_value *overdue = lull_overdue(room, &self->words, open, patience);
    const char *sequel = await_lull(call, ndfc_count(open) > ndfc_count(overdue));
    ndfc_answer answer = ndfc_count(overdue)
                             ? on_lull(call, room, overdue)
                             : decide_take(call, false, ndfc_textf("%s%s", reason, sequel));
    ndfc_free(overdue);
    return answer;
}

static ndfc_answer on_messages(ndfc_call *call, const room *room, const ndfc_value *open)
{
    ndfc_value *doubtful = ndfc_list();
    standing highest = read_fresh(call, room, doubtful);
    const char *reason = standing_explain(highest);
    ndfc_answer answer;
    if (highest == STANDING_CALLS_BOT) {
        answer = decide_take(call, true, ndfc_text(reason));
    } else if (ndfc_count(doubtful)) {
        await_lull(call, ndfc_count(open) > 0);
        answer = have_judged(call, doubtful, reason);
    } else {
        answer = on_others_talk(call, room, open, reason);
    }
    ndfc_free(doubtful);
    return answer;
}

static bool has_nothing_to_do(const ndfc_call *call)
{
    return !ndfc_get_bool(ndfc_call_config(call), "enabled") ||
           ndfc_get_bool(ndfc_params(call), "proceed");
}

static ndfc_answer attend_take(ndfc_call *call, room room)
{
    attention *self = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *gate = ndfc_params(call);
    char *stream = ndfc_strdup(ndfc_get_text(gate, "stream_id")); /* The answer ends the call. */
    ndfc_value *open = open_questions(call, &room);
    ndfc_answer answer =
        ndfc_get_int(gate, "fresh") ? on_messages(call, &room, open) : on_lull(call, &room, open);
    rooms_add_take(&self->rooms, stream, room);
    ndfc_free(open);
    free(stream);
    return answer;
}

static bool is_up_to_date(const room *room, const ndfc_value *gate)
{
    return room->view && room->view == ndfc_get_int(ndfc_get(gate, "view"), "id");
}

/* The room is up to date already if the host repeats a call. */
static ndfc_answer attend_to_latest(ndfc_call *call)
{
    attention *self = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *gate = ndfc_params(call);
    room room = rooms_remove(&self->rooms, ndfc_get_text(gate, "stream_id"));
    if (!has_nothing_to_do(call) &&
        (is_up_to_date(&room, gate) || room_follow(&room, gate, self->names)))
        return attend_take(call, room);
    room_clear(&room);
    return ndfc_pass(call);
}

/* This follows attend_to_latest, which has either stopped the event, set `focus`, or been unable to
 * judge. A room that is up to date does not tell which, since the host may have lost an answer. */
static ndfc_answer attend_to_all(ndfc_call *call)
{
    attention *self = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *gate = ndfc_params(call);
    room room = rooms_remove(&self->rooms, ndfc_get_text(gate, "stream_id"));
    if (ndfc_get(gate, "focus") && is_up_to_date(&room, gate)) {
        rooms_add_take(&self->rooms, ndfc_get_text(gate, "stream_id"), room);
        return ndfc_pass(call);
    }
    room_clear(&room);
    return has_nothing_to_do(call) ? ndfc_pass(call)
                                   : attend_take(call, room_read(gate, self->names));
}

static ndfc_answer forget_rooms(ndfc_call *call)
{
    attention *self = ndfc_context(ndfc_plugin_of(call));
    rooms_clear(&self->rooms);
    return ndfc_pass(call);
}

static void on_gate_in_groups(ndfc_plugin *plugin, ndfc_handler *handler, const char *fields)
{
    ndfc_subscription *gate = ndfc_on(plugin, "preprocess", WEIGHT, handler);
    ndfc_only_when_take(gate, "chat_type", ndfc_text("group"));
    ndfc_only_fields(gate, fields);
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    if (!ndfc_set_anywhere(plugin, "enabled"))
        return ndfc_pass(call);
    attention *self = ndfc_context(plugin);
    self->names = words_of_bot(ndfc_get(ndfc_setup(plugin), "bot"));
    self->words = lull_words_of(ndfc_get(ndfc_setup(plugin), "phrases"));
    on_gate_in_groups(plugin, attend_to_latest,
                      "view latest now fresh proceed mutations ask_again_seconds");
    on_gate_in_groups(plugin, attend_to_all,
                      "view unreads history focus now fresh proceed mutations ask_again_seconds");
    ndfc_on(plugin, "on_erase", 0, forget_rooms);
    return ndfc_pass(call);
}

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"enabled", ndfc_bool(true), "Off, every message is left to the sub-agent.",
         .by_chat = true},
        {"exchange_minutes", ndfc_float(15),
         "An exchange with the bot ends after a pause this long, if others have spoken meanwhile.",
         0, 10080, .by_chat = true},
        {"follow_messages", ndfc_int(3),
         "How many messages after the bot has spoken to the room may be answers to it.", 0, 100,
         .by_chat = true},
        {"lull_seconds", ndfc_float(45),
         "An unanswered question to the room is judged after a silence this long. 0: never.", 0,
         86400, .by_chat = true},
        {"question_minutes", ndfc_float(10),
         "A question that is older than this when the lull begins is let go.", 0, 10080,
         .by_chat = true},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}

int main(void)
{
    attention self = {0};
    ndfc_plugin *plugin = ndfc_plugin_new("attention", &self);
    ndfc_manifest_take(plugin, "description", ndfc_text("Decides when to join in a group's talk."));
    ndfc_manifest_take(plugin, "state_version", ndfc_int(1));
    declare_options(plugin);
    ndfc_on_start(plugin, start);
    int status = ndfc_run(plugin);
    rooms_clear(&self.rooms);
    lull_words_clear(&self.words);
    ndfc_free(self.names);
    return status;
}
