#include "card/import.h"

#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ndfc/text.h>

#include "base/characters.h"
#include "base/paths.h"
#include "card/card.h"
#include "config/document.h"
#include "config/edit.h"

typedef struct import {
    const card_place *place;
    ndfc_value *card;
    char *id;
    char *section;
    char *folder;
    char *file;
    char *old_text; /* of the config */
    char *new_text;
    bool file_existed;
    config *config;
    ndfc_error *error;
} import;

static bool check_names(const import *import)
{
    const char *given = import->place->id;
    char *folded = ndfc_text_fold(given);
    bool suits = !*given || strcmp(folded, import->id) == 0;
    free(folded);
    if (!suits)
        return ndfc_fail(import->error,
                         "a persona's name is short and has letters, digits, - and _; try \"%s\"",
                         import->id);
    return *ndfc_get_text(import->card, "name") ||
           ndfc_fail(import->error, "the card has no name; give it one with --name");
}

static bool check_vacancy(import *import)
{
    static const char advice[] = "choose another name with --name, or replace it with --force";
    const char *config_file = import->place->config_file;
    import->old_text = document_read_text(config_file, import->error);
    ini_document *document =
        import->old_text ? document_parse(import->old_text, config_file, import->error) : NULL;
    if (!document)
        return false;
    bool is_taken = document_section(document, import->section) || !strcmp(import->id, "default");
    document_free(document);
    struct stat found;
    import->file_existed = lstat(import->file, &found) == 0;
    if (import->place->replaces)
        return true;
    if (is_taken)
        return ndfc_fail(import->error, "there is a [%s] already; %s", import->section, advice);
    return !import->file_existed ||
           ndfc_fail(import->error, "%s exists already; %s", import->file, advice);
}

static ndfc_value *change_take(const import *import, const char *key, ndfc_value *value)
{
    return NDFC_MAP({"section", ndfc_text(import->section)}, {"key", ndfc_text(key)},
                    {"value", value});
}

static char *edit_take(const import *import, ndfc_value *prompt_file)
{
    const card_place *place = import->place;
    ndfc_value *changes = NDFC_LIST(
        change_take(import, "name", ndfc_share(ndfc_get(import->card, "name"))),
        change_take(import, "prompt", NULL), change_take(import, "prompt_file", prompt_file));
    if (*place->wake_word)
        ndfc_push_take(changes, change_take(import, "wake_word", ndfc_text(place->wake_word)));
    char *text = config_edit_text(import->old_text, place->config_file, changes, import->error);
    ndfc_free(changes);
    return text;
}

/* The config is checked with an empty prompt_file, since the file is not there yet. */
static bool prepare_config(import *import)
{
    const card_place *place = import->place;
    char *trial = edit_take(import, ndfc_text(""));
    if (trial)
        import->config =
            config_parse(trial, place->config_file, place->data_dir, NULL, import->error);
    free(trial);
    if (import->config)
        import->new_text = edit_take(import, ndfc_textf("personas/%s.txt", import->id));
    return import->new_text != NULL;
}

static bool write_files(const import *import, const char *prompt)
{
    char *lines = ndfc_format("%s\n", prompt);
    bool has_prompt = paths_make_folder(import->folder, import->error) &&
                      config_save(import->file, lines, import->error);
    free(lines);
    if (has_prompt && config_save(import->place->config_file, import->new_text, import->error))
        return true;
    if (has_prompt && !import->file_existed)
        unlink(import->file);
    return false;
}

static ndfc_value *finish(const import *import)
{
    const ndfc_value *card = import->card;
    ndfc_value *left_out = ndfc_list();
    ndfc_value *macros = ndfc_list();
    char *prompt = card_prompt(card, import->config->phrases, left_out, macros, import->error);
    ndfc_value *report = NULL;
    if (prompt && write_files(import, prompt)) {
        char *warning = config_prompt_warning(import->config, prompt);
        report = NDFC_MAP(
            {"id", ndfc_text(import->id)}, {"name", ndfc_share(ndfc_get(card, "name"))},
            {"prompt_file", ndfc_text(import->file)}, {"tokens", ndfc_int(estimate_tokens(prompt))},
            {"left_out", ndfc_share(left_out)}, {"macros", ndfc_share(macros)},
            {"warnings", warning ? NDFC_LIST(ndfc_text_take(warning)) : ndfc_list()},
            {"creator", ndfc_text(ndfc_get_text(card, "creator"))},
            {"creator_notes", ndfc_text(ndfc_get_text(card, "creator_notes"))});
    }
    free(prompt);
    ndfc_free(macros);
    ndfc_free(left_out);
    return report;
}

ndfc_value *card_import(const ndfc_value *card, const card_place *place, ndfc_error *error)
{
import import = {.place = place, .card = ndfc_copy(card), .error = error };
    if (!*ndfc_get_text(card, "name"))
        ndfc_set_take(import.card, "name", ndfc_text(place->id));
    char *config_file = ndfc_strdup(place->config_file);
    import.id = card_id(*place->id ? place->id : ndfc_get_text(card, "name"));
    import.section = ndfc_format("persona.%s", import.id);
    import.folder = ndfc_format("%s/personas", dirname(config_file));
    import.file = ndfc_format("%s/%s.txt", import.folder, import.id);
    free(config_file);

    bool is_ready = check_names(&import) && check_vacancy(&import) && prepare_config(&import);
    ndfc_value *report = is_ready ? finish(&import) : NULL;
    config_free(import.config);
    ndfc_free(import.card);
    free(import.id);
    free(import.section);
    free(import.folder);
    free(import.file);
    free(import.old_text);
    free(import.new_text);
    return report;
}
