#include "chat/prompt/corrections.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "chat/prompt/line_parts.h"
#include "chat/prompt/lines.h"
#include "chat/prompt/window.h"
#include "store/messages.h"
#include "store/revisions.h"

enum {
    MAX_MESSAGES = 1000
};

static const double corrected_share = 0.4;

static int64_t this_turn(const run *run)
{
    return run->conversation->session.turns + 1;
}

/* A recalled message keeps its place, since the model may have answered it. */
static char *line_now(const run *run, const message_row *row)
{
    static const char *const head[] = {FIELD_ID, FIELD_SENDER_ID, FIELD_SENDER_NAME, FIELD_TIME,
                                       NULL};
    bool is_gone = row->state == MESSAGE_RECALLED || row->state == MESSAGE_WITHHELD;
    ndfc_value *message = is_gone ? only_fields(row->message, head) : ndfc_share(row->message);
    const char *phrase = row->state == MESSAGE_RECALLED ? "recalled" : "withheld";
    if (is_gone)
        ndfc_set_take(message, FIELD_TEXT, ndfc_text(chat_phrase(run->chat, phrase)));
    char *line = line_of(run->conversation, message, 1, run->trace.began_ms);
    ndfc_free(message);
    return line;
}

ndfc_value *corrections_due(const run *run)
{
    store *store = run->chat->store;
    conversation *conversation = run->conversation;
    const session *session = &conversation->session;
    if (!conversation->is_corrected)
        conversation->is_corrected =
            !store_is_revised_after(store, conversation->id, session->corrected_turn);
    if (conversation->is_corrected)
        return NULL;
    ndfc_value *seqs = store_revised_seqs(store, conversation->id, session->corrected_turn,
                                          this_turn(run), MAX_MESSAGES);
    ndfc_value *lines = NULL;
    for (size_t i = 0; i < ndfc_count(seqs); i++) {
        message_row row = store_message_at(store, ndfc_as_int(ndfc_at(seqs, i)));
        if (row.seq && row.seq <= session->shown_seq && !message_from_bot(row.message)) {
            lines = lines ? lines : ndfc_list();
            ndfc_push_take(lines, ndfc_text_take(line_now(run, &row)));
        }
        message_row_clear(&row);
    }
    ndfc_free(seqs);
    if (lines)
        ndfc_replace_take(&lines, window_fit_texts(lines, run->chat->config, corrected_share));
    return lines;
}

static char *corrected(const char *text, const ndfc_value *by_id)
{
    ndfc_buffer out = {0};
    while (*text) {
        char *line = line_next(&text);
        char *id = line_id(line);
        ndfc_buffer_add_text(&out, id && ndfc_has(by_id, id) ? ndfc_get_text(by_id, id) : line);
        ndfc_buffer_add_text(&out, text[-1] == '\n' ? "\n" : "");
        free(id);
        free(line);
    }
    return ndfc_buffer_finish(&out);
}

static void correct_passage(context *context, size_t index, const ndfc_value *by_id)
{
    ndfc_value *message = ndfc_json(ndfc_as_text(context->passages[index].json));
    char *text = corrected(ndfc_get_text(message, "content"), by_id);
    if (strcmp(text, ndfc_get_text(message, "content")) != 0) {
        ndfc_set_take(message, "content", ndfc_text(text));
        context_replace(context, index, message);
    }
    free(text);
    ndfc_free(message);
}

void corrections_make(run *run, const ndfc_value *lines)
{
    context *context = &run->conversation->context;
    run->conversation->session.corrected_turn = this_turn(run);
    if (!lines)
        return;
    ndfc_value *by_id = ndfc_map();
    for (size_t i = 0; i < ndfc_count(lines); i++) {
        char *id = line_id(ndfc_as_text(ndfc_at(lines, i)));
        if (id)
            ndfc_set(by_id, id, ndfc_at(lines, i));
        free(id);
    }
    for (size_t i = 0; i < context->count; i++)
        if (context->passages[i].role == PASSAGE_USER)
            correct_passage(context, i, by_id);
    ndfc_free(by_id);
}
