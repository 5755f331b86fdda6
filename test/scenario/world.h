/* The core on a manual clock, with a scripted model, scripted plugins and an adapter for `t:`.
 * Nothing happens but inside post, ask and pass_time. What is lent lasts until the world closes. */
#ifndef TEST_SCENARIO_WORLD_H
#define TEST_SCENARIO_WORLD_H

#include "chat/chat.h"
#include "test/support/manual_clock.h"
#include "test/support/values.h"

#define PRIVATE "t:private"
#define GROUP "t:group"
#define COMMENT "t:comment"
#define PASS "{'decision': 'pass'}"
#define START_SECONDS 1800000000 /* 2027-01-15 08:00 UTC */

enum {
    SECOND = 1000,
    MINUTE = 60 * SECOND,
    DAY = 24 * 60 * MINUTE,
};

typedef struct world_state {
    config *config;
    host_clock *clock;
    store *store;
    hooks *hooks;
    chat *chat;
    ndfc_value *requests;  /* to the model: {task, name, messages, tools, options} */
    ndfc_value *calls;     /* to plugins, the adapter too: whole frames */
    ndfc_value *delivered; /* the params of each `deliver` */
    ndfc_value *log;
} world_state;

extern world_state world;

void world_open(const char *config_text);
void world_close(void);
void world_configure(const char *config_text);
void world_restart(int64_t down_ms); /* nothing is drained first, as in a crash */
void pass_time(int64_t milliseconds);

/* The commit after so many more fails. The second ends that, and gives whether it came to it. */
void fail_commit_after(int commits);
bool stop_failing_commits(void);

const ndfc_value *ask(const char *method, const char *params); /* must succeed */
const ndfc_value *ask_value(const char *method, const ndfc_value *params);
const char *refusal(const char *method, const char *params);    /* must fail */
bool is_answered(const char *method, const ndfc_value *params); /* may do either */

/* Asks as this process, and lets no time pass. The map gets `ok` or `error` with the answer. */
const ndfc_value *ask_later(int pid, const char *method, const char *params);

/* Messages are numbered m1, m2 and so on, and are Ada's. `fields` may be NULL. */
const ndfc_value *posting(const char *stream, const char *text, const char *fields);
void post(const char *stream, const char *text);
void post_with(const char *stream, const char *text, const char *fields);
void send_text(const char *text); /* in GROUP */
void until_accepted(const char *method, const ndfc_value *params);

const ndfc_value *last_trace(void);
const char *last_reason(void);
const char *said(void);  /* all that was delivered, joined by | */
const char *moves(void); /* the phases of the last trace, joined by spaces */

/* The model gives scripted answers in order, and then says "ok". An answer is
 * {text, calls, vendor, error, overflow, retry_after_ms, delay_ms, cut, refusal}. */
model *world_model(void);
void model_forget_script(void);
void model_will(const char *answer);
void model_will_say(const char *text);
void model_will_call(const char *name, const char *args);
void model_refuses(const char *text, model_refusal sign); /* any prompt that holds it */
const ndfc_value *last_messages(void);
const char *last_question(void); /* the text of the last user message */
const char *last_prompt(void);   /* all the messages, as JSON */

/* Plugins get the process ids 1, 2 and so on, the world's adapter first.
 *
 * A plugin that always gives this reply; a list gives its items in turn, and then the last again.
 * A reply may also hold `delay_ms`, or `fault`: "crash", "late" or "absent". With `counts`, it
 * counts the calls of each event in both its states. */
void plugin_with(const char *manifest, const char *replies, bool required);
void plugin(const char *event, const char *replies); /* at weight 100, named as the event */
void plugins_close(void);
const ndfc_value *calls_of(const char *event); /* their params */

/* What the plugin named `counter` has stored for this sender, or with "" for the conversation. */
int64_t count_of(const char *sender, const char *event);

/* Attachments. The adapter takes pictures and files, but no sound. */
void adapter_accepts(const char *replies);

/* The JSON, with each `data` made the bytes of a PNG that holds that text, or of that size. */
const ndfc_value *with_files(const char *quoted);

const char *files_sent(void); /* the names in each delivery, joined by spaces and then by | */

#define assert_files(expected) \
    cr_assert_str_eq(files_sent(), expected, "it sent \"%s\"", files_sent())
#define assert_has(text, piece) cr_assert(strstr(text, piece), "no \"%s\" in: %s", piece, text)
#define assert_lacks(text, piece) cr_assert(!strstr(text, piece), "\"%s\" in: %s", piece, text)
#define assert_said(expected) cr_assert_str_eq(said(), expected, "it said \"%s\"", said())
#define assert_outcome(expected)                                               \
    cr_assert(ndfc_is(last_trace(), "outcome", expected), "the outcome is %s", \
              ndfc_get_text(last_trace(), "outcome"))
#define assert_requests(expected) \
    cr_assert_eq(ndfc_count(world.requests), expected, "%zu requests", ndfc_count(world.requests))

#endif
