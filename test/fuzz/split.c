/* A model's reply, cut into the messages that a person would type. */
#include "plugins/alive/split.h"

#include "fuzz.h"

static void check_parts(const split_rules *rules, const char *text)
{
    ndfc_value *parts = split_reply(rules, text);
    REQUIRE(ndfc_count(parts) >= 1 && ndfc_count(parts) <= rules->max_parts);
    const char *rest = text;
    for (size_t i = 0; i < ndfc_count(parts); i++) {
        const char *part = ndfc_get_text(ndfc_at(parts, i), "text");
        REQUIRE(strncmp(rest, part, strlen(part)) == 0);
        rest += strlen(part);

        char *trimmed = ndfc_text_trim(part);
        REQUIRE(*trimmed || ndfc_count(parts) == 1);
        free(trimmed);
        double delay_ms = ndfc_get_float(ndfc_at(parts, i), "delay_ms");
        REQUIRE(delay_ms >= 0 && delay_ms <= (i ? rules->max_delay_ms : 0));
    }
    REQUIRE(!*rest);
    ndfc_free(parts);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const size_t most_parts[] = {1, 3, 1000};
    ndfc_value *abbreviations = NDFC_LIST(ndfc_text("dr"), ndfc_text("etc"));
    char *text = fuzz_text(data, size);
    for (size_t i = 0; i < NDFC_COUNT(most_parts); i++)
        check_parts(&(split_rules){most_parts[i], 50, 3000, abbreviations}, text);
    free(text);
    ndfc_free(abbreviations);
    return 0;
}
