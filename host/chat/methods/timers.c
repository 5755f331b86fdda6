/* `schedule`: sets, replaces or cancels a timer. */
#include "chat/timers/timers.h"

#include <math.h>

#include "chat/inbox/limits.h"
#include "chat/methods/methods.h"
#include "chat/timers/calendar.h"

static const double year_10000 = 253402300800;

static bool find_due(const chat *chat, const ndfc_value *params, timer_row *row, ndfc_error *error)
{
    double at = ndfc_get_float(params, FIELD_AT);
    if (ndfc_get(params, FIELD_AT) && ndfc_get(params, FIELD_CRON))
        return ndfc_fail(error, "a job has either at or cron, not both");
    if (ndfc_get(params, FIELD_CRON)) {
        row->due_ms = calendar_next_ms(row->cron, clock_now_ms(chat->clock), error);
        return row->due_ms || ndfc_fail(error, "cron \"%.100s\": %s", row->cron, error->text);
    }
    if (isnan(at) || at < 0 || at >= year_10000)
        return ndfc_fail(error, "at is %g, which is not a time in Unix seconds", at);
    row->due_ms = llround(at * SECOND_MS);
    return true;
}

void method_schedule(request *request, const ndfc_value *params)
{
    chat *chat = request->chat;
    timer_row row = {
        .plugin = ndfc_get_text(params, FIELD_NAME),
        .key = ndfc_get_text(params, FIELD_KEY),
        .stream = ndfc_get_text(params, FIELD_STREAM_ID),
        .sender = ndfc_get_text(params, FIELD_SENDER_ID),
        .cron = ndfc_get_text(params, FIELD_CRON),
        .data = ndfc_get(params, FIELD_DATA),
    };
    ndfc_error error;
    if (!limits_check_schedule(params, &error) || !find_due(chat, params, &row, &error)) {
        request_refuse(request, "%s", error.text);
        return;
    }
    ndfc_value *due = NULL;
    if (ndfc_get(params, FIELD_AT) || *row.cron) {
        chat_type type = chat_type_named(ndfc_get_text(params, FIELD_CHAT_TYPE));
        if (*row.stream)
            conversation_open(chat, row.stream, type ? type : CHAT_TYPE_PRIVATE);
        due = ndfc_float((double)timers_set(chat, &row, request->pid) / SECOND_MS);
    } else {
        timers_cancel(chat, row.plugin, row.key, request->pid);
    }
    request_answer_when_stored_take(request, NDFC_MAP({FIELD_DUE, due}));
}
