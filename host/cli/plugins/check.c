/* `plugin check`: prints what check/check.h finds. */
#include <stdlib.h>

#include "base/log.h"
#include "check/check.h"
#include "cli/cli.h"
#include "cli/input.h"
#include "cli/output/display.h"
#include "proto/secret.h"

typedef struct tally {
    bool json;
    ndfc_value *findings;
    int64_t counts[CHECK_FAILED + 1];
} tally;

static const struct {
    const char *word;
    display_style style;
} results[] = {
    [CHECK_OK] = {"ok", STYLE_GOOD},
    [CHECK_WARNING] = {"warning", STYLE_WARNING},
    [CHECK_FAILED] = {"failed", STYLE_BAD},
};

static void on_found(void *context, check_result result, const char *subject, const char *detail)
{
    tally *tally = context;
    tally->counts[result]++;
    char *safe = secret_redact(detail);
    if (tally->json) {
        ndfc_push_take(tally->findings,
                       NDFC_MAP({"result", ndfc_text(results[result].word)},
                                {"subject", ndfc_text(subject)}, {"detail", ndfc_text(safe)}));
    } else {
        char *line = ndfc_format("%s: %s", subject, safe);
        display_print(stdout, results[result].style, "%-8s", results[result].word);
        display_paragraph(stdout, STYLE_PLAIN, 8, line);
        fflush(stdout);
        free(line);
    }
    free(safe);
}

static void show_output(log_level level, const char *line)
{
    (void)level;
    display_print(stderr, STYLE_FAINT, "        | %s\n", line);
}

static void conclude(const tally *tally, const ndfc_value *manifest)
{
    int64_t failures = tally->counts[CHECK_FAILED];
    if (!tally->json) {
        display_print(stdout, STYLE_STRONG, "%s %s: %s, %s\n",
                      manifest ? ndfc_get_text(manifest, "name") : "The plugin",
                      failures ? "fails" : "passes",
                      display_count(failures, "failure", "failures").text,
                      display_count(tally->counts[CHECK_WARNING], "warning", "warnings").text);
        return;
    }
    ndfc_value *report =
        NDFC_MAP({"ok", ndfc_bool(!failures)}, {"name", ndfc_share(ndfc_get(manifest, "name"))},
                 {"findings", ndfc_share(tally->findings)});
    display_json(report);
    ndfc_free(report);
}

static cli_exit run(cli_call *call)
{
    /* A config is read only if --config names it. With the operator's default config, an adapter
     * would really send the sample message. */
    config *config = input_config(call->config_file);
    if (!config)
        return CLI_MISUSED;

    log_set_sink(show_output);
    tally tally = {.json = call->json, .findings = ndfc_list()};
    ndfc_value *manifest = check_plugin(cli_argument(call, 0), config, on_found, &tally);
    conclude(&tally, manifest);
    ndfc_free(manifest);
    ndfc_free(tally.findings);
    config_free(config);
    return tally.counts[CHECK_FAILED] ? CLI_FAILED : CLI_OK;
}

const cli_command cli_plugin_check = {
    .name = "plugin check",
    .arguments = "SPEC",
    .summary = "Try a plugin with sample calls, and say what is wrong",
    .details = "Needs no running host. The plugin gets its default settings and no secrets\n"
               "unless --config is given. Each of its tools is really run once, and an\n"
               "adapter is asked to deliver to the stream PLATFORM:sample.",
    .least = 1,
    .most = 1,
    .json = true,
    .run = run,
};
