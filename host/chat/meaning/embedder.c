#include "chat/meaning/embedder.h"

#include <inttypes.h>
#include <stdlib.h>

#include <ndfc/text.h>

#include "chat/conversation/bill.h"
#include "chat/conversation/spending.h"
#include "chat/meaning/space.h"
#include "llm/embedding.h"
#include "llm/fault.h"
#include "search/vector.h"
#include "store/background.h"
#include "store/vectors.h"

enum {
    GATHER_MS = 200, /* so that a turn's query goes first, and its messages share a batch */
    BETWEEN_PIECES_MS = 1,
    MOST_ITEMS = 32,
    MOST_DELAY_MS = MINUTE_MS,
    MOST_STRIKES = 3,
    LEAST_TEXT_SIZE = 100, /* A refusal of so short a text is not about its length. */
};

static void step(void *context);

static int64_t now_us(const embedder *embedder)
{
    return clock_ticks_us(embedder->chat->clock);
}

static void step_in(embedder *embedder, int64_t delay_ms)
{
    clock_cancel(embedder->chat->clock, &embedder->timer);
    clock_arm(embedder->chat->clock, &embedder->timer, delay_ms, step, embedder);
}

static void use_space_take(embedder *embedder, ndfc_value *space)
{
    ndfc_replace_take(&embedder->space, space);
    backlog_survey(&embedder->backlog, ndfc_get_int(space, "id"));
}

/* Whether its text has stayed the same, and may still be read. */
static bool is_current(const embedder *embedder, const ndfc_value *wanted)
{
    ndfc_value *now = backlog_wanted(&embedder->backlog, ndfc_get_int(wanted, "item"));
    bool is_same = ndfc_equal(now, wanted);
    ndfc_free(now);
    return is_same;
}

/* Answers */

static void save_batch(embedder *embedder, const ndfc_value *vectors)
{
    vector_centre centre;
    vector_find_centre(&centre, ndfc_get(embedder->space, "references"));
    for (size_t i = 0; i < ndfc_count(embedder->batch); i++) {
        const ndfc_value *wanted = ndfc_at(embedder->batch, i);
        const ndfc_value *vector = ndfc_at(vectors, i + 1);
        ndfc_value *signs = vector_signs(vector, &centre);
        if (is_current(embedder, wanted))
            vectors_save(embedder->chat->store, embedder->backlog.space, wanted, vector, signs);
        ndfc_free(signs);
    }
}

static void back_off(embedder *embedder)
{
    int64_t delay_ms = embedder->delay_ms ? 2 * embedder->delay_ms : SECOND_MS;
    embedder->delay_ms = delay_ms < MOST_DELAY_MS ? delay_ms : MOST_DELAY_MS;
    embedder->resume_us = now_us(embedder) + (embedder->delay_ms * 1000);
}

static void take_vectors(embedder *embedder, const ndfc_value *vectors)
{
    embedder->is_down = embedder->needs_check = false;
    if (now_us(embedder) - embedder->sent_us < embedder->chat->config->limits.query_ms * 1000)
        embedder->is_slow = false;
    if (!space_fits(embedder->space, vectors)) {
        log_warning("[model.embedding] gives other vectors than before, so all is embedded again");
        use_space_take(embedder, space_after(embedder->space));
        back_off(embedder);
    } else if (!space_is_ready(embedder->space)) {
        ndfc_replace_take(&embedder->space,
                          space_extend(embedder->chat->store, embedder->space, vectors));
    } else {
        save_batch(embedder, vectors);
        embedder->most_items += embedder->most_items < MOST_ITEMS && ndfc_count(embedder->batch);
        embedder->delay_ms = 0;
    }
}

bool embedder_blames_text(const model_answer *answer)
{
    return answer->outcome == MODEL_OVERFLOW || answer->refusal != MODEL_REFUSAL_NONE;
}

/* Returns whether the item is to be tried again. Only a refusal is recorded, so an item that met
 * other failures is tried again at the next start. */
static bool blame_item(embedder *embedder, const ndfc_value *wanted, bool is_refused)
{
    if (embedder->suspect != ndfc_get_int(wanted, "item")) {
        embedder->suspect = ndfc_get_int(wanted, "item");
        embedder->suspect_size = ndfc_size(ndfc_get(wanted, "text"));
        embedder->strikes = 0;
    }
    if (is_refused && embedder->suspect_size > LEAST_TEXT_SIZE) {
        embedder->suspect_size /= 2;
        return true;
    }
    if (++embedder->strikes < MOST_STRIKES)
        return true;
    log_warning("[model.embedding] fails on the %s %" PRId64 ", which only its words will find",
                embedder->suspect > 0 ? "message" : "document's part", imaxabs(embedder->suspect));
    if (is_refused && is_current(embedder, wanted))
        vectors_save(embedder->chat->store, embedder->backlog.space, wanted, NULL, NULL);
    embedder->passed_over++;
    embedder->suspect = 0;
    return false;
}

static void take_failure(embedder *embedder, const model_answer *answer)
{
    size_t count = ndfc_count(embedder->batch);
    bool is_refused = count && embedder_blames_text(answer);
    fault_kind kind = answer->fault ? answer->fault->kind : FAULT_OTHER;
    bool is_suspect = count && kind != FAULT_RATE_LIMIT && kind != FAULT_QUOTA;
    if (is_suspect)
        embedder->most_items = (count + 1) / 2;
    if (!is_suspect || count > 1 || blame_item(embedder, ndfc_at(embedder->batch, 0), is_refused))
        backlog_put_back(&embedder->backlog, embedder->batch);
    embedder->needs_check = !count || is_suspect;
    if (!is_refused)
        back_off(embedder);
    if (!count && !embedder->is_down)
        log_warning("%s; search goes by words alone until it answers", answer->error);
    embedder->is_down = embedder->is_down || !count;
}

static void end_call(embedder *embedder)
{
    embedder->call = NULL;
    ndfc_replace_take(&embedder->batch, NULL);
    ndfc_replace_take(&embedder->noted, NULL);
}

static void answered(void *context, const model_answer *answer)
{
    embedder *embedder = context;
    ndfc_free(spending_count(embedder->chat, (spender){0}, embedder->noted, answer));
    ndfc_value *vectors = embedding_quantize(answer->vectors);
    if (answer->outcome == MODEL_ANSWERED)
        take_vectors(embedder, vectors);
    else
        take_failure(embedder, answer);
    ndfc_free(vectors);
    end_call(embedder);
    step_in(embedder, BETWEEN_PIECES_MS);
}

/* Requests */

static void send_take(embedder *embedder, ndfc_value *batch)
{
    ndfc_value *texts = space_texts(embedder->space);
    for (size_t i = 0; i < ndfc_count(batch); i++) {
        const char *text = ndfc_get_text(ndfc_at(batch, i), "text");
        bool is_suspect = ndfc_get_int(ndfc_at(batch, i), "item") == embedder->suspect;
        size_t most_size = is_suspect ? embedder->suspect_size : BACKLOG_TEXT_SIZE;
        most_size = most_size > LEAST_TEXT_SIZE / 2 ? most_size : LEAST_TEXT_SIZE / 2;
        ndfc_push_take(texts, ndfc_text_sized(text, ndfc_text_fit(text, most_size)));
    }
    model_request asked = {CONFIG_EMBEDDING_TASK, "index", .texts = texts,
                           .priority = MODEL_PRIORITY_BACKGROUND};
    model *model = embedder->chat->model;
    embedder->batch = batch;
    embedder->noted = bill_note_request(&asked);
    embedder->sent_us = now_us(embedder);
    embedder->call = model->ask(model, &asked, answered, embedder);
    ndfc_free(texts);
}

/* The request may still be in the queue, with a text that has since been recalled or erased. */
static void withdraw_if_outdated(embedder *embedder)
{
    bool is_outdated = false;
    for (size_t i = 0; i < ndfc_count(embedder->batch) && !is_outdated; i++)
        is_outdated = !is_current(embedder, ndfc_at(embedder->batch, i));
    if (!is_outdated)
        return;
    embedder->chat->model->cancel(embedder->chat->model, embedder->call);
    backlog_put_back(&embedder->backlog, embedder->batch);
    end_call(embedder);
}

static void send_batch(embedder *embedder)
{
    ndfc_value *batch = backlog_take(&embedder->backlog, embedder->most_items);
    if (ndfc_count(batch)) {
        send_take(embedder, batch);
        return;
    }
    ndfc_free(batch);
    step_in(embedder, BETWEEN_PIECES_MS);
}

static void step(void *context)
{
    embedder *embedder = context;
    embedder->timer = NULL;
    withdraw_if_outdated(embedder);
    bool has_more = backlog_gather(&embedder->backlog);
    if (has_more)
        step_in(embedder, BETWEEN_PIECES_MS);
    bool checks = embedder->needs_check || !space_is_ready(embedder->space);
    if (embedder->call || embedder->chat->draining ||
        !(checks || backlog_count(&embedder->backlog)))
        return;
    int64_t wait_ms = (embedder->resume_us - now_us(embedder) + 999) / 1000;
    /* An erasure may be about to reach any text. */
    if (wait_ms <= 0 && !checks &&
        (embedder->chat->eraser ||
         store_pause_for_checkpoint(embedder->chat->store, STORE_LISTINGS)))
        wait_ms = GATHER_MS;
    if (wait_ms > 0)
        step_in(embedder, has_more ? BETWEEN_PIECES_MS : wait_ms);
    else if (checks)
        send_take(embedder, NULL);
    else
        send_batch(embedder);
}

static void touched(void *context, int64_t item)
{
    embedder *embedder = context;
    backlog_touch(&embedder->backlog, item);
    for (size_t i = 0; i < ndfc_count(embedder->batch); i++)
        if (ndfc_get_int(ndfc_at(embedder->batch, i), "item") == item)
            step_in(embedder, 0);
    if (!embedder->timer)
        step_in(embedder, GATHER_MS);
}

void embedder_check(embedder *embedder)
{
    embedder->needs_check = true;
    if (!embedder->timer)
        step_in(embedder, 0);
}

void embedder_start(chat *chat)
{
    embedder_stop(chat);
    const model_config *model = config_model(chat->config, CONFIG_EMBEDDING_TASK);
    if (!model || !*model->base_url)
        return;
    embedder *embedder = chat->embedder = ndfc_alloc(sizeof *embedder);
    *embedder = (struct embedder){chat, .backlog = {chat}, .most_items = MOST_ITEMS};
    use_space_take(embedder, space_open(chat->store, model));
    vectors_on_touch(chat->store, touched, embedder);
    embedder_check(embedder);
}

void embedder_stop(chat *chat)
{
    embedder *embedder = chat->embedder;
    if (!embedder)
        return;
    vectors_on_touch(chat->store, NULL, NULL);
    if (embedder->call)
        chat->model->cancel(chat->model, embedder->call);
    end_call(embedder);
    clock_cancel(chat->clock, &embedder->timer);
    backlog_clear(&embedder->backlog);
    ndfc_free(embedder->space);
    free(embedder);
    chat->embedder = NULL;
}

static const char *state_of(const embedder *embedder)
{
    const backlog *backlog = &embedder->backlog;
    if (embedder->is_down)
        return "down";
    if (embedder->is_slow)
        return "slow";
    bool has_work = backlog->is_surveying || backlog->touched.count || backlog_count(backlog) ||
                    embedder->call || embedder->needs_check || !space_is_ready(embedder->space);
    return has_work ? "working" : "ready";
}

ndfc_value *embedder_status(const chat *chat)
{
    const embedder *embedder = chat->embedder;
    if (!embedder)
        return NULL;
    size_t waiting = backlog_count(&embedder->backlog) + ndfc_count(embedder->batch);
    return NDFC_MAP({"state", ndfc_text(state_of(embedder))},
                    {"waiting", ndfc_int((int64_t)waiting)},
                    {"passed_over", ndfc_int(embedder->passed_over)});
}
