#include "llm/client.h"
#include "test/support/manual_clock.h"
#include "test/support/values.h"
#include "wires.h"

#define FINE "{'choices':[{'message':{'content':'fine'}}],'usage':{'prompt_tokens':7}}"
#define QUOTA "{'error':{'message':'pay up','code':'insufficient_quota'}}"

static host_clock *test_clock;
static model_config models[2];
static config settings;
static model *client;
static troubles *reported;
static ndfc_value *answers;
static ndfc_buffer logged;

static void keep_line(log_level level, const char *line)
{
    (void)level;
    ndfc_buffer_join(&logged, "\n", line);
}

static void ignore_change(void *context)
{
    (void)context;
}

static void set_up(void)
{
    log_set_sink(keep_line);
    test_clock = manual_clock_new(1000000);
    models[0] =
        (model_config){"actor", "http://a/v1", "big", "sk-actor-key\n", "", NULL, true, 120, 2};
    models[1] = (model_config){"spare", "http://s/v1", "small", "", "", NULL, true, 120, 2};
    settings = (config){.bot.language = "en",
                        .chatter.actor_task_name = "actor",
                        .models = models,
                        .model_count = NDFC_COUNT(models)};
    client = model_client_new(NULL, test_clock, &settings);
    reported = troubles_new(test_clock, NULL, ignore_change, NULL);
    model_client_report_to(client, reported);
    answers = ndfc_list();
}

static void tear_down(void)
{
    model_client_free(client);
    troubles_free(reported);
    manual_clock_free(test_clock);
    ndfc_free(answers);
    free(logged.data);
}

TestSuite(client, .init = set_up, .fini = tear_down);

static void answered(void *context, const model_answer *answer)
{
    (void)context;
    ndfc_push_take(
        answers,
        NDFC_MAP({"outcome", ndfc_int(answer->outcome)}, {"text", ndfc_text(answer->text)},
                 {"error", ndfc_text(answer->error)}, {"model", ndfc_text(answer->model)},
                 {"retry_after_ms", ndfc_int(answer->retry_after_ms)},
                 {"refusal", ndfc_int(answer->refusal)}, {"spent", ndfc_share(answer->spent)}));
}

/* The prompt is the stream's id, so that a test can tell whose request is out. */
static model_call *ask(model_request request)
{
    ndfc_value *messages =
        NDFC_LIST(NDFC_MAP({"role", ndfc_text("user")}, {"content", ndfc_text(request.stream_id)}));
    request.messages = messages;
    size_t before = ndfc_count(answers);
    model_call *call = client->ask(client, &request, answered, NULL);
    cr_assert_eq(ndfc_count(answers), before);
    ndfc_free(messages);
    return call;
}

static void ask_actor(void)
{
    ask((model_request){.task = "actor"});
}

static void advance(int64_t milliseconds)
{
    manual_clock_advance(test_clock, milliseconds);
}

static void reconfigure(void)
{
    model_client_reconfigure(client, &settings);
}

static void expect_answer(size_t count, model_outcome outcome, const char *part)
{
    cr_assert_eq(ndfc_count(answers), count);
    const ndfc_value *last = ndfc_last(answers);
    cr_expect_eq(ndfc_get_int(last, "outcome"), outcome);
    expect_within(ndfc_get_text(last, outcome == MODEL_ANSWERED ? "text" : "error"), part);
}

static int64_t actor_status(const char *key)
{
    ndfc_value *status = model_client_status(client);
    int64_t number = ndfc_get_int(ndfc_find(status, "task", "actor"), key);
    ndfc_free(status);
    return number;
}

Test(client, each_task_has_its_own_address_and_key)
{
    ask((model_request){.task = "Spare"});
    ask_actor();
    cr_expect_str_eq(wires_url(), "http://s/v1/chat/completions");
    cr_expect_str_eq(wires_key(), "");
    wires_answer(200, FINE, 0);
    cr_expect_str_eq(wires_key(), "sk-actor-key");
    wires_answer(200, FINE, 0);
    expect_answer(2, MODEL_ANSWERED, "fine");
    cr_expect_eq(actor_status("prompt_tokens"), 7);
}

Test(client, an_unknown_task_goes_to_the_actor_and_is_logged_once)
{
    ask((model_request){.task = "typo"});
    size_t size = logged.size;
    ask((model_request){.task = "typo"});
    cr_expect(ndfc_is(wires_body(), "model", "big"));
    expect_within(logged.data, "[model.typo]");
    cr_expect_eq(logged.size, size);
}

Test(client, with_no_model_the_rehearsal_answers)
{
    settings.model_count = 0;
    reconfigure();
    ask_actor();
    advance(0);
    expect_answer(1, MODEL_ANSWERED, "not a model");
    cr_expect_eq(wires_open(), 0);
}

Test(client, a_server_error_is_not_tried_again_here)
{
    ask_actor();
    wires_answer(500, "{'error':'bad sk-actor-key'}", 0);
    advance(600000);
    expect_answer(1, MODEL_FAILED, "[model.actor] HTTP 500: bad [secret]");
    cr_expect_eq(wires_open(), 0);
}

Test(client, a_circle_of_fallbacks_asks_each_task_once)
{
    models[0].fallback = "spare";
    models[1].fallback = "actor";
    reconfigure();
    ask_actor();
    wires_break("refused");
    cr_expect(ndfc_is(wires_body(), "model", "small"));
    wires_answer(503, "busy", 0);
    expect_answer(1, MODEL_FAILED,
                  "[model.actor] http://a/v1: refused; then [model.spare] HTTP 503: busy");
}

Test(client, the_rehearsal_is_no_fallback)
{
    models[0].fallback = "spare";
    models[1].base_url = "";
    reconfigure();
    ask_actor();
    wires_answer(500, "down", 0);
    expect_answer(1, MODEL_FAILED, "down");
}

Test(client, overflow_goes_to_the_caller_and_not_to_the_fallback)
{
    models[0].fallback = "spare";
    reconfigure();
    ask_actor();
    wires_answer(400, "over the maximum context length", 0);
    expect_answer(1, MODEL_OVERFLOW, "context");
}

Test(client, retry_after_is_passed_up_and_holds_the_queue)
{
    ask_actor();
    wires_answer(429, "slow down", 7);
    expect_answer(1, MODEL_FAILED, "slow down");
    cr_expect_eq(ndfc_get_int(ndfc_last(answers), "retry_after_ms"), 7000);
    ask_actor();
    advance(6999);
    cr_expect_eq(wires_open(), 0);
    advance(1);
    cr_expect_eq(wires_open(), 1);
}

Test(client, an_absurd_retry_after_is_cut_and_fails_requests_at_once)
{
    ask_actor();
    wires_answer(429, "slow down", INT64_MAX);
    ask_actor();
    advance(0);
    expect_answer(2, MODEL_FAILED, "paused for 3600 s more, after HTTP 429: slow down");
}

Test(client, spent_quota_pauses_the_endpoint_in_favour_of_its_fallback)
{
    models[0].fallback = "spare";
    reconfigure();
    ask_actor();
    wires_answer(429, QUOTA, 0);
    wires_answer(200, FINE, 0);
    cr_expect(ndfc_is(ndfc_last(answers), "model", "small"));
    ask_actor();
    advance(59000);
    cr_expect(ndfc_is(wires_body(), "model", "small"));
    wires_answer(200, FINE, 0);
    advance(1000);
    ask_actor();
    cr_expect(ndfc_is(wires_body(), "model", "big"));
}

Test(client, a_new_key_ends_the_pause)
{
    ask_actor();
    wires_answer(402, QUOTA, 0);
    cr_expect_eq(actor_status("paused_seconds"), 60);
    models[0].api_key = "sk-other-key";
    reconfigure();
    ask_actor();
    cr_expect_str_eq(wires_key(), "sk-other-key");
}

static void expect_failing(bool is_failing)
{
    const ndfc_value *actor = ndfc_at(keep(model_client_status(client)), 0);
    cr_expect_eq(troubles_find(reported, TROUBLE_MODEL, "actor") != NULL, is_failing);
    cr_expect_eq(*ndfc_get_text(actor, "last_error") != 0, is_failing);
    cr_expect_eq(ndfc_get_float(actor, "last_error_time") >= 1000, is_failing);
}

static void fail_twice(void)
{
    for (int i = 0; i < 2; i++) {
        ask_actor();
        wires_answer(500, "{}", 0);
    }
    expect_failing(true);
}

Test(client, an_error_and_its_trouble_go_with_an_answer_or_with_new_settings)
{
    fail_twice();
    ask_actor();
    wires_answer(200, FINE, 0);
    expect_failing(false);

    fail_twice();
    models[0].price_in = 3;
    models[1].model = "smaller";
    reconfigure();
    expect_failing(true);
    models[0].api_key = "sk-other-key";
    reconfigure();
    expect_failing(false);

    fail_twice();
    models[0].timeout_seconds = 300;
    reconfigure();
    expect_failing(false);
}

Test(client, a_passed_check_ends_the_trouble_and_the_pause_of_that_model_alone)
{
    ask_actor();
    wires_answer(402, QUOTA, 0);
    model_client_note_working(client, "spare");
    model_client_note_working(client, "unknown");
    expect_failing(true);
    model_client_note_working(client, "actor");
    expect_failing(false);
    cr_expect_eq(actor_status("paused_seconds"), 0);
}

Test(client, a_model_that_misses_deadlines_is_down_unless_they_are_short)
{
    for (int64_t deadline_ms = 1000; deadline_ms <= 10000; deadline_ms *= 10) {
        cr_expect_null(troubles_find(reported, TROUBLE_MODEL, "actor"));
        ask((model_request){.deadline_ms = deadline_ms});
        ask((model_request){.deadline_ms = deadline_ms});
        advance(deadline_ms);
    }
    expect_failing(true);
}

Test(client, a_model_that_has_answered_as_slowly_before_is_not_down)
{
    ask_actor();
    advance(20000);
    wires_answer(200, FINE, 0);
    ask((model_request){.deadline_ms = 10000});
    ask((model_request){.deadline_ms = 10000});
    advance(10000);
    cr_expect_null(troubles_find(reported, TROUBLE_MODEL, "actor"));
}

Test(client, refused_fields_are_adapted_and_remembered)
{
    ndfc_value *options = json_new("{'max_tokens':9,'temperature':0.2}");
    ask((model_request){.options = options});
    wires_answer(400, "max_tokens is not supported: use max_completion_tokens", 0);
    wires_answer(400, "temperature is not supported", 0);
    wires_answer(200, FINE, 0);
    expect_answer(1, MODEL_ANSWERED, "fine");
    ask((model_request){.options = options});
    cr_expect_eq(ndfc_get_int(wires_body(), "max_completion_tokens"), 9);
    cr_expect_not(ndfc_has(wires_body(), "temperature"));
    cr_expect_eq(actor_status("in_flight"), 1);
    expect_within(logged.data, "refuses temperature");
    const ndfc_value *status = ndfc_at(keep(model_client_status(client)), 0);
    cr_expect_str_eq(ndfc_get_text(status, "api"), "chat");
    expect_within(as_json(ndfc_get(status, "workarounds")), "refuses temperature");
    ndfc_free(options);
}

Test(client, an_adaptation_that_does_not_help_is_tried_once_and_forgotten)
{
    ndfc_value *tools = json_new("[{'type':'function'}]");
    ask((model_request){.tools = tools});
    wires_answer(400, "you wrote: does not support tools", 0);
    cr_expect_not(ndfc_has(wires_body(), "tools"));
    wires_answer(400, "you wrote: does not support tools", 0);
    expect_answer(1, MODEL_FAILED, "you wrote");
    ask((model_request){.tools = tools});
    cr_expect(ndfc_has(wires_body(), "tools"));
    ndfc_free(tools);
}

Test(client, the_vision_task_never_goes_on_without_its_image)
{
    models[1].task = "vision";
    reconfigure();
    ask((model_request){.task = "vision"});
    wires_answer(500, "image input is not supported", 0);
    expect_answer(1, MODEL_FAILED, "image input");
}

Test(client, a_flood_from_one_stream_delays_another_by_one_place)
{
    for (int i = 0; i < 10000; i++)
        ask((model_request){.stream_id = "flood"});
    ask((model_request){.stream_id = "quiet"});
    cr_expect_eq(actor_status("waiting"), 9999);
    for (int i = 0; i < 10001; i++) {
        cr_assert(wires_open() <= 2);
        const ndfc_value *prompt = ndfc_at(ndfc_get(wires_body(), "messages"), 0);
        cr_assert(ndfc_is(prompt, "content", i == 3 ? "quiet" : "flood"));
        wires_answer(200, FINE, 0);
        advance(0);
    }
    expect_answer(10001, MODEL_ANSWERED, "fine");
}

/* Answers the oldest request that is out, and gives whose it was. */
static char serve_next(void)
{
    char whose = *ndfc_get_text(ndfc_at(ndfc_get(wires_body(), "messages"), 0), "content");
    wires_answer(200, FINE, 0);
    advance(0);
    return whose;
}

Test(client, higher_priorities_go_first_and_a_lower_one_is_not_starved)
{
    models[0].max_in_flight = 1;
    reconfigure();
    ask((model_request){.stream_id = "-"});
    ask((model_request){.stream_id = "b", .priority = MODEL_PRIORITY_BACKGROUND});
    for (int i = 0; i < 2; i++)
        ask((model_request){.stream_id = "g", .priority = MODEL_PRIORITY_GATE});
    ask((model_request){.stream_id = "h", .priority = MODEL_PRIORITY_GATE});
    ask((model_request){.stream_id = "u"});
    for (int i = 0; i < 18; i++)
        ask((model_request){.stream_id = "A", .priority = MODEL_PRIORITY_ADDRESSED});
    char order[25] = "";
    for (size_t i = 0; i < sizeof order - 1; i++)
        order[i] = serve_next();
    cr_expect_str_eq(order, "-AAAAAAAAAAAAAAAAugbAAhg");
}

Test(client, a_gate_gives_way_to_turns_that_wait_for_its_model_under_another_task)
{
    models[0].max_in_flight = 1;
    models[1].base_url = models[0].base_url;
    models[1].model = models[0].model;
    reconfigure();
    for (int i = 0; i < 3; i++)
        ask((model_request){.stream_id = "A", .priority = MODEL_PRIORITY_ADDRESSED});
    ask((model_request){"spare", "", "g", .priority = MODEL_PRIORITY_GATE, .deadline_ms = 9000});
    advance(0);
    char order[5] = "";
    for (size_t i = 0; i < sizeof order - 1; i++)
        order[i] = serve_next();
    cr_expect_str_eq(order, "AAAg");
}

Test(client, the_timeout_starts_when_the_request_goes_out)
{
    for (int i = 0; i < 3; i++)
        ask_actor();
    advance(120000);
    expect_answer(2, MODEL_FAILED, "timed out after 120 s");
    advance(119999);
    wires_answer(200, FINE, 0);
    expect_answer(3, MODEL_ANSWERED, "fine");
}

Test(client, a_deadline_counts_the_queue)
{
    ask((model_request){.deadline_ms = 900});
    ask_actor();
    ask((model_request){.deadline_ms = 500});
    advance(500);
    expect_answer(1, MODEL_FAILED, "still in the queue");
    advance(400);
    expect_answer(2, MODEL_FAILED, "deadline");
    cr_expect_eq(wires_open(), 1);
}

Test(client, cancelling_frees_the_place_and_calls_nobody)
{
    model_call *out = ask((model_request){.deadline_ms = 5});
    ask_actor();
    model_call *waiting = ask((model_request){.deadline_ms = 5});
    ask_actor();
    client->cancel(client, waiting);
    client->cancel(client, out);
    advance(10);
    cr_expect_eq(wires_open(), 2);
    cr_expect_eq(actor_status("waiting"), 0);
    cr_expect_eq(ndfc_count(answers), 0);
}

Test(client, those_who_wait_for_a_removed_task_go_to_the_actor)
{
    for (int i = 0; i < 3; i++)
        ask((model_request){.task = "spare"});
    settings.model_count = 1;
    reconfigure();
    advance(0);
    wires_answer(200, FINE, 0);
    wires_answer(200, FINE, 0);
    cr_expect(ndfc_is(ndfc_last(answers), "model", "small"));
    cr_expect(ndfc_is(wires_body(), "model", "big"));
}

Test(client, a_late_failure_of_the_old_address_does_not_pause_the_new)
{
    ask_actor();
    models[0].base_url = "http://new/v1";
    reconfigure();
    wires_answer(402, QUOTA, 0);
    ask_actor();
    cr_expect_str_eq(wires_url(), "http://new/v1/chat/completions");
}

static void expect_refusal(const char *content, long status, const char *words,
                           model_outcome outcome, model_refusal refusal)
{
    model_request request = {.messages = jsonf("[{'role':'user','content':%s}]", content)};
    client->ask(client, &request, answered, NULL);
    wires_answer(status, words, 0);
    cr_expect_eq(ndfc_get_int(ndfc_last(answers), "outcome"), outcome, "%s", words);
    cr_expect_eq(ndfc_get_int(ndfc_last(answers), "refusal"), refusal, "%s", words);
}

Test(client, a_picture_is_blamed_only_where_there_is_one)
{
    const char *picture = "[{'type':'image_url','image_url':{'url':'data:,'}}]";
    expect_refusal(picture, 400, "bad image", MODEL_FAILED, MODEL_REFUSAL_PICTURE);
    expect_refusal("'hi'", 400, "bad image", MODEL_FAILED, MODEL_REFUSAL_UNCLEAR);
    expect_refusal(picture, 413, "<html>", MODEL_FAILED, MODEL_REFUSAL_PICTURE);
    expect_refusal("'hi'", 413, "<html>", MODEL_OVERFLOW, MODEL_REFUSAL_UNCLEAR);
}
