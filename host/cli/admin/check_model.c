/* ndfc-host check-model */
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "base/log.h"
#include "base/paths.h"
#include "check/model_check.h"
#include "cli/cli.h"
#include "cli/input.h"
#include "cli/output/display.h"

enum {
    RESULT_COLUMNS = 8,
    CHECK_COLUMNS = 10,
    INDENT = RESULT_COLUMNS + CHECK_COLUMNS,
    MAX_ORDER_SIZE = 32 << 20,
};

static void print_finding(const ndfc_value *finding)
{
    display_style style = ndfc_is(finding, "result", "failed") ? STYLE_BAD : STYLE_WARNING;
    display_print(stdout, ndfc_is(finding, "result", "ok") ? STYLE_GOOD : style, "%-*s",
                  RESULT_COLUMNS, ndfc_get_text(finding, "result"));
    display_print(stdout, STYLE_FAINT, "%-*s", CHECK_COLUMNS, ndfc_get_text(finding, "check"));
    display_paragraph(stdout, STYLE_PLAIN, INDENT, ndfc_get_text(finding, "text"));
    if (*ndfc_get_text(finding, "advice")) {
        printf("%*s", INDENT, "");
        display_paragraph(stdout, STYLE_STRONG, INDENT, ndfc_get_text(finding, "advice"));
    }
    fflush(stdout);
}

static void print_summary(const ndfc_value *report)
{
    bool works = ndfc_get_bool(report, "works");
    display_print(stdout, works ? STYLE_GOOD : STYLE_BAD, "\n[model.%s] %s.",
                  ndfc_get_text(report, "task"), works ? "works" : "does not work as it is set");
    if (ndfc_get_int(report, "calls"))
        printf(" The check used %s in %s.",
               display_count(ndfc_get_int(report, "tokens"), "token", "tokens").text,
               display_count(ndfc_get_int(report, "calls"), "call", "calls").text);
    if (ndfc_get(report, "cost"))
        printf(" It cost %s.", display_money(ndfc_get_float(report, "cost")).text);
    putchar('\n');
}

static cli_exit refuse_task(const cli_call *call, const config *config, const char *name)
{
    ndfc_buffer tasks = {0};
    for (size_t i = 0; i < config->model_count; i++)
        ndfc_buffer_join(&tasks, ", ", config->models[i].task);
    cli_misuse(call, "the config has no [model.%s]; its tasks are %s", name, tasks.data);
    free(tasks.data);
    return CLI_MISUSED;
}

static cli_exit check(const cli_call *call, const config *config, const char *name)
{
    const model_config *task = config_model(config, name ? name : config->chatter.actor_task_name);
    if (!task)
        return refuse_task(call, config, name);
    signal(SIGPIPE, SIG_IGN);
    log_set_level(LOG_LEVEL_ERROR); /* The findings say what the client would log. */
    ndfc_value *report = model_check_run(config, task, call->json ? NULL : print_finding);
    if (call->json)
        display_json(report);
    else
        print_summary(report);
    bool works = ndfc_get_bool(report, "works");
    ndfc_free(report);
    return works ? CLI_OK : CLI_FAILED;
}

/* How a host runs the method check_model. */
static cli_exit check_unsaved(const cli_call *call, const char *file, const char *data_dir)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    ndfc_buffer input = {0};
    ndfc_error error = {"--unsaved needs a JSON object with `config` on standard input"};
    ndfc_value *order = input_bytes("-", MAX_ORDER_SIZE, &input, &error) && input.size
                            ? ndfc_json(input.data)
                            : NULL;
    config *config =
        ndfc_has(order, "config")
            ? config_parse_with_env(ndfc_get_text(order, "config"), ndfc_get_text(order, "env"),
                                    file, data_dir, NULL, &error)
            : NULL;
    if (!config)
        cli_fail("%s", error.text);
    const char *task =
        ndfc_has(order, "task") ? ndfc_get_text(order, "task") : cli_argument(call, 0);
    cli_exit code = config ? check(call, config, task) : CLI_MISUSED;
    config_free(config);
    ndfc_free(order);
    free(input.data);
    return code;
}

static cli_exit check_saved(const cli_call *call, const char *file, const char *data_dir)
{
    ndfc_value *warnings = ndfc_list();
    ndfc_error error;
    config *config = config_load(file, data_dir, warnings, &error);
    for (size_t i = 0; i < ndfc_count(warnings); i++)
        display_print(stderr, STYLE_WARNING, "warning: %s\n", ndfc_as_text(ndfc_at(warnings, i)));
    if (!config)
        cli_fail("%s", error.text);
    cli_exit code = config ? check(call, config, cli_argument(call, 0)) : CLI_MISUSED;
    config_free(config);
    ndfc_free(warnings);
    return code;
}

static cli_exit run(cli_call *call)
{
    char *file = paths_config_file(call->config_file);
    char *data_dir = paths_data_dir();
    cli_exit code = ndfc_get_bool(call->flags, "unsaved") ? check_unsaved(call, file, data_dir)
                                                          : check_saved(call, file, data_dir);
    free(data_dir);
    free(file);
    return code;
}

const cli_command cli_check_model = {
    .name = "check-model",
    .arguments = "[TASK]",
    .summary = "Try a model's key, tools, pictures and caching",
    .details = "Makes a few real calls to [model.TASK], by default the one that holds the\n"
               "conversation, and says which setting to change. It needs no running host. The\n"
               "exit code is 1 if something that this config needs does not work. A task\n"
               "that transcribes, such as speech, is sent a second of silence instead.",
    .most = 1,
    .flags =
        (const cli_flag[]){
            {"unsaved", CLI_SWITCH, NULL,
             "Take the files' texts from stdin, as JSON {config, env}"},
            {0},
        },
    .json = true,
    .run = run,
};
