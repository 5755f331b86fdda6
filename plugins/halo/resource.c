#include "plugins/halo/resource.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include <ndfc/text.h>

#include "plugins/halo/html.h"
#include "plugins/kit/instant.h"
#include "plugins/kit/markdown.h"
#include "plugins/kit/url.h"
#include "proto/prefix.h"

enum {
    MAX_COMMENT_HTML = 16 * 1024,
    MAX_ARTICLE_HTML = 128 * 1024,
    MAX_ARTICLE_TEXT = 16 * 1024,
};

#define OWN_PREFIX "ndfc-"
#define OWN_SWITCH "ndfc-host/enabled"
/* Left by the comment-ai-autopilot plugin for Halo. */
#define AUTOPILOT_SWITCH "comment-ai-autopilot.nxxy335.top/ai-reply-enabled"
#define AUTOPILOT_MARK "comment-ai-autopilot.nxxy335.top/is-ai"

static const ndfc_value *spec_of(const ndfc_value *resource)
{
    return ndfc_get(resource, "spec");
}

const char *resource_name(const ndfc_value *resource)
{
    return ndfc_get_text(ndfc_get(resource, "metadata"), "name");
}

const char *resource_thread(const ndfc_value *item)
{
    const char *comment = ndfc_get_text(spec_of(item), "commentName");
    return comment[0] ? comment : resource_name(item);
}

/* Reads 2026-01-31T12:00:00.123456789Z, whose fraction may be missing. */
double resource_created(const ndfc_value *item)
{
    return kit_instant(ndfc_get_text(ndfc_get(item, "metadata"), "creationTimestamp"));
}

bool resource_is_live(const ndfc_value *item)
{
    return ndfc_get_bool(spec_of(item), "approved") &&
           !ndfc_get(ndfc_get(item, "metadata"), "deletionTimestamp");
}

/* From Halo to the host */

static bool is_ours(const char *name)
{
    return has_prefix(name, OWN_PREFIX);
}

/* A guest may type any email address, so guests get ids that no account can have. */
static ndfc_value *sender_of(const ndfc_value *owner)
{
    const char *name = ndfc_get_text(owner, "name");
    return ndfc_textf("%s:%s", ndfc_is(owner, "kind", "User") ? "user" : "guest",
                      name[0] ? name : ndfc_get_text(owner, "displayName"));
}

/* spec.creationTime comes first because an import keeps the old date there. */
static double time_of(const ndfc_value *item, bool is_news)
{
    double written = kit_instant(ndfc_get_text(spec_of(item), "creationTime"));
    double approved = kit_instant(ndfc_get_text(spec_of(item), "approvedTime"));
    if (written == 0)
        written = resource_created(item);
    return is_news && approved > written ? approved : written;
}

ndfc_value *resource_to_message(const ndfc_value *item, bool is_news)
{
    const ndfc_value *spec = spec_of(item);
    const ndfc_value *owner = ndfc_get(spec, "owner");
    bool is_other_bot = ndfc_is(ndfc_get(owner, "annotations"), AUTOPILOT_MARK, "true");
    ndfc_value *extra = NDFC_MAP({"hidden", ndfc_bool(ndfc_get_bool(spec, "hidden"))},
                                 {"other_bot", ndfc_bool(is_other_bot)});
    ndfc_value *message = NDFC_MAP(
        {"id", ndfc_text(resource_name(item))}, {"sender_id", sender_of(owner)},
        {"text", ndfc_text_take(html_to_text(ndfc_get_text(spec, "content"), MAX_COMMENT_HTML))},
        {"time", ndfc_float(time_of(item, is_news))},
        {"from_bot", ndfc_bool(is_ours(resource_name(item)))}, {"extra", extra});

    /* Without a name the host would show the id, and with it a guest's address, to the model. */
    const char *name = ndfc_get_text(owner, "displayName");
    ndfc_set_take(message, "sender_name", ndfc_text(name[0] ? name : "guest"));

    if (ndfc_get(spec, "commentName")) {
        const char *quoted = ndfc_get_text(spec, "quoteReply");
        ndfc_set_take(message, "reply_to", ndfc_text(quoted[0] ? quoted : resource_thread(item)));
        ndfc_set_take(message, "reply_to_bot", ndfc_bool(is_ours(quoted)));
    }
    return message;
}

const char *resource_quoted_name(const ndfc_value *item)
{
    return is_ours(resource_name(item)) ? "" : ndfc_get_text(spec_of(item), "quoteReply");
}

/* The words of a private reply must not reach the model as part of a public one. */
void resource_add_quote(ndfc_value *message, const ndfc_value *item, const ndfc_value *quoted)
{
    if (!resource_is_live(quoted) || strcmp(resource_thread(quoted), resource_thread(item)) != 0 ||
        (ndfc_get_bool(spec_of(quoted), "hidden") && !ndfc_get_bool(spec_of(item), "hidden")))
        return;
    ndfc_value *whole = resource_to_message(quoted, false);
    ndfc_set_take(message, "quoted",
                  NDFC_MAP({"sender_id", ndfc_share(ndfc_get(whole, "sender_id"))},
                           {"sender_name", ndfc_share(ndfc_get(whole, "sender_name"))},
                           {"text", ndfc_share(ndfc_get(whole, "text"))}));
    ndfc_free(whole);
}

ndfc_value *resource_author(const ndfc_value *article)
{
    const char *name = ndfc_get_text(spec_of(article), "owner");
    return name[0] ? ndfc_textf("user:%s", name) : NULL;
}

char *resource_article_path(const ndfc_value *comment)
{
    const ndfc_value *subject = ndfc_get(spec_of(comment), "subjectRef");
    bool is_post = ndfc_is(subject, "kind", "Post");
    if (!is_post && !ndfc_is(subject, "kind", "SinglePage"))
        return NULL;

    char *name = kit_url_escape(ndfc_get_text(subject, "name"));
    char *path = ndfc_format("/apis/api.content.halo.run/v1alpha1/%s/%s",
                             is_post ? "posts" : "singlepages", name);
    free(name);
    return path;
}

static bool is_listed(const ndfc_value *list, const ndfc_value *subject, const ndfc_value *article)
{
    return ndfc_holds_text(list, ndfc_get_text(subject, "name")) ||
           ndfc_holds_text(list, ndfc_get_text(spec_of(article), "slug"));
}

static bool is_enabled(const ndfc_value *subject, const ndfc_value *article,
                       const ndfc_value *config)
{
    if (is_listed(ndfc_get(config, "disabled_pages"), subject, article))
        return false;
    if (is_listed(ndfc_get(config, "enabled_pages"), subject, article))
        return true;

    static const char *const switches[] = {OWN_SWITCH, AUTOPILOT_SWITCH};
    const ndfc_value *annotations = ndfc_get(ndfc_get(article, "metadata"), "annotations");
    for (size_t i = 0; i < NDFC_COUNT(switches); i++) {
        const char *value = ndfc_get_text(annotations, switches[i]);
        if (value[0])
            return strcasecmp(value, "true") == 0;
    }
    return article &&
           ndfc_get_bool(config, ndfc_is(subject, "kind", "Post") ? "posts" : "single_pages");
}

ndfc_value *resource_to_page(const ndfc_value *comment, const ndfc_value *article,
                             const ndfc_value *config)
{
    const ndfc_value *subject = ndfc_get(spec_of(comment), "subjectRef");
    char *text =
        html_to_text(ndfc_get_text(ndfc_get(article, "content"), "content"), MAX_ARTICLE_HTML);
    text[ndfc_text_fit(text, MAX_ARTICLE_TEXT)] = '\0';
    return NDFC_MAP({"title", ndfc_text(ndfc_get_text(spec_of(article), "title"))},
                    {"text", ndfc_text_take(text)},
                    {"enabled", ndfc_bool(is_enabled(subject, article, config))});
}

/* From the host to Halo */

/* A digest (FNV-1a), so that any reply_id gives a name that is legal and of one letter case. */
char *resource_reply_name(const ndfc_value *delivery)
{
    char *key = ndfc_format("%s %s", ndfc_get_text(delivery, "stream_id"),
                            ndfc_get_text(delivery, "reply_id"));
    uint64_t digest = 0xcbf29ce484222325;
    for (const char *at = key; *at; at++)
        digest = (digest ^ (unsigned char)*at) * 0x100000001b3;
    free(key);
    return ndfc_format(OWN_PREFIX "%016" PRIx64, digest);
}

/* Halo shows the name of a guest as given, but that of an account from its profile. It mails every
 * answer to the guest's address, whatever allowNotification says, so by default there is none. */
static ndfc_value *owner_for(const ndfc_value *delivery, const ndfc_value *config)
{
    ndfc_value *owner =
        NDFC_MAP({"kind", ndfc_text("Email")}, {"name", ndfc_text(ndfc_get_text(config, "email"))},
                 {"displayName", ndfc_text(ndfc_get_text(delivery, "persona"))});
    const char *avatar = ndfc_get_text(config, "avatar");
    if (avatar[0])
        ndfc_set_take(owner, "annotations", NDFC_MAP({"avatar", ndfc_text(avatar)}));
    return owner;
}

ndfc_value *resource_to_reply(const ndfc_value *delivery, const ndfc_value *comment,
                              const ndfc_value *quoted, const ndfc_value *config)
{
    /* A reply to a hidden comment is hidden too. */
    bool is_hidden = ndfc_get_bool(spec_of(comment), "hidden") ||
                     ndfc_get_bool(spec_of(quoted), "hidden") ||
                     ndfc_get_bool(ndfc_get(ndfc_get(delivery, "trigger"), "extra"), "hidden");
    char *text = ndfc_text_trim(ndfc_get_text(delivery, "text"));
    ndfc_value *html = ndfc_text_take(ndfc_get_bool(delivery, "markdown") ? kit_markdown_html(text)
                                                                          : html_from_text(text));
    free(text);
    ndfc_value *spec = NDFC_MAP(
        {"commentName", ndfc_text(resource_name(comment))}, {"raw", ndfc_share(html)},
        {"content", html}, {"owner", owner_for(delivery, config)}, {"approved", ndfc_bool(true)},
        {"hidden", ndfc_bool(is_hidden)}, {"allowNotification", ndfc_bool(false)},
        {"top", ndfc_bool(false)}, {"priority", ndfc_int(0)});
    if (quoted)
        ndfc_set_take(spec, "quoteReply", ndfc_text(resource_name(quoted)));

    ndfc_value *metadata = NDFC_MAP({"name", ndfc_text_take(resource_reply_name(delivery))});
    return NDFC_MAP({"apiVersion", ndfc_text("content.halo.run/v1alpha1")},
                    {"kind", ndfc_text("Reply")}, {"metadata", metadata}, {"spec", spec},
                    {"status", ndfc_map()});
}
