#include "chat/command/syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "base/characters.h"
#include "hook/commands.h"
#include "proto/fields.h"

enum {
    LONGEST_WORD = 4 * COMMAND_NAME_MAX_SIZE, /* in bytes, which a wide letter has more of */
};

/* Letters */

static const char *next_letter(const char *at)
{
    return at + size_of_characters(at, 1);
}

static char *folded_between(const char *start, const char *end)
{
    char *text = ndfc_format("%.*s", (int)(end - start), start);
    char *folded = ndfc_text_fold(text);
    free(text);
    return folded;
}

/* Whether the letter is one of these ASCII signs, or a wide form of one. */
static bool is_one_of(const char *at, const char *signs)
{
    if ((unsigned char)*at < 0x80)
        return *at && strchr(signs, *at);
    char *folded = folded_between(at, next_letter(at));
    bool found = *folded && !folded[1] && strchr(signs, *folded);
    free(folded);
    return found;
}

static const char *after_any(const char *at, const char *signs)
{
    for (int i = 0; i < LONGEST_WORD && is_one_of(at, signs); i++)
        at = next_letter(at);
    return at;
}

static const char *before_any(const char *at, const char *signs)
{
    const char *start = at;
    while (*at && at - start < LONGEST_WORD && !is_one_of(at, signs))
        at = next_letter(at);
    return at;
}

/* What follows `word` at the start of the text, or NULL. */
static const char *after(const char *at, const char *word)
{
    char *wanted = ndfc_text_fold(word);
    const char *rest = wanted;
    while (at && *rest) {
        char *letter = folded_between(at, next_letter(at));
        size_t size = strlen(letter);
        at = size && strncmp(rest, letter, size) == 0 ? next_letter(at) : NULL;
        rest += at ? size : 0;
        free(letter);
    }
    free(wanted);
    return at;
}

/* The bot's name */

#define SPACES " \t\r\n"

/* Whether the adapter has marked what stands here as a mention of somebody else. */
static bool names_another(const ndfc_value *message, const char *start, const char *end)
{
    const ndfc_value *marked = ndfc_get(message_extra(message), "mentioned");
    char *word = ndfc_format("@%.*s", (int)(end - start), start);
    bool found = ndfc_holds_text(marked, word) || ndfc_holds_text(marked, word + 1) ||
                 ndfc_find(message_mentions(message), FIELD_ID, word + 1) ||
                 ndfc_find(message_mentions(message), FIELD_NAME, word + 1);
    free(word);
    return found;
}

/* What follows the longest of the bot's name and aliases that stands here, or NULL. */
static const char *after_own_name(const config *config, const ndfc_value *message, const char *at)
{
    const ndfc_value *aliases = config->bot.aliases;
    const char *longest = NULL;
    for (size_t i = 0; i <= ndfc_count(aliases); i++) {
        const char *end = after(at, i ? ndfc_as_text(ndfc_at(aliases, i - 1)) : config->bot.name);
        if (!end || end == at || isalnum((unsigned char)*end) || *end == '_')
            continue;
        if ((!longest || end > longest) && !names_another(message, at, end))
            longest = end;
    }
    return longest;
}

/* The same, after an @. The host does not know the bot's name on the platform, but the adapter says
 * whether the message mentions the bot. */
static const char *after_mention(const config *config, const ndfc_value *message, const char *at)
{
    const char *end = after_own_name(config, message, at);
    if (end || !message_mentions_bot(message))
        return end;
    end = before_any(at, SPACES ":,/");
    return end > at && !names_another(message, at, end) ? end : NULL;
}

/* The parts */

/* QQ starts a reply with a mention of whoever it quotes, which its adapter writes as their id. If
 * that is the bot, people often mention it again. */
static const char *after_quoted_author(const config *config, const ndfc_value *message,
                                       const char *at)
{
    if (*at != '@' || !*message_reply_to(message))
        return at;
    const char *own = after_own_name(config, message, at + 1);
    if (own)
        return is_one_of(after_any(own, SPACES), "@") ? after_any(own, SPACES) : at;
    const char *id = quote_sender_id(message_quoted(message));
    const char *end = ndfc_find(message_mentions(message), FIELD_ID, id) ? after(at + 1, id) : NULL;
    return end && is_one_of(end, SPACES) ? after_any(end, SPACES) : at;
}

/* Where the command's name starts, or NULL. */
static const char *after_command_prefix(const config *config, const ndfc_value *message)
{
    const char *at = after_quoted_author(config, message, after_any(message_text(message), SPACES));
    const char *name = after(at, config->bot.command_prefix);
    const char *addressed = is_one_of(at, "@") ? after_mention(config, message, next_letter(at))
                                               : after_own_name(config, message, at);
    const char *later =
        addressed ? after(after_any(addressed, SPACES ":,"), config->bot.command_prefix) : NULL;
    return later ? later : name;
}

/* Where its arguments start, or NULL if it is for another bot. */
static const char *after_address(const config *config, const ndfc_value *message, const char *at)
{
    if (is_one_of(at, "@")) {
        const char *end = after_mention(config, message, next_letter(at));
        return end && (!*end || is_one_of(end, SPACES)) ? end : NULL;
    }
    /* On QQ people also mention the bot after the command. */
    const char *word = after_any(at, SPACES);
    const char *end = message_mentions_bot(message) && is_one_of(word, "@")
                          ? after_own_name(config, message, next_letter(word))
                          : NULL;
    return end ? end : at;
}

written_command command_read(const config *config, const ndfc_value *message)
{
    const char *name = after_command_prefix(config, message);
    const char *end = name ? before_any(name, SPACES "@") : NULL;
    const char *args = end != name ? after_address(config, message, end) : NULL;
    if (!args)
        return (written_command){0};
    return (written_command){folded_between(name, end), ndfc_text_trim(args)};
}

bool written_command_split(written_command *written)
{
    char *at = written->name;
    while (*at && !((unsigned char)at[0] >= 0x80 && isdigit((unsigned char)at[1])))
        at++;
    if (!*at)
        return false;
    char *args = ndfc_format("%s%s%s", at + 1, *written->args ? " " : "", written->args);
    free(written->args);
    written->args = args;
    at[1] = '\0';
    return true;
}

void written_command_clear(written_command *written)
{
    ndfc_assign(&written->name, NULL);
    ndfc_assign(&written->args, NULL);
}

bool command_has_form(const config *config, const ndfc_value *message)
{
    written_command written = command_read(config, message);
    bool found = written.name != NULL;
    written_command_clear(&written);
    return found;
}
