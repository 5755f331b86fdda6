/* From a card's fields to one prompt. */
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "base/plain_text.h"
#include "card/card.h"
#include "card/macros.h"
#include "proto/prefix.h"

typedef struct writer {
    ndfc_buffer prompt;
    const ndfc_value *phrases;
    macro_values macros;
    bool is_too_long;
} writer;

/* Adds a paragraph. `phrase` names the wording around it, or is NULL for none. */
static void add_part(writer *writer, const char *phrase, const char *text)
{
    if (writer->is_too_long)
        return;
    char *resolved = macros_resolve(text, &writer->macros);
    bool fits = strlen(resolved) <= CARD_MAX_PROMPT;
    ndfc_value *values = NDFC_MAP({"text", fits ? ndfc_text_take(plain_text(resolved)) : NULL});
    if (*ndfc_get_text(values, "text")) {
        char *part =
            ndfc_render(phrase ? ndfc_get_text(writer->phrases, phrase) : "{text}", values);
        ndfc_buffer_join(&writer->prompt, "\n\n", part);
        free(part);
    }
    writer->is_too_long = !fits || writer->prompt.size > CARD_MAX_PROMPT;
    ndfc_free(values);
    free(resolved);
}

typedef struct lore {
    double order;
    size_t index;
    const char *text;
} lore;

static int by_order(const void *left, const void *right)
{
    const lore *one = left;
    const lore *other = right;
    if (one->order != other->order)
        return one->order < other->order ? -1 : 1;
    return one->index < other->index ? -1 : 1;
}

/* An entry's text follows its decorators, the lines that start with @@. Two of those overrule
 * `constant`. SillyTavern sets `use_regex` on every entry, so that has no say. */
static const char *read_entry(const ndfc_value *entry, bool *is_constant)
{
    const char *text = ndfc_get_text(entry, "content");
    *is_constant = ndfc_get_bool(entry, "constant");
    for (text += strspn(text, "\r\n"); has_prefix(text, "@@"); text += strspn(text, "\r\n")) {
        size_t size = strcspn(text, " \r\n");
        if (size == strlen("@@activate") && strncmp(text, "@@activate", size) == 0)
            *is_constant = true;
        if (size == strlen("@@dont_activate") && strncmp(text, "@@dont_activate", size) == 0)
            *is_constant = false;
        text += strcspn(text, "\r\n");
    }
    return text;
}

/* Adds the entries that always apply, and returns how many others are switched on. */
static size_t add_lore(writer *writer, const ndfc_value *entries)
{
    lore *constants = ndfc_resize(NULL, ndfc_count(entries) + 1, sizeof *constants);
    size_t count = 0;
    size_t others = 0;
    for (size_t i = 0; i < ndfc_count(entries); i++) {
        const ndfc_value *entry = ndfc_at(entries, i);
        bool is_constant = false;
        const char *text = read_entry(entry, &is_constant);
        if (!*text || (ndfc_get(entry, "enabled") && !ndfc_get_bool(entry, "enabled")))
            continue;
        if (is_constant)
            constants[count++] = (lore){ndfc_get_float(entry, "insertion_order"), i, text};
        else
            others++;
    }
    qsort(constants, count, sizeof *constants, by_order);
    for (size_t i = 0; i < count; i++)
        add_part(writer, NULL, constants[i].text);
    free(constants);
    return others;
}

static void note_count(ndfc_value *left_out, size_t count, const char *one, const char *many)
{
    if (count)
        ndfc_push_take(left_out, ndfc_textf("%zu %s", count, count == 1 ? one : many));
}

static void add_fields(writer *writer, const ndfc_value *card, ndfc_value *left_out)
{
    const ndfc_value *extensions = ndfc_get(card, "extensions");
    const ndfc_value *entries = ndfc_get(ndfc_get(card, "character_book"), "entries");
    add_part(writer, NULL, ndfc_get_text(card, "system_prompt"));
    add_part(writer, NULL, ndfc_get_text(card, "description"));
    add_part(writer, "card_personality", ndfc_get_text(card, "personality"));
    add_part(writer, "card_scenario", ndfc_get_text(card, "scenario"));
    size_t keyed = add_lore(writer, entries);
    add_part(writer, "card_examples", ndfc_get_text(card, "mes_example"));
    add_part(writer, NULL, ndfc_get_text(ndfc_get(extensions, "depth_prompt"), "prompt"));
    add_part(writer, NULL, ndfc_get_text(card, "post_history_instructions"));

    /* A greeting sets a scene for one reader, so it goes in only if the card has nothing else. */
    const char *greeting = ndfc_get_text(card, "first_mes");
    size_t greetings = (*greeting && writer->prompt.size) +
                       ndfc_count(ndfc_get(card, "alternate_greetings")) +
                       ndfc_count(ndfc_get(card, "group_only_greetings"));
    if (!writer->prompt.size)
        add_part(writer, "card_examples", greeting);

    note_count(left_out, greetings, "greeting", "greetings");
    note_count(left_out, keyed, "lorebook entry that needs a keyword",
               "lorebook entries that need a keyword");
    note_count(left_out, ndfc_count(ndfc_get(card, "assets")), "picture or other asset",
               "pictures or other assets");
    note_count(left_out,
               ndfc_count(ndfc_get(extensions, "regex_scripts")) +
                   ndfc_count(ndfc_get(ndfc_get(extensions, "tavern_helper"), "scripts")),
               "script", "scripts");
    if (!entries && *ndfc_get_text(extensions, "world"))
        ndfc_push_take(left_out, ndfc_text("a lorebook that the card names but does not hold"));
}

char *card_prompt(const ndfc_value *card, const ndfc_value *phrases, ndfc_value *left_out,
                  ndfc_value *macros, ndfc_error *error)
{
    const char *nickname = ndfc_get_text(card, "nickname");
    writer writer = {.phrases = phrases,
                     .macros = {.character = *nickname ? nickname : ndfc_get_text(card, "name"),
                                .user = ndfc_get_text(phrases, "card_user"),
                                .unknown = macros}};
    add_fields(&writer, card, left_out);
    if (writer.prompt.size && writer.macros.named_user)
        add_part(&writer, NULL, ndfc_get_text(phrases, "card_user_note"));
    if (writer.is_too_long)
        ndfc_fail(error, "the card's prompt would be over the limit of 1 MiB");
    else if (!writer.prompt.size)
        ndfc_fail(error, "the card says nothing of its character that could go into a prompt");
    else
        return ndfc_buffer_finish(&writer.prompt);
    free(writer.prompt.data);
    return NULL;
}
