#include "plugins/telegram/contents.h"

#include <inttypes.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/kit/files.h"
#include "plugins/kit/incoming.h"
#include "plugins/telegram/people.h"
#include "proto/items.h"
#include "proto/prefix.h"

static ndfc_value *attachment_new(const char *kind, const char *name, const char *text)
{
    ndfc_value *attachment = kit_incoming_attachment(kind, name);
    if (text[0])
        ndfc_set_take(attachment, "text", ndfc_text(text));
    return attachment;
}

/* Files */

static bool fits(const ndfc_value *file, int64_t max_bytes)
{
    return file && max_bytes > 0 && ndfc_get_int(file, "file_size") <= max_bytes;
}

static ndfc_value *with_file_take(ndfc_value *item, const ndfc_value *file, int64_t max_bytes)
{
    if (fits(file, max_bytes)) {
        ndfc_set(item, "file_id", ndfc_get(file, "file_id"));
        ndfc_set_take(item, "max_bytes", ndfc_int(max_bytes));
    }
    return item;
}

static const ndfc_value *largest_size(const ndfc_value *sizes, int64_t max_bytes)
{
    const ndfc_value *best = NULL;
    for (size_t i = 0; i < ndfc_count(sizes); i++) {
        const ndfc_value *size = ndfc_at(sizes, i);
        if (fits(size, max_bytes) && ndfc_get_int(size, "width") >= ndfc_get_int(best, "width"))
            best = size;
    }
    return best;
}

static ndfc_value *sound_of(const ndfc_value *file, int64_t max_bytes)
{
    ndfc_buffer title = {0};
    ndfc_buffer_join(&title, " - ", ndfc_get_text(file, "performer"));
    ndfc_buffer_join(&title, " - ", ndfc_get_text(file, "title"));
    if (title.size == 0)
        ndfc_buffer_add_text(&title, ndfc_get_text(file, "file_name"));

    ndfc_value *name = ndfc_text_take(ndfc_buffer_finish(&title));
    ndfc_value *sound = attachment_new("audio", ndfc_as_text(name), "");
    ndfc_free(name);
    return with_file_take(sound, file, max_bytes);
}

/* The sender's program names the type, and calls a log or a script binary. So any small file is
 * fetched, and the host sees whether it is text. */
static ndfc_value *document_of(const ndfc_value *file, int64_t max_bytes)
{
    if (has_prefix(ndfc_get_text(file, "mime_type"), "audio/"))
        return sound_of(file, max_bytes);
    return with_file_take(attachment_new("file", ndfc_get_text(file, "file_name"), ""), file,
                          max_bytes < KIT_SMALL_FILE_BYTES ? max_bytes : KIT_SMALL_FILE_BYTES);
}

/* Cards */

static void add_each(ndfc_buffer *text, const char *heading, const ndfc_value *items)
{
    ndfc_buffer_add_text(text, heading);
    for (size_t i = 0; i < ndfc_count(items); i++)
        ndfc_buffer_join(text, i ? " / " : " ", ndfc_get_text(ndfc_at(items, i), "text"));
}

static void describe_poll(ndfc_buffer *text, const ndfc_value *poll)
{
    add_each(text, ndfc_get_text(poll, "question"), ndfc_get(poll, "options"));
}

static void describe_checklist(ndfc_buffer *text, const ndfc_value *checklist)
{
    add_each(text, ndfc_get_text(checklist, "title"), ndfc_get(checklist, "tasks"));
}

static void describe_location(ndfc_buffer *text, const ndfc_value *location)
{
    ndfc_buffer_printf(text, "%.5f, %.5f", ndfc_get_float(location, "latitude"),
                       ndfc_get_float(location, "longitude"));
}

static void describe_venue(ndfc_buffer *text, const ndfc_value *venue)
{
    ndfc_buffer_printf(text, "%s, %s, ", ndfc_get_text(venue, "title"),
                       ndfc_get_text(venue, "address"));
    describe_location(text, ndfc_get(venue, "location"));
}

static void describe_contact(ndfc_buffer *text, const ndfc_value *contact)
{
    ndfc_buffer_join(text, " ", ndfc_get_text(contact, "first_name"));
    ndfc_buffer_join(text, " ", ndfc_get_text(contact, "last_name"));
    ndfc_buffer_join(text, ", ", ndfc_get_text(contact, "phone_number"));
}

static void describe_dice(ndfc_buffer *text, const ndfc_value *dice)
{
    ndfc_buffer_printf(text, "%s %" PRId64, ndfc_get_text(dice, "emoji"),
                       ndfc_get_int(dice, "value"));
}

static void describe_story(ndfc_buffer *text, const ndfc_value *story)
{
    ndfc_value *author = people_name(ndfc_get(story, "chat"));
    ndfc_buffer_add_text(text, ndfc_as_text(author));
    ndfc_free(author);
}

static void describe_offer(ndfc_buffer *text, const ndfc_value *offer)
{
    ndfc_buffer_join(text, ": ", ndfc_get_text(offer, "title"));
    ndfc_buffer_join(text, ": ", ndfc_get_text(offer, "description"));
    ndfc_buffer_join(text, ": ", ndfc_get_text(offer, "prize_description"));
}

static ndfc_value *card_of(const ndfc_value *message)
{
    /* A venue also has `location`, so the first match counts. */
    static const struct {
        const char *name;
        void (*describe)(ndfc_buffer *text, const ndfc_value *card);
    } cards[] = {
        {"poll", describe_poll},        {"checklist", describe_checklist},
        {"venue", describe_venue},      {"location", describe_location},
        {"contact", describe_contact},  {"dice", describe_dice},
        {"story", describe_story},      {"game", describe_offer},
        {"invoice", describe_offer},    {"giveaway", describe_offer},
        {"paid_media", describe_offer},
    };
    for (size_t i = 0; i < NDFC_COUNT(cards); i++) {
        if (!ndfc_get(message, cards[i].name))
            continue;
        ndfc_buffer buffer = {0};
        cards[i].describe(&buffer, ndfc_get(message, cards[i].name));
        ndfc_value *text = ndfc_text_take(ndfc_buffer_finish(&buffer));
        ndfc_value *card = attachment_new("card", cards[i].name, ndfc_as_text(text));
        ndfc_free(text);
        return card;
    }
    return NULL;
}

/* A message holds one thing. An animation also has `document`, so the first match counts. */
static ndfc_value *attachment_of(const ndfc_value *message, int64_t max_bytes)
{
    static const char *const videos[] = {"animation", "video", "video_note"};
    for (size_t i = 0; i < NDFC_COUNT(videos); i++) {
        const ndfc_value *video = ndfc_get(message, videos[i]);
        if (video)
            return attachment_new("video", ndfc_get_text(video, "file_name"), "");
    }
    const ndfc_value *sticker = ndfc_get(message, "sticker");
    if (sticker)
        return attachment_new("sticker", ndfc_get_text(sticker, "set_name"),
                              ndfc_get_text(sticker, "emoji"));

    const ndfc_value *sound = ndfc_get(message, ndfc_get(message, "voice") ? "voice" : "audio");
    if (sound)
        return sound_of(sound, max_bytes);
    const ndfc_value *document = ndfc_get(message, "document");
    return document ? document_of(document, max_bytes) : card_of(message);
}

void contents_add(ndfc_value *post, const ndfc_value *message, int64_t max_bytes)
{
    const ndfc_value *sizes = ndfc_get(message, "photo");
    const ndfc_value *document = ndfc_get(message, "document");
    bool is_picture = kit_incoming_is_picture(ndfc_get_text(document, "mime_type"));
    if (sizes || (is_picture && fits(document, max_bytes))) {
        const ndfc_value *file = sizes ? largest_size(sizes, max_bytes) : document;
        items_push_under_take(post, "images", with_file_take(ndfc_map(), file, max_bytes));
        return;
    }
    ndfc_value *attachment = attachment_of(message, max_bytes);
    if (attachment)
        items_push_under_take(post, "attachments", attachment);
}
