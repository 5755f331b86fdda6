/* The input as a config file, and as a value that is written into one and read back. */
#include "config/document.h"
#include "config/edit.h"
#include "fuzz.h"

#define FILE_NAME "/nonexistent/ndfc.ini"

static const char *value_of(const ini_document *document, const char *section, const char *key)
{
    const ini_entry *entry = document_entry(document_section(document, section), key);
    return entry ? entry->value.text : NULL;
}

/* Each key of `left` but `edited` has the same value in `right`. */
static void check_others(const ini_document *left, const ini_document *right,
                         const ndfc_value *change)
{
    const ini_entry *edited = document_entry(
        document_section(left, ndfc_get_text(change, "section")), ndfc_get_text(change, "key"));
    for (const ini_section *section = left->sections; section; section = section->hh.next) {
        for (const ini_entry *entry = section->entries; entry; entry = entry->hh.next) {
            const char *other = value_of(right, section->name, entry->key);
            REQUIRE(entry == edited || (other && strcmp(other, entry->value.text) == 0));
        }
    }
}

static void check_edit_take(const char *text, const ini_document *before, const char *section,
                            const char *key, ndfc_value *value)
{
    ndfc_value *changes = NDFC_LIST(
        NDFC_MAP({"section", ndfc_text(section)}, {"key", ndfc_text(key)}, {"value", value}));
    ndfc_error error;
    char *edited = config_edit_text(text, FILE_NAME, changes, &error);
    ini_document *after = edited ? document_parse(edited, FILE_NAME, &error) : NULL;
    REQUIRE(edited ? after != NULL : strstr(error.text, "a change needs") != NULL);
    if (after) {
        const char *read = value_of(after, section, key);
        REQUIRE(!read == !value);
        ndfc_value *typed = ndfc_count(value) ? literal_split(read) : ndfc_text(read);
        REQUIRE(!value || ndfc_equal(typed, value));
        ndfc_free(typed);
        check_others(before, after, ndfc_at(changes, 0));
        check_others(after, before, ndfc_at(changes, 0));
    }
    document_free(after);
    free(edited);
    ndfc_free(changes);
}

static void check_value(const char *value)
{
    static const char text[] = "[bot]\r\nname = Ann # who\r\n[reply]\r\nmax_sends = 2";
    ini_document *document = document_parse(text, FILE_NAME, NULL);
    check_edit_take(text, document, "bot", "name", ndfc_text(value));
    check_edit_take(text, document, "reply", "words", NDFC_LIST(ndfc_text(value), ndfc_text("b")));
    check_edit_take(text, document, value, "name", ndfc_text("a"));
    check_edit_take(text, document, "bot", value, ndfc_text("a"));
    document_free(document);
}

static void check_file(const char *text, const ini_document *document)
{
    const ini_section *section = document->sections;
    while (section && !(*section->name && section->entries))
        section = section->hh.next;
    check_edit_take(text, document, "bot", "name", ndfc_text("two\nlines"));
    if (section) {
        check_edit_take(text, document, section->name, section->entries->key, ndfc_text("a"));
        check_edit_take(text, document, section->name, section->entries->key, NULL);
    }

    ndfc_error error = {0};
    ndfc_value *warnings = ndfc_list();
    config *config = config_parse(text, FILE_NAME, CONF_DIR, warnings, &error);
    if (config) {
        REQUIRE(config_persona(config, config->bot.persona));
        REQUIRE(config_model(config, config->chatter.actor_task_name));
        REQUIRE(config->reply.max_retries >= 0 && config->reply.max_retries <= 10);
        REQUIRE(config->limits.message_bytes > 0 && config->context.max_unread > 0);
    } else {
        REQUIRE(strstr(error.text, FILE_NAME));
    }
    config_free(config);
    ndfc_free(warnings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    ndfc_error error = {0};
    ini_document *document = document_parse(text, FILE_NAME, &error);
    if (document)
        check_file(text, document);
    else
        REQUIRE(strstr(error.text, FILE_NAME));
    document_free(document);
    check_value(text);
    free(text);
    return 0;
}
