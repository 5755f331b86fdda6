#include "chat/conversation/job.h"

#include "chat/conversation/conversation.h"
#include "store/conversations.h"
#include "store/holds.h"

static const char *const stored_lanes[] = {
    [LANE_INTAKE] = "intake",     [LANE_TURN] = "turn",       [LANE_TIMER] = "timer",
    [LANE_DELIVERY] = "delivery", [LANE_COMMAND] = "command",
};

static const packed_field job_fields[] = {
    PACKED_BY_NAME("kind", job, kind, cause_names),
    PACKED("text", job, text),
    PACKED("reply_to", job, reply_to),
    PACKED("at", job, at),
    PACKED("persona", job, persona),
    PACKED("attachments", job, attachments),
    PACKED("markdown", job, markdown),
    PACKED("verbatim", job, verbatim),
    PACKED("aside", job, aside),
    PACKED("source", job, source),
    PACKED("message_id", job, message_id),
    PACKED("seqs", job, seqs),
    PACKED("seq", job, seq),
    PACKED("now_ms", job, sent_ms),
    PACKED("trigger", job, trigger),
    PACKED("event", job, event),
    PACKED("command", job, command),
    PACKED("has_begun", job, has_begun),
    {0},
};

lane job_lane(const job *job)
{
    if (job->kind == CAUSE_JOB)
        return LANE_TIMER;
    if (job->kind == CAUSE_SENT || job->kind == CAUSE_EDIT)
        return LANE_INTAKE;
    if (job->kind == CAUSE_COMMAND)
        return LANE_COMMAND;
    return job->kind == CAUSE_SEND || job->kind == CAUSE_NOTICE ? LANE_DELIVERY : LANE_TURN;
}

ndfc_value *job_pack(const job *job)
{
    return pack(job, job_fields);
}

job job_unpack(const ndfc_value *packed)
{
    job job = {0};
    unpack(&job, job_fields, packed);
    return job;
}

void job_clear(job *job)
{
    packed_clear(job, job_fields);
    job->id = 0;
}

void job_add_take(conversation *conversation, job *job)
{
    ndfc_value *packed = job_pack(job);
    store *store = conversation->chat->store;
    int64_t id = store_add_job(store, conversation->id, stored_lanes[job_lane(job)], packed);
    store_hold(store, HOLDER_JOB, id, job->attachments);
    conversation->jobs[job_lane(job)]++;
    ndfc_free(packed);
    job_clear(job);
}

job job_next(conversation *conversation, lane lane)
{
    if (!conversation->jobs[lane])
        return (job){0};
    ndfc_value *row =
        store_next_job(conversation->chat->store, conversation->id, stored_lanes[lane]);
    job job = job_unpack(ndfc_get(row, "body"));
    job.id = ndfc_get_int(row, "id");
    if (!row)
        conversation->jobs[lane] = 0;
    ndfc_free(row);
    return job;
}

void job_finish(conversation *conversation, job *job)
{
    if (job->id) {
        store_remove_job(conversation->chat->store, job->id);
        conversation->jobs[job_lane(job)]--;
    }
    job_clear(job);
}

void job_save(conversation *conversation, const job *job)
{
    ndfc_value *packed = job_pack(job);
    store_set_job(conversation->chat->store, job->id, packed);
    ndfc_free(packed);
}

void jobs_drop(conversation *conversation, lane lane)
{
    store_remove_jobs(conversation->chat->store, conversation->id, stored_lanes[lane]);
    conversation->jobs[lane] = 0;
}

void jobs_count(conversation *conversation)
{
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        conversation->jobs[lane] =
            store_count_jobs(conversation->chat->store, conversation->id, stored_lanes[lane]);
}
