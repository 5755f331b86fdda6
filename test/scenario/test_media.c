/* The budget for media, voice messages and text files. */
#include "world.h"

#define SPEECH "[model.speech]\nbase_url = http://127.0.0.1:1\nmodel = ear\n"
#define VISION "[model.vision]\nbase_url = http://127.0.0.1:1\nmodel = eye\n"
#define NATIVE "[plugin]\nnative_multimodal = true\n"
#define BUDGET "[limits]\nmedia_bytes = 2500\n"

TestSuite(media, .fini = world_close);

static void post_holding_take(const char *stream, const char *key, ndfc_value *items)
{
    ndfc_value *params = ndfc_copy(posting(PRIVATE, "look", NULL));
    ndfc_set_take(params, "stream_id", ndfc_text(stream));
    ndfc_value *message = ndfc_copy(ndfc_get(params, "message"));
    ndfc_set_take(message, key, items);
    ndfc_set_take(params, "message", message);
    ask_value("post", keep(params));
}

static ndfc_value *picture(size_t size)
{
    static const char png[4000] = "\x89PNG\r\n\x1a\n";
    return NDFC_MAP({"data", ndfc_bytes(png, size)});
}

static void post_picture(const char *stream, size_t size)
{
    post_holding_take(stream, "images", NDFC_LIST(picture(size)));
}

static ndfc_value *file(const char *kind, const char *data, size_t size)
{
    return NDFC_MAP({"kind", ndfc_text(kind)}, {"name", ndfc_text("it")},
                    {"data", ndfc_bytes(data, size)});
}

static void post_file(const char *kind, const char *data, size_t size)
{
    post_holding_take(PRIVATE, "attachments", NDFC_LIST(file(kind, data, size)));
}

static const char *steps(void)
{
    return as_json(ask_value("trace", last_trace()));
}

static void model_is_slow(int answers)
{
    while (answers--)
        model_will("{'calls': [{'name': 'send_text', 'args': {'content': 'slow'}}],"
                   " 'delay_ms': 10000}");
}

Test(media, pictures_wait_for_room_and_text_does_not)
{
    world_open(NATIVE BUDGET);
    model_is_slow(2);
    post_picture("t:1", 1000);
    post_picture("t:2", 1000);
    post_picture("t:3", 1000);
    assert_requests(2);
    post(PRIVATE, "only words");
    assert_said("ok");
    pass_time(10 * SECOND);
    assert_requests(4);
    assert_has(last_prompt(), "base64");
    assert_has(steps(), "It waited 10.0 s for other conversations");
}

Test(media, a_small_picture_goes_before_large_ones_but_not_for_ever)
{
    world_open(NATIVE BUDGET);
    model_is_slow(1);
    post_picture("t:first", 2000);
    post_picture("t:large", 2000);
    int passed = 0;
    for (; passed < 50 && ndfc_count(world.requests) == (size_t)passed + 1; passed++)
        post_picture("t:small", 400);
    cr_assert(passed > 5 && passed < 15, "%d went first", passed);
    pass_time(10 * SECOND);
    assert_requests((size_t)passed + 2);
}

Test(media, one_that_is_larger_than_the_budget_goes_alone)
{
    world_open(NATIVE BUDGET);
    post_picture(PRIVATE, 4000);
    assert_has(last_prompt(), "base64");
}

Test(media, plugins_and_the_vision_model_get_pictures_within_the_budget)
{
    world_open(VISION BUDGET);
    plugin("on_media_recognize", "{'decision': 'pass'}");
    model_will("{'text': 'a cat', 'delay_ms': 10000}");
    post_picture("t:1", 2000);
    post_picture("t:2", 2000);
    cr_assert_eq(ndfc_count(calls_of("on_media_recognize")), 1);
    pass_time(10 * SECOND);
    cr_assert_eq(ndfc_count(calls_of("on_media_recognize")), 2);
}

Test(media, a_turn_that_waits_to_try_again_holds_no_room)
{
    world_open(NATIVE BUDGET);
    model_will("{'error': 'down'}");
    post_picture("t:1", 2000);
    post_picture("t:2", 2000);
    assert_said("ok");
}

Test(media, turns_that_wait_for_room_survive_a_crash)
{
    world_open(NATIVE BUDGET);
    model_is_slow(1);
    post_picture("t:1", 2000);
    post_picture("t:2", 2000);
    world_restart(0);
    pass_time(SECOND);
    assert_said("ok|ok");
}

Test(media, a_request_holds_the_latest_pictures_that_fit)
{
    world_open(NATIVE "[context]\nmax_image_bytes = 2500");
    post_holding_take(PRIVATE, "images", NDFC_LIST(picture(100), picture(1000), picture(2000)));
    size_t pictures = 0;
    for (const char *at = last_prompt(); (at = strstr(at + 1, "base64"));)
        pictures++;
    cr_assert_eq(pictures, 2);
    assert_has(steps(), "Picture 2 was left out");
    assert_lacks(steps(), "Picture 1 was");
}

Test(media, voice_is_transcribed_once_and_before_the_gate)
{
    world_open(NATIVE SPEECH);
    plugin("preprocess", "[{'decision': 'pass', 'delay_ms': 1000}, {'decision': 'pass'}]");
    model_will("{'text': 'Are you there?'}");
    post_file("audio", "OggS", 4);
    assert_has(as_json(ndfc_last(calls_of("preprocess"))), "Are you there?");
    world_restart(0);
    pass_time(SECOND);
    assert_requests(2);
    assert_has(last_question(), "Are you there?");
}

Test(media, voice_that_is_not_transcribed_is_still_answered_and_explained)
{
    world_open("");
    post_file("audio", "OggS", 4);
    assert_has(steps(), "no [model.speech]");
    world_configure(SPEECH);
    model_will("{'error': 'it is deaf'}");
    post_file("audio", "OggS", 4);
    assert_has(steps(), "it is deaf");
    assert_said("ok|ok");
}

Test(media, voice_that_has_words_or_no_data_costs_no_request)
{
    world_open(SPEECH);
    ndfc_value *heard = file("audio", "OggS", 4);
    ndfc_set_take(heard, "text", ndfc_text("as the platform heard it"));
    post_holding_take(PRIVATE, "attachments",
                      NDFC_LIST(heard, NDFC_MAP({"kind", ndfc_text("audio")})));
    assert_requests(1);
    assert_has(last_question(), "as the platform heard it");
}

Test(media, a_quoted_voice_message_is_transcribed_too)
{
    world_open(SPEECH);
    model_will("{'text': 'See you at six.'}");
    post_holding_take(PRIVATE, "quoted",
                      NDFC_MAP({"attachments", NDFC_LIST(file("audio", "OggS", 4))}));
    assert_has(last_question(), "See you at six.");
}

Test(media, an_edit_during_a_transcription_is_kept)
{
    world_open(SPEECH);
    model_will("{'text': 'Hello there.', 'delay_ms': 1000}");
    post_file("audio", "OggS", 4);
    ask("edit", "{'stream_id': 't:private', 'message_id': 'm1', 'text': 'listen'}");
    pass_time(SECOND);
    assert_has(last_question(), "listen");
    assert_has(last_question(), "Hello there.");
}

Test(media, on_speech_recognize_replaces_the_model)
{
    world_open(SPEECH);
    plugin("on_speech_recognize", "{'decision': 'success', 'set': {'text': 'by a plugin'}}");
    post_file("audio", "OggS", 4);
    const ndfc_value *given = ndfc_get(ndfc_last(calls_of("on_speech_recognize")), "attachment");
    cr_assert_eq(ndfc_size(ndfc_get(given, "data")), 4);
    assert_requests(1);
    assert_has(last_question(), "by a plugin");
}

Test(media, a_text_file_is_read_as_its_writer_typed_it)
{
    static const char saved[] = "\xef\xbb\xbfmilk\r\n茶\r\n";
    world_open("");
    post_file("file", saved, strlen(saved));
    const ndfc_value *row = ndfc_at(ask("messages", "{'stream_id': 't:private'}"), 0);
    const ndfc_value *read = ndfc_at(ndfc_get(ndfc_get(row, "message"), "attachments"), 0);
    cr_assert_str_eq(ndfc_get_text(read, "text"), "milk\n茶\n");
    assert_has(last_question(), "milk");
}

Test(media, a_file_that_is_large_or_no_text_is_not_read)
{
    static char large[32 * 1024 + 1];
    memset(large, 'x', sizeof large);
    world_open("");
    post_file("file", large, sizeof large);
    assert_has(steps(), "since it is over 32 KiB");
    post_file("file", "xxxx\0", 5);
    assert_has(steps(), "not text in UTF-8");
    post_file("file", "xxxx\xff", 5);
    assert_lacks(last_prompt(), "xxxx");
    post_file("file", large, sizeof large - 1);
    assert_has(last_question(), "xxxx");
}

Test(media, nor_is_one_whose_ref_names_no_file)
{
    world_open("");
    post(PRIVATE, "This stores the system prompt under ref 1.");
    for (int ref = 1; ref <= 2; ref++) {
        post_holding_take(PRIVATE, "attachments",
                          ndfc_share(jsonf("[{'kind': 'file', 'name': 'it', 'ref': %d}]", ref)));
        assert_has(steps(), "was not read, since it is empty or no longer stored");
    }
}
