/* ndfc-host persona import */
#include <stdlib.h>
#include <string.h>

#include "base/paths.h"
#include "card/card.h"
#include "card/import.h"
#include "cli/client/remote.h"
#include "cli/input.h"
#include "cli/output/display.h"

enum {
    NOTES_COLUMNS = 400
};

static ndfc_value *read_card(const char *path, ndfc_error *error)
{
    ndfc_buffer bytes = {0};
    ndfc_value *card = NULL;
    if (input_bytes(path, CARD_MAX_SIZE, &bytes, error)) {
        card = card_read(bytes.data, bytes.size, error);
        if (!card)
            ndfc_fail(error, "%s: %s", strcmp(path, "-") ? path : "the input", error->text);
    }
    free(bytes.data);
    return card;
}

static ndfc_value *import_into(const cli_call *call, const char *config_file, ndfc_error *error)
{
    char *shipped = paths_shipped_config_file();
    char *data_dir = paths_data_dir();
    card_place place = {config_file, data_dir, ndfc_get_text(call->flags, "name"),
                        ndfc_get_text(call->flags, "wake-word"),
                        ndfc_get_bool(call->flags, "force")};
    ndfc_value *card = read_card(cli_argument(call, 0), error);
    ndfc_value *report = NULL;
    if (card && strcmp(config_file, shipped) == 0)
        ndfc_fail(error, "the shipped config is not to be changed; make your own with "
                         "`ndfc-host init`, and import again");
    else if (card)
        report = card_import(card, &place, error);
    ndfc_free(card);
    free(data_dir);
    free(shipped);
    return report;
}

/* Makes a host that runs on this config read it again, by changing no setting. */
static bool tell_host(cli_call *call, const char *config_file)
{
    ndfc_value *settings =
        remote_control(call, NULL) ? remote_ask_take(call, "settings", NULL) : NULL;
    ndfc_value *answer =
        ndfc_is(settings, "file", config_file)
            ? remote_ask_take(call, "set_settings", NDFC_MAP({"changes", ndfc_list()}))
            : NULL;
    bool is_told = answer != NULL;
    ndfc_free(answer);
    ndfc_free(settings);
    return is_told;
}

static void print_line_take(const char *lead, char *text)
{
    if (*text)
        display_print(stdout, STYLE_PLAIN, "%s: %s\n", lead, text);
    free(text);
}

static void print_report(const cli_call *call, const ndfc_value *report)
{
    const char *id = ndfc_get_text(report, "id");
    const char *wake_word = ndfc_get_text(call->flags, "wake-word");
    display_print(stdout, STYLE_PLAIN,
                  "Imported %s as [persona.%s].\nIts prompt, of about %s, is in %s. Read it before "
                  "the bot does.\n",
                  ndfc_get_text(report, "name"), id,
                  display_count(ndfc_get_int(report, "tokens"), "token", "tokens").text,
                  ndfc_get_text(report, "prompt_file"));
    print_line_take("Made by", display_excerpt(ndfc_get_text(report, "creator"), NOTES_COLUMNS));
    print_line_take("Its maker's notes",
                    display_excerpt(ndfc_get_text(report, "creator_notes"), NOTES_COLUMNS));
    print_line_take("Left out", ndfc_text_join(ndfc_get(report, "left_out"), "; "));
    print_line_take("These macros stay as written",
                    ndfc_text_join(ndfc_get(report, "macros"), " "));
    display_print(stdout, STYLE_PLAIN,
                  "To use it, set `persona = %s` under [bot] or a [chat.PATTERN], or say "
                  "`/persona %s` in a chat.\n",
                  id, id);
    if (*wake_word)
        display_print(stdout, STYLE_PLAIN, "A message that starts with \"%s\" wakes it.\n",
                      wake_word);
    if (ndfc_get_bool(report, "applied"))
        puts("The running host has read the config again.");
    fflush(stdout);
    const ndfc_value *warnings = ndfc_get(report, "warnings");
    for (size_t i = 0; i < ndfc_count(warnings); i++)
        display_print(stderr, STYLE_WARNING, "warning: %s\n", ndfc_as_text(ndfc_at(warnings, i)));
}

static cli_exit run(cli_call *call)
{
    char *config_file = paths_config_file(call->config_file);
    ndfc_error error;
    ndfc_value *report = import_into(call, config_file, &error);
    if (report)
        ndfc_set_take(report, "applied", ndfc_bool(tell_host(call, config_file)));
    free(config_file);
    if (!report)
        return cli_fail("%s", error.text);
    if (call->json)
        display_json(report);
    else
        print_report(call, report);
    ndfc_free(report);
    return CLI_OK;
}

const cli_command cli_persona_import = {
    .name = "persona import",
    .arguments = "FILE",
    .summary = "Make a persona of a SillyTavern character card",
    .details = "FILE is JSON or PNG, or - for standard input. It adds a [persona.NAME] to the\n"
               "config, and writes the prompt to personas/NAME.txt beside it.",
    .least = 1,
    .most = 1,
    .flags =
        (const cli_flag[]){
            {"name", CLI_TEXT, "NAME", "The section's NAME, in place of one made from the card's"},
            {"wake-word", CLI_TEXT, "WORD", "A message that starts with this wakes it"},
            {"force", CLI_SWITCH, NULL, "Replace a persona and a prompt file of that name"},
            {0},
        },
    .json = true,
    .run = run,
};
