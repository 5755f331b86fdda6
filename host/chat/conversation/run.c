#include "chat/conversation/run.h"

#include <stdlib.h>

#include "chat/conversation/bill.h"
#include "chat/conversation/media.h"
#include "chat/conversation/spending.h"
#include "store/conversations.h"
#include "store/messages.h"

const packed_field subject_fields[] = {
    PACKED("persona", subject, persona),
    PACKED("task", subject, task),
    PACKED("unreads", subject, unreads),
    PACKED("record", subject, seq),
    PACKED("earlier_seqs", subject, earlier_seqs),
    PACKED("is_named", subject, is_named),
    PACKED("trigger", subject, trigger),
    PACKED("trigger_chosen", subject, trigger_chosen),
    {0},
};

void *run_new(size_t size, const run_kind *kind, conversation *conversation)
{
    run *run = ndfc_alloc(size);
    run->kind = kind;
    run->chat = conversation->chat;
    run->conversation = conversation;
    run->trace.conversation = conversation;
    conversation->runs[kind->lane] = run;
    return run;
}

void run_free(run *run)
{
    if (!run)
        return;
    chat *chat = run->chat;
    run->conversation->runs[run->kind->lane] = NULL;
    machine_unwind(run);
    if (run->asking)
        chat->model->cancel(chat->model, run->asking);
    store_cancel(chat->store, run->waiter);
    run->kind->clear(run);
    media_release(run);
    states_drop(&run->states);
    trace_clear(&run->trace);
    packed_clear(&run->subject, subject_fields);
    job_clear(&run->job);
    ndfc_free(run->noted_request);
    ndfc_free(run->scope.common);
    free(run);
}

static ndfc_value *supply(seam_scope *scope, const char *field)
{
    run *run = (struct run *)scope;
    if (strcmp(field, FIELD_PAGE) == 0)
        return store_page(run->chat->store, run->conversation->id);
    if (strcmp(field, FIELD_HISTORY) == 0)
        return run_history(run);
    return run->kind->supply ? run->kind->supply(run, field) : NULL;
}

void run_open(run *run, work_id work)
{
    run->scope = (seam_scope){
        .hooks = run->chat->hooks,
        .seed = (uint64_t)run->trace.seed,
        .steps = run->trace.steps,
        .began_us = run->trace.began_us,
        .supply = supply,
    };
    states_begin(&run->states, run->conversation, work, &run->scope);
    if (run->kind->lane != LANE_INTAKE)
        run->states.trace = &run->trace;
}

int64_t run_horizon(const run *run, const ndfc_value *recorded)
{
    return conversation_horizon(run->conversation, recorded);
}

void run_set_sender(run *run, const ndfc_value *message, int64_t now_ms)
{
    ndfc_replace_take(&run->scope.common, conversation_common(run->conversation, message, now_ms));
}

bool run_is_undecided(const run *run)
{
    return run->trace.outcome == OUTCOME_NONE;
}

ndfc_value *run_job_event(run *run)
{
    return ndfc_copy(run->job.event);
}

const persona_config *run_persona(const run *run)
{
    const config *config = run->chat->config;
    const persona_config *persona = config_persona(config, run->subject.persona);
    return persona ? persona : config_persona(config, conversation_persona(run->conversation));
}

/* The next turn reads a scripted message as history that the model has missed. The gate reads no
 * late one, or its verdict would depend on how quick a delivery was. */
static bool is_too_late(const run *run, const message_row *row)
{
    return row->seq > run->trace.horizon &&
           (message_is_scripted(row->message) || machine_seam((struct run *)run, EVENT_PREPROCESS));
}

/* Reads the latest rows, and enough further ones that `count` are left without those that are too
 * late. */
static message_rows read_history(const run *run, int64_t count)
{
    for (int64_t spare = 0;; spare = 2 * spare + 1) {
        message_rows rows = store_history(run->chat->store, run->conversation->id, 0,
                                          run->trace.horizon, count + spare);
        int64_t late = 0;
        for (size_t i = 0; i < rows.count; i++)
            late += is_too_late(run, &rows.items[i]);
        if (late <= spare)
            return rows;
        message_rows_clear(&rows);
    }
}

ndfc_value *run_history_from(const run *run, int64_t *first_seq)
{
    const config *config = run->chat->config;
    const ndfc_value *unreads = run->subject.unreads;
    int64_t limit = run->conversation->type == CHAT_TYPE_COMMENT ? config->context.comment_replies
                                                                 : config->context.history_messages;
    message_rows rows = read_history(run, limit + (int64_t)ndfc_count(unreads));
    ndfc_value *newest_first = ndfc_list();
    for (size_t i = rows.count; i-- > 0 && (int64_t)ndfc_count(newest_first) < limit;) {
        const ndfc_value *message = rows.items[i].message;
        if (is_too_late(run, &rows.items[i]) ||
            (!message_from_bot(message) && ndfc_find(unreads, FIELD_ID, message_id(message))))
            continue;
        ndfc_push(newest_first, message);
        *first_seq = rows.items[i].seq;
    }
    ndfc_value *latest = ndfc_list();
    for (size_t i = ndfc_count(newest_first); i-- > 0;)
        ndfc_push(latest, ndfc_at(newest_first, i));
    ndfc_free(newest_first);
    message_rows_clear(&rows);
    return latest;
}

ndfc_value *run_history(const run *run)
{
    return run_history_from(run, &(int64_t){0});
}

static void committed(void *context, const char *error)
{
    (void)error; /* A failure frees the run before its waiter is told. */
    run *run = context;
    run->waiter = NULL;
    machine_wake(run);
}

void run_await_commit(run *run)
{
    run->waiter = store_await(run->chat->store, committed, run);
    machine_wait(run);
}

static void model_has_answered(void *context, const model_answer *answer)
{
    run *run = context;
    run->asking = NULL;
    spender spender = {run->conversation, run->scope.common};
    ndfc_value *bill = spending_count(run->chat, spender, run->noted_request, answer);
    trace_describe_answer(&run->trace, run->model_step, answer, bill);
    ndfc_free(bill);
    ndfc_replace_take(&run->noted_request, NULL);
    run->answered(run, answer);
    machine_wake(run);
}

void run_ask_model_take(run *run, const char *kind, const model_request *request,
                        ndfc_value *prompt,
                        void (*answered)(struct run *run, const model_answer *answer))
{
    run->model_step = trace_step(&run->trace, kind);
    trace_describe_request_take(run->model_step, request, prompt);
    run->answered = answered;
    ndfc_replace_take(&run->noted_request, bill_note_request(request));
    /* A store that has failed is about to end this run, and the answer would be paid for in vain.
     */
    if (!store_is_spoiled(run->chat->store))
        run->asking = run->chat->model->ask(run->chat->model, request, model_has_answered, run);
    machine_wait(run);
}

run *run_behind_request(const conversation *conversation, int pid)
{
    run *found = conversation->runs[LANE_TURN];
    int64_t latest_us = -1;
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        run *run = conversation->runs[lane];
        int64_t called_us = run ? machine_called_us(run, pid) : -1;
        if (called_us > latest_us) {
            found = run;
            latest_us = called_us;
        }
    }
    return found;
}
