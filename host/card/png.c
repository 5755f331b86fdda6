/* After its signature a PNG is a row of chunks: a length, a type, the data and a checksum. The data
 * of a tEXt chunk is a keyword, a zero byte and a text, which for a card is base64. */
#include "card/png.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

enum {
    SIGNATURE_SIZE = 8,
    WORD = 4,
    HEAD_SIZE = 2 * WORD,
    FRAME_SIZE = 3 * WORD,
};

typedef struct span {
    const char *start;
    size_t size;
} span;

static void keep_first(span *found, const char *keyword, span data)
{
    size_t size = strlen(keyword) + 1;
    if (!found->start && data.size >= size && strncasecmp(data.start, keyword, size) == 0)
        *found = (span){data.start + size, data.size - size};
}

/* SillyTavern also takes base64 that lacks its padding or has the alphabet for URLs. */
static ndfc_value *decode(span text)
{
    char *digits = ndfc_alloc(text.size + WORD);
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.start[i] == '-' || text.start[i] == '_')
            digits[count++] = text.start[i] == '-' ? '+' : '/';
        else if (!strchr("= \t\r\n", text.start[i]))
            digits[count++] = text.start[i];
    }
    while (count % WORD)
        digits[count++] = '=';
    ndfc_value *bytes = ndfc_from_base64(digits);
    free(digits);
    return bytes;
}

static bool find_text(const unsigned char *bytes, size_t size, span *text, ndfc_error *error)
{
    span older = {0};
    for (size_t at = SIGNATURE_SIZE; at + FRAME_SIZE <= size;) {
        size_t length = 0;
        for (size_t i = 0; i < WORD; i++)
            length = length << 8 | bytes[at + i];
        if (length > size - at - FRAME_SIZE)
            break;
        const unsigned char *type = bytes + at + WORD;
        if (memcmp(type, "tEXt", WORD) == 0) {
            span data = {(const char *)bytes + at + HEAD_SIZE, length};
            keep_first(text, "ccv3", data);
            keep_first(&older, "chara", data);
        } else if (memcmp(type, "IEND", WORD) == 0) {
            *text = text->start ? *text : older;
            return text->start ||
                   ndfc_fail(error, "the picture holds no character card; editors and chat apps "
                                    "often remove it, so get the original file");
        }
        at += FRAME_SIZE + length;
    }
    return ndfc_fail(error, "the picture is cut short or damaged; download it again");
}

ndfc_value *png_card(const unsigned char *bytes, size_t size, ndfc_error *error)
{
    span text = {0};
    if (!find_text(bytes, size, &text, error))
        return NULL;
    ndfc_value *json = decode(text);
    if (!json)
        ndfc_fail(error, "the card in the picture is damaged: it is not base64");
    return json;
}
