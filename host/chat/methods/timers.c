/* `schedule` and `cancel_job`: they set, replace or cancel a timer. */
#include "chat/timers/timers.h"

#include <math.h>

#include "chat/inbox/limits.h"
#include "chat/methods/methods.h"
#include "chat/timers/calendar.h"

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
    if (!limits_check_schedule(params, &error)) {
        request_refuse(request, "%s", error.text);
        return;
    }
    ndfc_value *due = NULL;
    if (ndfc_get(params, FIELD_AT) || *row.cron) {
        row.due_ms = *row.cron ? calendar_next_ms(row.cron, clock_now_ms(chat->clock))
                               : llround(ndfc_get_float(params, FIELD_AT) * SECOND_MS);
        chat_type type = chat_type_named(ndfc_get_text(params, FIELD_CHAT_TYPE));
        if (*row.stream)
            conversation_open(chat, row.stream, type ? type : CHAT_TYPE_PRIVATE);
        due = ndfc_float((double)timers_set(chat, &row, request->pid) / SECOND_MS);
    } else {
        timers_cancel(chat, row.plugin, row.key, request->pid);
    }
    request_answer_when_stored_take(request, NDFC_MAP({FIELD_DUE, due}));
}

/* A plugin may use a key again, so `if_due` tells the job that was meant from a later one. */
void method_cancel_job(request *request, const ndfc_value *params)
{
    chat *chat = request->chat;
    const char *plugin = ndfc_get_text(params, FIELD_NAME);
    const char *key = ndfc_get_text(params, FIELD_KEY);
    timer_row row = store_timer_named(chat->store, plugin, key, false);
    bool was_set = row.id != 0;
    bool has_moved = was_set && ndfc_get(params, FIELD_IF_DUE) &&
                     llround(ndfc_get_float(params, FIELD_IF_DUE) * SECOND_MS) != row.due_ms;
    timer_row_clear(&row);
    if (has_moved) {
        request_refuse(request, "the job is now due at another time, and was not cancelled");
        return;
    }
    if (was_set)
        timers_cancel(chat, plugin, key, request->pid);
    request_answer_when_stored_take(request, NDFC_MAP({"was_set", ndfc_bool(was_set)}));
}
