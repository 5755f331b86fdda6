#include "plugins/discord/pieces.h"

#include <sha1.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/discord/markup.h"
#include "plugins/discord/message.h"
#include "plugins/kit/cut.h"
#include "proto/prefix.h"

enum {
    MAX_UNITS = 2000,
    MAX_NONCE_SIZE = 25,
    USUAL_FILE_BYTES = 10 << 20, /* a server takes more only if it is boosted */
    CODE_INVALID_BODY = 50035,
    CODE_CANNOT_REPLY = 160002,
    CODE_AUTOMOD = 200000,
};

/* Quotations and lists count only at the start of a line. */
static bool starts_with_block(const char *text)
{
    const char *after_number = text + strspn(text, "0123456789");
    return *text == '>' || has_prefix(text, "- ") || has_prefix(text, "```") ||
           (after_number > text && has_prefix(after_number, ". "));
}

static ndfc_value *text_pieces(const ndfc_value *delivery, const char *user)
{
    size_t opening = *user ? strlen("<@> ") + strlen(user) : 0;
    ndfc_value *texts = discord_markup(ndfc_get_text(delivery, "text"),
                                       ndfc_get_bool(delivery, "markdown"), MAX_UNITS - opening);
    ndfc_value *pieces = ndfc_list();
    if (*user && (ndfc_count(texts) > 0 || ndfc_count(ndfc_get(delivery, "attachments")) > 0)) {
        const char *first = ndfc_as_text(ndfc_at(texts, 0));
        const char *gap = starts_with_block(first) ? "\n" : " ";
        ndfc_push_take(pieces, NDFC_MAP({"content", ndfc_textf("<@%s>%s%s", user, gap, first)},
                                        {"user", ndfc_text(user)}));
    }
    for (size_t i = ndfc_count(pieces); i < ndfc_count(texts); i++)
        ndfc_push_take(pieces, NDFC_MAP({"content", ndfc_share(ndfc_at(texts, i))}));
    ndfc_free(texts);
    return pieces;
}

/* The piece's words and then its files' names in brackets, or NULL if that is too long. */
static ndfc_value *with_names(const ndfc_value *piece, const ndfc_value *files)
{
    ndfc_buffer names = {0};
    for (size_t i = 0; i < ndfc_count(files); i++)
        ndfc_buffer_printf(&names, "%s[%s]", i ? " " : "",
                           ndfc_get_text(ndfc_at(files, i), "name"));
    ndfc_value *shown = discord_markup(names.data, false, MAX_UNITS);
    free(names.data);

    ndfc_buffer text = {0};
    ndfc_buffer_add_text(&text, ndfc_get_text(piece, "content"));
    ndfc_buffer_join(&text, "\n", ndfc_as_text(ndfc_at(shown, 0)));
    ndfc_free(shown);
    ndfc_value *content = ndfc_text_take(ndfc_buffer_finish(&text));
    if (kit_measure(ndfc_as_text(content), KIT_UTF16) > MAX_UNITS)
        ndfc_replace_take(&content, NULL);
    return content;
}

/* A copy of the list in which one piece has a further field. */
static void set_in_piece_take(ndfc_value **pieces, size_t index, const char *key, ndfc_value *value)
{
    ndfc_value *changed = ndfc_list();
    for (size_t i = 0; i < ndfc_count(*pieces); i++) {
        ndfc_value *piece = ndfc_copy(ndfc_at(*pieces, i));
        if (i == index)
            ndfc_set(piece, key, value);
        ndfc_push_take(changed, piece);
    }
    ndfc_replace_take(pieces, changed);
    ndfc_free(value);
}

/* They go with the last words, if those leave room for their names in case they are refused. */
static void add_files(ndfc_value **pieces, const ndfc_value *files)
{
    const ndfc_value *last = ndfc_last(*pieces);
    ndfc_value *named = with_names(last, files);
    if (!last || ndfc_has(last, "files") || !named)
        ndfc_push_take(*pieces, ndfc_map());
    set_in_piece_take(pieces, ndfc_count(*pieces) - 1, "files", ndfc_share(files));
    ndfc_free(named);
}

/* A file that may be too large goes alone, so that its refusal takes no other with it. */
static void add_attachments(ndfc_value **pieces, const ndfc_value *attachments)
{
    ndfc_value *usual = ndfc_list();
    ndfc_value *large = ndfc_list();
    for (size_t i = 0; i < ndfc_count(attachments); i++) {
        const char *name = ndfc_get_text(ndfc_at(attachments, i), "name");
        const ndfc_value *data = ndfc_get(ndfc_at(attachments, i), "data");
        ndfc_push_take(
            ndfc_size(data) > USUAL_FILE_BYTES ? large : usual,
            NDFC_MAP({"name", ndfc_text(*name ? name : "file")}, {"data", ndfc_share(data)}));
    }
    if (ndfc_count(usual) > 0)
        add_files(pieces, usual);
    for (size_t i = 0; i < ndfc_count(large); i++) {
        ndfc_value *alone = NDFC_LIST(ndfc_share(ndfc_at(large, i)));
        add_files(pieces, alone);
        ndfc_free(alone);
    }
    ndfc_free(usual);
    ndfc_free(large);
}

ndfc_value *discord_pieces(const ndfc_value *delivery, bool is_group)
{
    ndfc_value *pieces = text_pieces(delivery, is_group ? discord_id_in(delivery, "at") : "");
    add_attachments(&pieces, ndfc_get(delivery, "attachments"));
    const char *quoted = discord_id_in(delivery, "reply_to");
    if (*quoted)
        set_in_piece_take(&pieces, 0, "reply_to", ndfc_text(quoted));
    return pieces;
}

/* Sending one */

ndfc_value *discord_no_mentions(void)
{
    return NDFC_MAP({"parse", ndfc_list()});
}

ndfc_value *discord_piece_answer(const ndfc_value *piece)
{
    ndfc_value *allowed = discord_no_mentions();
    if (ndfc_get(piece, "user"))
        ndfc_set_take(allowed, "users", NDFC_LIST(ndfc_share(ndfc_get(piece, "user"))));
    ndfc_value *body = NDFC_MAP({"allowed_mentions", allowed});
    if (ndfc_get(piece, "content"))
        ndfc_set(body, "content", ndfc_get(piece, "content"));

    const ndfc_value *files = ndfc_get(piece, "files");
    ndfc_value *listed = ndfc_list();
    for (size_t i = 0; i < ndfc_count(files); i++)
        ndfc_push_take(listed,
                       NDFC_MAP({"id", ndfc_textf("%zu", i)},
                                {"filename", ndfc_share(ndfc_get(ndfc_at(files, i), "name"))}));
    if (files)
        ndfc_set(body, "attachments", listed);
    ndfc_free(listed);
    return body;
}

static ndfc_value *nonce_of(const char *reply_id, size_t index)
{
    char *name = ndfc_format("%s %zu", reply_id, index);
    char digest[SHA1_DIGEST_STRING_LENGTH];
    SHA1Data((const uint8_t *)name, strlen(name), digest);
    free(name);
    return ndfc_textf(DISCORD_NONCE_PREFIX "%.*s",
                      (int)(MAX_NONCE_SIZE - strlen(DISCORD_NONCE_PREFIX)), digest);
}

ndfc_value *discord_piece_message(const ndfc_value *piece, const char *reply_id, size_t index)
{
    ndfc_value *body = discord_piece_answer(piece);
    ndfc_set_take(body, "nonce", nonce_of(reply_id, index));
    ndfc_set_take(body, "enforce_nonce", ndfc_bool(true));
    if (ndfc_get(piece, "reply_to"))
        ndfc_set_take(body, "message_reference",
                      NDFC_MAP({"message_id", ndfc_share(ndfc_get(piece, "reply_to"))},
                               {"fail_if_not_exists", ndfc_bool(false)}));
    return body;
}

ndfc_value *discord_piece_simplify(const ndfc_value *piece, int status, int64_t code)
{
    const ndfc_value *files = ndfc_get(piece, "files");
    ndfc_value *simpler = ndfc_copy(piece);
    if (ndfc_has(piece, "reply_to") && (code == CODE_CANNOT_REPLY || code == CODE_INVALID_BODY)) {
        ndfc_unset(simpler, "reply_to");
    } else if (files && code != CODE_AUTOMOD && (status == 400 || status == 403 || status == 413)) {
        ndfc_set_take(simpler, "content", with_names(piece, files));
        ndfc_unset(simpler, "files");
    } else {
        ndfc_replace_take(&simpler, NULL);
    }
    return simpler;
}
