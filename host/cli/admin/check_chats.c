#include "cli/admin/check_chats.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <ndfc/text.h>

#include "base/paths.h"
#include "cli/client/remote.h"
#include "config/chats.h"
#include "store/directory.h"

enum {
    MOST_CONVERSATIONS = 2000, /* each is matched against every section */
    MOST_NAMED = 10,
};

/* Warns of a section for a single chat that another section switches off. A wider section gets no
 * warning, since it may be meant for the chats that are on. */
static void warn_if_off(const config *config, const char *section, ndfc_value *warnings)
{
    const char *pattern = section + strlen("chat.");
    const char *decider = config_chat_pattern(config, pattern, "enabled");
    const char *end = strrchr(pattern, ':');
    bool is_for_one = end && !strpbrk(end, "*?[");
    if (is_for_one && strcmp(decider, pattern) != 0 && !config_chat(config, pattern).enabled)
        ndfc_push_take(warnings,
                       ndfc_textf("the chat of [%s] is switched off by [chat.%s]; to serve "
                                  "it, set enabled = true in a section further down",
                                  section, decider));
}

/* The latest conversations, or NULL if no host has run yet. */
static ndfc_value *stored_conversations(cli_call *call)
{
    char *folder = paths_state_dir(call->state_dir);
    char *path = ndfc_format("%s/" PATHS_DATABASE, folder);
    store *store = access(path, R_OK) == 0 ? remote_store(call) : NULL;
    free(path);
    free(folder);
    return store ? store_list_conversations(store, &(store_filter){.limit = MOST_CONVERSATIONS})
                 : NULL;
}

static void note_unmatched(const config *config, const ndfc_value *conversations, ndfc_value *notes)
{
    ndfc_value *matched = ndfc_map();
    for (size_t i = 0; i < ndfc_count(conversations); i++) {
        ndfc_value *names =
            config_chat_sections(config, ndfc_get_text(ndfc_at(conversations, i), "stream_id"));
        for (size_t j = 0; j < ndfc_count(names); j++)
            ndfc_set_take(matched, ndfc_as_text(ndfc_at(names, j)), ndfc_bool(true));
        ndfc_free(names);
    }
    const ndfc_value *all = config_all_chat_sections(config);
    ndfc_value *idle = ndfc_list();
    for (size_t i = 0; i < ndfc_count(all) && ndfc_count(idle) < MOST_NAMED; i++)
        if (!ndfc_has(matched, ndfc_as_text(ndfc_at(all, i))))
            ndfc_push(idle, ndfc_at(all, i));
    char *names = ndfc_text_join(idle, "], [");
    if (ndfc_count(idle))
        ndfc_push_take(
            notes,
            ndfc_textf("No %s matches [%s]%s. `ndfc-host conversations` lists their ids.",
                       ndfc_count(conversations) < MOST_CONVERSATIONS ? "conversation so far"
                                                                      : "recent conversation",
                       names,
                       ndfc_count(all) - ndfc_count(matched) > MOST_NAMED ? " and more" : ""));
    free(names);
    ndfc_free(idle);
    ndfc_free(matched);
}

void check_chats(cli_call *call, const config *config, ndfc_value *warnings, ndfc_value *notes)
{
    const ndfc_value *sections = config_all_chat_sections(config);
    for (size_t i = 0; i < ndfc_count(sections); i++)
        warn_if_off(config, ndfc_as_text(ndfc_at(sections, i)), warnings);
    ndfc_value *conversations = ndfc_count(sections) ? stored_conversations(call) : NULL;
    if (ndfc_count(conversations))
        note_unmatched(config, conversations, notes);
    ndfc_free(conversations);
}
