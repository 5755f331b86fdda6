/* A handler's reply, as JSON or msgpack, applied at the seam of each event in turn. */
#include "fuzz.h"
#include "hook/frame.h"
#include "proto/codec.h"

static size_t states_kept;

static void load_state(seam_scope *scope, event_id event, const char *plugin, int64_t version,
                       ndfc_value *frame)
{
    (void)scope, (void)event, (void)plugin, (void)version, (void)frame;
}

/* A state comes back to its plugin inside a frame, which may be inside a batch. */
static void keep_state(seam_scope *scope, int64_t version, const ndfc_value *reply)
{
    (void)scope, (void)version;
    ndfc_value *frame = NDFC_MAP({"state", ndfc_share(ndfc_get(reply, "state"))},
                                 {"sender_state", ndfc_share(ndfc_get(reply, "sender_state"))});
    ndfc_value *batch = NDFC_MAP({"batch", NDFC_LIST(frame)});
    REQUIRE(fuzz_survives_wire(batch));
    ndfc_free(batch);
    states_kept++;
}

static void check_applied(const seam *seam, const handler *next)
{
    const schema_shape *shape = &schema_events[seam->event];
    ndfc_error error;
    REQUIRE(schema_check_set(seam->event, seam->params, &error));
    for (size_t i = 0; i < shape->count; i++) {
        const schema_field *field = &shape->fields[i];
        REQUIRE(seam_changed(seam, field->name) == ndfc_has(seam->params, field->name));
        REQUIRE(field->writable || !ndfc_has(seam->params, field->name));
    }
    ndfc_value *batch = NDFC_MAP({"batch", NDFC_LIST(frame_build(seam, next))});
    REQUIRE(fuzz_survives_wire(batch));
    ndfc_free(batch);
}

static void apply(event_id event, const ndfc_value *reply)
{
    member member = {.name = "fuzzed", .manifest = NDFC_MAP({"state_version", ndfc_int(1)})};
    handler handler = {.member = &member};
    seam_scope scope = {.common = NDFC_MAP({"sender_id", ndfc_text("ann")}),
                        .load_state = load_state,
                        .keep_state = keep_state};
    seam seam = {.event = event, .params = ndfc_map(), .scope = &scope};
    ndfc_error error = {0};
    states_kept = 0;

    bool applied = frame_apply(&seam, &handler, reply, &error);
    REQUIRE(applied || (*error.text && !states_kept));
    if (applied && !ndfc_is(reply, "decision", "pass"))
        check_applied(&seam, &handler);
    else
        REQUIRE(!ndfc_count(seam.params) && !seam.stopped && !seam.acted && !seam.decided_by);

    free(seam.decided_by);
    ndfc_free(seam.params);
    ndfc_free(scope.common);
    ndfc_free(member.manifest);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ndfc_value *reply = NULL;
    if (!ndfc_json_read((const char *)data, size, &reply, NULL) &&
        !codec_decode(data, size, &reply, NULL))
        return 0;
    for (event_id event = EVENT_NONE + 1; schema_events[event].name; event++)
        apply(event, reply);
    ndfc_free(reply);
    return 0;
}
