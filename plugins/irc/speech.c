#include "plugins/irc/speech.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/kit/cut.h"
#include "proto/prefix.h"

enum {
    LINE_BYTES = 512,
    /* The server may change our user and host name at any time, so both count at their longest. */
    USER_AND_HOST_BYTES = 20 + 64,
    MIN_TEXT_BYTES = 64,
    CTCP = '\x01',
    COLOUR = '\x03',
    HEX_COLOUR = '\x04',
};

/* Passes over `4`, `04,12` or `FF0000,000000`. */
static const char *after_colours(const char *at, const char *digits, size_t most)
{
    size_t front = strspn(at, digits);
    at += front < most ? front : most;
    size_t back = front > 0 && *at == ',' ? strspn(at + 1, digits) : 0;
    return back ? at + 1 + (back < most ? back : most) : at;
}

static char *without_formatting(const char *at)
{
    ndfc_buffer plain = {0};
    while (*at) {
        char letter = *at++;
        if (letter == COLOUR)
            at = after_colours(at, "0123456789", 2);
        else if (letter == HEX_COLOUR)
            at = after_colours(at, "0123456789abcdefABCDEF", 6);
        else if (letter == '\t' || !iscntrl((unsigned char)letter))
            ndfc_buffer_add(&plain, &letter, 1);
    }
    return ndfc_buffer_finish(&plain);
}

/* `bot: hello` becomes `@bot hello`, the form that a mention has on other platforms. */
static ndfc_value *with_address_marked(const char *text, const char *mention, size_t size)
{
    if (mention != text || (text[size] != ':' && text[size] != ','))
        return ndfc_text(text);
    const char *rest = text + size + 1;
    return ndfc_textf("@%.*s %s", (int)size, text, rest + strspn(rest, " "));
}

/* Marks `bot|away: hello` as a mention of someone else, for plugins that look for the bot's name.
 */
static void mark_similar_nick(ndfc_value *message, const char *text, const char *own_nick)
{
    size_t size = strcspn(text, ":, ");
    ndfc_value *first = ndfc_text_sized(text, size);
    bool is_address = (text[size] == ':' || text[size] == ',') && irc_is_nick(ndfc_as_text(first));
    if (is_address && strcasestr(ndfc_as_text(first), own_nick))
        ndfc_set_take(message, "extra", NDFC_MAP({"mentioned", NDFC_LIST(ndfc_share(first))}));
    ndfc_free(first);
}

ndfc_value *speech_read(const irc_line *line, const char *own_nick, const irc_roster *roster,
                        const char *id)
{
    static const char action[] = "\001ACTION ";
    irc_casing casing = roster_casing(roster);
    const char *target = line->params[0];
    const char *said = line->params[1];
    bool is_private = irc_same(target, own_nick, casing);
    bool is_action = has_prefix(said, action);
    if (!irc_is_nick(line->nick) || !(is_private || irc_is_channel(target)) || !*said ||
        (*said == CTCP && !is_action))
        return NULL;

    char *plain = without_formatting(is_action ? said + strlen(action) : said);
    const char *mention = irc_find_nick(plain, own_nick, casing);
    ndfc_value *text = is_action ? ndfc_textf("* %s %s", line->nick, plain)
                                 : with_address_marked(plain, mention, strlen(own_nick));
    ndfc_value *message =
        NDFC_MAP({"id", ndfc_text(id)}, {"sender_id", ndfc_text_take(irc_fold(line->nick, casing))},
                 {"sender_name", ndfc_text(line->nick)}, {"text", text},
                 {"mentions_bot", ndfc_bool(mention != NULL)},
                 {"from_bot", ndfc_bool(irc_same(line->nick, own_nick, casing))});
    if (!mention)
        mark_similar_nick(message, plain, own_nick);
    free(plain);
    roster_describe(roster, message, target, own_nick);

    char *chat = irc_fold(is_private ? line->nick : target, casing);
    ndfc_value *stream_id = ndfc_textf("irc:%s", chat);
    free(chat);
    return NDFC_MAP({"stream_id", stream_id},
                    {"chat_type", ndfc_text(is_private ? "private" : "group")},
                    {"message", message});
}

static void add_line(ndfc_value *lines, char *line, size_t room)
{
    for (char *at = line; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = ' ';
    ndfc_value *pieces = kit_cut(line, room, KIT_BYTES);
    for (size_t i = 0; i < ndfc_count(pieces); i++)
        ndfc_push(lines, ndfc_at(pieces, i));
    ndfc_free(pieces);
}

ndfc_value *speech_lines(const char *text, const char *at, const char *own_nick, const char *target)
{
    size_t framing =
        strlen(":!@ PRIVMSG  :\r\n") + strlen(own_nick) + USER_AND_HOST_BYTES + strlen(target);
    size_t room = framing + MIN_TEXT_BYTES < LINE_BYTES ? LINE_BYTES - framing : MIN_TEXT_BYTES;
    bool is_addressed = irc_is_channel(target) && irc_is_nick(at);
    char *whole = is_addressed ? ndfc_format("%s: %s", at, text) : ndfc_strdup(text);

    ndfc_value *lines = ndfc_list();
    for (char *rest = whole; rest;)
        add_line(lines, strsep(&rest, "\r\n"), room);
    free(whole);
    return lines;
}
