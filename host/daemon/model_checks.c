/* `check_model`. A check waits for each of its calls, so it runs as `ndfc-host check-model` in a
 * process of its own, which can be ended at any moment. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <ndfc/json.h>
#include <utlist.h>

#include "config/candidate.h"
#include "config/problems.h"
#include "config/variables.h"
#include "daemon/parts.h"
#include "llm/client.h"
#include "proto/prefix.h"

enum {
    MOST_CHECKS = 4,
    MOST_ASKERS = 8, /* of one check */
};

typedef struct running_check {
    uv_process_t process;
    host *host;
    ndfc_value *order; /* {task, config, env, in_effect}: the child's input */
    int output;
    control_request *askers[MOST_ASKERS];
    size_t asker_count;
    struct running_check *next;
} running_check;

/* Where a key may go */

/* The length of the URL's scheme, host and port. */
static size_t origin_size(const char *url)
{
    const char *mark = strstr(url, "://");
    const char *host = mark ? mark + strlen("://") : url;
    return (size_t)(host - url) + strcspn(host, "/?#");
}

static bool already_sends_key(const config *saved, const model_config *task)
{
    size_t size = origin_size(task->base_url);
    for (size_t i = 0; saved && i < saved->model_count; i++) {
        const model_config *model = &saved->models[i];
        if (strcmp(model->api_key, task->api_key) == 0 && origin_size(model->base_url) == size &&
            strncasecmp(model->base_url, task->base_url, size) == 0)
            return true;
    }
    return false;
}

static bool changes_give_key(const config *config, const model_config *task,
                             const ndfc_value *changes)
{
    for (size_t i = 0; i < ndfc_count(changes); i++) {
        const ndfc_value *change = ndfc_at(changes, i);
        const char *section = ndfc_get_text(change, "section");
        if (has_prefix_in_any_case(section, "model.") &&
            config_model(config, section + strlen("model.")) == task &&
            variable_is_named_by(ndfc_get_text(change, "key")) &&
            (ndfc_get(change, "secret") || ndfc_get(change, "value")))
            return true;
    }
    return false;
}

/* Someone who tries another provider, and forgets the key, must not give it the old one. */
static bool may_send_key(const host *host, const config_candidate *candidate,
                         const model_config *task, const ndfc_value *changes, ndfc_error *error)
{
    if (!*task->api_key || !*task->base_url || changes_give_key(candidate->config, task, changes))
        return true;
    config *saved = config_parse(candidate->old_text, host->config_file, NULL, NULL, NULL);
    bool is_known = already_sends_key(saved, task);
    config_free(saved);
    return is_known || ndfc_fail(error, "the stored key is for another address, so it was not sent "
                                        "to this one: enter the key that belongs here");
}

/* The file may have been edited since the host read it. */
static bool is_in_effect(const host *host, const model_config *task)
{
    const model_config *used = config_model(host->config, task->task);
    return used && strcmp(used->base_url, task->base_url) == 0 &&
           strcmp(used->model, task->model) == 0 && strcmp(used->api_key, task->api_key) == 0;
}

static ndfc_value *make_order(const host *host, const ndfc_value *params, ndfc_error *error)
{
    const ndfc_value *changes = ndfc_get(params, "changes");
    const char *name = ndfc_get_text(params, "task");
    config_candidate candidate;
    const model_config *task = NULL;
    if (candidate_make(&candidate, host->config_file, host->data_dir, changes, NULL, error)) {
        const config *config = candidate.config;
        task = config_model(config, *name ? name : config->chatter.actor_task_name);
        if (!task)
            ndfc_fail(error, "the config has no [model.%.100s]", name);
    } else if (ndfc_count(changes)) {
        /* The error may name a line that is only in the candidate, and not in the file. */
        ndfc_value *problem = problem_of_error(&candidate, changes, error->text);
        ndfc_fail(error, "%s", ndfc_get_text(problem, "text"));
        ndfc_free(problem);
    }
    ndfc_value *order = NULL;
    if (task && may_send_key(host, &candidate, task, changes, error))
        order =
            NDFC_MAP({"task", ndfc_text(task->task)}, {"config", ndfc_text(candidate.text)},
                     {"env", ndfc_text(candidate.env_text)},
                     {"in_effect", ndfc_bool(!ndfc_count(changes) && is_in_effect(host, task))});
    candidate_clear(&candidate);
    return order;
}

/* The process */

static void release(uv_handle_t *process)
{
    running_check *check = process->data;
    close(check->output);
    ndfc_free(check->order);
    free(check);
}

static ndfc_value *read_report(int output)
{
    off_t size = lseek(output, 0, SEEK_END);
    if (size <= 0)
        return NULL;
    char *text = ndfc_alloc((size_t)size + 1);
    ndfc_value *report = pread(output, text, (size_t)size, 0) == size ? ndfc_json(text) : NULL;
    free(text);
    return report;
}

static void on_exit_of(uv_process_t *process, int64_t status, int signal)
{
    running_check *check = process->data;
    ndfc_value *report = read_report(check->output);
    if (check->asker_count && ndfc_get_bool(report, "works") &&
        ndfc_get_bool(check->order, "in_effect"))
        model_client_note_working(check->host->model, ndfc_get_text(check->order, "task"));
    for (size_t i = 0; i < check->asker_count; i++) {
        if (report)
            control_answer_take(check->askers[i], ndfc_share(report));
        else
            control_refuse(check->askers[i], "the check ended early, with %s %d; see the log",
                           signal ? "signal" : "exit code", signal ? signal : (int)status);
    }
    ndfc_free(report);
    LL_DELETE(check->host->model_checks, check);
    uv_close((uv_handle_t *)process, release);
}

/* The order holds API keys, so the child reads it from an unnamed file in memory. */
static int open_input(const ndfc_value *order)
{
    int input = memfd_create("check-model", MFD_CLOEXEC);
    char *text = ndfc_json_write(order, NDFC_JSON_COMPACT);
    if (input >= 0 && pwrite(input, text, strlen(text), 0) < 0) {
        close(input);
        input = -1;
    }
    free(text);
    return input;
}

static int spawn(running_check *check, int input)
{
    char *words[] = {"ndfc-host", "check-model", "--json",
                     "--unsaved", "--config",    check->host->config_file,
                     NULL};
    uv_stdio_container_t streams[] = {
        {UV_INHERIT_FD, {.fd = input}},
        {UV_INHERIT_FD, {.fd = check->output}},
        {UV_INHERIT_FD, {.fd = STDERR_FILENO}},
    };
    const uv_process_options_t options = {
        .exit_cb = on_exit_of,
        .file = "/proc/self/exe", /* This works even after an upgrade has replaced the program. */
        .args = words,
        .flags = UV_PROCESS_DETACHED,
        .stdio = streams,
        .stdio_count = NDFC_COUNT(streams),
    };
    check->process.data = check;
    int result = uv_spawn(&check->host->loop, &check->process, &options);
    if (result != 0)
        uv_close((uv_handle_t *)&check->process, release);
    return result;
}

static running_check *start(host *host, const ndfc_value *order, ndfc_error *error)
{
    int input = open_input(order);
    int output = input < 0 ? -1 : memfd_create("report", MFD_CLOEXEC);
    int result = output < 0 ? uv_translate_sys_error(errno) : 0;
    running_check *check = NULL;
    if (output >= 0) {
        check = ndfc_alloc(sizeof *check);
        *check = (running_check){.host = host, .order = ndfc_share(order), .output = output};
        result = spawn(check, input);
    }
    if (input >= 0)
        close(input);
    if (!check || result != 0) {
        ndfc_fail(error, "cannot start the check: %s", uv_strerror(result));
        return NULL;
    }
    LL_PREPEND(host->model_checks, check);
    return check;
}

/* Requests */

/* Whoever asks for a check that is under way shares its answer, so it is paid for once. */
static void join_or_start(host *host, control_request *request, const ndfc_value *order)
{
    size_t count = 0;
    running_check *check = host->model_checks;
    for (; check && !ndfc_equal(check->order, order); check = check->next)
        count++;
    ndfc_error error;
    if (check ? check->asker_count == MOST_ASKERS : count == MOST_CHECKS) {
        ndfc_fail(&error,
                  "too many checks are under way (%d at most, each asked for %d times at most); "
                  "try again when one has ended",
                  MOST_CHECKS, MOST_ASKERS);
        control_refuse_with_code(request, NDFC_CODE_AGAIN, error.text);
        return;
    }
    if (!check)
        check = start(host, order, &error);
    if (check)
        check->askers[check->asker_count++] = request;
    else
        control_refuse(request, "%s", error.text);
}

static void check_model(void *context, control_request *request, const ndfc_value *params)
{
    host *host = context;
    if (host->state >= HOST_DRAINING) {
        control_refuse_with_code(request, NDFC_CODE_AGAIN, "the host is stopping");
        return;
    }
    ndfc_error error;
    ndfc_value *order = make_order(host, params, &error);
    if (order)
        join_or_start(host, request, order);
    else
        control_refuse(request, "%s", error.text);
    ndfc_free(order);
}

void model_checks_offer(host *host)
{
    control_add(host->control, "check_model", check_model, host);
}

void model_checks_stop(host *host)
{
    for (running_check *check = host->model_checks; check; check = check->next) {
        uv_process_kill(&check->process, SIGKILL);
        for (size_t i = 0; i < check->asker_count; i++)
            control_refuse_with_code(check->askers[i], NDFC_CODE_AGAIN, "the host is stopping");
        check->asker_count = 0;
    }
}
