#include "plugins/discord/words.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <ndfc/text.h>

#include "plugins/kit/incoming.h"
#include "proto/prefix.h"

enum {
    MAX_MENTIONS = 256,
    MAX_TAG_BYTES = 320,
};

ndfc_value *discord_person_name(const ndfc_value *user, const ndfc_value *member)
{
    const char *name = ndfc_get_text(member, "nick");
    if (!*name)
        name = ndfc_get_text(user, "global_name");
    return kit_incoming_name(*name ? name : ndfc_get_text(user, "username"));
}

typedef struct reading {
    const discord_scene *scene;
    const ndfc_value *users;
    ndfc_buffer text;
    bool mentions_me;
    ndfc_value *mentions;
    ndfc_value *mentioned;
} reading;

static void add_me(reading *reading)
{
    reading->mentions_me = true;
    ndfc_buffer_printf(&reading->text, "@%s", reading->scene->my_name);
}

static void add_other(reading *reading, const char *name, const char *id)
{
    ndfc_value *written = ndfc_textf("@%s", *name ? name : id);
    ndfc_buffer_add_text(&reading->text, ndfc_as_text(written));
    if (ndfc_count(reading->mentioned) < MAX_MENTIONS)
        ndfc_push(reading->mentioned, written);
    ndfc_free(written);
}

static void add_user(reading *reading, const char *id)
{
    if (strcmp(id, reading->scene->me) == 0) {
        add_me(reading);
        return;
    }
    const ndfc_value *user = ndfc_find(reading->users, "id", id);
    ndfc_value *name = discord_person_name(user, ndfc_get(user, "member"));
    add_other(reading, ndfc_as_text(name), id);
    if (user && !ndfc_find(reading->mentions, "id", id) &&
        ndfc_count(reading->mentions) < MAX_MENTIONS)
        ndfc_push_take(reading->mentions,
                       NDFC_MAP({"id", ndfc_text(id)}, {"name", ndfc_share(name)}));
    ndfc_free(name);
}

/* Discord gives a bot a role of its name, and people often pick that from the list instead. */
static void add_role(reading *reading, const char *id)
{
    const guild *guild = reading->scene->guild;
    const ndfc_value *role = guild ? ndfc_get(guild->roles, id) : NULL;
    if (ndfc_get_bool(role, "is_ours"))
        add_me(reading);
    else
        add_other(reading, ndfc_get_text(role, "name"), id);
}

static void add_channel(reading *reading, const char *id)
{
    const guild *guild = reading->scene->guild;
    const char *name = guild ? ndfc_get_text(guild->channels, id) : "";
    ndfc_buffer_printf(&reading->text, "#%s", *name ? name : id);
}

static bool add_time(reading *reading, const char *seconds)
{
    char *end;
    time_t moment = strtoll(seconds, &end, 10);
    struct tm parts;
    char shown[64];
    if (end == seconds || (*end && *end != ':') || !gmtime_r(&moment, &parts))
        return false;
    ndfc_buffer_add(&reading->text, shown,
                    strftime(shown, sizeof shown, "%Y-%m-%d %H:%M UTC", &parts));
    return true;
}

/* An emoji or a command has its name, a colon and an id. */
static bool add_named(reading *reading, const char *tag)
{
    const char *name = tag + has_prefix(tag, "a:");
    const char *colon = strrchr(name, ':');
    if ((*name != ':' && *name != '/') || !colon || colon == name || !discord_is_id(colon + 1))
        return false;
    ndfc_buffer_add(&reading->text, name, (size_t)(colon - name) + (*name == ':'));
    return true;
}

/* `tag` is what stands between the brackets. False if it is none of Discord's. */
static bool add_tag(reading *reading, const char *tag)
{
    static const struct {
        const char *sign;
        void (*add)(struct reading *reading, const char *id);
    } kinds[] = {{"@", add_user}, {"@!", add_user}, {"@&", add_role}, {"#", add_channel}};
    for (size_t i = 0; i < NDFC_COUNT(kinds); i++) {
        const char *id = after_prefix(tag, kinds[i].sign);
        if (id && discord_is_id(id)) {
            kinds[i].add(reading, id);
            return true;
        }
    }
    return has_prefix(tag, "t:") ? add_time(reading, tag + 2) : add_named(reading, tag);
}

/* Reads from an opening bracket, and gives what follows. */
static const char *read_bracket(reading *reading, const char *bracket)
{
    char tag[MAX_TAG_BYTES] = "";
    size_t size = strcspn(bracket + 1, "<>");
    if (bracket[size + 1] == '>' && size < sizeof tag) {
        memcpy(tag, bracket + 1, size);
        if (add_tag(reading, tag))
            return bracket + size + 2;
    }
    ndfc_buffer_add(&reading->text, bracket, 1);
    return bracket + 1;
}

ndfc_value *discord_words(const discord_scene *scene, const char *content, const ndfc_value *users)
{
    reading reading = {scene, users, .mentions = ndfc_list(), .mentioned = ndfc_list()};
    for (const char *at = content; *at && reading.text.size < KIT_MAX_TEXT_BYTES;) {
        size_t size = strcspn(at, "<");
        ndfc_buffer_add(&reading.text, at, size);
        at = at[size] ? read_bracket(&reading, at + size) : at + size;
    }
    char *text = ndfc_buffer_finish(&reading.text);
    ndfc_value *words = NDFC_MAP({"text", kit_incoming_text(text)},
                                 {"mentions_bot", ndfc_bool(reading.mentions_me)},
                                 {"mentions", reading.mentions}, {"mentioned", reading.mentioned});
    free(text);
    return words;
}

ndfc_value *discord_words_text(const discord_scene *scene, const char *content,
                               const ndfc_value *users)
{
    ndfc_value *words = discord_words(scene, content, users);
    ndfc_value *text = ndfc_share(ndfc_get(words, "text"));
    ndfc_free(words);
    return text;
}
