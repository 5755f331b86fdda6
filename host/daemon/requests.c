/* Who answers which method. */
#include <unistd.h>

#include "daemon/parts.h"
#include "llm/client.h"

static void on_chat_answer(void *context, const ndfc_value *answer, const char *error)
{
    if (error)
        control_refuse(context, "%s", error);
    else
        control_answer_take(context, ndfc_share(answer));
}

static void ask_chat(void *context, control_request *request, const ndfc_value *params)
{
    const chat_method *method = context;
    if (method->host->chat)
        chat_ask(method->host->chat, method->name, params, on_chat_answer, request);
    else
        control_refuse(request, "try again: the host is stopping");
}

static void status(void *context, control_request *request, const ndfc_value *params)
{
    (void)params;
    const host *host = context;
    double uptime = (double)(clock_ticks_us(host->clock) - host->began_us) / 1e6;
    ndfc_value *answer = ndfc_map();
    ndfc_set_take(answer, "version", ndfc_text(NDFC_VERSION));
    ndfc_set_take(answer, "pid", ndfc_int(getpid()));
    ndfc_set_take(answer, "uptime_seconds", ndfc_float(uptime));
    ndfc_set_take(answer, "ready", ndfc_bool(host->stage == HOST_READY));
    ndfc_set_take(answer, "plugins", supervisor_status(host->supervisor));
    ndfc_set_take(answer, "models", model_client_status(host->model));
    ndfc_set_take(answer, "chat", host->chat ? chat_status(host->chat) : ndfc_map());
    control_answer_take(request, answer);
}

void requests_offer(host *host)
{
    size_t count = 0;
    while (schema_methods[count].name)
        count++;
    host->chat_methods = ndfc_resize(NULL, count, sizeof(chat_method));
    for (size_t i = 0; i < count; i++) {
        host->chat_methods[i] = (chat_method){host, schema_methods[i].name};
        if (chat_has_method(schema_methods[i].name))
            control_add(host->control, schema_methods[i].name, ask_chat, &host->chat_methods[i]);
    }
    supervisor_offer(host->supervisor, host->control);
    settings_offer(host);
    control_add(host->control, "status", status, host);
}
