/* Sends attachments and takes them, for test/e2e/test_sdk_attachments.py. painter.py and painter.js
 * do the same. */
#include <stdio.h>

#include <ndfc.h>

static const char png[] = "\x89PNG\r\n\x1a\n\x00\xff";

static ndfc_value *picture(const char *name)
{
    return ndfc_attachment("image", name, png, sizeof png - 1);
}

static ndfc_answer paint(ndfc_call *call)
{
    ndfc_change_take(call, "result", ndfc_text("Painted."));
    ndfc_attach_take(call, picture("cat.png"));
    ndfc_attach_take(call, ndfc_attachment("file", "cat.txt", "a cat", 5));
    return ndfc_success(call);
}

static ndfc_answer welcome(ndfc_call *call)
{
    const ndfc_value *stream = ndfc_get(ndfc_params(call), "stream_id");
    ndfc_ask_take(
        ndfc_plugin_of(call), "send",
        NDFC_MAP({"stream_id", ndfc_share(stream)}, {"attachments", NDFC_LIST(picture(NULL))}),
        NULL, NULL);
    ndfc_change_take(call, "reply", ndfc_text("Welcome."));
    return ndfc_success(call);
}

static ndfc_answer call_platform(ndfc_call *call)
{
    const ndfc_value *params = ndfc_params(call);
    ndfc_change_take(
        call, "result",
        NDFC_LIST(ndfc_share(ndfc_get(params, "action")), ndfc_share(ndfc_get(params, "params"))));
    return ndfc_success(call);
}

static ndfc_answer deliver(ndfc_call *call)
{
    const ndfc_value *attachments = ndfc_get(ndfc_params(call), "attachments");
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        printf("got %s of %zu bytes\n", ndfc_get_text(ndfc_at(attachments, i), "name"),
               ndfc_size(ndfc_get(ndfc_at(attachments, i), "data")));
    return ndfc_success(call);
}

static ndfc_answer enlarge(ndfc_call *call)
{
    static char large[11 << 20];
    if (ndfc_is(ndfc_params(call), "text", "large"))
        ndfc_attach_take(call, ndfc_attachment("file", NULL, large, sizeof large));
    return ndfc_success(call);
}

int main(void)
{
    ndfc_plugin *plugin = ndfc_plugin_new("painter", NULL);
    ndfc_manifest_take(plugin, "version", ndfc_text("1.2"));
    ndfc_manifest_take(plugin, "description", ndfc_text("Paints."));
    ndfc_tool(plugin, "paint", "Paints a cat.", NULL, paint);
    ndfc_on(plugin, "on_notice", 0, welcome);
    ndfc_adapter(plugin, "easel", deliver);
    ndfc_accepts(plugin, "image file");
    ndfc_on(plugin, "call_platform", 0, call_platform);
    ndfc_deadline(ndfc_on(plugin, "review_reply", 0, enlarge), 20000);
    return ndfc_run(plugin);
}
