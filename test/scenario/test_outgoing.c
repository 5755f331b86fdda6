/* Attachments from `send` to the adapter. */
#include "world.h"

TestSuite(outgoing, .fini = world_close);

Test(outgoing, a_picture_reaches_an_adapter_that_accepts_it)
{
    world_open("");
    plugin_with("{'name': 'adapter', 'platform': 't', 'accepts': ['image']}",
                "{'decision': 'success'}", false);
    const ndfc_value *data = keep(ndfc_bytes("\x89PNG\r\n\x1a\nabc", 11));
    ask_value("send",
              keep(NDFC_MAP(
                  {"stream_id", ndfc_text(GROUP)},
                  {"attachments",
                   NDFC_LIST(NDFC_MAP({"kind", ndfc_text("image")}, {"data", ndfc_share(data)}),
                             NDFC_MAP({"kind", ndfc_text("file")}, {"name", ndfc_text("../a.txt")},
                                      {"data", ndfc_share(data)}))})));
    assert_said("[a.txt]");
    const ndfc_value *picture = ndfc_at(ndfc_get(ndfc_at(world.delivered, 0), "attachments"), 0);
    expect_fields_of(picture, "{'kind': 'image', 'name': 'image.png'}");
    cr_assert(ndfc_equal(ndfc_get(picture, "data"), data));
}
