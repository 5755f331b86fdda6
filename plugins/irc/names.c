#include "plugins/irc/names.h"

#include <ctype.h>
#include <string.h>

enum {
    MAX_NICK = 64,
    MAX_CHANNEL = 200,
};

irc_casing irc_casing_named(const char *name)
{
    if (strcmp(name, "rfc1459") == 0)
        return IRC_RFC1459;
    return strstr(name, "rfc1459") ? IRC_STRICT : IRC_ASCII;
}

static char fold_letter(char letter, irc_casing casing)
{
    if (letter == '~' && casing == IRC_RFC1459)
        return '^';
    char last_capital = casing == IRC_ASCII ? 'Z' : ']';
    if (letter >= 'A' && letter <= last_capital)
        return (char)(letter - 'A' + 'a');
    return letter;
}

char *irc_fold(const char *name, irc_casing casing)
{
    char *folded = ndfc_strdup(name);
    for (char *at = folded; *at; at++)
        *at = fold_letter(*at, casing);
    return folded;
}

/* What follows `name` at the start of `text`, or NULL. */
static const char *after_name(const char *text, const char *name, irc_casing casing)
{
    for (; *name; text++, name++)
        if (fold_letter(*text, casing) != fold_letter(*name, casing))
            return NULL;
    return text;
}

bool irc_same(const char *left, const char *right, irc_casing casing)
{
    const char *rest = after_name(left, right, casing);
    return rest && !*rest;
}

static bool is_nick_letter(char letter)
{
    return isalnum((unsigned char)letter) || (letter && strchr("[]\\`_^{|}-", letter));
}

bool irc_is_channel(const char *name)
{
    size_t size = strlen(name);
    return size > 0 && size <= MAX_CHANNEL && strchr("#&+!", *name) &&
           strcspn(name, " ,\a\r\n") == size;
}

/* Some networks allow more than ASCII. */
bool irc_is_nick(const char *name)
{
    size_t size = 0;
    while (is_nick_letter(name[size]) || !isascii((unsigned char)name[size]))
        size++;
    return size > 0 && size <= MAX_NICK && !name[size];
}

const char *irc_find_nick(const char *text, const char *nick, irc_casing casing)
{
    for (const char *at = text; *at && *nick; at++) {
        const char *rest =
            at > text && is_nick_letter(at[-1]) ? NULL : after_name(at, nick, casing);
        if (rest && !is_nick_letter(*rest))
            return at;
    }
    return NULL;
}

static void add_runs(ndfc_value *runs, const char *text, bool beyond_ascii)
{
    while (*text) {
        size_t size = 0;
        while (is_nick_letter(text[size]) || (beyond_ascii && !isascii((unsigned char)text[size])))
            size++;
        if (size)
            ndfc_push_take(runs, ndfc_text_sized(text, size));
        text += size ? size : 1;
    }
}

/* A character beyond ASCII may be part of a nickname, or the Chinese word that follows one. */
ndfc_value *irc_possible_nicks(const char *text)
{
    ndfc_value *runs = ndfc_list();
    add_runs(runs, text, false);
    add_runs(runs, text, true);
    return runs;
}
