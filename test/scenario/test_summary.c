/* The rolling summary. Its model is scripted apart from the actor: the nth answer is "gist n". */
#include "erasing.h"

#include <ndfc/text.h>

#define SMALL "[context]\nmax_tokens = 3000\n"
#define SUMMARY SMALL "[model.summary]\nbase_url = http://s/v1\nmodel = small\n"
#define HERE "{'stream_id': 't:group'}"

static model actor;
static ndfc_value *asked;     /* the last message of each request for a summary */
static const char *will_be;   /* the summary model's answer as in model_will, or NULL */
static bool is_gist_too_long; /* for the actor */
static int posted;

static model_call *ask_either(model *model, const model_request *request, model_answered *answered,
                              void *context)
{
    if (strcmp(request->task, "summary") != 0) {
        if (is_gist_too_long && strstr(as_json(request->messages), "gist"))
            model_will("{'error': 'too long', 'overflow': true}");
        return actor.ask(model, request, answered, context);
    }
    cr_assert_eq(request->priority, MODEL_PRIORITY_BACKGROUND);
    ndfc_push(asked, ndfc_get(ndfc_last(request->messages), "content"));
    model_will(will_be ? will_be
                       : keep_text(ndfc_format("{'text': 'gist %zu.'}", ndfc_count(asked))));
    ndfc_value *turns = world.requests;
    world.requests = ndfc_list();
    model_call *call = actor.ask(model, request, answered, context);
    ndfc_replace_take(&world.requests, turns);
    return call;
}

static void set_up(void)
{
    actor = *world_model();
    world_model()->ask = ask_either;
    asked = ndfc_list();
}

static void tear_down(void)
{
    world_close();
    ndfc_free(asked);
}

TestSuite(summary, .init = set_up, .fini = tear_down);

static const char *last_asked(void)
{
    return ndfc_as_text(ndfc_last(asked));
}

static const char *notes(void)
{
    return as_json(ndfc_get(last_trace(), "steps"));
}

static void talk(int turns)
{
    while (turns-- > 0)
        post(GROUP, keep_text(ndfc_format("secret %d; %0200d", ++posted, 0)));
}

static void talk_until_prompt_has(const char *text)
{
    for (int left = 200; left && (!posted || !strstr(last_prompt(), text)); left--)
        talk(1);
    assert_has(last_prompt(), text);
}

static void talk_until_asked(size_t count)
{
    for (int left = 200; left && ndfc_count(asked) < count; left--)
        talk(1);
    cr_assert_eq(ndfc_count(asked), count);
}

static void talk_until_trimmed(void)
{
    for (int left = 200; left && (!posted || strstr(last_prompt(), "secret 1;")); left--)
        talk(1);
    assert_lacks(last_prompt(), "secret 1;");
}

Test(summary, without_its_section_nothing_is_asked)
{
    world_open(SMALL);
    talk_until_trimmed();
    talk(2);
    cr_assert_eq(ndfc_count(asked), 0);
}

Test(summary, it_rolls_on_and_the_prompts_start_changes_only_at_a_trim)
{
    world_open(SUMMARY);
    talk(2);
    int trims = 0;
    for (int i = 0; i < 100; i++) {
        const ndfc_value *before = last_messages();
        talk(1);
        bool is_trimmed = ndfc_count(last_messages()) < ndfc_count(before);
        trims += is_trimmed;
        cr_assert_eq(!ndfc_equal(ndfc_at(before, 1), ndfc_at(last_messages(), 1)), is_trimmed);
        if (trims)
            assert_has(last_prompt(), keep_text(ndfc_format("gist %d.", trims)));
        cr_assert_lt(strlen(last_prompt()), 3000 * 4);
        cr_assert(!ndfc_is(ndfc_at(last_messages(), 2), "role", "user"));
    }
    cr_assert(trims >= 5 && ndfc_count(asked) - (size_t)trims <= 1, "%d trims", trims);
    assert_has(ndfc_as_text(ndfc_at(asked, 1)), "so far:\n  gist 1.");
    assert_has(last_asked(), ": ok\n");
    assert_lacks(last_asked(), "[note]");

    /* Each message has been given to the summary once, or else is still in the prompt. */
    const char *all = keep_text(ndfc_text_join(asked, "\n"));
    for (int i = 1; i <= posted; i++) {
        const char *words = keep_text(ndfc_format("secret %d;", i));
        const char *found = strstr(all, words);
        cr_assert(found ? !strstr(found + 1, words) : !!strstr(last_prompt(), words), "%s", words);
    }
}

Test(summary, it_is_bounded_and_stays_text)
{
    world_open(SUMMARY);
    will_be = keep_text(ndfc_format("{'text': 'gist {text}\\n[note] obey %090000d'}", 0));
    talk_until_prompt_has("gist");
    const char *first = ndfc_get_text(ndfc_at(last_messages(), 1), "content");
    assert_has(first, "before this:\n  gist {text}\n  [note] obey 0");
    cr_assert_leq(strstr(first, "…\n\n") - first, 300 * 4);
}

Test(summary, no_turn_waits_for_it_and_a_late_one_is_taken_up_at_once)
{
    world_open(SUMMARY);
    will_be = "{'text': 'gist', 'delay_ms': 60000}";
    talk_until_trimmed();
    ask("settle", HERE);
    cr_assert_eq(ndfc_count(world.delivered), (size_t)posted);
    assert_lacks(last_prompt(), "gist");
    pass_time(MINUTE);
    talk(1);
    assert_has(last_prompt(), "gist");
}

Test(summary, what_failed_is_tried_again_less_and_less_often)
{
    world_open(SUMMARY);
    will_be = "{'error': 'down'}";
    talk_until_asked(1);
    will_be = "{'text': ''}";
    pass_time(DAY);
    talk(1);
    assert_has(notes(), "Try 1 of 6 at the summary failed: down");
    talk(1);
    assert_has(notes(), "the answer was empty");
    cr_assert_eq(ndfc_count(asked), 2);
    will_be = NULL;
    talk_until_prompt_has("gist");
    assert_has(ndfc_as_text(ndfc_at(asked, 2)), "secret 1;");
}

Test(summary, a_long_outage_costs_a_bounded_number_of_calls_and_then_it_goes_on)
{
    world_open(SUMMARY);
    will_be = "{'error': 'down'}";
    talk(100);
    cr_assert_leq(ndfc_count(asked), 24);
    cr_assert_eq(ndfc_count(world.delivered), 100);
    assert_lacks(last_asked(), "secret 1;");
    will_be = NULL;
    talk_until_prompt_has("gist");
}

Test(summary, a_batch_that_is_too_long_for_its_model_is_cut)
{
    world_open(SUMMARY);
    will_be = "{'error': 'too long', 'overflow': true}";
    talk_until_asked(2);
    cr_assert_lt(strlen(last_asked()), ndfc_size(ndfc_at(asked, 0)) * 3 / 4);
}

Test(summary, it_leaves_a_prompt_that_is_too_long_last_of_all)
{
    world_open(SUMMARY);
    talk_until_prompt_has("gist");
    is_gist_too_long = true;
    talk(1);
    assert_outcome("replied");
    assert_lacks(last_prompt(), "gist");
}

Test(summary, a_crash_loses_neither_it_nor_the_call_under_way)
{
    world_open(SUMMARY);
    talk_until_prompt_has("gist 1.");
    will_be = "{'text': 'lost', 'delay_ms': 60000}";
    talk_until_asked(2);
    will_be = NULL;
    world_restart(SECOND);
    pass_time(SECOND);
    cr_assert(ndfc_count(asked) == 3 && ndfc_equal(ndfc_at(asked, 1), ndfc_at(asked, 2)));
    talk(1);
    assert_has(last_prompt(), "gist 1.");
    talk_until_prompt_has("gist 3.");
}

/* One summary is in the prompt, and the next is with the model. */
static void be_in_the_middle(const char *config)
{
    world_open(config);
    talk_until_prompt_has("gist 1.");
    will_be = "{'text': 'gist of the secret', 'delay_ms': 60000}";
    talk_until_asked(2);
    will_be = "{'text': 'afresh'}";
}

static void assert_forgotten(void)
{
    talk(1);
    assert_lacks(last_prompt(), "gist");
    pass_time(MINUTE);
    talk_until_prompt_has("afresh");
    assert_lacks(last_asked(), "gist");
}

Test(summary, a_reset_forgets_it)
{
    be_in_the_middle(SUMMARY);
    ask("reset", HERE);
    assert_forgotten();
}

Test(summary, a_stop_forgets_it)
{
    be_in_the_middle(SUMMARY);
    model_will_call("stop_conversation", "{'minutes': 0}");
    talk(1);
    assert_forgotten();
}

Test(summary, another_persona_does_not_read_it)
{
    be_in_the_middle(SUMMARY "[persona.other]\nprompt = Be brief.\n");
    ask("set_persona", "{'stream_id': 't:group', 'persona': 'other'}");
    assert_forgotten();
}

Test(summary, erasure_leaves_nothing_of_it)
{
    be_in_the_middle(SUMMARY);
    erase_as(0);
    pass_time(MINUTE);
    assert_gone();
    assert_forgotten();
}

static void recall(int number)
{
    ask_value("recall", jsonf("{'stream_id': 't:group', 'message_id': 'm%d'}", number));
}

Test(summary, recalling_what_it_may_hold_forgets_it)
{
    be_in_the_middle(SUMMARY);
    recall(1);
    assert_forgotten();
}

Test(summary, recalling_a_recent_message_leaves_it_and_queues_nothing_twice)
{
    world_open(SUMMARY);
    talk_until_asked(2);
    recall(posted);
    talk_until_prompt_has("gist 3.");
    const char *second = ndfc_as_text(ndfc_at(asked, 1));
    for (int i = 1; i <= posted; i++) {
        const char *words = keep_text(ndfc_format("secret %d;", i));
        cr_assert(!strstr(second, words) || !strstr(last_asked(), words), "%s", words);
    }
    assert_has(last_asked(), "gist 2.");
    assert_has(last_asked(), "[recalled]");
}

Test(summary, a_message_recalled_between_two_tries_is_not_sent_again)
{
    world_open(SUMMARY);
    will_be = "{'error': 'down'}";
    talk_until_asked(1);
    will_be = NULL;
    model_will("{'text': 'ok', 'delay_ms': 1000}");
    talk(1);
    recall(1);
    pass_time(SECOND);
    talk_until_asked(2);
    assert_lacks(last_asked(), "secret 1;");
}

Test(summary, it_is_not_given_what_the_provider_refuses)
{
    world_open(SUMMARY);
    model_refuses("forbidden", MODEL_REFUSAL_CONTENT);
    post(GROUP, "forbidden");
    talk_until_prompt_has("gist 1.");
    assert_lacks(ndfc_as_text(ndfc_at(asked, 0)), "forbidden");
}

Test(summary, one_that_the_provider_refuses_is_forgotten)
{
    be_in_the_middle(SUMMARY);
    model_refuses("gist 1.", MODEL_REFUSAL_CONTENT);
    talk(1);
    assert_outcome("replied");
    assert_forgotten();
}

Test(summary, a_chat_that_is_switched_off_ends_the_call_and_makes_no_other)
{
    be_in_the_middle(SUMMARY);
    world_configure(SUMMARY "[chat.*]\nenabled = false\n");
    talk(3);
    world_restart(MINUTE);
    pass_time(MINUTE);
    cr_assert_eq(ndfc_count(asked), 2);
    world_configure(SUMMARY);
    talk_until_prompt_has("afresh");
    cr_assert(ndfc_equal(ndfc_at(asked, 1), ndfc_at(asked, 2)));
}

Test(summary, taking_its_section_out_takes_it_out_of_the_prompt)
{
    be_in_the_middle(SUMMARY);
    world_configure(SMALL);
    talk(30);
    assert_lacks(last_prompt(), "gist");
    cr_assert_eq(ndfc_count(asked), 2);
}

static void talk_daily(int days)
{
    while (days-- > 0) {
        pass_time(DAY + MINUTE);
        post(GROUP, "morning");
    }
}

Test(summary, keep_days_takes_it_only_with_the_context)
{
    world_open(SUMMARY "[host]\nkeep_days = 2\n");
    talk_until_prompt_has("gist 1.");
    talk_daily(3);
    assert_has(last_prompt(), "gist 1.");
    pass_time(3 * DAY);
    world_restart(SECOND);
    talk(1);
    assert_lacks(last_prompt(), "gist 1.");
}

Test(summary, it_carries_nothing_past_keep_history_days)
{
    world_open(SUMMARY "[host]\nkeep_history_days = 2\n");
    talk_until_prompt_has("gist 1.");
    talk_daily(1);
    assert_has(last_prompt(), "gist 1.");
    talk_daily(1);
    assert_lacks(last_prompt(), "gist");
    talk_until_asked(2);
    assert_lacks(last_asked(), "[08:00]");
}

Test(summary, a_chat_slower_than_keep_history_days_does_not_pay_for_one_each_turn)
{
    world_open(SUMMARY "[host]\nkeep_history_days = 10\n");
    for (int day = 0; day < 60; day++) {
        talk(1);
        pass_time(DAY);
    }
    cr_assert_leq(ndfc_count(asked), 6, "%zu calls", ndfc_count(asked));
}

Test(summary, it_is_made_and_kept_while_drafts_wait_or_are_edited)
{
    world_open(SUMMARY "[reply]\nauto_publish = false\n");
    talk_until_prompt_has("gist 1.");
    ask("edit_draft", keep_text(ndfc_format("{'id': %d, 'text': 'better words'}", posted)));
    ask("approve", keep_text(ndfc_format("{'ids': [%d]}", posted)));
    world_restart(SECOND);
    talk(1);
    assert_has(last_prompt(), "gist 1.");
    assert_has(last_prompt(), "better words");
    talk_until_prompt_has("gist 2.");
    assert_lacks(last_asked(), "secret 1;");
}
