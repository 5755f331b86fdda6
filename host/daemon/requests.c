/* Adds every method to the control socket, and answers `status`. */
#include <stdlib.h>
#include <unistd.h>

#include "base/zone.h"
#include "daemon/parts.h"
#include "llm/client.h"

typedef struct status_request {
    const host *host;
    control_request *request;
} status_request;

/* `status` is also answered when the totals cannot be read, since it is how one learns why. */
static void answer_status(void *context, const ndfc_value *totals, const char *error,
                          const char *code)
{
    (void)error;
    (void)code;
    status_request *asked = context;
    const host *host = asked->host;
    ndfc_value *chat = host->chat ? chat_status(host->chat) : ndfc_map();
    ndfc_set_all(chat, totals);
    double uptime = (double)(clock_ticks_us(host->clock) - host->began_us) / 1e6;
    ndfc_value *answer = ndfc_map();
    ndfc_set_take(answer, "version", ndfc_text(NDFC_VERSION));
    ndfc_set_take(answer, "pid", ndfc_int(getpid()));
    ndfc_set_take(answer, "uptime_seconds", ndfc_float(uptime));
    ndfc_set_take(answer, "ready", ndfc_bool(host->state == HOST_READY));
    ndfc_set_take(answer, "config_changes", ndfc_int(host->config_changes));
    const char *zone = host->config->bot.timezone;
    ndfc_set_take(answer, "timezone", *zone ? ndfc_text(zone) : ndfc_text_take(zone_of_system()));
    ndfc_set(answer, "troubles", troubles_list(host->troubles));
    ndfc_set_take(answer, "plugins", supervisor_status(host->supervisor));
    ndfc_set_take(answer, "models", model_client_status(host->model));
    ndfc_set_take(answer, "chat", chat);
    control_answer_take(asked->request, answer);
    free(asked);
}

static void status(void *context, control_request *request, const ndfc_value *params)
{
    const host *host = context;
    status_request *asked = ndfc_alloc(sizeof *asked);
    *asked = (status_request){host, request};
    if (host->chat)
        chat_ask(host->chat, "totals", params, answer_status, asked);
    else
        answer_status(asked, NULL, NULL, NULL);
}

void requests_offer(host *host)
{
    host->chat_methods = chat_methods_offer(host->control, &host->chat);
    supervisor_offer(host->supervisor, host->control);
    settings_offer(host);
    cards_offer(host);
    model_checks_offer(host);
    private_chat_offer(host);
    control_add(host->control, "status", status, host);
}
