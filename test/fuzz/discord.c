/* What Discord sends, as a gateway event and as a message's words, and any text on its way back. */
#include "fuzz.h"
#include "plugins/discord/dispatch.h"
#include "plugins/discord/pieces.h"
#include "plugins/kit/cut.h"
#include "plugins/kit/files.h"

static void check_told_take(void *context, const char *method, ndfc_value *params)
{
    (void)context;
    discord_chat chat;
    if (ndfc_has(params, "message"))
        ndfc_set_take(params, "message", kit_files_fill(ndfc_get(params, "message"), NULL));
    REQUIRE(fuzz_fits_method(method, params));
    REQUIRE(discord_chat_read(ndfc_get_text(params, "stream_id"), &chat));
    ndfc_free(params);
}

/* Each lookup is answered with the event itself. */
static void check_event(dispatch_reader *reader, const char *type, const ndfc_value *event)
{
    directory_note(reader->directory, type, event);
    for (char *path; (path = directory_wanted(reader->directory, type, event, reader->now));) {
        REQUIRE(!path[strspn(path, "/0123456789abcdefghijklmnopqrstuvwxyz")]);
        directory_learn(reader->directory, path, event);
        free(path);
    }
    directory_note_parent(reader->directory, discord_id_in(event, "guild_id"),
                          discord_id_in(event, "channel_id"), discord_id_in(event, "parent_id"));
    dispatch_read(reader, type, event, "1");
}

/* The input is a list of {t, d}, and also the words of a message that follows them. */
static void check_events(const char *text)
{
    dispatch_reader reader = {directory_new("9"),          "Fox", "/", 1000, .now = 1000,
                              .tell_take = check_told_take};
    ndfc_value *commands = ndfc_json("[\"help\", \"\"]");
    reader.commands = commands;
    ndfc_value *events = ndfc_json(text);
    for (size_t i = 0; i < ndfc_count(events); i++)
        check_event(&reader, ndfc_get_text(ndfc_at(events, i), "t"),
                    ndfc_get(ndfc_at(events, i), "d"));

    ndfc_value *message =
        ndfc_json("{\"id\": \"7\", \"guild_id\": \"100\", \"channel_id\": \"101\","
                  " \"author\": {\"id\": \"1\"}, \"mentions\": [{\"id\": \"1\"}]}");
    ndfc_set_take(message, "content", ndfc_text(text));
    ndfc_set_take(message, "timestamp", ndfc_text(text));
    check_event(&reader, "MESSAGE_CREATE", message);
    ndfc_free(message);
    ndfc_free(events);
    ndfc_free(commands);
    ndfc_free(reader.timeouts);
    directory_free(reader.directory);
}

static bool has_live_mention(const char *content)
{
    for (const char *at = content; *at; at++) {
        discord_id id;
        const char *end = strncmp(at, "<@", 2) ? NULL : discord_id_read(at + 2, id);
        if (end && *end == '>')
            return true;
        at += at[0] == '\\' && at[1];
    }
    return false;
}

static void check_reply(const char *text, bool is_markdown)
{
    ndfc_value *delivery =
        NDFC_MAP({"text", ndfc_text(text)}, {"markdown", ndfc_bool(is_markdown)});
    ndfc_value *pieces = discord_pieces(delivery, true);
    char *trimmed = ndfc_text_trim(text);
    REQUIRE(ndfc_count(pieces) > 0 || !*trimmed);
    for (size_t i = 0; i < ndfc_count(pieces); i++) {
        const char *content = ndfc_get_text(ndfc_at(pieces, i), "content");
        REQUIRE(*content && kit_measure(content, KIT_UTF16) <= 2000);
        REQUIRE(is_markdown || !has_live_mention(content));
    }
    free(trimmed);
    ndfc_free(pieces);
    ndfc_free(delivery);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    check_events(text);
    check_reply(text, false);
    check_reply(text, true);
    free(text);
    return 0;
}
