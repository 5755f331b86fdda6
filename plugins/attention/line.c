#include "plugins/attention/line.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

enum {
    BYTES_FOR_AN_ITEM = 64
};

/* FNV-1a */
key key_of(const char *id)
{
    key hash = *id ? 0xcbf29ce484222325 : 0;
    for (; *id; id++)
        hash = (hash ^ (unsigned char)*id) * 0x100000001b3;
    return hash;
}

static ndfc_value *details_of(const ndfc_value *message)
{
    static const char *const fields[] = {"mentions", "quoted", "reply_to_bot", "attachments",
                                         "extra"};
    ndfc_value *details = ndfc_map_sized(1);
    for (size_t i = 0; i < NDFC_COUNT(fields); i++)
        if (ndfc_count(ndfc_get(message, fields[i])) || ndfc_get_bool(message, fields[i]))
            ndfc_set(details, fields[i], ndfc_get(message, fields[i]));
    if (!ndfc_count(details))
        ndfc_replace_take(&details, NULL);
    return details;
}

line line_of(const ndfc_value *message)
{
    const char *text = ndfc_get_text(message, "text");
    name *speaker = ndfc_alloc(sizeof *speaker);
    *speaker = name_of(ndfc_get_text(message, "sender_name"));
    return (line){
        .sender = key_of(ndfc_get_text(message, "sender_id")),
        .time = ndfc_get_float(message, "time"),
        .is_bots = ndfc_get_bool(message, "from_bot"),
        .is_command = text[0] == '!' && isalpha((unsigned char)text[1]),
        .mentions_bot =
            ndfc_get_bool(message, "mentions_bot") || ndfc_get_bool(message, "reply_to_bot"),
        .has_images = ndfc_count(ndfc_get(message, "images")) > 0,
        .is_stale = true,
        .id = ndfc_strdup(ndfc_get_text(message, "id")),
        .id_key = key_of(ndfc_get_text(message, "id")),
        .reply_to = key_of(ndfc_get_text(message, "reply_to")),
        .speaker = speaker,
        .text = ndfc_share(ndfc_get(message, "text")),
        .details = details_of(message),
    };
}

void line_clear(line *line)
{
    free(line->words);
    free(line->id);
    free(line->speaker);
    ndfc_free(line->text);
    ndfc_free(line->details);
}

ndfc_value *line_message(const line *line)
{
    ndfc_value *message = NDFC_MAP({"text", ndfc_share(line->text)});
    ndfc_set_all(message, line->details);
    return message;
}

static size_t bytes_of(const ndfc_value *value)
{
    size_t bytes = value ? BYTES_FOR_AN_ITEM + ndfc_size(value) : 0;
    for (size_t i = 0; i < ndfc_count(value); i++)
        bytes += bytes_of(ndfc_at(value, i));
    return bytes;
}

/* The text counts twice, for its words. */
size_t line_bytes(const line *line)
{
    return sizeof *line + sizeof *line->speaker + strlen(line->id) + 2 * bytes_of(line->text) +
           bytes_of(line->details);
}

bool line_is_to(const line *line, key person)
{
    for (size_t i = 0; i < line->to_count; i++)
        if (line->to[i] == person)
            return true;
    return false;
}

bool line_is_to_bot(const line *line)
{
    return line->mentions_bot || line->names_bot;
}

bool line_is_from(const line *line, key person)
{
    return !line->is_bots && line->sender == person;
}
