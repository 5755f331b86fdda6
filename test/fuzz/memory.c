/* A file of knowledge as it is cut into parts, and the same text as a message that the memory
 * plugin searches for or quotes. */
#include "fuzz.h"
#include "plugins/memory/line.h"
#include "plugins/memory/parts.h"
#include "plugins/memory/topic.h"

static void check_parts(const char *path, const char *bytes, size_t size)
{
    ndfc_error error;
    ndfc_value *parts = parts_of_file(path, bytes, size, &error);
    REQUIRE(!parts == (ndfc_text_valid_size(bytes, size) < size));
    for (size_t i = 0; i < ndfc_count(parts); i++) {
        size_t part_size = ndfc_size(ndfc_at(parts, i));
        REQUIRE(part_size && part_size <= PARTS_LONGEST_HEADINGS + 1 + PARTS_LONGEST_BODY);
    }
    ndfc_free(parts);
}

static void check_line_take(char *line)
{
    REQUIRE(fuzz_is_text(line) && !strpbrk(line, "\r\n"));
    free(line);
}

static void check_message(const char *text)
{
    topic_rule rule = {NDFC_LIST(ndfc_text("ha"), ndfc_text("thank you"), ndfc_text("谢谢")),
                       NDFC_LIST(ndfc_text("mia"), ndfc_text("小回"))};
    ndfc_value *message = NDFC_MAP({"text", ndfc_text(text)}, {"sender_name", ndfc_text(text)});
    ndfc_value *unreads = NDFC_LIST(ndfc_share(message), ndfc_share(message));
    char *query = topic_of(&rule, unreads, true);
    REQUIRE(fuzz_is_text(query));
    check_line_take(line_words(message, text + ndfc_text_fit(text, strlen(text) / 2)));
    check_line_take(line_speaker(message, "You"));
    free(query);
    ndfc_free(unreads);
    ndfc_free(message);
    ndfc_free(rule.names);
    ndfc_free(rule.small_talk);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    check_parts("a.txt", (const char *)data, size);
    check_parts("a.md", text, strlen(text));
    check_message(text);
    free(text);
    return 0;
}
