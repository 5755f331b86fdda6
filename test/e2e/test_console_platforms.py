"""Each platform through its adapter on the console's pages: its conversations, and its set-up."""

import re
from contextlib import ExitStack, closing
from dataclasses import dataclass

import pytest
from console_stage import go, press
from discord_stage import AT_ME, DEN
from harness import free_port, wait_until
from irc_peers import II, NGIRCD, IrcServer, IrcUser
from mock_discord import TOKEN as DISCORD_TOKEN
from mock_discord import MockDiscord
from mock_discord_objects import GENERAL, MIA, OLGA
from mock_halo import TOKEN as HALO_TOKEN
from mock_halo import MockHalo
from mock_onebot import MockOneBot, segment
from mock_telegram import BOB, GROUP, MockTelegram
from mock_telegram import TOKEN as TELEGRAM_TOKEN
from onebot_stage import file_server
from playwright.sync_api import expect
from poller import stored, wait_health
from sample_files import picture
from satori_stage import BOT, Satori
from satori_stage import TOKEN as SATORI_TOKEN
from web_stage import Web

CONFIG = """
[bot]
name = Mo
[plugin.onebot]
listen = 127.0.0.1:{onebot_port}
media_allow_private = true
[plugin.telegram]
base_url = {telegram.url}
[plugin.irc]
server = 127.0.0.1
port = {irc.port}
tls = false
send_interval_ms = 0
channels = #tea
[plugin.halo]
base_url = {halo.url}
poll_seconds = 0.1
[plugin.discord]
base_url = {discord.base_url}
[plugin.satori]
url = {satori.url}
token_env = SATORI_TOKEN
"""


@dataclass
class Talk:
    """What one platform's conversation must show. `asker` writes `question`, which is answered."""

    stream: str
    title: str
    asker: str
    question: str
    quoted: str = ""
    picture_width: int = 0


def talk_on_qq(client, site):
    site.files["/fox"] = picture(120, 80)
    old = client.message("狐狸住在哪里", user=8, group=5, sender={"user_id": 8, "nickname": "小李"})
    client.say(
        segment("reply", id=str(old["message_id"])),
        "这是狐狸吗",
        segment("image", url=f"{site.url}/fox"),
        group=5,
        sender={"user_id": 7, "nickname": "wang", "card": "老王", "role": "admin"},
    )
    client.next()
    return Talk(
        "onebot:10001:group:5", "QQ group 5", "老王", "这是狐狸吗", "小李.*狐狸住在哪里", 120
    )


def talk_on_telegram(telegram):
    old = telegram.compose("Owls hunt at night.", GROUP, by=BOB)
    photo = [telegram.photo(picture(90, 90, (40, 90, 200)), 90)]
    telegram.write(chat=GROUP, caption="Is this one an owl?", photo=photo, reply_to_message=old)
    telegram.wait_sent(1)
    title = f"Telegram group {GROUP}"
    return Talk(
        f"telegram:9:{GROUP}", title, "Ada King", "Is this one an owl?", "Bob.*Owls hunt", 90
    )


def talk_on_discord(discord):
    old = discord.compose("Bats sleep by day.", GENERAL, by=OLGA)
    files = [discord.attachment(picture(70, 70))]
    discord.write(f"{AT_ME} Is this a bat?", GENERAL, by=MIA, reply_to=old, attachments=files)
    discord.wait_sent(1)
    return Talk(DEN, f"Discord channel {GENERAL}", "Mia", "Is this a bat?", "Olga.*Bats sleep", 70)


def talk_on_satori(satori):
    satori.serve_file("elk.png", picture(60, 60))
    quote = '<quote id="m0"><author id="bo" name="Bo"/>Elks swim.</quote>'
    content = f'{quote}<at id="B1"/>Is this an elk?<img src="internal:{BOT}/elk.png"/>'
    satori.write(content, user="cyrus", group="!den:hs")
    satori.sent(1)
    stream = f"satori:{BOT}:group:!den:hs"
    title = "Satori group !den:hs (slack)"
    return Talk(stream, title, "Cyrus", "Is this an elk?", "Bo.*Elks swim", 60)


def talk_on_irc(grace):
    grace.join("#tea")
    grace.type("#tea", "Mo: \x02green\x02 or <b>black</b>?")
    grace.wait("#tea", "<Mo> echo:")
    return Talk("irc:#tea", "#tea", "Grace", "green or <b>black</b>?")


def talk_on_halo(halo):
    owner = {"kind": "Email", "name": "lin@example.org", "displayName": "Lin Bai"}
    comment = halo.comment("<p>Do <b>foxes</b> dig?</p>", owner=owner)
    [answer] = halo.wait_created(1)
    halo.reply(comment, "<p>And swim &amp; climb?</p>", owner=owner, quoteReply=answer["name"])
    halo.wait_created(2)
    return Talk(f"halo:{comment}", "On foxes", "Lin Bai", "And swim & climb?", "Mo.*Do foxes dig")


@pytest.fixture
def stage(start_host, tmp_path):
    """A host on every platform, and the conversation that it has had on each."""
    with ExitStack() as stack:

        def keep(thing):
            return stack.enter_context(closing(thing))

        telegram, halo, irc = keep(MockTelegram()), keep(MockHalo()), keep(IrcServer())
        discord, satori = keep(MockDiscord()), keep(Satori(tmp_path, start_host))
        for server in telegram, halo, discord, satori:
            server.open()
        adapters = ["onebot", "telegram", "discord", "satori", "irc", "halo"]
        onebot_port = free_port()
        web = Web(
            start_host,
            CONFIG.format(
                onebot_port=onebot_port,
                telegram=telegram,
                irc=irc,
                halo=halo,
                discord=discord,
                satori=satori,
            ),
            plugins=[*adapters, "alive"],
            env={
                "TELEGRAM_BOT_TOKEN": TELEGRAM_TOKEN,
                "HALO_TOKEN": HALO_TOKEN,
                "DISCORD_BOT_TOKEN": DISCORD_TOKEN,
                "SATORI_TOKEN": SATORI_TOKEN,
            },
        )
        client = keep(MockOneBot(onebot_port, 10001))
        for adapter in adapters:
            wait_health(web.host, adapter, "ok")
        wait_until(lambda: "#tea" not in web.host.plugin("irc")["detail"])
        talks = [
            talk_on_qq(client, stack.enter_context(file_server())),
            talk_on_telegram(telegram),
            talk_on_discord(discord),
            talk_on_satori(satori),
            talk_on_irc(keep(IrcUser(irc, tmp_path, "Grace"))),
            talk_on_halo(halo),
        ]
        yield web, talks


def last_reply(host, stream):
    host.settle(stream)
    wait_until(lambda: stored(host, stream)[-1].get("from_bot"))
    return stored(host, stream)[-1]["text"]


def check_conversation(page, talk, reply):
    expect(page.get_by_role("heading", level=1)).to_have_text(talk.title)
    expect(page).to_have_title(f"{talk.title} · ndfc-host")
    thread = page.get_by_role("log")
    expect(thread.get_by_text(talk.asker).first).to_be_visible()
    expect(thread.get_by_text(talk.question).first).to_be_visible()
    expect(thread.get_by_text(reply, exact=True)).to_be_visible()
    if talk.quoted:
        expect(
            thread.get_by_role("blockquote").filter(has_text=re.compile(talk.quoted)).first
        ).to_be_visible()
    if talk.picture_width:
        expect(thread.locator("img").first).to_have_js_property("naturalWidth", talk.picture_width)


@pytest.mark.skipif(not (NGIRCD and II), reason="needs Debian's ngircd and ii")
def test_each_platforms_conversation_is_shown_with_its_turn_and_its_people(stage, visit):
    web, talks = stage
    page = visit(web, "conversations")
    main = page.get_by_role("main")
    for talk in talks:
        reply = last_reply(web.host, talk.stream)
        assert talk.question in reply
        go(page, "Conversations")
        main.get_by_role("link").filter(has_text=talk.question).click()
        check_conversation(page, talk, reply)

        main.get_by_role("link", name=re.compile("Replied")).last.click()
        expect(main.get_by_role("heading", name="The bot replied")).to_be_visible()
        for words in talk.title, talk.asker, talk.question, reply:
            expect(main.get_by_text(words).first).to_be_visible()

    go(page, "Conversations")
    for talk in talks[:4]:  # These have names that are made from their ids.
        main.get_by_role("searchbox").fill(talk.title)
        rows = main.get_by_role("link").filter(has_text="echo:")
        expect(rows.first).to_contain_text(talk.question)

    go(page, "People")
    for talk in talks:
        expect(main.get_by_text(talk.asker).first).to_be_visible()


def turn_on(page):
    press(page, "Turn it on")
    expect(page.get_by_role("button", name="Save")).not_to_have_attribute("aria-busy", "true")


def test_the_set_up_leads_to_a_reply_on_discord_and_on_satori(start_host, visit, tmp_path):
    with closing(MockDiscord()) as discord, closing(Satori(tmp_path, start_host)) as satori:
        discord.permitted = 0
        discord.gateway.once("identify", lambda connection: connection.close(4011))
        discord.open()
        satori.open(token="")
        config = f"[host]\nplugins = guard\n[plugin.discord]\nbase_url = {discord.base_url}\n"
        web = Web(start_host, config, defaults=True)
        page = visit(web, "settings")
        page.goto(f"{web.url}/#/setup?step=platform")
        link = page.locator(".link")

        press(page, "Discord")
        expect(page.get_by_text("turn on Message Content Intent and save")).to_be_visible()
        page.locator('[name="plugin.discord.token_env"]').fill(DISCORD_TOKEN)
        turn_on(page)
        expect(link).to_contain_text("Not connectedthe bot is in too many servers")
        press(page, "Reload")
        expect(link).to_contain_text("Connectedconnected as Fox")
        expect(link).to_contain_text("turn on Message Content Intent")

        press(page, "Satori (Koishi)")
        page.get_by_label("Server's address").fill(satori.url)
        turn_on(page)
        expect(link).to_contain_text(f"Connectedconnected as {BOT}")

        press(page, "Continue")
        discord.write("hello there")
        satori.write("good day", user="cyrus")
        expect(page.get_by_role("log")).to_contain_text(["echo: hello there", "echo: good day"])
        page.get_by_role("button", name="Make an owner").last.click()
        page.get_by_role("dialog").get_by_role("button", name="Make an owner").click()
        expect(page.get_by_text("Cyrus is an owner.")).to_be_visible()
        assert "satori:slack/cyrus" in web.host.config_file.read_text()
