#include "world.h"

#include <stdlib.h>
#include <time.h>

#include "base/zone.h"
#include "store/sql.h"

world_state world;
static int posted;

static void note_log(log_level level, const char *line)
{
    (void)level;
    ndfc_push_take(world.log, ndfc_text(line));
}

static config *parse_config(const char *text)
{
    ndfc_error error;
    config *config = config_parse(text, "test.ini", SOURCE_DIR "/conf", NULL, &error);
    cr_assert_not_null(config, "%s", error.text);
    return config;
}

static void start_chat(void)
{
    world.chat = chat_new(
        &(chat_setup){world.config, world.clock, world.store, world.hooks, world_model(), 1});
    chat_start(world.chat);
    pass_time(0);
}

void world_open(const char *config_text)
{
    setenv("TZ", "UTC", 1);
    tzset();
    ndfc_error error;
    world = (world_state){
        .config = parse_config(config_text),
        .clock = manual_clock_new((int64_t)START_SECONDS * SECOND),
        .requests = ndfc_list(),
        .calls = ndfc_list(),
        .delivered = ndfc_list(),
        .log = ndfc_list(),
    };
    posted = 0;
    zone_use(world.config->bot.timezone);
    log_set_sink(note_log);
    world.store = store_open(":memory:", world.clock, &error);
    world.hooks = hooks_new(world.clock);
    plugin_with("{'name': 'adapter', 'platform': 't'}", "{'decision': 'success'}", false);
    start_chat();
}

void world_close(void)
{
    chat_free(world.chat);
    plugins_close();
    model_forget_script();
    hooks_free(world.hooks);
    store_close(world.store);
    manual_clock_free(world.clock);
    config_free(world.config);
    log_set_sink(NULL);
    ndfc_value *lists[] = {world.requests, world.calls, world.delivered, world.log};
    for (size_t i = 0; i < NDFC_COUNT(lists); i++)
        ndfc_free(lists[i]);
    free_kept();
    world = (world_state){0};
}

void world_configure(const char *config_text)
{
    config *old = world.config;
    world.config = parse_config(config_text);
    zone_use(world.config->bot.timezone);
    chat_reconfigure(world.chat, world.config);
    config_free(old);
}

void world_restart(int64_t down_ms)
{
    chat_free(world.chat);
    pass_time(down_ms);
    start_chat();
}

void pass_time(int64_t milliseconds)
{
    manual_clock_advance(world.clock, milliseconds);
}

static int commits_before_failure;

static int fail_when_due(void *unused)
{
    (void)unused;
    return commits_before_failure-- == 0;
}

void fail_commit_after(int commits)
{
    commits_before_failure = commits;
    sqlite3_commit_hook(world.store->database, fail_when_due, NULL);
}

bool stop_failing_commits(void)
{
    sqlite3_commit_hook(world.store->database, NULL, NULL);
    return commits_before_failure < 0;
}

static void note_answer(void *context, const ndfc_value *answer, const char *error,
                        const char *code)
{
    ndfc_set_take(context, error ? "error" : "ok", error ? ndfc_text(error) : ndfc_share(answer));
    cr_assert_eq(code && strcmp(code, "again") == 0, error && strstr(error, "try again: ") == error,
                 "the code and the prefix disagree: %s", error);
}

static const ndfc_value *exchange(const char *method, const ndfc_value *params)
{
    ndfc_error error;
    cr_assert(schema_check(schema_method(method), params, &error), "%s", error.text);
    ndfc_value *answer = ndfc_map();
    chat_ask(world.chat, method, params, note_answer, answer);
    pass_time(0);
    return keep(answer);
}

const ndfc_value *ask_value(const char *method, const ndfc_value *params)
{
    const ndfc_value *answer = exchange(method, params);
    cr_assert(ndfc_has(answer, "ok"), "%s: %s", method, ndfc_get_text(answer, "error"));
    return ndfc_get(answer, "ok");
}

const ndfc_value *ask(const char *method, const char *params)
{
    return ask_value(method, json(params));
}

const ndfc_value *ask_later(int pid, const char *method, const char *params)
{
    ndfc_value *answer = ndfc_map();
    chat_ask_from(world.chat, pid, method, json(params), note_answer, answer);
    return keep(answer);
}

bool is_answered(const char *method, const ndfc_value *params)
{
    return ndfc_has(exchange(method, params), "ok");
}

const char *refusal(const char *method, const char *params)
{
    const ndfc_value *answer = exchange(method, json(params));
    cr_assert(ndfc_has(answer, "error"), "%s was not refused", method);
    return ndfc_get_text(answer, "error");
}

const ndfc_value *posting(const char *stream, const char *text, const char *fields)
{
    posted++;
    ndfc_value *message =
        NDFC_MAP({"id", ndfc_textf("m%d", posted)}, {"text", ndfc_text(text)},
                 {"sender_id", ndfc_text("u1")}, {"sender_name", ndfc_text("Ada")});
    ndfc_set_all(message, fields ? json(fields) : NULL);
    return keep(NDFC_MAP({"stream_id", ndfc_text(stream)},
                         {"chat_type", ndfc_text(strchr(stream, ':') + 1)}, {"message", message}));
}

void post_with(const char *stream, const char *text, const char *fields)
{
    ask_value("post", posting(stream, text, fields));
}

void post(const char *stream, const char *text)
{
    post_with(stream, text, NULL);
}

void send_text(const char *text)
{
    until_accepted("send", keep(NDFC_MAP({"stream_id", ndfc_text(GROUP)}, {"text", ndfc_text(text)},
                                         {"chat_type", ndfc_text("group")})));
}

void until_accepted(const char *method, const ndfc_value *params)
{
    while (!is_answered(method, params))
        pass_time(SECOND);
}

const ndfc_value *last_trace(void)
{
    return ndfc_at(ask("traces", "{'limit': 1, 'notices': true}"), 0);
}

static const char *join_field(const ndfc_value *items, const char *key, const char *separator)
{
    ndfc_buffer text = {0};
    for (size_t i = 0; i < ndfc_count(items); i++)
        ndfc_buffer_join(&text, separator, ndfc_get_text(ndfc_at(items, i), key));
    return keep_text(ndfc_buffer_finish(&text));
}

const char *last_reason(void)
{
    return ndfc_get_text(last_trace(), "reason");
}

const char *said(void)
{
    return join_field(world.delivered, "text", "|");
}

const char *moves(void)
{
    return join_field(ndfc_get(last_trace(), "steps"), "to", " ");
}
