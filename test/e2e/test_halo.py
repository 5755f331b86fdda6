"""The Halo adapter, through the whole host, against a strict mock."""

import os
import random
import time

import pytest
from harness import wait_until
from mock_halo import ADA, TOKEN, MockHalo, problem
from mock_model import Gate, prompt_text, say
from mock_site import act_and_drop, behave, drop, fail
from poller import Killing, kill, stored, wait_health, wait_refused_delivery, wait_reply

DAY = 24 * 3600


@pytest.fixture
def halo():
    site = MockHalo()
    yield site
    site.close()


@pytest.fixture
def start(halo, start_host):
    def start(settings="", plugins=(), up=True, token=TOKEN):
        if up:
            halo.open()
        config = f"""
[bot]
name = Fox
[persona.owl]
name = Wise Owl
prompt = You are an owl.
wake_word = hoot
[plugin.halo]
base_url = {halo.url}/
poll_seconds = 0.1
{settings}
"""
        return start_host(config, plugins=["halo", *plugins], env={"HALO_TOKEN": token})

    return start


def settle(host, halo, *threads):
    halo.wait_round()
    for thread in threads:
        host.settle(f"halo:{thread}")


def test_a_thread_with_its_article_and_plain_text(start, halo, model):
    model.script(say('<script>alert("hi")</script> & co\nbye'))
    host = start("avatar = https://example.org/fox.png", ["guard"])
    comment = halo.comment("<p>Do <b>foxes</b> dig &amp; swim?</p>")

    [first] = halo.wait_created(1)
    escaped = "&lt;script&gt;alert(&quot;hi&quot;)&lt;/script&gt; &amp; co<br>bye"
    assert first["content"] == f"<p>{escaped}</p>"
    assert (first["commentName"], first.get("quoteReply"), first["hidden"]) == (
        comment,
        None,
        False,
    )
    assert first["owner"]["displayName"] == "Fox"
    assert first["owner"]["annotations"] == {"avatar": "https://example.org/fox.png"}
    prompt = prompt_text(model.requests[0])
    for words in "On foxes", "They & their dens.", "Do foxes dig & swim?":
        assert words in prompt
    assert ADA["name"] not in prompt

    halo.reply(comment, "just between us humans")
    settle(host, halo, comment)
    follow_up = halo.reply(comment, "and climb?", quoteReply=first["name"], hidden=True)
    second = halo.wait_created(2)[1]
    assert second["content"] == "<p>echo: and climb?</p>"
    assert (second["quoteReply"], second["hidden"]) == (follow_up, True)

    settle(host, halo, comment)
    own = [bool(message.get("from_bot")) for message in stored(host, f"halo:{comment}")]
    assert own == [False, True, False, False, True]
    assert len(halo.created) == 2


def test_switches_and_a_wake_word_that_signs_with_its_persona(start, halo):
    halo.publish("SinglePage", "about", "me")
    halo.publish("SinglePage", "guests", "you", {"ndfc-host/enabled": "true"})
    halo.publish("Post", "private", "hush")
    host = start("disabled_pages = private-slug", ["guard", "wakeword"])
    off = [("SinglePage", "about"), ("Post", "private"), ("Post", "unpublished"), ("Moment", "m")]
    unanswered = [halo.comment("hello", on=subject) for subject in off]
    guest = halo.comment("hello", on=("SinglePage", "guests"))
    woken = halo.comment("<p>hoot are you there?</p>", on=off[0])

    halo.wait_created(2)
    settle(host, halo, *unanswered)
    signatures = {reply["commentName"]: reply["owner"]["displayName"] for reply in halo.created}
    assert signatures == {guest: "Fox", woken: "Wise Owl"}
    assert [len(stored(host, f"halo:{thread}")) for thread in unanswered] == [1] * 4


def test_spam_and_other_bots_get_no_answer_but_a_late_approval_does(start, halo, model):
    host = start()
    halo.reply(halo.comment("buy pills", approved=False), "an approved reply under spam")
    held = halo.comment("held for three days", age=3 * DAY, approved=False)
    old = halo.comment("from last year", age=400 * DAY)
    robot = ADA | {"annotations": {"comment-ai-autopilot.nxxy335.top/is-ai": "true"}}
    halo.reply(old, "beep", owner=robot)
    settle(host, halo, old)
    assert [message["text"] for message in stored(host, f"halo:{old}")] == [
        "from last year",
        "beep",
    ]
    assert host.ask("traces", stream_id=f"halo:{old}")[0]["reason"].count("another bot") == 1
    assert not model.requests

    halo.approve(held)
    assert halo.wait_created(1)[0]["commentName"] == held
    assert host.ask("conversations")["total"] == 2


def test_a_comment_withdrawn_while_the_model_thinks_is_not_answered(start, halo, model):
    gate = Gate()
    model.script(gate.hold(say("thanks")))
    host = start()
    comment = halo.comment("spam after all")
    model.wait_requests(1)
    halo.items["comments"][comment]["spec"]["approved"] = False
    gate.open()
    assert "no longer approved" in wait_reply(host, "failed")["error"]
    assert not halo.requests["create replies"]


def test_paging_keeps_order_stops_at_the_window_and_survives_a_shift(start, halo):
    thread = halo.comment("root", age=DAY)
    names = [halo.reply(thread, f"r{number}", age=DAY - 1 - number) for number in range(120)]
    for _ in range(120):
        halo.comment("ancient", age=30 * DAY)

    def shift(serve):
        halo.reply(thread, "r120", age=3600)
        return serve()

    halo.once("list replies", behave, shift)
    host = start()
    settle(host, halo)
    settle(host, halo, thread)
    messages = stored(host, f"halo:{thread}")
    assert [message["text"] for message in messages] == ["root"] + [f"r{n}" for n in range(121)]
    assert messages[1]["id"] == names[0]
    assert {request.query["page"][0] for request in halo.requests["list comments"]} == {"1"}
    assert not halo.created


def test_a_restart_reads_back_to_its_position_and_answers_once(start, halo):
    before = halo.comment("before", age=3 * DAY)
    host = start("approval_days = 7")
    settle(host, halo, before)
    host.stop()
    # Now the window no longer reaches what follows, and only the position does.
    host.config_file.write_text(host.config_file.read_text().replace("days = 7", "days = 0"))
    missed = halo.comment("while it was down", age=2 * DAY)
    fresh = halo.comment("just now")
    host.restart()
    wait_reply(host, "sent")
    assert stored(host, f"halo:{missed}")[0]["text"] == "while it was down"

    host.ask("reload", name="halo")
    settle(host, halo, fresh)
    assert [reply["commentName"] for reply in halo.created] == [fresh]


def test_a_lost_answer_is_found_again_not_posted_again(start, halo):
    def create_and_fail(serve):
        serve()
        return problem(504, "Gateway Timeout")

    host = start()
    for count, fault in enumerate([act_and_drop, create_and_fail], 1):
        halo.once("create replies", fault)
        halo.comment("hello")
        wait_until(lambda count=count: len(host.ask("replies", state="sent")) == count)
        assert len(halo.created) == count


def test_a_long_reply_is_one_comment(start, halo, model):
    model.script(say("字😀a" * 3000))
    start()
    halo.comment("tell me everything")
    assert halo.wait_created(1)[0]["content"] == f"<p>{'字😀a' * 3000}</p>"


def test_limits_drops_and_nonsense_delay_a_reply_and_lose_nothing(start, halo):
    halo.once("list comments", fail(429, Retry_After=1), drop, fail(200))
    halo.once("create replies", fail(429, Retry_After=1))
    host = start()
    halo.comment("hello")
    wait_reply(host, "sent")
    assert len(halo.created) == 1
    assert host.plugin("halo")["restarts"] == 0


def test_one_broken_article_holds_up_no_other(start, halo):
    def break_one(serve):
        response = serve()
        return problem(500, "Oops") if response.body["metadata"]["name"] == "bad" else response

    halo.publish("Post", "bad", "x")
    halo.always["article"] = break_one
    host = start()
    stuck = halo.comment("first", on=("Post", "bad"))
    fine = halo.comment("second")
    assert halo.wait_created(1)[0]["commentName"] == fine
    assert "HTTP 500" in wait_health(host, "halo", "down")
    del halo.always["article"]
    assert halo.wait_created(2)[1]["commentName"] == stuck


def test_with_no_token_replies_wait_and_nothing_is_asked(start, halo):
    host = start(token="")
    assert "set HALO_TOKEN" in wait_health(host, "halo", "unauthorized")
    host.ask("send", stream_id="halo:c", chat_type="comment", text="waits")
    wait_refused_delivery(host)
    assert not halo.requests


def test_an_outage_and_a_wrong_token_are_a_line_each_and_replies_wait(start, halo):
    thread = halo.comment("old", age=DAY)
    halo.token = "pat_another"
    host = start(up=False)
    assert "connect" in wait_health(host, "halo", "down")
    host.ask("send", stream_id=f"halo:{thread}", chat_type="comment", text="waited")
    wait_refused_delivery(host)

    halo.open()
    assert "HALO_TOKEN" in wait_health(host, "halo", "unauthorized")
    halo.wait_more("list replies", 1)
    halo.token = TOKEN
    assert halo.wait_created(1)[0]["content"] == "<p>waited</p>"
    assert (host.log.count("no answer from"), host.log.count("refuses the token")) == (1, 1)
    assert TOKEN not in host.log


@pytest.mark.parametrize(
    ("victim", "route", "when"),
    [
        ("halo", "article", "before"),  # listed, and not yet posted
        ("halo", "get comments", "before"),
        ("halo", "create replies", "before"),
        ("halo", "create replies", "after"),
        (None, "create replies", "after"),
    ],
)
def test_a_kill_loses_nothing_and_doubles_nothing(start, halo, victim, route, when):
    killing = Killing(when)
    halo.once(route, killing)
    host = start()
    comment = halo.comment("hello")
    killing.kill(host, victim)
    wait_reply(host, "sent")
    settle(host, halo, comment)
    assert [reply["content"] for reply in halo.created] == ["<p>echo: hello</p>"]
    assert [message["text"] for message in stored(host, f"halo:{comment}")][0] == "hello"
    assert len(stored(host, f"halo:{comment}")) == 2


@pytest.mark.skipif(not os.environ.get("NDFC_LONG"), reason="set NDFC_LONG=1")
def test_kills_at_random_moments(start, halo):
    dice = random.Random(5)
    host = start()
    comments = []
    for _ in range(8):
        wait_health(host, "halo", "ok")
        comments += [halo.comment("hello") for _ in range(20)]
        time.sleep(dice.uniform(0, 0.4))
        kill(host, "halo")
    halo.wait_created(len(comments))
    settle(host, halo, *comments)
    assert sorted(reply["commentName"] for reply in halo.created) == sorted(comments)


def test_a_missing_address_is_named_with_its_section(start_host):
    start_host(plugins=["halo"]).wait_log("set base_url in [plugin.halo]")


def test_a_model_s_markdown_is_rendered_and_other_text_is_not(start, halo, model):
    plan = "## Plan\n**Step one** is in [the guide](https://example.org/g)"
    model.script(say(f"{plan}\n![map](https://example.org/m.png) [x](javascript:y) <img src=z>"))
    host = start()
    comment = halo.comment("how?")
    assert halo.wait_created(1)[0]["content"] == (
        '<h2>Plan</h2><p><strong>Step one</strong> is in <a href="https://example.org/g">the guide'
        '</a><br><a href="https://example.org/m.png">map</a> [x](javascript:y) '
        "&lt;img src=z&gt;</p>"
    )
    host.ask("send", stream_id=f"halo:{comment}", text="**as it stands**")
    assert halo.wait_created(2)[1]["content"] == "<p>**as it stands**</p>"


def test_an_old_halo_is_named_and_left_alone_until_it_is_updated(start, halo):
    halo.version = "2.21.6"
    host = start()
    detail = wait_health(host, "halo", "down")
    assert "runs Halo 2.21.6" in detail and "2.21.7 or later" in detail
    comment = halo.comment("hello")
    host.ask("send", stream_id=f"halo:{comment}", chat_type="comment", text="wait")
    wait_refused_delivery(host)
    halo.once("/", fail(502))
    halo.wait_more("/", 2)
    assert set(halo.requests) == {"/"}

    halo.version = "2.21.7"
    wait_health(host, "halo", "ok")
    assert {reply["content"] for reply in halo.wait_created(2)} == {
        "<p>wait</p>",
        "<p>echo: hello</p>",
    }


@pytest.mark.parametrize("fault", [None, fail(403), drop])
def test_a_blog_that_does_not_tell_its_version_works(start, halo, fault):
    halo.version = None
    if fault:
        halo.always["/"] = fault
    start()
    halo.comment("hello")
    halo.wait_created(1)
    halo.wait_round()
    assert len(halo.requests["/"]) == 1


@pytest.mark.parametrize("address", ["", "fox@example.org"])
def test_no_mail_goes_to_the_bot_unless_it_is_given_an_address(start, halo, address):
    start(f"email = {address}" if address else "")
    comment = halo.comment("hello")
    [reply] = halo.wait_created(1)
    assert reply["allowNotification"] is False
    halo.reply(comment, "thanks", quoteReply=reply["name"])
    assert halo.mailed == ([address] if address else [])


def test_a_reply_brings_what_it_quotes_and_its_author_s_rank(start, halo, model):
    author = {"kind": "User", "name": "admin", "displayName": "Kim"}
    comment = halo.comment("last year", age=400 * DAY)
    old = halo.reply(comment, "<p>foxes <b>climb</b></p>", age=399 * DAY)
    private = halo.reply(comment, "a secret", age=399 * DAY, hidden=True)
    spam = halo.reply(comment, "buy pills", approved=False)
    host = start()
    halo.reply(comment, "do they?", quoteReply=old, owner=author)
    for quoted in private, spam, "deleted":
        halo.reply(comment, "and this?", quoteReply=quoted, owner=author | {"kind": "Email"})
    settle(host, halo, comment)

    first, *others = [m for m in stored(host, f"halo:{comment}")[1:] if not m.get("from_bot")]
    assert first["sender_role"] == "owner"
    assert first["quoted"] == {
        "sender_id": f"guest:{ADA['name']}",
        "sender_name": "Ada",
        "text": "foxes climb",
    }
    assert [(m.get("quoted"), m.get("sender_role")) for m in others] == [(None, None)] * 3
    prompts = "".join(map(prompt_text, model.requests))
    assert "foxes climb" in prompts and ADA["name"] not in prompts
