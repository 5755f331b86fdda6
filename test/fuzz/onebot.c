/* What a OneBot client sends: the opening request's headers, an event, and a CQ string within one.
 */
#include "fuzz.h"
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
        char *accept = handshake_accept(&request);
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

static bool check_event_take(ndfc_value *event)
{
    incoming read = incoming_read(event, ACCOUNT, "Bot");
    REQUIRE(read.method ? fuzz_fits_method(read.method, read.params) : !read.params);
    ndfc_free(read.params);
    ndfc_free(read.image_urls);
    ndfc_free(event);
    return read.method != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    check_handshake(text);
    check_escapes(text);
    check_event_take(ndfc_json(text));
    REQUIRE(check_event_take(NDFC_MAP(
        {"post_type", ndfc_text("message")}, {"message_type", ndfc_text("private")},
        {"user_id", ndfc_int(2)}, {"message_id", ndfc_int(3)}, {"message", ndfc_text(text)})));
    free(text);
    return 0;
}
