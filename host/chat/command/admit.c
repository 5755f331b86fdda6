#include "chat/command/admit.h"

#include <inttypes.h>
#include <stdlib.h>

#include <ndfc/text.h>

#include "base/dice.h"
#include "chat/command/call.h"
#include "chat/command/known.h"
#include "chat/command/syntax.h"
#include "chat/conversation/conversation.h"
#include "store/values.h"

enum {
    REFUSALS_PER_MINUTE = 3, /* for one sender */
};

/* Roles */

static command_role role_of(const conversation *conversation, const ndfc_value *message)
{
    if (config_is_owner(conversation->chat->config, conversation_platform(conversation),
                        message_sender_id(message)))
        return COMMAND_ROLE_OWNER;
    role rank = role_named(ndfc_get_text(message, FIELD_SENDER_ROLE));
    bool is_in_charge =
        conversation->type == CHAT_TYPE_PRIVATE || rank == ROLE_OWNER || rank == ROLE_ADMIN;
    return is_in_charge ? COMMAND_ROLE_ADMIN : COMMAND_ROLE_ANYONE;
}

/* Each role includes those before it in the schema. */
static command_role role_in(const ndfc_value *map)
{
    return command_role_named(ndfc_get_text(map, FIELD_ROLE));
}

job command_find(const conversation *conversation, const ndfc_value *message, int64_t seq)
{
    const chat *chat = conversation->chat;
    if (!known_commands_exist(chat) || message_from_bot(message))
        return (job){0};
    written_command written = command_read(chat->config, message);
    const ndfc_value *command = written.name ? known_command(chat, written.name) : NULL;
    if (!command && written.name && written_command_split(&written))
        command = known_command(chat, written.name);
    job job = {0};
    command_role role = command ? role_of(conversation, message) : COMMAND_ROLE_NONE;
    if (command && (conversation->settings.enabled || role == COMMAND_ROLE_OWNER)) {
        job = (struct job){
            .kind = CAUSE_COMMAND,
            .seq = seq,
            .trigger = ndfc_share(message),
            .command = ndfc_share(command),
            .event = NDFC_MAP({FIELD_NAME, ndfc_share(ndfc_get(command, FIELD_NAME))},
                              {FIELD_ARGS, ndfc_text(written.args)},
                              {FIELD_ROLE, ndfc_text(command_role_name(role))}),
        };
    }
    written_command_clear(&written);
    return job;
}

/* Floods */

typedef struct quota {
    const char *name;
    const char *sender; /* "" for the whole conversation */
    int64_t most;       /* in a minute */
} quota;

/* Counts one against each quota, unless any of them is used up. Counters outlast an erasure, so
 * their keys hold no id. */
static bool spend(const conversation *conversation, const quota *quotas, size_t count)
{
    store *store = conversation->chat->store;
    ndfc_value *keys = ndfc_list();
    bool has_room = true;
    store_expire_hits(store);
    for (size_t i = 0; i < count; i++) {
        uint64_t owner = dice_mix_text((uint64_t)conversation->id, quotas[i].sender);
        ndfc_push_take(keys, ndfc_textf("host:%s:%016" PRIx64, quotas[i].name, owner));
        has_room = has_room && store_counter(store, ndfc_as_text(ndfc_last(keys))) < quotas[i].most;
    }
    for (size_t i = 0; has_room && i < count; i++)
        store_add_hit(store, ndfc_as_text(ndfc_at(keys, i)), 1, MINUTE_MS, NULL);
    ndfc_free(keys);
    return has_room;
}

/* One member cannot use up the group's share, and the members cannot use up an admin's. */
static bool is_within_limit(const conversation *conversation, const job *job, bool is_refused)
{
    int64_t most = conversation->chat->config->limits.commands_per_minute;
    const char *sender = message_sender_id(job->trigger);
    if (!most || conversation->type == CHAT_TYPE_PRIVATE)
        return true;
    if (role_in(job->event) != COMMAND_ROLE_ANYONE && !is_refused)
        return spend(conversation, &(quota){"commands", sender, most}, 1);
    const quota quotas[] = {
        {"members_commands", "", most},
        {"commands", sender, (most + 1) / 2},
        {"refusals", sender, REFUSALS_PER_MINUTE},
    };
    return spend(conversation, quotas, NDFC_COUNT(quotas) - !is_refused);
}

static void refuse(const chat *chat, job *job, const char *phrase, const char *reason)
{
    char *title = command_title(chat, job);
    job->text = chat_phrase_with(chat, phrase, "command", title);
    job->source = ndfc_format("%s was not run: %s", title, reason);
    free(title);
}

void command_admit_take(conversation *conversation, job *job, trace *trace)
{
    static const char too_many[] =
        "there were too many in a minute ([limits] commands_per_minute).";
    const chat *chat = conversation->chat;
    command_role needed = role_in(job->command);
    bool is_refused = role_in(job->event) < needed;
    bool is_full = conversation->jobs[LANE_COMMAND] >= chat->config->limits.backlog;
    if (is_full || !is_within_limit(conversation, job, is_refused)) {
        if (is_full || !spend(conversation, &(quota){"command_warnings", "", 1}, 1)) {
            trace_decide(trace, OUTCOME_COMMAND, "The command was not run or answered: %s",
                         is_full ? "too many are waiting ([limits] backlog)." : too_many);
            job_clear(job);
            return;
        }
        refuse(chat, job, "command_flood", too_many);
    } else if (is_refused && needed == COMMAND_ROLE_OWNER) {
        refuse(chat, job, "command_for_owners", "its sender is not in [bot] owners.");
    } else if (is_refused) {
        refuse(chat, job, "command_for_admins",
               "its sender is no admin there, and is not in [bot] owners.");
    }
    job_add_take(conversation, job);
}
