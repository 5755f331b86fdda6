#include "chat/prompt/summary_use.h"

#include <string.h>

#include <ndfc/text.h>

#include "chat/conversation/retention.h"
#include "chat/prompt/briefing.h"
#include "chat/prompt/pieces.h"
#include "chat/prompt/window.h"
#include "llm/message.h"
#include "store/conversations.h"

enum {
    MAX_BATCHES = 4
};

/* Both are shares of the context's room. Once it is `nearly_full`, the oldest passages that take
 * `queued_ahead` are queued. A trim removes a little more than half, so as a rule the summary
 * already covers what it removes. */
static const double nearly_full = 0.8;
static const double queued_ahead = 0.6;

/* Queuing */

/* If too many batches wait, the second oldest is dropped, since the model may have the oldest. */
static void queue(run *run, int64_t first, int64_t end)
{
    conversation *conversation = run->conversation;
    summary *summary = &conversation->summary;
    first = first > summary->queued_end ? first : summary->queued_end;
    if (first >= end)
        return;
    ndfc_value *batches = ndfc_list();
    for (size_t i = 0; i < ndfc_count(summary->batches); i++) {
        if (i == 1 && ndfc_count(summary->batches) >= MAX_BATCHES)
            trace_note(&run->trace, "The summary is too far behind, so it will lack a part.");
        else
            ndfc_push(batches, ndfc_at(summary->batches, i));
    }
    ndfc_push_take(batches, NDFC_MAP({"first", ndfc_int(first)}, {"end", ndfc_int(end)},
                                     {"withheld", ndfc_share(conversation->session.withheld)}));
    ndfc_replace_take(&summary->batches, batches);
    summary->queued_end = end;
}

/* Queues whole exchanges, and never the latest one. */
static void queue_ahead(run *run, double share)
{
    const context *context = &run->conversation->context;
    int64_t tokens = 0;
    size_t bytes = 0;
    int64_t end = 0;
    for (const passage *each = context->passages; each < context->passages + context->count;
         each++) {
        if (each->role == PASSAGE_USER) {
            end = each->number;
            if (window_share_of(tokens, bytes, run->chat->config) >= share)
                break;
        }
        tokens += each->tokens;
        bytes += ndfc_size(each->json);
    }
    queue(run, context->first, end);
}

static ndfc_value *as_late(const ndfc_value *batch)
{
    ndfc_value *late = ndfc_copy(batch);
    ndfc_set_take(late, "is_late", ndfc_bool(true));
    return late;
}

void summary_note_trim(run *run, int64_t first)
{
    conversation *conversation = run->conversation;
    summary *summary = &conversation->summary;
    if (!summary_share(conversation))
        return;
    queue(run, first, conversation->context.first);
    if (!summary->is_outdated)
        summary->shown = summary->latest;
    if (summary->batches)
        ndfc_replace_take(&summary->batches, ndfc_transform(summary->batches, as_late));
    trace_note(&run->trace, summary->batches ? "The summary of what has left is yet to be made."
                                             : "A summary stands in for what has left.");
}

/* The prompt */

/* A replay asks for no summary, and is given the one that the original request had. */
static void show_recorded(conversation *conversation, const char *recorded)
{
    summary *summary = &conversation->summary;
    ndfc_value *row = summary_read(conversation->chat->store, conversation->id, summary->latest);
    if (recorded && !ndfc_is(row, "content", recorded)) {
        ndfc_replace_take(&row, NDFC_MAP({"content", ndfc_text(recorded)}));
        summary_write(conversation, row);
    }
    summary->shown = recorded ? summary->latest : 0;
    ndfc_free(row);
}

void summary_prepare(run *run, double room)
{
    conversation *conversation = run->conversation;
    chat_replayer *replayer = run->chat->replayer;
    if (!summary_share(conversation)) {
        ndfc_assign(&run->briefing->summary, NULL);
        return;
    }
    if (window_share(&conversation->context, run->chat->config) > room * nearly_full)
        queue_ahead(run, room * queued_ahead);
    if (replayer)
        show_recorded(conversation, replayer->recorded_summary(replayer));
    ndfc_value *row = summary_read(run->chat->store, conversation->id, conversation->summary.shown);
    ndfc_assign(&run->briefing->summary, optional_text(row, "content"));
    ndfc_free(row);
}

bool summary_drop(run *run)
{
    if (!run->briefing->summary)
        return false;
    summary_forget(run->conversation);
    return true;
}

static ndfc_value *content_after(const char *text, const ndfc_value *content)
{
    if (ndfc_type_of(content) != NDFC_TYPE_LIST)
        return ndfc_textf("%s\n\n%s", text, ndfc_as_text(content));
    ndfc_value *parts = ndfc_list();
    for (size_t i = 0; i < ndfc_count(content); i++) {
        ndfc_value *part = ndfc_copy(ndfc_at(content, i));
        if (i == 0)
            ndfc_set_take(part, "text", ndfc_textf("%s\n\n%s", text, ndfc_get_text(part, "text")));
        ndfc_push_take(parts, part);
    }
    return parts;
}

ndfc_value *summary_put_into(const ndfc_value *messages, const char *text)
{
    if (!text)
        return ndfc_share(messages);
    ndfc_value *changed = ndfc_list();
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        const ndfc_value *message = ndfc_at(messages, i);
        if (!text || !message_has_role(message, "user")) {
            ndfc_push(changed, message);
            continue;
        }
        ndfc_value *opened = message_open(message);
        ndfc_push_take(changed,
                       NDFC_MAP({"role", ndfc_text("user")},
                                {"content", content_after(text, ndfc_get(opened, "content"))}));
        ndfc_free(opened);
        text = NULL;
    }
    return changed;
}

/* Forgetting */

size_t summary_count_queued(const conversation *conversation)
{
    const context *context = &conversation->context;
    size_t count = 0;
    while (count < context->count &&
           context->passages[count].number < conversation->summary.queued_end)
        count++;
    return count;
}

void summary_keep_queued(conversation *conversation, size_t queued)
{
    if (queued)
        conversation->summary.queued_end = conversation->context.passages[queued - 1].number + 1;
}

static ndfc_value *user_texts(const context *context, size_t first, size_t end)
{
    ndfc_buffer texts = {0};
    for (size_t i = first; i < end; i++) {
        if (context->passages[i].role != PASSAGE_USER)
            continue;
        ndfc_value *message = message_open(context->passages[i].json);
        ndfc_buffer_join(&texts, "\n", ndfc_get_text(message, "content"));
        ndfc_free(message);
    }
    return ndfc_text_take(ndfc_buffer_finish(&texts));
}

/* Whether each corrected line stands only among the passages that no summary has been given. */
static bool are_all_unqueued(const context *context, size_t queued, const ndfc_value *lines)
{
    ndfc_value *older = user_texts(context, 0, queued);
    ndfc_value *newer = user_texts(context, queued, context->count);
    bool are = true;
    for (size_t i = 0; are && i < ndfc_count(lines); i++) {
        const char *line = ndfc_as_text(ndfc_at(lines, i));
        are = strstr(ndfc_as_text(newer), line) && !strstr(ndfc_as_text(older), line);
    }
    ndfc_free(older);
    ndfc_free(newer);
    return are;
}

/* Returns NULL if the summary may stay. */
static const char *reason_to_forget(const run *run, size_t queued, const ndfc_value *lines)
{
    const conversation *conversation = run->conversation;
    const summary *summary = &conversation->summary;
    double days = run->chat->config->host.keep_history_days;
    if (!summary_share(conversation))
        return "the config has no [model.summary] any more";
    if (summary->is_outdated)
        return "it may hold what the provider refuses";
    if (summary->latest && summary->since_ms < retention_cut_off_ms(run->chat, days))
        return "it reaches back further than keep_history_days";
    if (lines && !are_all_unqueued(&conversation->context, queued, lines))
        return "a message that it may hold was recalled or edited";
    return NULL;
}

void summary_begin_turn(run *run, size_t queued, const ndfc_value *lines)
{
    conversation *conversation = run->conversation;
    summary *summary = &conversation->summary;
    if (!summary->queued_end)
        return;
    const char *reason = reason_to_forget(run, queued, lines);
    if (reason) {
        trace_note(&run->trace, "The summary was dropped, since %s.", reason);
        summary_forget(conversation);
        return;
    }
    summary_keep_queued(conversation, queued);
    if (summary->problem)
        trace_note(&run->trace, "%s", summary->problem);
    ndfc_assign(&summary->problem, NULL);
    summary->turns_to_wait -= summary->turns_to_wait > 0;
    /* A session is refreshed at least daily, so retention leaves a summary that is in use. */
    if (run->trace.refreshed && summary->latest)
        store_touch_passages(run->chat->store, conversation->id, summary->latest,
                             (summary->shown ? summary->shown : summary->latest) + 1);
}

void summary_note_withheld(run *run, const ndfc_value *hashes)
{
    conversation *conversation = run->conversation;
    if (!conversation->summary.queued_end)
        return;
    ndfc_value *given = NDFC_LIST(
        NDFC_MAP({"role", ndfc_text("user")}, {"content", ndfc_text(run->briefing->summary)}));
    for (size_t i = summary_count_queued(conversation); i-- > 0;)
        ndfc_push(given, conversation->context.passages[i].json);
    ndfc_value *met = ndfc_list();
    ndfc_free(pieces_without(given, hashes, "", met));
    if (ndfc_count(met)) {
        conversation->summary.is_outdated = true;
        summary_cancel_call(conversation);
    }
    ndfc_free(met);
    ndfc_free(given);
}
