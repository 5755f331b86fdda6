/* What a model writes, on its way to the chat. */
#include "speech/speech.h"

#include "fuzz.h"

static const char declarations[] =
    "[{\"function\": {\"name\": \"send_text\", \"parameters\": {\"properties\":"
    "  {\"content\": {\"type\": \"string\"}, \"at\": {}}}}},"
    " {\"function\": {\"name\": \"pass_and_wait\"}},"
    " {\"function\": {\"name\": \"roll\", \"parameters\": {\"properties\": {\"sides\": {}}}}}]";

static char *name_of(const void *context, int64_t number)
{
    (void)context;
    return number < 3 ? ndfc_strdup(number == 1 ? "Ada" : "小林") : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint64_t choice = fuzz_choice(data, size);
    ndfc_value *people = ndfc_json("[{\"sender_name\": \"Ada\"}, {}]");
    ndfc_value *tools = ndfc_json(
        "[{\"name\": \"send_text\"}, {\"name\": \"pass_and_wait\"}, {\"name\": \"roll\"}]");
    speech_setting setting = {
        .name = "Neo",
        .you = "You",
        .marker = choice & 1 ? "[waiting]" : "",
        .question = "[08:00] Ada (#m1): hello",
        .notes = "You are in a cheerful mood today.",
        .note_mark = "[note]",
        .people = people,
        .tools = tools,
        .declarations = declarations,
        .max_repeats = (int64_t)(choice >> 8) % 4,
        .max_chars = (int64_t)(choice >> 16) % 200,
        .heads = "Ann@1 (#m1): \n",
        .name_of = choice & 4 ? name_of : NULL,
    };
    char *text = fuzz_text(data, size);
    char *trimmed = ndfc_text_trim(text);
    speech speech = speech_read(text, choice & 2, &setting);

    REQUIRE(fuzz_is_text(speech.text));
    REQUIRE(speech.changes || strcmp(speech.text, trimmed) == 0);
    REQUIRE(!setting.max_chars || (int64_t)ndfc_text_length(speech.text) <= setting.max_chars);
    REQUIRE(!speech.calls || !*speech.text);
    for (size_t i = 0; i < ndfc_count(speech.calls); i++)
        REQUIRE(ndfc_type_of(ndfc_get(ndfc_at(speech.calls, i), "args")) == NDFC_TYPE_MAP);

    speech_clear(&speech);
    free(trimmed);
    free(text);
    ndfc_free(tools);
    ndfc_free(people);
    return 0;
}
