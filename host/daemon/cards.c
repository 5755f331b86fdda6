/* `read_card`: the persona that a character card would become. */
#include "card/card.h"
#include "card/import.h"
#include "daemon/parts.h"

static void read_card(void *context, control_request *request, const ndfc_value *params)
{
    const host *host = context;
    const ndfc_value *data = ndfc_get(params, "data");
    ndfc_error error;
    ndfc_value *card = card_read(ndfc_as_bytes(data), ndfc_size(data), &error);
    ndfc_value *preview = card ? card_preview(card, host->config, &error) : NULL;
    if (preview)
        control_answer_take(request, preview);
    else
        control_refuse(request, "%s", error.text);
    ndfc_free(card);
}

void cards_offer(host *host)
{
    control_add(host->control, "read_card", read_card, host);
}
