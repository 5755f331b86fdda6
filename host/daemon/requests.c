/* Who answers which method. */
#include <unistd.h>

#include "daemon/parts.h"
#include "llm/client.h"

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
    host->chat_methods = chat_methods_offer(host->control, &host->chat);
    supervisor_offer(host->supervisor, host->control);
    settings_offer(host);
    control_add(host->control, "status", status, host);
}
