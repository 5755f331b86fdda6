#include "plugins/onebot/cards.h"

#include <inttypes.h>
#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "plugins/onebot/reader.h"

enum {
    MAX_SOURCE_BYTES = 64 * 1024,
    MAX_PART_BYTES = 1000,
};

static ndfc_value *card_new(const char *title, const char *description, const char *address)
{
    ndfc_value *card = NDFC_MAP({"kind", ndfc_text("card")});
    reader_set_name(card, "name", title);
    const char *news = strcmp(description, title) == 0 ? "" : description;
    ndfc_value *parts =
        NDFC_LIST(reader_shorten(news, MAX_PART_BYTES), reader_shorten(address, MAX_PART_BYTES));
    if (*news || *address)
        ndfc_set_take(card, "text", ndfc_text_take(ndfc_text_join(parts, " ")));
    ndfc_free(parts);
    return card;
}

ndfc_value *card_from_share(const ndfc_value *data)
{
    return card_new(ndfc_get_text(data, "title"), ndfc_get_text(data, "content"),
                    ndfc_get_text(data, "url"));
}

/* For what a segment names only by a service and a number. */
static ndfc_value *numbered_card(const char *title, const char *service, const ndfc_value *data)
{
    char *description = ndfc_format("%s %" PRId64, service, qq_get_number(data, "id"));
    ndfc_value *card = card_new(title, description, "");
    free(description);
    return card;
}

ndfc_value *card_from_music(const ndfc_value *data)
{
    if (*ndfc_get_text(data, "title"))
        return card_from_share(data);
    return numbered_card("music", ndfc_get_text(data, "type"), data);
}

ndfc_value *card_from_contact(const ndfc_value *data)
{
    return numbered_card("contact", ndfc_is(data, "type", "group") ? "QQ group" : "QQ user", data);
}

static double degrees(const ndfc_value *value)
{
    return ndfc_size(value) ? strtod(ndfc_as_text(value), NULL) : ndfc_as_float(value);
}

/* It also reads the details of a `json` card, whose keys differ. */
ndfc_value *card_from_location(const ndfc_value *data)
{
    const ndfc_value *longitude = ndfc_get(data, ndfc_has(data, "lon") ? "lon" : "lng");
    char *place = ndfc_format("geo:%.5f,%.5f", degrees(ndfc_get(data, "lat")), degrees(longitude));
    const char *title = reader_first_text(data, "title name");
    ndfc_value *card =
        card_new(*title ? title : "location", reader_first_text(data, "content address"), place);
    free(place);
    return card;
}

/* JSON. Each app has a layout of its own, under one key of `meta`, but the names in it recur. */

static ndfc_value *json_of(const ndfc_value *data)
{
    const ndfc_value *source = ndfc_get(data, "data");
    if (ndfc_type_of(source) == NDFC_TYPE_MAP)
        return ndfc_share(source);
    return ndfc_size(source) <= MAX_SOURCE_BYTES ? ndfc_json(ndfc_as_text(source)) : NULL;
}

static const ndfc_value *details_of(const ndfc_value *json)
{
    const ndfc_value *meta = ndfc_get(json, "meta");
    for (size_t i = 0; i < ndfc_count(meta); i++)
        if (ndfc_type_of(ndfc_at(meta, i)) == NDFC_TYPE_MAP)
            return ndfc_at(meta, i);
    return NULL;
}

static ndfc_value *card_from_details(const ndfc_value *details, const char *prompt)
{
    if (ndfc_has(details, "lat"))
        return card_from_location(details);
    /* A group's announcement is encoded, and the prompt holds its words. */
    const char *title =
        qq_get_number(details, "encode") ? "" : reader_first_text(details, "title nickname");
    const char *address = reader_first_url(details, "qqdocurl jumpUrl url");
    return card_new(*title ? title : prompt, reader_first_text(details, "desc summary contact"),
                    *address ? address : reader_first_text(details, "qqdocurl url"));
}

ndfc_value *card_from_json(const ndfc_value *data)
{
    ndfc_value *json = json_of(data);
    ndfc_value *card = card_from_details(details_of(json), reader_first_text(json, "prompt desc"));
    ndfc_free(json);
    return card;
}

ndfc_value *card_forward_id(const ndfc_value *data)
{
    ndfc_value *json = json_of(data);
    const ndfc_value *id = ndfc_get(details_of(json), "resid");
    ndfc_value *found = ndfc_is(json, "app", "com.tencent.multimsg") ? ndfc_share(id) : NULL;
    ndfc_free(json);
    return found;
}

/* XML: <msg brief="" url=""><item><title/><summary/></item></msg> */

/* Entities are left out, so nothing is read from a file and nothing grows. */
static void keep_text(ndfc_value *texts, const xmlChar *name, const xmlNode *children)
{
    ndfc_buffer text = {0};
    for (const xmlNode *child = children; child; child = child->next)
        if (child->type == XML_TEXT_NODE && child->content)
            ndfc_buffer_add_text(&text, (const char *)child->content);
    if (text.size && !ndfc_has(texts, (const char *)name))
        ndfc_set_take(texts, (const char *)name, ndfc_text_take(ndfc_text_trim(text.data)));
    free(text.data);
}

/* Keeps the first text under each name, of an element or an attribute. */
static void keep_texts(ndfc_value *texts, xmlNode *element)
{
    keep_text(texts, element->name, element->children);
    for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next)
        keep_text(texts, attribute->name, attribute->children);
    for (xmlNode *each = xmlFirstElementChild(element); each; each = xmlNextElementSibling(each))
        keep_texts(texts, each);
}

ndfc_value *card_from_xml(const ndfc_value *data)
{
    const char *source = ndfc_get_text(data, "data");
    xmlDoc *document =
        xmlReadMemory(source, (int)ndfc_text_fit(source, MAX_SOURCE_BYTES), NULL, "UTF-8",
                      XML_PARSE_RECOVER | XML_PARSE_NOCDATA | XML_PARSE_NONET | XML_PARSE_NOERROR |
                          XML_PARSE_NOWARNING);
    ndfc_value *texts = ndfc_map();
    if (xmlDocGetRootElement(document))
        keep_texts(texts, xmlDocGetRootElement(document));
    xmlFreeDoc(document);
    ndfc_value *card = card_new(reader_first_text(texts, "title brief"),
                                ndfc_get_text(texts, "summary"), ndfc_get_text(texts, "url"));
    ndfc_free(texts);
    return card;
}
