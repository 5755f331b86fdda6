/* A character card from anywhere, on its way to a name and a prompt. */
#include "card/card.h"

#include "config/edit.h"
#include "fuzz.h"

static void check_name(const ndfc_value *name)
{
    char *id = card_id(ndfc_as_text(name));
    REQUIRE(*id && fuzz_is_text(id) && !strpbrk(id, "/.[]\" \n"));
    ndfc_value *changes =
        NDFC_LIST(NDFC_MAP({"section", ndfc_textf("persona.%s", id)}, {"key", ndfc_text("name")},
                           {"value", ndfc_share(name)}));
    char *text = config_edit_text("", "fuzz.ini", changes, NULL);
    REQUIRE(text);
    free(text);
    ndfc_free(changes);
    free(id);
}

static void check_card(const void *data, size_t size)
{
    ndfc_error error = {0};
    ndfc_value *card = card_read(data, size, &error);
    ndfc_value *phrases = NDFC_MAP({"card_user", ndfc_text("用户")});
    ndfc_value *notes = ndfc_list();
    char *prompt = card ? card_prompt(card, phrases, notes, notes, &error) : NULL;
    REQUIRE(prompt ? *prompt && fuzz_is_text(prompt) && strlen(prompt) <= CARD_MAX_PROMPT
                   : *error.text != '\0');
    if (card)
        check_name(ndfc_get(card, "name"));
    free(prompt);
    ndfc_free(notes);
    ndfc_free(phrases);
    ndfc_free(card);
}

/* The input is tried as a file, and as a card's name and text, where no mutation breaks the JSON.
 */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_card(data, size);
    ndfc_value *text = ndfc_text_take(fuzz_text(data, size));
    ndfc_value *card = NDFC_MAP({"name", ndfc_share(text)}, {"description", text});
    char *json = ndfc_json_write(card, NDFC_JSON_COMPACT);
    check_card(json, strlen(json));
    free(json);
    ndfc_free(card);
    return 0;
}
