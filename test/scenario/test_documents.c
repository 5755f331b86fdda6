/* `save_document` and `documents`, and what reset, erasure and retention do to notes. */
#include "erasing.h"

TestSuite(documents, .fini = world_close);

#define IN_GROUP "{'stream_id': 't:group'}"

static const char *note_with(const char *text, const char *fields)
{
    return keep_text(ndfc_format("{'stream_id': 't:group', 'parts': ['%s']%s}", text, fields));
}

static void note(const char *text, const char *fields)
{
    ask("save_document", note_with(text, fields));
}

static const char *texts(const char *params)
{
    const ndfc_value *parts = ask("documents", params);
    ndfc_buffer joined = {0};
    for (size_t i = 0; i < ndfc_count(parts); i++)
        ndfc_buffer_join(&joined, "|", ndfc_get_text(ndfc_at(parts, i), "text"));
    return keep_text(ndfc_buffer_finish(&joined));
}

static const char *letters(int count)
{
    return keep_text(ndfc_format("%0*d", count, 0));
}

Test(documents, a_note_is_named_replaced_and_deleted)
{
    world_open("");
    post(GROUP, "hello");
    note("taken", ", 'name': '2'");
    cr_assert(ndfc_is(ask("save_document", note_with("tea", ", 'sender_id': 'u1'")), "name", "3"));
    note("coffee", ", 'name': '3'");
    cr_assert_str_eq(texts(IN_GROUP), "taken|coffee");
    const ndfc_value *edited = ndfc_last(ask("documents", "{}"));
    cr_assert(ndfc_is(edited, "sender_id", "u1") && ndfc_is(edited, "stream_id", GROUP));
    ask("save_document", "{'stream_id': 't:group', 'name': '3'}");
    cr_assert_str_eq(texts("{}"), "taken");
}

Test(documents, one_that_has_not_changed_keeps_its_rows)
{
    world_open("");
    ask("save_document", "{'shelf': 'p:a', 'name': 'x', 'parts': ['one', 'two']}");
    const char *before = as_json(ask("documents", "{'shelf': 'p:a'}"));
    pass_time(MINUTE);
    ask("save_document", "{'shelf': 'p:a', 'name': 'x', 'parts': ['one', 'two']}");
    cr_assert_str_eq(as_json(ask("documents", "{'shelf': 'p:a'}")), before);
}

Test(documents, shelves_are_listed_apart_and_in_pages)
{
    world_open("");
    post(GROUP, "hello");
    ask("save_document", "{'shelf': 'p:a', 'name': 'x', 'parts': ['one', 'two']}");
    ask("save_document", "{'shelf': 'p:b', 'name': 'x', 'parts': ['three']}");
    ask("save_document", "{'shelf': 'q:p:', 'name': 'x', 'parts': ['four']}");
    note("noted", "");
    cr_assert_str_eq(texts("{}"), "noted");
    cr_assert_str_eq(texts("{'shelf': 'p:'}"), "");
    cr_assert_str_eq(texts("{'shelf': 'p:', 'prefix': true}"), "one|two|three");
    cr_assert_str_eq(texts("{'shelf': 'p:', 'prefix': true, 'first_parts': true}"), "one|three");
    cr_assert_str_eq(texts("{'shelf': 'p:', 'prefix': true, 'after': 1, 'limit': 1}"), "two");
}

Test(documents, what_is_wrong_or_too_large_is_refused)
{
    world_open("");
    post(GROUP, "hello");
    assert_has(refusal("save_document", "{'parts': ['a']}"), "either a stream_id or a shelf");
    assert_has(refusal("save_document", note_with("a", ", 'shelf': 's'")), "either");
    assert_has(refusal("save_document", IN_GROUP), "a name to delete");
    assert_has(refusal("save_document", note_with("", "")), "1 to 4096 bytes");
    assert_has(refusal("save_document", note_with(letters(2049), "")), "limit of 2048 bytes");
    assert_has(refusal("save_document", "{'stream_id': 't:no', 'parts': ['a']}"),
               "no conversation");
    assert_has(refusal("save_document", "{'shelf': 's', 'parts': ['a'], 'sender_id': 'u1'}"),
               "erasure reaches no shelf");
    assert_has(refusal("save_document",
                       keep_text(ndfc_format("{'shelf': 's', 'parts': ['%s']}", letters(4097)))),
               "1 to 4096 bytes");
}

Test(documents, a_full_notebook_still_takes_an_edit)
{
    world_open("");
    post(GROUP, "hello");
    for (int i = 0; i < 200; i++)
        note("fact", "");
    assert_has(refusal("save_document", note_with("more", "")), "at most 200 notes");
    note("edited", ", 'name': '7'");
}

Test(documents, a_reset_deletes_its_own_notes_and_refuses_a_late_one)
{
    world_open("");
    post(GROUP, "hello");
    post(PRIVATE, "hello");
    note("tea", ", 'message_id': 'm1'");
    ask("save_document", "{'stream_id': 't:private', 'parts': ['kept']}");
    ask("reset", IN_GROUP);
    assert_has(refusal("save_document", note_with("late", ", 'message_id': 'm1'")), "reset");
    cr_assert_str_eq(texts("{}"), "kept");
}

Test(documents, erasure_takes_the_notes_from_them_and_of_them)
{
    world_open("");
    post(GROUP, "secret");
    post_with(GROUP, "hello", BO);
    note("a secret", ", 'sender_id': 'u1'");
    note("ADA has a secret", ", 'sender_id': 'u2'");
    note("\u6211\u548cAda\u7684secret", "");
    note("the secret of u1", "");
    note("Bo is in Canada with u12", ", 'sender_id': 'u2'");
    erase_as(0);
    assert_gone();
    cr_assert_str_eq(texts("{}"), "Bo is in Canada with u12");
}

Test(documents, a_note_outlasts_retention_but_not_erasure)
{
    world_open("[host]\nkeep_days = 1\nkeep_history_days = 1");
    post(GROUP, "secret");
    note("a secret", ", 'sender_id': 'u1'");
    pass_time((int64_t)4 * DAY);
    cr_assert_eq(ndfc_count(ask("messages", IN_GROUP)), 0);
    cr_assert_str_eq(texts("{}"), "a secret");
    erase_as(0);
    assert_gone();
}

Test(documents, a_note_of_theirs_is_refused_during_and_after_their_erasure)
{
    world_open("");
    post(GROUP, "secret");
    const ndfc_value *answer = ask_later(0, "erase", ADA);
    const char *late = note_with("a secret", ", 'sender_id': 'u1', 'message_id': 'm1'");
    while (!ndfc_count(answer)) {
        cr_assert(ndfc_has(ask_later(0, "save_document", late), "error"));
        pass_time(1);
    }
    assert_has(refusal("save_document", late), "erased");
    assert_gone();
}
