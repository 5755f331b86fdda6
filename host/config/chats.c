/* What holds in a chat. chat_sections.c and chat_options.c read and check the rules. */
#include "config/chats.h"

#include <ctype.h>
#include <fnmatch.h>
#include <time.h>

#include "config/source.h"
#include "proto/prefix.h"

enum {
    MINUTES_A_DAY = 24 * 60
};

/* A name also matches itself, since a nick on IRC may hold brackets and backslashes. */
bool chat_pattern_matches(const char *pattern, const char *name)
{
    return !strcasecmp(pattern, name) || fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}

ndfc_value *chat_rules_apply(const ndfc_value *rules, const char *stream)
{
    ndfc_value *values = NULL;
    for (size_t i = 0; stream && *stream && i < ndfc_count(rules); i++) {
        const ndfc_value *rule = ndfc_at(rules, i);
        if (!chat_pattern_matches(ndfc_get_text(rule, "pattern"), stream))
            continue;
        values = values ? values : ndfc_map();
        ndfc_set(values, ndfc_get_text(rule, "key"), ndfc_get(rule, "value"));
    }
    return values;
}

chat_config config_chat(const config *config, const char *stream)
{
    chat_config chat = {true, config->bot.persona, config->chatter.actor_task_name};
    ndfc_value *values = chat_rules_apply(config->source->chat_rules, stream);
    if (!values)
        return chat;
    table_store(table_kind("chat.PATTERN"), values, &chat);
    ndfc_free(values); /* The rules hold each value too. */
    return chat;
}

const char *config_chat_pattern(const config *config, const char *stream, const char *key)
{
    const ndfc_value *rules = config->source->chat_rules;
    for (size_t i = ndfc_count(rules); i-- > 0;) {
        const char *pattern = ndfc_get_text(ndfc_at(rules, i), "pattern");
        if (ndfc_is(ndfc_at(rules, i), "key", key) && chat_pattern_matches(pattern, stream))
            return pattern;
    }
    return "";
}

const ndfc_value *config_all_chat_sections(const config *config)
{
    return config->source->chat_sections;
}

ndfc_value *config_chat_sections(const config *config, const char *stream)
{
    const ndfc_value *all = config->source->chat_sections;
    ndfc_value *names = NULL;
    for (size_t i = 0; i < ndfc_count(all); i++) {
        if (!chat_pattern_matches(ndfc_as_text(ndfc_at(all, i)) + strlen("chat."), stream))
            continue;
        names = names ? names : ndfc_list();
        ndfc_push(names, ndfc_at(all, i));
    }
    return names;
}

/* Quiet hours */

/* Reads H:MM or HH:MM and the spaces around it. Gives what follows, or NULL. */
static const char *read_time(const char *text, int *minute)
{
    text += strspn(text, " ");
    size_t digits = strspn(text, "0123456789");
    const char *colon = text + digits;
    if (digits < 1 || digits > 2 || *colon != ':' || colon[1] < '0' || colon[1] > '5' ||
        !isdigit((unsigned char)colon[2]))
        return NULL;
    *minute = (int)strtol(text, NULL, 10) * 60 + (colon[1] - '0') * 10 + (colon[2] - '0');
    return *minute <= MINUTES_A_DAY ? colon + 3 + strspn(colon + 3, " ") : NULL;
}

bool quiet_span_read(const char *text, int *from, int *until)
{
    static const char *const dashes[] = {"-", "–", "—", "~"};
    const char *dash = read_time(text, from);
    for (size_t i = 0; dash && i < NDFC_COUNT(dashes); i++) {
        if (!has_prefix(dash, dashes[i]))
            continue;
        const char *rest = read_time(dash + strlen(dashes[i]), until);
        *from %= MINUTES_A_DAY;
        return rest && !*rest && *from != *until;
    }
    return false;
}

bool chat_config_is_quiet(const chat_config *chat, int64_t time_ms)
{
    time_t seconds = time_ms / 1000;
    struct tm local;
    if (!ndfc_count(chat->quiet_hours) || !localtime_r(&seconds, &local))
        return false;
    int now = local.tm_hour * 60 + local.tm_min;
    for (size_t i = 0; i < ndfc_count(chat->quiet_hours); i++) {
        int from = 0;
        int until = 0;
        quiet_span_read(ndfc_as_text(ndfc_at(chat->quiet_hours, i)), &from, &until);
        if (from < until ? from <= now && now < until : from <= now || now < until)
            return true;
    }
    return false;
}

/* Tools */

bool chat_config_has_tool(const chat_config *chat, const char *name, bool is_hosts)
{
    bool has = is_hosts || !chat->tools || *ndfc_as_text(ndfc_at(chat->tools, 0)) == '!';
    for (size_t i = 0; i < ndfc_count(chat->tools); i++) {
        const char *entry = ndfc_as_text(ndfc_at(chat->tools, i));
        bool excludes = *entry == '!';
        if (is_hosts && excludes ? !strcasecmp(entry + 1, name)
                                 : chat_pattern_matches(entry + excludes, name))
            has = !excludes;
    }
    return has;
}
