#include "chat/methods/search_record.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include <ndfc/text.h>

#include "base/dice.h"
#include "chat/conversation/run.h"
#include "store/documents.h"
#include "store/erasure.h"
#include "store/revisions.h"
#include "store/values.h"

/* A score and a relevance are multiplied by these and stored as whole numbers. The plugin gets them
 * rounded in the same way, so that a replay gives it the same values. */
static const double score_parts = 10000;
static const double relevance_parts = 100;

typedef struct recorder {
    chat *chat;
    chat_answered *answered; /* these two are the request's own */
    void *context;
    char *stream;
    int pid;
    bool is_intake;
    int64_t called_us;   /* when the run called the plugin */
    ndfc_value *reading; /* {key}, and once it is answered `revision` and `hits`; or NULL */
} recorder;

/* What a trace keeps of the message or the document that a search has found.
 * - A message is kept as its seq, since its revisions tell how it read at the time.
 * - Knowledge has no revisions, so it is kept as a blob, which all traces share.
 * - A note is copied into the trace, where an erasure finds it. But what intake records lasts as
 *   long as its message, so there only the note's id is kept. */

static ndfc_value *pack_item(const recorder *recorder, const ndfc_value *hit)
{
    store *store = recorder->chat->store;
    const ndfc_value *document = ndfc_get(hit, "document");
    if (!document)
        return ndfc_share(ndfc_get(hit, "seq"));
    if (ndfc_get(document, FIELD_STREAM_ID) && recorder->is_intake)
        return NDFC_MAP({"note", ndfc_share(ndfc_get(document, FIELD_ID))});
    if (ndfc_get(document, FIELD_STREAM_ID))
        return ndfc_share(document);
    return NDFC_MAP({FIELD_REF, ndfc_int(store_add_blob(store, document))});
}

static ndfc_value *pack_hit(const recorder *recorder, const ndfc_value *hit)
{
    return NDFC_LIST(ndfc_int(llround(ndfc_get_float(hit, "score") * score_parts)),
                     pack_item(recorder, hit),
                     ndfc_int(llround(ndfc_get_float(hit, "relevance") * relevance_parts)));
}

static void unpack_measures(ndfc_value *hit, const ndfc_value *packed)
{
    ndfc_set_take(hit, "score", ndfc_float(ndfc_as_float(ndfc_at(packed, 0)) / score_parts));
    ndfc_set_take(hit, "relevance",
                  ndfc_float(ndfc_as_float(ndfc_at(packed, 2)) / relevance_parts));
}

static ndfc_value *unpack_document(store *source, const ndfc_value *item)
{
    int64_t ref = ndfc_get_int(item, FIELD_REF);
    int64_t id = ndfc_get_int(item, "note");
    if (!id)
        return ref ? store_blob(source, ref) : ndfc_share(item);
    ndfc_value *next =
        store_list_documents(source, &(document_filter){.after = id - 1, .limit = 1});
    const ndfc_value *note = ndfc_at(next, 0);
    ndfc_value *found = ndfc_get_int(note, FIELD_ID) == id ? ndfc_share(note) : NULL;
    ndfc_free(next);
    return found;
}

/* NULL if it has been deleted. */
static ndfc_value *unpack_hit(store *source, const ndfc_value *packed, int64_t revision)
{
    const ndfc_value *item = ndfc_at(packed, 1);
    ndfc_value *hit = NULL;
    if (ndfc_type_of(item) == NDFC_TYPE_INT) {
        hit = store_message_as_of(source, ndfc_as_int(item), revision);
    } else {
        ndfc_value *document = unpack_document(source, item);
        if (document)
            hit = NDFC_MAP({FIELD_STREAM_ID, ndfc_share(ndfc_get(document, FIELD_STREAM_ID))},
                           {"document", document});
    }
    if (hit)
        unpack_measures(hit, packed);
    return hit;
}

/* Recording */

/* Returns the hits as a replay will give them. */
static ndfc_value *record_hits(const recorder *recorder, const ndfc_value *hits)
{
    store *store = recorder->chat->store;
    ndfc_value *packed = ndfc_list();
    ndfc_value *rounded = ndfc_list();
    for (size_t i = 0; i < ndfc_count(hits); i++) {
        ndfc_value *hit = ndfc_copy(ndfc_at(hits, i));
        ndfc_push_take(packed, pack_hit(recorder, hit));
        unpack_measures(hit, ndfc_last(packed));
        ndfc_push_take(rounded, hit);
    }
    ndfc_set_take(recorder->reading, "hits", packed);
    if (ndfc_count(hits))
        ndfc_set_take(recorder->reading, "revision", ndfc_int(store_last_revision(store)));
    return rounded;
}

static void note_sources(const recorder *recorder, const ndfc_value *hits)
{
    ndfc_value *noted = NDFC_LIST(ndfc_text(""), ndfc_text(recorder->stream));
    for (size_t i = 0; i < ndfc_count(hits); i++) {
        const char *source = ndfc_get_text(ndfc_at(hits, i), FIELD_STREAM_ID);
        if (ndfc_holds_text(noted, source))
            continue;
        store_note_reader(recorder->chat->store, source, recorder->stream);
        ndfc_push_take(noted, ndfc_text(source));
    }
    ndfc_free(noted);
}

static run *waiting_run(const chat *chat, const char *stream, int pid)
{
    const conversation *conversation = conversation_in_memory(chat, stream);
    run *run = conversation && pid ? run_behind_request(conversation, pid) : NULL;
    return run && machine_called_us(run, pid) >= 0 ? run : NULL;
}

/* An answer that comes after the plugin has gone on without it counts as none. */
static void record_answer(void *context, const ndfc_value *hits, const char *error,
                          const char *code)
{
    recorder *recorder = context;
    const run *run = hits && recorder->reading
                         ? waiting_run(recorder->chat, recorder->stream, recorder->pid)
                         : NULL;
    bool is_awaited = run && machine_called_us(run, recorder->pid) == recorder->called_us;
    ndfc_value *given = is_awaited ? record_hits(recorder, hits) : ndfc_share(hits);
    note_sources(recorder, hits);
    recorder->answered(recorder->context, given, error, code);
    ndfc_free(given);
    ndfc_free(recorder->reading);
    free(recorder->stream);
    free(recorder);
}

/* Replaying */

static void answer_as_recorded(request *request, const ndfc_value *reading)
{
    const ndfc_value *packed = ndfc_get(reading, "hits");
    if (!packed) {
        request_refuse(request, "in the recording it failed or came too late");
        return;
    }
    ndfc_value *hits = ndfc_list();
    for (size_t i = 0; i < ndfc_count(packed); i++) {
        ndfc_value *hit = unpack_hit(request->chat->replayer->source, ndfc_at(packed, i),
                                     ndfc_get_int(reading, "revision"));
        if (hit)
            ndfc_push_take(hits, hit);
    }
    request_answer_take(request, hits);
}

/* The key leaves out the limit and the shelves, so that a replay with another budget, or without
 * the folder of knowledge, still gets what was found. */
static char *key_of(const ndfc_value *params)
{
    char *links = ndfc_text_join(ndfc_get(params, FIELD_LINKED), "\n");
    uint64_t hash = dice_mix_text(dice_mix_text(0, ndfc_get_text(params, FIELD_QUERY)), links);
    free(links);
    return ndfc_format("search:%" PRIx64, hash);
}

bool search_record_begin(request *request, const ndfc_value *params)
{
    chat *chat = request->chat;
    const char *stream = optional_text(params, FIELD_STREAM_ID);
    if (!stream)
        return true;
    ndfc_value *reading = NDFC_MAP({"key", ndfc_text_take(key_of(params))});
    if (chat->replayer) {
        ndfc_replace_take(&reading, chat->replayer->recorded_reading(
                                        chat->replayer, ndfc_get_text(reading, "key")));
        bool is_recorded = reading != NULL;
        if (is_recorded)
            answer_as_recorded(request, reading);
        ndfc_free(reading);
        return !is_recorded;
    }
    /* A replay repeats no call with effects, such as a tool's. */
    run *run = waiting_run(chat, stream, request->pid);
    if (!run || run->has_effects || !trace_add_reading(&run->trace, reading))
        ndfc_replace_take(&reading, NULL);
    recorder *recorder = ndfc_alloc(sizeof *recorder);
    *recorder = (struct recorder){
        .chat = chat,
        .answered = request->answered,
        .context = request->context,
        .stream = ndfc_strdup(stream),
        .pid = request->pid,
        .is_intake = run && run->kind->lane == LANE_INTAKE,
        .called_us = run ? machine_called_us(run, request->pid) : -1,
        .reading = reading,
    };
    request->answered = record_answer;
    request->context = recorder;
    return true;
}
