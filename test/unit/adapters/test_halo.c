#include <ndfc/text.h>

#include "plugins/halo/html.h"
#include "plugins/halo/resource.h"
#include "plugins/halo/version.h"
#include "test/support/values.h"

static void assert_text(const char *html, const char *expected)
{
    char *text = html_to_text(html, 16384);
    cr_assert_str_eq(text, expected);
    free(text);
}

Test(html, reads_as_a_visitor_sees_it)
{
    assert_text("<p> a\n <b>b</b>c</p>\n<p>d<br>e</p>", "a bc\nd\ne");
    assert_text("&lt;i&gt; &amp; &#x1F98A; 1 < 2", "<i> & 🦊 1 < 2");
    assert_text("a<script>b</script><style>c</style><!-- d -->", "a");
    assert_text("<pre>if x:\n  y</pre>z  z", "if x:\n  y\nz z");
    assert_text("<table><tr><td>a<td>b<tr><td>c</table><img src=x>", "a b\nc\n[image]");
    assert_text("<b>a<p>b</b>c", "a\nbc");
    assert_text("", "");
    assert_text("<meta charset=latin1><b>字</b> <i>b</i>&nbsp;c", "字 b\u00a0c");
}

Test(html, survives_the_deepest_nesting_that_fits)
{
    ndfc_buffer html = {0};
    ndfc_buffer_add_text(&html, "a");
    for (int i = 0; i < 100000; i++)
        ndfc_buffer_add_text(&html, "<q>");
    assert_text(html.data, "a");
    free(html.data);
}

Test(html, survives_markup_that_no_editor_would_write)
{
    char *text = html_to_text("<table><svg><desc><![CDATA[y]]>x<img>", 100);
    cr_assert(strstr(text, "x [image]"));
    free(text);
}

Test(html, text_comes_back_as_it_went)
{
    static const char text[] = "<script>alert(\"a\" & 'b')</script>\n&amp; 字";
    char *html = html_from_text(text);
    cr_assert_null(strstr(html, "<script"));
    assert_text(html, text);
    free(html);
}

static void assert_enabled(const char *kind, const char *annotations, const char *settings,
                           bool expected)
{
    char *texts[] = {
        ndfc_format("{'spec': {'subjectRef': {'kind': '%s', 'name': 'n'}}}", kind),
        ndfc_format("{'metadata': {'annotations': {%s}}, 'spec': {'slug': 's'}}", annotations),
        ndfc_format("{'posts': true%s}", settings),
    };
    ndfc_value *values[] = {json_new(texts[0]), json_new(texts[1]), json_new(texts[2])};
    ndfc_value *page = resource_to_page(values[0], values[1], values[2]);
    cr_assert_eq(ndfc_get_bool(page, "enabled"), expected, "%s {%s}%s", kind, annotations,
                 settings);
    ndfc_free(page);
    for (size_t i = 0; i < NDFC_COUNT(texts); i++) {
        ndfc_free(values[i]);
        free(texts[i]);
    }
}

Test(halo, the_config_overrides_an_annotation_which_overrides_the_kind)
{
    assert_enabled("Post", "", "", true);
    assert_enabled("SinglePage", "", "", false);
    assert_enabled("SinglePage", "", ", 'single_pages': true", true);
    assert_enabled("Post", "'ndfc-host/enabled': 'false'", "", false);
    assert_enabled("SinglePage", "'ndfc-host/enabled': 'True'", "", true);
    assert_enabled("Post", "'comment-ai-autopilot.nxxy335.top/ai-reply-enabled': 'false'", "",
                   false);
    assert_enabled("Post", "'ndfc-host/enabled': 'true'", ", 'disabled_pages': ['s']", false);
    assert_enabled("Post", "'ndfc-host/enabled': 'false'", ", 'enabled_pages': ['n']", true);
}

Test(halo, news_counts_from_its_approval_and_context_from_its_writing)
{
    ndfc_value *item =
        json_new("{'metadata': {'creationTimestamp': '1970-01-01T00:01:00.500000000Z'},"
                 "'spec': {'approvedTime': '1970-01-02T00:00:00Z',"
                 "'owner': {'kind': 'Email', 'name': 'admin'}}}");
    ndfc_value *news = resource_to_message(item, true);
    ndfc_value *context = resource_to_message(item, false);
    expect_fields_of(news, "{'time': 86400, 'sender_id': 'guest:admin', 'sender_name': 'guest'}");
    expect_fields_of(context, "{'time': 60.5}");
    ndfc_free(context);
    ndfc_free(news);
    ndfc_free(item);
}

/* A reply left `unknown` by one version is sent again by the next. */
Test(halo, the_name_of_a_reply_never_changes)
{
    ndfc_value *delivery = json_new("{'stream_id': 'halo:c1', 'reply_id': 'r1'}");
    char *name = resource_reply_name(delivery);
    cr_assert_str_eq(name, "ndfc-79f784c03c143674");
    free(name);
    ndfc_free(delivery);
}

static bool accepts(const char *generator)
{
    const char *page = keep_text(ndfc_format(
        "<!doctype html><html><head><script>a<b</script><meta name=generator content=Theme>"
        "<meta content='%s' name='generator'/></head>"
        "<body><meta name=generator content='Halo 1.0.0'>",
        generator));
    return version_check(page, strlen(page), NULL);
}

Test(halo, only_a_version_that_is_read_and_too_old_is_refused)
{
    const char *const old[] = {"Halo 2.21.6", "Halo 2.9.10", "Halo 2.21.0-beta.2", "Halo 1.6.1"};
    const char *const good[] = {"Halo 2.21.7",      "Halo 2.21.10", "Halo 2.100.0", "Halo 10.0.0",
                                "Halo 2.22.0-rc.1", "Halo Unknown", "Halo ",        "Hugo 0.1.0"};
    for (size_t i = 0; i < NDFC_COUNT(old); i++)
        cr_expect_not(accepts(old[i]), "%s", old[i]);
    for (size_t i = 0; i < NDFC_COUNT(good); i++)
        cr_expect(accepts(good[i]), "%s", good[i]);
    cr_expect(version_check(NULL, 0, NULL) && version_check("\xff{}", 3, NULL));
    free_kept();
}
