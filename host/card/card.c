/* From a file's bytes to a card's fields. */
#include "card/card.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/media.h>
#include <ndfc/text.h>
#include <utf8proc.h>

#include "card/png.h"

enum {
    MAX_NAME = 200,
    MAX_ID = 60,
};

static bool starts_with(const char *bytes, size_t size, const char *start)
{
    return size >= strlen(start) && memcmp(bytes, start, strlen(start)) == 0;
}

static ndfc_value *read_json(const char *bytes, size_t size, ndfc_error *error)
{
    size_t mark = starts_with(bytes, size, "\ufeff") ? strlen("\ufeff") : 0;
    ndfc_value *json = NULL;
    ndfc_error cause;
    if (size > CARD_MAX_JSON)
        ndfc_fail(error, "the card's JSON is over %d MiB", CARD_MAX_JSON >> 20);
    else if (ndfc_text_valid_size(bytes, size) + 3 < size) /* A cut may split the last character. */
        ndfc_fail(error, "a card is a PNG picture or JSON in UTF-8, and this is neither");
    else if (!ndfc_json_read(bytes + mark, size - mark, &json, &cause))
        ndfc_fail(error, "the card is cut short or damaged: %s", cause.text);
    else if (!json)
        return ndfc_map();
    return json;
}

static ndfc_value *read_container(const void *bytes, size_t size, ndfc_error *error)
{
    ndfc_media media = ndfc_media_of(bytes, size);
    if (!size) {
        ndfc_fail(error, "the file is empty");
    } else if (size > CARD_MAX_SIZE) {
        ndfc_fail(error, "the file is over %d MiB", CARD_MAX_SIZE >> 20);
    } else if (strcmp(media.type, "image/png") == 0) {
        ndfc_value *text = png_card(bytes, size, error);
        ndfc_value *json = text ? read_json(ndfc_as_bytes(text), ndfc_size(text), error) : NULL;
        ndfc_free(text);
        return json;
    } else if (media.is_picture) {
        ndfc_fail(error, "this is %s, and a card is a PNG picture or JSON", media.type);
    } else if (starts_with(bytes, size, "PK\3\4")) {
        ndfc_fail(error, "this is a zip or CHARX archive; unpack it and import its card.json");
    } else {
        return read_json(bytes, size, error);
    }
    return NULL;
}

/* A copy with one `filler` for each run of characters that do not belong, and none at its ends. */
static char *squeeze(const char *text, bool (*belongs)(utf8proc_int32_t), const char *filler,
                     size_t limit)
{
    ndfc_buffer kept = {0};
    const char *gap = "";
    utf8proc_int32_t point = 0;
    for (utf8proc_ssize_t size = 0; *text; text += size) {
        size = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &point);
        if (size < 1 || kept.size + strlen(gap) + (size_t)size > limit)
            break;
        if (belongs(point))
            ndfc_buffer_printf(&kept, "%s%.*s", gap, (int)size, text);
        gap = belongs(point) || !kept.size ? "" : filler;
    }
    return ndfc_buffer_finish(&kept);
}

static bool belongs_in_name(utf8proc_int32_t point)
{
    utf8proc_category_t category = utf8proc_category(point);
    return (category < UTF8PROC_CATEGORY_ZS || category > UTF8PROC_CATEGORY_CC) && point != 0xfeff;
}

/* The categories from LU to NO are the letters, the marks and the numbers. A variation selector is
 * a mark that an emoji would leave behind. */
static bool belongs_in_id(utf8proc_int32_t point)
{
    utf8proc_category_t category = utf8proc_category(point);
    bool is_selector = point >= 0xfe00 && point <= 0xfe0f;
    return point == '_' ||
           (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO && !is_selector);
}

char *card_id(const char *name)
{
    char *folded = ndfc_text_fold(name);
    char *id = squeeze(folded, belongs_in_id, "-", MAX_ID);
    free(folded);
    if (!*id)
        ndfc_assign(&id, "character");
    return id;
}

/* Version 1 has its fields at the top. Later ones have them in `data`, and SillyTavern keeps a copy
 * of the first six at the top. Cards from before version 1 have other names for them. */
static ndfc_value *fields_of(const ndfc_value *json)
{
    static const char *const older_names[][2] = {
        {"name", "char_name"},          {"description", "char_persona"},
        {"scenario", "world_scenario"}, {"mes_example", "example_dialogue"},
        {"first_mes", "char_greeting"}, {"creator_notes", "creatorcomment"},
    };
    const ndfc_value *data = ndfc_get(json, "data");
    const ndfc_value *fields = ndfc_has(data, "name") ? data : json;
    ndfc_value *card = ndfc_type_of(fields) == NDFC_TYPE_MAP ? ndfc_copy(fields) : ndfc_map();
    for (size_t i = 0; i < NDFC_COUNT(older_names); i++)
        if (!*ndfc_get_text(card, older_names[i][0]) && ndfc_get(json, older_names[i][1]))
            ndfc_set(card, older_names[i][0], ndfc_get(json, older_names[i][1]));
    return card;
}

/* A name and a description alone would also fit a lorebook, or a package.json. */
static bool is_card(const ndfc_value *json, const ndfc_value *card)
{
    static const char *const own_fields[] = {"personality", "scenario", "first_mes", "mes_example"};
    bool fits = strstr(ndfc_get_text(json, "spec"), "chara_card") || ndfc_has(json, "char_name") ||
                (ndfc_has(card, "description") && ndfc_count(card) == 2);
    for (size_t i = 0; i < NDFC_COUNT(own_fields); i++)
        fits |= ndfc_has(card, own_fields[i]);
    return fits && ndfc_has(card, "name");
}

static void tidy_name(ndfc_value *card, const char *key)
{
    char *name = squeeze(ndfc_get_text(card, key), belongs_in_name, " ", MAX_NAME);
    ndfc_set_take(card, key, ndfc_text_take(name));
}

ndfc_value *card_read(const void *bytes, size_t size, ndfc_error *error)
{
    ndfc_value *json = read_container(bytes, size, error);
    if (!json)
        return NULL;
    ndfc_value *card = fields_of(json);
    if (is_card(json, card)) {
        tidy_name(card, "name");
        tidy_name(card, "nickname");
    } else {
        ndfc_fail(error, "this JSON is not a character card%s",
                  ndfc_has(json, "entries") ? "; it looks like a lorebook" : "");
        ndfc_replace_take(&card, NULL);
    }
    ndfc_free(json);
    return card;
}
