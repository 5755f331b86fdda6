/* What a OneBot client sends: the opening request's headers, an event, and a CQ string within one.
 */
#include "fuzz.h"
#include "plugins/kit/files.h"
#include "plugins/kit/upgrade.h"
#include "plugins/onebot/ban.h"
#include "plugins/onebot/frame.h"
#include "plugins/onebot/handshake.h"
#include "plugins/onebot/incoming.h"
#include "plugins/onebot/segments.h"

enum {
    ACCOUNT = 10
};

/* Whatever the headers hold, the one value that goes into the response is plain base64. */
static void check_handshake(const char *text)
{
    handshake request = {"/ws", ndfc_map()};
    char *lines = ndfc_strdup(text);
    char *rest = lines;
    for (char *value; (value = strsep(&rest, "\n"));) {
        const char *name = strsep(&value, ":");
        handshake_add_header(&request, name, value ? value : "");
    }
    if (handshake_is_valid(&request)) {
        char *accept = kit_upgrade_accept(handshake_header(&request, "Sec-WebSocket-Key"));
        REQUIRE(strlen(accept) == 28 && !strpbrk(accept, "\r\n"));
        free(accept);
    }
    free(lines);
    ndfc_free(request.headers);
}

static char *escaped(const char *text, const char *special)
{
    ndfc_buffer out = {0};
    for (const char *at = text; *at; at++) {
        if (*at == '&')
            ndfc_buffer_add_text(&out, "&amp;");
        else if (strchr(special, *at))
            ndfc_buffer_printf(&out, "&#%d;", *at);
        else
            ndfc_buffer_add(&out, at, 1);
    }
    return ndfc_buffer_finish(&out);
}

/* Escaped as the standard says, any text comes back as it was and makes no code. */
static void check_escapes(const char *text)
{
    char *in_code = escaped(text, "[],");
    char *in_text = escaped(text, "[]");
    char *string = ndfc_format("[CQ:share,title=%s]>%s", in_code, in_text);
    ndfc_value *segments = segments_from_cq(string);
    REQUIRE(ndfc_count(segments) == 2);
    REQUIRE(ndfc_is(ndfc_get(ndfc_at(segments, 0), "data"), "title", text));
    REQUIRE(strcmp(ndfc_get_text(ndfc_get(ndfc_at(segments, 1), "data"), "text") + 1, text) == 0);
    ndfc_free(segments);
    free(string);
    free(in_text);
    free(in_code);
}

/* The client answers every question with the event itself, so a forward holds itself. */
static bool check_event_take(ndfc_value *event)
{
    ndfc_value *answers = ndfc_map();
    bool is_of_use = false;
    for (bool has_questions = true; has_questions;) {
        reader reader = {{ACCOUNT}, "Bot", 1000, answers};
        incoming read = incoming_read(&reader, event, "1");
        ndfc_value *params = ndfc_copy(read.params);
        const ndfc_value *message = ndfc_get(params, "message");
        if (message)
            ndfc_set_take(params, "message", kit_files_fill(message, NULL));
        REQUIRE(read.method ? fuzz_fits_method(read.method, params) : !read.params);
        for (size_t i = 0; i < ndfc_count(reader.wanted); i++)
            ndfc_set(answers, ndfc_key_at(reader.wanted, i), event);
        REQUIRE(ndfc_count(answers) <= READER_MAX_LOOKUPS);
        has_questions = reader.wanted != NULL;
        is_of_use = read.method != NULL;
        ndfc_free(reader.wanted);
        ndfc_free(read.params);
        ndfc_free(params);
    }
    ndfc_free(answers);
    ndfc_free(event);
    return is_of_use;
}

static void check_frame(const char *text)
{
    ndfc_value *event = NULL;
    frame_read(text, strlen(text), &event, NULL);
    if (ban_is_changed_by(event, ACCOUNT)) {
        ndfc_value *notice = ban_apply(&(ban){0}, qq_chat_of(event, ACCOUNT), event, event, 1000);
        REQUIRE(!notice || fuzz_fits_method("notify", notice));
        ndfc_free(notice);
    }
    check_event_take(event);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    check_handshake(text);
    check_escapes(text);
    check_frame(text);
    REQUIRE(check_event_take(NDFC_MAP(
        {"post_type", ndfc_text("message")}, {"message_type", ndfc_text("private")},
        {"user_id", ndfc_int(2)}, {"message_id", ndfc_int(3)}, {"message", ndfc_text(text)})));
    free(text);
    return 0;
}
