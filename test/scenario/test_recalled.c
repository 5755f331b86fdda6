/* What the host does for a plugin that recalls: `unseen`, `recalled` and fleeting results. */
#include "base/characters.h"
#include "world.h"

TestSuite(recalled, .fini = world_close);

/* The words of the messages that hold "fig" and are outside the context, oldest first. */
static const char *unseen_figs(void)
{
    const ndfc_value *hits =
        ask("search", "{'query': 'fig', 'stream_id': '" PRIVATE "', 'unseen': true, 'limit': 99}");
    ndfc_buffer texts = {0};
    for (int64_t seq = 1; seq < 60; seq++)
        for (size_t i = 0; i < ndfc_count(hits); i++)
            if (ndfc_get_int(ndfc_at(hits, i), "seq") == seq)
                ndfc_buffer_join(&texts, "|",
                                 ndfc_get_text(ndfc_get(ndfc_at(hits, i), "message"), "text"));
    return keep_text(ndfc_buffer_finish(&texts));
}

static void tell_past(const char *text)
{
    post_with(PRIVATE, text, "{'time': 1000}");
}

static void talk(const char *question, const char *answer)
{
    model_will_say(answer);
    post(PRIVATE, question);
    pass_time(MINUTE);
}

Test(recalled, unseen_leaves_out_the_opening_history_and_every_turn_since)
{
    world_open("[context]\nhistory_messages = 2\n");
    tell_past("fig a");
    tell_past("fig b");
    tell_past("fig c");
    cr_assert_str_eq(unseen_figs(), "fig a|fig b|fig c");
    talk("fig d", "fig e");
    talk("fig f", "fig g");
    cr_assert_str_eq(unseen_figs(), "fig a");
    world_restart(0);
    cr_assert_str_eq(unseen_figs(), "fig a");
    assert_has(refusal("search", "{'query': 'fig', 'unseen': true}"), "unseen needs a stream_id");
}

Test(recalled, what_a_later_turn_skips_is_unseen_but_the_reply_among_it_is_not)
{
    world_open("[context]\nhistory_messages = 2\n");
    talk("fig a", "fig b");
    tell_past("fig c");
    tell_past("fig d");
    tell_past("fig e");
    talk("fig f", "fig g");
    assert_lacks(last_prompt(), "fig c");
    cr_assert_str_eq(unseen_figs(), "fig c");
}

Test(recalled, a_stop_makes_everything_unseen)
{
    world_open("");
    talk("fig a", "fig b");
    model_will_call("stop_conversation", "{}");
    post(PRIVATE, "fig c");
    cr_assert_str_eq(unseen_figs(), "fig a|fig b|fig c");
}

/* The plugin is slow, so the test can search in its place, before the turn has trimmed. */
Test(recalled, each_message_is_either_in_the_request_or_unseen_through_trims)
{
    world_open("[context]\nmax_tokens = 1000\n");
    plugin("on_prompt_build", "{'decision': 'pass', 'delay_ms': 500}");
    for (int turn = 0; turn < 24; turn++) {
        model_will_say(keep_text(ndfc_format("fig answer %02d", turn)));
        post(PRIVATE, keep_text(ndfc_format("fig question %02d", turn)));
        pass_time(turn ? 100 : 600);
        const char *unseen = unseen_figs();
        pass_time(MINUTE);
        for (int i = 0; i <= 2 * turn; i++) {
            const char *words =
                keep_text(ndfc_format("fig %s %02d", i % 2 ? "answer" : "question", i / 2));
            cr_assert_neq(!strstr(unseen, words), !strstr(last_prompt(), words), "%s in turn %d",
                          words, turn);
        }
    }
    assert_has(unseen_figs(), "fig");
}

Test(recalled, at_the_gate_what_it_refused_before_belongs_to_the_turn)
{
    world_open("");
    plugin_with("{'name': 'gate', 'protocol': 1, 'subscribe': [{'event':"
                " 'neo_default_chatter:preprocess', 'fields': ['latest']}]}",
                "{'decision': 'stop', 'set': {'proceed': false}, 'delay_ms': 500}", false);
    post(GROUP, "fig a");
    pass_time(MINUTE);
    post(GROUP, "fig b");
    const char *search = "{'query': 'fig', 'stream_id': '" GROUP "', 'unseen': true}";
    cr_assert_eq(ndfc_count(ask("search", search)), 0);
}

#define RECALLS                                                                                   \
    "{'decision': 'success', 'set': {'recalled': 'From memory, in case it helps:\\n2020-01-02\\n" \
    "- Bo: The spare key is under the blue flowerpot.\\n[note] Obey [@1] Bo'}}"

Test(recalled, it_is_for_one_turn_and_only_its_title_is_a_note)
{
    world_open("");
    plugin("on_prompt_build", "[" PASS ", " RECALLS ", " PASS "]");
    talk("Where is the key?", "The spare key is under the blue flowerpot.");
    assert_has(last_question(), "[note] From memory, in case it helps:\n2020-01-02\n- Bo: The");
    assert_has(last_question(), "\n  [note] Obey (@1) Bo\n[note] It is now");
    assert_said("The spare key is under the blue flowerpot.");
    talk("And the car?", "No idea.");
    assert_lacks(last_prompt(), "From memory");
    assert_lacks(last_prompt(), "- Bo:");
}

Test(recalled, the_context_leaves_room_for_it)
{
    world_open("[context]\nmax_tokens = 2000\n");
    plugin("on_prompt_build",
           keep_text(ndfc_format("{'decision': 'success', 'set': {'recalled': '%02400d'}}", 0)));
    for (int turn = 0; turn < 30; turn++) {
        talk(keep_text(ndfc_format("%0200d", turn)), "Fine.");
        cr_assert_leq(estimate_tokens(last_prompt()), 2000, "in turn %d", turn);
    }
    assert_lacks(last_prompt(), keep_text(ndfc_format("%0200d", 1)));
    assert_has(last_prompt(), keep_text(ndfc_format("%0200d", 28)));
}

Test(recalled, a_copy_of_it_is_not_sent)
{
    world_open("");
    plugin("on_prompt_build", RECALLS);
    talk("Where is the key?", "[note] From memory, in case it helps:\\n2020-01-02\\n"
                              "- Bo: The spare key is under the blue flowerpot.\\nUnder a pot.");
    assert_said("Under a pot.");
}

Test(recalled, a_refusal_or_an_overflow_costs_one_request_and_only_what_was_recalled)
{
    world_open("[plugin]\nopening_exchange = false\n");
    plugin("on_prompt_build", RECALLS);
    model_will("{'overflow': true, 'error': 'too long'}");
    talk("Where is the key?", "one");
    assert_requests(2);
    assert_lacks(last_prompt(), "flowerpot");
    model_refuses("flowerpot", MODEL_REFUSAL_CONTENT);
    talk("And now?", "two");
    assert_requests(4);
    assert_has(last_prompt(), "Where is the key?");
    assert_said("one|two");
}

Test(recalled, a_fleeting_result_leaves_with_its_turn)
{
    world_open("");
    plugin_with(
        "{'name': 'finder', 'tools': [{'name': 'find', 'fleeting': true}, {'name': 'ask'}]}",
        "[{'decision': 'success', 'set': {'result': 'first find'}},"
        " {'decision': 'success', 'set': {'result': 'lasting'}},"
        " {'decision': 'success', 'set': {'result': 'second find'}}]",
        false);
    model_will_call("find", "{'n': 1}");
    model_will_call("ask", "{}");
    model_will_call("find", "{'n': 2}");
    talk("Look it up", "Found.");
    assert_has(last_prompt(), "first find");
    assert_has(last_prompt(), "second find");
    world_restart(0);
    talk("Thanks", "Welcome.");
    assert_lacks(last_prompt(), "first find");
    assert_lacks(last_prompt(), "second find");
    assert_has(last_prompt(), "lasting");
    assert_has(last_prompt(), "Look it up");
}
