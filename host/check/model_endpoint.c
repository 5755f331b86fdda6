/* The first check: whether the endpoint answers at all, and if not, whether it does with another
 * `api` or another ending of `base_url`. The scheme, host and port never change, so the key goes
 * only where the config sends it. */
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "check/model_check.h"
#include "llm/apis/api.h"

static const probe_answer *greet(const model_check *check, const model_config *settings)
{
    ndfc_value *messages =
        NDFC_LIST(model_check_message_take("user", ndfc_text("Answer with one word: ready.")));
    probe_aim(check->probe, settings);
    const probe_answer *answer = probe_ask(check->probe, messages, NULL);
    ndfc_free(messages);
    return answer;
}

/* Other settings */

static size_t size_without(const char *url, size_t size, const char *ending)
{
    size_t length = strlen(ending);
    bool ends = size > length && strncmp(url + size - length, ending, length) == 0;
    bool is_host = ends && url[size - length - 1] == '/' && url[size - length - 2] == ':';
    return ends && !is_host ? size - length : size;
}

/* The URL as given, and then its root with /v1 and without, where those differ from it. */
static ndfc_value *likely_urls(const char *given)
{
    static const char *const routes[] = {"/chat/completions", "/messages", "/responses", "/v1"};
    size_t size = strcspn(given, "?");
    const char *query = given + size;
    while (size_without(given, size, "/") < size)
        size--;
    ndfc_value *urls = NDFC_LIST(ndfc_textf("%.*s%s", (int)size, given, query));
    for (size_t i = 0; i < NDFC_COUNT(routes); i++)
        size = size_without(given, size, routes[i]);
    for (int versioned = 1; versioned >= 0; versioned--) {
        char *url = ndfc_format("%.*s%s%s", (int)size, given, versioned ? "/v1" : "", query);
        if (!ndfc_holds_text(urls, url))
            ndfc_push_take(urls, ndfc_text(url));
        free(url);
    }
    return urls;
}

/* "Set base_url = ... and api = ...", for what the probe is aimed at. */
static char *describe_change(const model_check *check, const char *api, bool has_moved)
{
    ndfc_value *status = probe_status(check->probe);
    bool is_other_api = strcasecmp(api, check->task->api) != 0;
    ndfc_buffer advice = {0};
    ndfc_buffer_add_text(&advice, "Set ");
    if (has_moved)
        ndfc_buffer_printf(&advice, "base_url = %s%s", ndfc_get_text(status, "base_url"),
                           is_other_api ? " and " : "");
    if (is_other_api)
        ndfc_buffer_printf(&advice, "api = %s", api);
    ndfc_buffer_printf(&advice, " in [model.%s]", check->task->task);
    ndfc_free(status);
    return advice.data;
}

typedef struct search {
    fault first;     /* with the settings as they are */
    char *answering; /* the change with which it answers */
    char *locked;    /* the change of URL with which it gets as far as refusing the key */
} search;

static void try_api(model_check *check, const char *api, search *search)
{
    /* A refused key may be in the wrong API's header, but the address was good enough. */
    size_t count = search->first.blames_key ? 1 : ndfc_count(check->urls);
    bool is_own_api = strcasecmp(api, check->task->api) == 0;
    for (size_t i = is_own_api ? 1 : 0; i < count && !search->answering; i++) {
        model_config settings = *check->task;
        settings.api = api;
        settings.base_url = ndfc_as_text(ndfc_at(check->urls, i));
        const probe_answer *answer = greet(check, &settings);
        if (answer->outcome == MODEL_ANSWERED)
            search->answering = describe_change(check, api, i > 0);
        else if (answer->fault.blames_key && is_own_api && !search->locked)
            search->locked = describe_change(check, api, i > 0);
    }
}

static search try_other_settings(model_check *check, fault first)
{
    search search = {first};
    check->urls = likely_urls(check->task->base_url);
    try_api(check, check->task->api, &search);
    for (size_t i = 0; api_at(i); i++)
        if (strcasecmp(api_at(i)->name, check->task->api) != 0)
            try_api(check, api_at(i)->name, &search);
    return search;
}

/* Findings */

/* The advice for a failure that no other address or API can mend, or else NULL. */
static const char *certain_advice(const probe_answer *answer)
{
    if (answer->usage && answer->fault.status)
        return "It was reached, but broke off its answer. Try again later.";
    if (answer->usage)
        return "It was reached, but wrote nothing. Raise max_tokens: reasoning counts towards it.";
    bool may_be_wrong_header = answer->fault.status && answer->fault.blames_key;
    return may_be_wrong_header ? NULL : model_check_usual_advice(&answer->fault);
}

static void report_refused_key(model_check *check, const char *error)
{
    model_check_find(check, "key", FINDING_FAILED, MODEL_CHECK_KEY_ADVICE,
                     *check->task->api_key ? "It refuses the key: %s"
                                           : "It wants a key, and none is set: %s",
                     error);
}

static void report_search(model_check *check, const search *search, const char *error)
{
    char *advice = NULL;
    if (search->answering)
        advice = ndfc_format("%s. With that it answers, and the checks below use it.",
                             search->answering);
    else if (search->locked)
        advice =
            ndfc_format("%s, and check api_key_env: there it refuses the key.", search->locked);
    else if (search->first.status >= 500)
        advice = ndfc_strdup("The fault is the server's. See its log, or try again later.");
    else
        advice = ndfc_format("Check model (now \"%s\"), base_url and extra_body. No other api "
                             "helps, nor adding or removing /v1.",
                             check->task->model);
    model_check_find(check, "endpoint", FINDING_FAILED, advice, "It does not answer: %s", error);
    free(advice);
}

static bool explain_failure(model_check *check, const probe_answer *answer)
{
    if (certain_advice(answer)) {
        model_check_find(check, "endpoint", FINDING_FAILED, certain_advice(answer),
                         "It does not answer: %s", answer->fault.reason.text);
        return false;
    }
    search search = try_other_settings(check, answer->fault);
    const char *error = search.first.reason.text;
    bool answers = search.answering != NULL;
    if (!answers && search.first.blames_key)
        report_refused_key(check, error);
    else
        report_search(check, &search, error);
    free(search.answering);
    free(search.locked);
    return answers;
}

static void report_answer(model_check *check, const probe_answer *answer)
{
    ndfc_value *status = probe_status(check->probe);
    if (*answer->text)
        model_check_find(check, "endpoint", FINDING_OK, NULL,
                         "%s answers in %.1f s, with api = %s.", ndfc_get_text(status, "base_url"),
                         answer->seconds, check->task->api);
    else
        model_check_find(check, "endpoint", FINDING_FAILED,
                         "Raise max_tokens, or set model to one that is made for chat.",
                         "%s answers, but with no text.", ndfc_get_text(status, "base_url"));
    ndfc_free(status);
}

bool model_check_endpoint(model_check *check)
{
    if (!*check->task->base_url) {
        model_check_find(check, "endpoint", FINDING_FAILED, "Set base_url and model.",
                         "None is set, so the offline rehearsal answers.");
        return false;
    }
    const probe_answer *answer = greet(check, check->task);
    if (answer->fault.status >= 500) /* If it has passed, another api would get the credit. */
        answer = greet(check, check->task);
    if (answer->outcome == MODEL_ANSWERED)
        report_answer(check, answer);
    else if (!explain_failure(check, answer))
        return false;
    model_check_find(check, "key", FINDING_OK, NULL,
                     *check->task->api_key ? "It takes the key."
                                           : "None is set, and it needs none.");
    return true;
}
