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

typedef struct importer {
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
} importer;

static bool check_names(const importer *importer)
{
    const char *given = importer->place->id;
    char *folded = ndfc_text_fold(given);
    bool suits = !*given || strcmp(folded, importer->id) == 0;
    free(folded);
    if (!suits)
        return ndfc_fail(importer->error,
                         "a persona's name is short and has letters, digits, - and _; try \"%s\"",
                         importer->id);
    return *ndfc_get_text(importer->card, "name") ||
           ndfc_fail(importer->error, "the card has no name; give it one with --name");
}

static bool check_vacancy(importer *importer)
{
    static const char advice[] = "choose another name with --name, or replace it with --force";
    const char *config_file = importer->place->config_file;
    importer->old_text = document_read_text(config_file, importer->error);
    ini_document *document = importer->old_text
                                 ? document_parse(importer->old_text, config_file, importer->error)
                                 : NULL;
    if (!document)
        return false;
    bool is_taken =
        document_section(document, importer->section) || !strcmp(importer->id, "default");
    document_free(document);
    struct stat found;
    importer->file_existed = lstat(importer->file, &found) == 0;
    if (importer->place->replaces)
        return true;
    if (is_taken)
        return ndfc_fail(importer->error, "there is a [%s] already; %s", importer->section, advice);
    return !importer->file_existed ||
           ndfc_fail(importer->error, "%s exists already; %s", importer->file, advice);
}

static char *edit_take(const importer *importer, ndfc_value *prompt_file)
{
    const card_place *place = importer->place;
    const char *section = importer->section;
    ndfc_value *changes =
        NDFC_LIST(config_change_take(section, "name", ndfc_share(ndfc_get(importer->card, "name"))),
                  config_change_take(section, "prompt", NULL),
                  config_change_take(section, "prompt_file", prompt_file));
    if (*place->wake_word)
        ndfc_push_take(changes,
                       config_change_take(section, "wake_word", ndfc_text(place->wake_word)));
    char *text = config_edit_text(importer->old_text, place->config_file, changes, importer->error);
    ndfc_free(changes);
    return text;
}

/* The config is checked with an empty prompt_file, since the file is not there yet. */
static bool prepare_config(importer *importer)
{
    const card_place *place = importer->place;
    char *trial = edit_take(importer, ndfc_text(""));
    if (trial)
        importer->config =
            config_parse(trial, place->config_file, place->data_dir, NULL, importer->error);
    free(trial);
    if (importer->config)
        importer->new_text = edit_take(importer, ndfc_textf("personas/%s.txt", importer->id));
    return importer->new_text != NULL;
}

static bool write_files(const importer *importer, const char *prompt)
{
    char *lines = ndfc_format("%s\n", prompt);
    bool has_prompt = paths_make_folder(importer->folder, importer->error) &&
                      config_save(importer->file, lines, importer->error);
    free(lines);
    if (has_prompt &&
        config_save(importer->place->config_file, importer->new_text, importer->error))
        return true;
    if (has_prompt && !importer->file_existed)
        unlink(importer->file);
    return false;
}

/* The persona's prompt. What its importer should know of it is set in `notes`. */
static char *noted_prompt(const ndfc_value *card, const config *config, ndfc_value *notes,
                          ndfc_error *error)
{
    ndfc_value *left_out = ndfc_list();
    ndfc_value *macros = ndfc_list();
    char *prompt = card_prompt(card, config->phrases, left_out, macros, error);
    char *warning = prompt ? config_prompt_warning(config, prompt) : NULL;
    ndfc_set_take(notes, "tokens", ndfc_int(prompt ? estimate_tokens(prompt) : 0));
    ndfc_set_take(notes, "left_out", left_out);
    ndfc_set_take(notes, "macros", macros);
    ndfc_set_take(notes, "warnings", warning ? NDFC_LIST(ndfc_text_take(warning)) : ndfc_list());
    ndfc_set_take(notes, "creator", ndfc_text(ndfc_get_text(card, "creator")));
    ndfc_set_take(notes, "creator_notes", ndfc_text(ndfc_get_text(card, "creator_notes")));
    return prompt;
}

static ndfc_value *finish(const importer *importer)
{
    ndfc_value *report = NDFC_MAP({"id", ndfc_text(importer->id)},
                                  {"name", ndfc_share(ndfc_get(importer->card, "name"))},
                                  {"prompt_file", ndfc_text(importer->file)});
    char *prompt = noted_prompt(importer->card, importer->config, report, importer->error);
    if (!prompt || !write_files(importer, prompt))
        ndfc_replace_take(&report, NULL);
    free(prompt);
    return report;
}

static ndfc_value *named_copy(const ndfc_value *card, const char *fallback_name)
{
    ndfc_value *copy = ndfc_copy(card);
    if (!*ndfc_get_text(card, "name"))
        ndfc_set_take(copy, "name", ndfc_text(fallback_name));
    return copy;
}

ndfc_value *card_import(const ndfc_value *card, const card_place *place, ndfc_error *error)
{
    importer importer = {.place = place, .card = named_copy(card, place->id), .error = error};
    char *config_file = ndfc_strdup(place->config_file);
    importer.id = card_id(*place->id ? place->id : ndfc_get_text(card, "name"));
    importer.section = ndfc_format("persona.%s", importer.id);
    importer.folder = ndfc_format("%s/personas", dirname(config_file));
    importer.file = ndfc_format("%s/%s.txt", importer.folder, importer.id);
    free(config_file);

    bool is_ready = check_names(&importer) && check_vacancy(&importer) && prepare_config(&importer);
    ndfc_value *report = is_ready ? finish(&importer) : NULL;
    config_free(importer.config);
    ndfc_free(importer.card);
    free(importer.id);
    free(importer.section);
    free(importer.folder);
    free(importer.file);
    free(importer.old_text);
    free(importer.new_text);
    return report;
}

ndfc_value *card_preview(const ndfc_value *card, const config *config, ndfc_error *error)
{
    ndfc_value *named = named_copy(card, config->bot.name);
    ndfc_value *notes = ndfc_map();
    char *prompt = noted_prompt(named, config, notes, error);
    ndfc_value *preview = NULL;
    if (prompt) {
        const char *name = ndfc_get_text(named, "name");
        char *id = card_id(name);
        char *section = ndfc_format("persona.%s", id);
        ndfc_value *changes =
            NDFC_LIST(config_change_take(section, "name", ndfc_text(name)),
                      config_change_take(section, "prompt", ndfc_text_take(prompt)));
        preview = NDFC_MAP({"id", ndfc_text_take(id)}, {"name", ndfc_text(name)},
                           {"changes", changes}, {"notes", ndfc_share(notes)});
        free(section);
    }
    ndfc_free(notes);
    ndfc_free(named);
    return preview;
}
