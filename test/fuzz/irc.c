/* Bytes from an IRC server, and the same bytes as a reply that goes to one. */
#include <ctype.h>

#include "fuzz.h"
#include "plugins/irc/speech.h"
#include "plugins/kit/lines.h"

enum {
    READ_LIMIT = 600,
    SENT_LIMIT = 512,
};

static void check_line(irc_roster *roster, char *text)
{
    irc_line line = irc_line_read(text);
    REQUIRE(line.count <= IRC_MAX_PARAMS && line.nick && line.last);
    REQUIRE(!strchr(line.command, ' '));
    for (size_t i = 0; i < IRC_MAX_PARAMS; i++)
        REQUIRE(i < line.count ? line.params[i] != NULL : !*line.params[i]);

    ndfc_value *notices = roster_read(roster, &line, "b[o]t");
    for (size_t i = 0; i < ndfc_count(notices); i++)
        REQUIRE(fuzz_fits_method("notify", ndfc_at(notices, i)));
    ndfc_free(notices);

    ndfc_value *post = speech_read(&line, "b[o]t", roster, "1");
    REQUIRE(!post || fuzz_fits_method("post", post));
    for (const char *at = ndfc_get_text(ndfc_get(post, "message"), "text"); *at; at++)
        REQUIRE(*at == '\t' || !iscntrl((unsigned char)*at));
    ndfc_free(post);
}

static bool collect(void *lines, const char *line, size_t size)
{
    REQUIRE(!line || (size <= READ_LIMIT && !line[size] && !memchr(line, '\n', size)));
    ndfc_push_take(lines, line ? ndfc_bytes(line, size) : NULL);
    return true;
}

static ndfc_value *read_lines(const char *data, size_t size, size_t piece)
{
    kit_lines reader = {.limit = READ_LIMIT};
    ndfc_value *lines = ndfc_list();
    for (size_t at = 0; at < size; at += piece)
        kit_lines_add(&reader, data + at, piece < size - at ? piece : size - at, collect, lines);
    kit_lines_clear(&reader);
    return lines;
}

static void add_visible(ndfc_buffer *visible, const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < 0x80 && isgraph((unsigned char)*text))
            ndfc_buffer_add(visible, text, 1);
}

/* No line is too long or can start another command, and no letter is lost. */
static void check_reply(const char *text)
{
    ndfc_buffer given = {0};
    ndfc_buffer sent = {0};
    ndfc_buffer_add_text(&given, "ann:");
    add_visible(&given, text);
    ndfc_value *lines = speech_lines(text, "ann", "bot", "#room");
    for (size_t i = 0; i < ndfc_count(lines); i++) {
        const char *line = ndfc_as_text(ndfc_at(lines, i));
        REQUIRE(*line && strlen(":bot!user@host PRIVMSG #room :\r\n") + strlen(line) <= SENT_LIMIT);
        for (const char *at = line; *at; at++)
            REQUIRE(!iscntrl((unsigned char)*at));
        REQUIRE(!strstr(line, "\ufffd") || strstr(text, "\ufffd"));
        add_visible(&sent, line);
    }
    REQUIRE(sent.data && strcmp(given.data, sent.data) == 0);
    ndfc_free(lines);
    free(given.data);
    free(sent.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ndfc_value *whole = read_lines((const char *)data, size, size);
    ndfc_value *pieces = read_lines((const char *)data, size, 1 + fuzz_choice(data, size) % 64);
    REQUIRE(ndfc_equal(whole, pieces));
    irc_roster *roster = roster_new();
    for (size_t i = 0; i < ndfc_count(whole); i++) {
        const ndfc_value *line = ndfc_at(whole, i);
        char *text = ndfc_must(strndup(line ? ndfc_as_bytes(line) : "", ndfc_size(line)));
        check_line(roster, text);
        free(text);
    }
    roster_free(roster);
    ndfc_free(whole);
    ndfc_free(pieces);

    char *text = fuzz_text(data, size);
    check_reply(text);
    free(text);
    return 0;
}
