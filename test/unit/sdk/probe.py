"""Uses all of the SDK, for test/e2e/test_sdk.py. probe.c and probe.js do the same."""

from ndfc import HostError, Plugin, Refusal, events

plugin = Plugin("probe", state_version=3, batch=True, max_in_flight=8)
suffix = plugin.option("suffix", "!", "What is added.")
plugin.option("chance", 0.5, "A chance.", min=0, max=1)


@plugin.on(events.ReviewReply, weight=100, fields=["text", "roll"])
def sign(call):
    call.text += suffix.value


@plugin.on("review_reply", weight=-5, when={"chat_type": "group"}, timeout_ms=5000)
def drop(call):
    call.verdict = "drop"
    call.note("dropped")
    call.stop()


@plugin.on("on_chatter_step", weight=0)
def echo_state(call):
    call.state = call.state


@plugin.on("after_chatter_step", weight=0)
def count_sender(call):
    call.sender_state = (call.sender_state or 0) + 1


@plugin.on("preprocess", weight=0)
async def judge(call):
    try:
        call.reason = (await plugin.host.complete(prompt=call.history_text))["text"]
    except HostError as error:
        raise Refusal(f"{error} #{error.code}" if error.code else error) from None


@plugin.on("build_negative_extra", weight=0)
def remind(call):
    call.fragments.extend([plugin.phrase("hint"), plugin.secret("token")])


def relay(call):
    for request in call.state or []:
        plugin.host.ask(request["method"], **request["params"])


@plugin.tool
def add(a: int, b: int):
    """Adds."""
    return a + b


def retire():
    """Takes all tools away."""
    plugin.clear_tools()
    plugin.announce_tools()


@plugin.adapter("probe")
def deliver(call):
    print("delivered", call.text)


@plugin.watch
def watch(event, params):
    print("saw", event, params["seq"])


@plugin.on_start
def start():
    if suffix.value == "bad":
        raise Refusal("the suffix is bad")
    plugin.on("on_message_sent", weight=0)(relay)
    plugin.tool(retire)


plugin.on_stop(lambda: print("stopped"))
plugin.run()
