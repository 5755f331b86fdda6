/* What a Satori server sends: an event, and a message's content. Also any text on its way out. */
#include "fuzz.h"
#include "plugins/kit/files.h"
#include "plugins/satori/elements.h"
#include "plugins/satori/ids.h"
#include "plugins/satori/incoming.h"
#include "plugins/satori/logins.h"
#include "plugins/satori/outgoing.h"

#define API "http://server/v1/"

/* No address takes the token anywhere but to a file. */
static void check_addresses(const ndfc_value *message)
{
    ndfc_value *wanted = kit_files_wanted(message);
    for (size_t i = 0; i < ndfc_count(wanted); i++) {
        const char *url = ndfc_get_text(ndfc_at(wanted, i), "url");
        bool is_proxied = strncmp(url, API "proxy/", strlen(API "proxy/")) == 0;
        REQUIRE(is_proxied ? !strstr(url, "/..") : strncmp(url, API, strlen(API)) != 0);
        REQUIRE(!strstr(ndfc_get_text(ndfc_at(wanted, i), "other_url"), "/.."));
    }
    ndfc_free(wanted);
}

static bool check_event_take(ndfc_value *event)
{
    ndfc_value *bot = ndfc_json("{\"name\": \"Bot\", \"command_prefix\": \"/\"}");
    ndfc_value *listed = NDFC_LIST(ndfc_text("https://cdn/"));
    ndfc_value *logins = NULL;
    recent *chats = NULL;
    logins_reset(&logins, ndfc_get(event, "logins"));
    logins_follow(&logins, event);
    ndfc_free(logins_report(logins));
    incoming news =
        incoming_read(&(incoming_setting){bot, logins, {API, listed, 1000}, &chats}, event);
    ndfc_value *params = ndfc_copy(news.params);
    const ndfc_value *message = ndfc_get(news.params, "message");
    check_addresses(message);
    if (message)
        ndfc_set_take(params, "message", kit_files_fill(message, NULL));
    ndfc_value *chat = ids_read_stream(ndfc_get_text(params, "stream_id"));
    REQUIRE(news.method ? chat && fuzz_fits_method(news.method, params) : !news.params);
    recent_clear(&chats);
    ndfc_value *all[] = {chat, params, news.params, logins, listed, bot, event};
    for (size_t i = 0; i < NDFC_COUNT(all); i++)
        ndfc_free(all[i]);
    return news.method != NULL;
}

/* Any text comes back as it was. */
static void check_escapes(const char *text)
{
    ndfc_buffer content = {0};
    elements_add_text(&content, text, strlen(text));
    ndfc_value *elements = elements_read(content.data ? content.data : "");
    ndfc_buffer back = {0};
    for (size_t i = 0; i < ndfc_count(elements); i++) {
        const ndfc_value *item = ndfc_at(elements, i);
        ndfc_buffer_add_text(&back, ndfc_is(item, "type", "br") ? "\n" : ndfc_as_text(item));
    }
    REQUIRE(ndfc_count(elements) + 2 >= ELEMENTS_MAX_COUNT ||
            strcmp(back.data ? back.data : "", text) == 0);
    ndfc_free(elements);
    free(back.data);
    free(content.data);
}

/* Markdown makes styles and nothing else. */
static void check_reply(const char *text, size_t limit)
{
    ndfc_value *styles = ndfc_json("[\"\", \"b\", \"i\", \"s\", \"code\", \"a\", \"br\"]");
    ndfc_value *deliver = NDFC_MAP({"text", ndfc_text(text)}, {"markdown", ndfc_bool(true)});
    ndfc_value *pieces = outgoing_pieces(deliver, limit);
    for (size_t i = 0; i < ndfc_count(pieces); i++) {
        ndfc_value *elements = elements_read(ndfc_as_text(ndfc_at(pieces, i)));
        for (size_t j = 0; j < ndfc_count(elements); j++)
            REQUIRE(ndfc_holds_text(styles, ndfc_get_text(ndfc_at(elements, j), "type")));
        ndfc_free(elements);
    }
    ndfc_free(pieces);
    ndfc_free(deliver);
    ndfc_free(styles);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    check_escapes(text);
    check_reply(text, 10 + fuzz_choice(data, size) % 500);
    check_event_take(ndfc_json(text));
    ndfc_value *event =
        ndfc_json("{\"type\": \"message-created\", \"channel\": {\"id\": \"c\"},"
                  "\"platform\": \"p\", \"self_id\": \"1\", \"user\": {\"id\": \"2\"}}");
    ndfc_set_take(event, "message", NDFC_MAP({"content", ndfc_text(text)}));
    REQUIRE(check_event_take(event) || !*text);
    free(text);
    return 0;
}
