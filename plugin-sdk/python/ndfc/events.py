"""A class for each event. Written by proto/generate.py from proto/schema.toml."""

# fmt: off
from typing import Any

from . import records as shapes
from .call import Call, Readable, Writable


class Event(Call):
    """Every event has these."""

    __slots__ = ()
    stream_id = Readable[str]()
    """The conversation: the platform, a colon, and anything."""
    platform = Readable[str]()
    """What precedes that colon."""
    chat_type = Readable[shapes.ChatType]()
    """The kind of conversation."""
    sender_id = Readable[str | None]()
    """Whose message is being handled. `sender_state` is theirs, within this conversation."""
    sender_name = Readable[str | None]()
    """Their name."""
    now = Readable[float]()
    """When the turn began, in Unix seconds. Use it, not your clock, and the turn can be
    replayed."""
    roll = Readable[float]()
    """A fresh die for this call, from 0 up to 1. It follows `--seed`, and a replay repeats it."""


class Preprocess(Event):
    """The gate: should the bot answer what is unread?"""

    __slots__ = ()
    event = "neo_default_chatter:preprocess"
    unreads = Readable[list[shapes.Message]]()
    """Oldest first."""
    history = Readable[list[shapes.Message]]()
    """The latest messages before them."""
    history_text = Readable[str]()
    """The same, a line each."""
    page = Readable[shapes.Page | None]()
    """The article, in a comment thread."""
    proceed = Writable[bool]()
    """Reads as false until it is set. Refused messages stay unread."""
    reason = Writable[str]()
    """Why, for the operator."""
    mutations = Writable[str]()
    """Text added to this turn's prompt. Append to what is there."""
    force_stop_minutes = Writable[float | None]()
    """With a refusal: flush the messages and stop for this long."""
    persona = Writable[str]()
    """Who answers."""
    persona_time = Readable[float | None]()
    """When `set_persona` last chose one for this conversation, in Unix seconds."""
    fresh = Readable[int | None]()
    """How many of `unreads`, the last ones, are new to the gate. It is 0 when the gate is asked
    again."""
    latest = Readable[list[shapes.Message] | None]()
    """The fresh messages, or the last of `unreads` if none is fresh. The host need read no earlier
    message for this or the next three, so in a busy group they cost far less than `unreads` and
    `history`."""
    mentioned = Readable[bool | None]()
    """Whether any of `unreads` mentions the bot or replies to it."""
    one_sender = Readable[bool | None]()
    """Whether all of `unreads` have the same sender."""
    view = Readable[shapes.View | None]()
    """Given in a group."""
    focus = Writable[list[str] | None]()
    """The ids of the unread messages that later handlers are to judge. Default: all."""
    ask_again_seconds = Writable[float | None]()
    """With a refusal: ask the gate once more after this long, at most a day, unless a turn has read
    the messages by then. Given: what is left of such a wait. 0 ends it. It has no effect when
    `fresh` is 0."""
    unanswered = Writable[bool | None]()
    """With a refusal: the bot would answer but cannot, so the new messages that address it are
    listed as `unanswered`."""
    silent_on_failure = Readable[bool | None]()
    """True where a handler that cannot decide should refuse: `[plugin] silent_when_gate_fails` is
    on, and nothing new in this group addresses the bot."""


class FetchUnreads(Event):
    """Collects the messages for this turn."""

    __slots__ = ()
    event = "neo_default_chatter:fetch_unreads"
    messages = Writable[list[shapes.Message]]()
    """With none, there is no turn."""


class FormatUnreadLine(Event):
    """Writes one unread message for the prompt."""

    __slots__ = ()
    event = "neo_default_chatter:format_unread_line"
    message = Readable[shapes.Message]()
    """The message."""
    time_format = Readable[str]()
    """For `strftime`."""
    formatted_line = Writable[str]()
    """The line."""


class FlushUnreads(Event):
    """Moves this turn's messages into history."""

    __slots__ = ()
    event = "neo_default_chatter:flush_unreads"
    messages = Readable[list[shapes.Message]]()
    """This turn's messages."""
    flushed_count = Writable[int]()
    """How many to move, oldest first. The rest are shown again next turn."""


class CreateRequest(Event):
    """Chooses the model for a session."""

    __slots__ = ()
    event = "neo_default_chatter:create_request"
    task_name = Writable[str]()
    """TASK in `[model.TASK]`. Given: `actor_task_name`."""
    request_name = Writable[str]()
    """A label for logs and traces."""
    request = Writable[dict[str, Any]]()
    """Further fields of every request body, such as `temperature`."""


class InjectUsables(Event):
    """Chooses the tools of a session."""

    __slots__ = ()
    event = "neo_default_chatter:inject_usables"
    tool_registry = Writable[list[shapes.Tool]]()
    """The tools offered."""
    extra_tools = Writable[list[shapes.Tool]]()
    """Offered as well. Run them in `run_tool_call`."""


class InjectUnreadPayload(Event):
    """Puts the user prompt into the request."""

    __slots__ = ()
    event = "neo_default_chatter:inject_unread_payload"
    unread_msgs = Readable[list[shapes.Message]]()
    """This turn's messages."""
    formatted_text = Writable[str]()
    """The user prompt."""
    native_multimodal = Writable[bool]()
    """Whether their images go into the request."""
    skip = Writable[bool]()
    """Leave the messages out: the model gets the turn's notes alone."""


class BuildHistoryText(Event):
    """Writes the history that opens a session, and later any that the model has not seen."""

    __slots__ = ()
    event = "neo_default_chatter:build_history_text"
    history = Readable[list[shapes.Message]]()
    """The messages, oldest first."""
    lines = Writable[list[str]]()
    """The lines."""


class BuildNegativeExtra(Event):
    """Collects the reminders at the end of the user prompt."""

    __slots__ = ()
    event = "neo_default_chatter:build_negative_extra"
    fragments = Writable[list[str]]()
    """The reminders."""


class PickTriggerMessage(Event):
    """Chooses the message on whose behalf tools run. From then on the turn's events are about the
    sender of a message that a handler has chosen."""

    __slots__ = ()
    event = "neo_default_chatter:pick_trigger_message"
    unreads = Readable[list[shapes.Message]]()
    """This turn's messages."""
    history = Readable[list[shapes.Message]]()
    """The latest messages before them."""
    trigger = Writable[shapes.Message | None]()
    """The choice."""


class BuildResumePrompt(Event):
    """Tells the model why it was woken."""

    __slots__ = ()
    event = "neo_default_chatter:build_resume_prompt"
    source = Readable[str]()
    """`timer`, or the source given to `resume`."""
    text = Readable[str]()
    """The text given to `resume`."""
    prompt = Writable[str]()
    """What the model reads."""


class DedupeToolCall(Event):
    """Decides whether a call repeats an earlier one of this turn."""

    __slots__ = ()
    event = "neo_default_chatter:dedupe_tool_call"
    call = Readable[shapes.ToolCall]()
    """The call."""
    seen_signatures = Readable[list[str]]()
    """The calls run so far, each `name:arguments` with sorted keys."""
    is_duplicate = Writable[bool]()
    """A duplicate is answered, not run."""


class RunToolCall(Event):
    """Runs a call."""

    __slots__ = ()
    event = "neo_default_chatter:run_tool_call"
    calls = Readable[list[shapes.ToolCall]]()
    """One call."""
    trigger_msg = Readable[shapes.Message | None]()
    """On whose behalf."""
    results = Writable[list[Any]]()
    """One result. The model reads text as it is, and anything else as JSON."""


class FormatToolResult(Event):
    """Writes a call's result for the model."""

    __slots__ = ()
    event = "neo_default_chatter:format_tool_result"
    call_name = Readable[str]()
    """The tool."""
    kind = Readable[shapes.ResultKind]()
    """What became of the call."""
    args = Readable[dict[str, Any]]()
    """Its arguments."""
    result = Readable[Any]()
    """What it gave."""
    result_text = Writable[str]()
    """What the model reads."""


class ComputeCooldown(Event):
    """Sets how long a stopped conversation rests."""

    __slots__ = ()
    event = "neo_default_chatter:compute_cooldown"
    minutes = Readable[float]()
    """What was asked for."""
    cooldown_seconds = Writable[float]()
    """The rest, at most a week."""


class ComputeStopWake(Event):
    """Sets the chance that a private message or a mention ends the cooldown."""

    __slots__ = ()
    event = "neo_default_chatter:compute_stop_wake"
    probability = Writable[float]()
    """From 0 to 1."""


class SessionTransition(Event):
    """The conversation moves to another phase."""

    __slots__ = ()
    event = "neo_default_chatter:session_transition"
    from_phase = Readable[shapes.Phase]()
    """Where it was."""
    to_phase = Readable[shapes.Phase]()
    """Where it goes."""
    turn_result = Readable[str]()
    """The turn's outcome when it goes back to WAIT_USER, else empty."""


class OnMessageReceived(Event):
    """A posted message is taken in. Runs once for each, in order, also while a turn is under
    way."""

    __slots__ = ()
    event = "on_message_received"
    page = Readable[shapes.Page | None]()
    """The article, in a comment thread."""
    message = Writable[shapes.Message]()
    """What is stored. Its `id` cannot change. Give back the whole message, or only the fields to
    change, with nil to remove one."""
    ignore = Writable[bool]()
    """Keep it as history and start no turn."""
    reason = Writable[str]()
    """Why it is ignored, for the operator."""


class OnMessageEdited(Event):
    """New words are about to replace those of a message that was taken in. A plugin that rewrites
    or filters text in `on_message_received` should do so here too."""

    __slots__ = ()
    event = "on_message_edited"
    message = Readable[shapes.Message]()
    """As it is stored, with its old words."""
    text = Writable[str]()
    """The new words."""
    ignore = Writable[bool]()
    """Keep the old words."""


class OnMediaRecognize(Event):
    """Describes an image for the turn that first reads it, where `native_multimodal` is off."""

    __slots__ = ()
    event = "on_media_recognize"
    image = Readable[shapes.Image]()
    """With its `data`."""
    description = Writable[str]()
    """What the model reads in its place."""


class OnSpeechRecognize(Event):
    """Transcribes an attachment of the kind `audio` that has no `text`, for the turn that first
    reads it."""

    __slots__ = ()
    event = "on_speech_recognize"
    attachment = Readable[shapes.Attachment]()
    """With its `data`."""
    text = Writable[str]()
    """What the model reads of it."""


class OnPromptBuild(Event):
    """A prompt is about to be filled in: `system` when a session starts, `user` every turn."""

    __slots__ = ()
    event = "on_prompt_build"
    name = Readable[shapes.PromptName]()
    """Which prompt."""
    persona = Readable[str]()
    """Who answers."""
    has_tools = Readable[bool]()
    """False where the model or a fallback of it has `tools = false`. The prompt should then name no
    tool."""
    template = Writable[str]()
    """With `{name}` for each value."""
    values = Writable[dict[str, Any]]()
    """`system`: name, persona, theme_guide, page, conduct. `user`: history, unreads, resume, extra.
    Only this turn sees `extra`, so moods and hints belong there."""
    unreads = Readable[list[shapes.Message] | None]()
    """`user`: the messages that the turn answers, oldest first."""
    recalled = Writable[str | None]()
    """`user`: earlier words or documents, for this turn alone, at the start of `extra`. The first
    line says what they are, and only it is marked as a note. Append to what is there."""


class BeforeLlmRequest(Event):
    """A request is about to go to the model. Changes hold for this request alone."""

    __slots__ = ()
    event = "before_llm_request"
    request_name = Readable[str]()
    """Its label."""
    payloads = Writable[list[dict[str, Any]]]()
    """Chat-completions messages."""
    tools = Writable[list[dict[str, Any]]]()
    """Chat-completions tools."""


class AfterLlmRequest(Event):
    """The model has answered."""

    __slots__ = ()
    event = "after_llm_request"
    request_name = Readable[str]()
    """The request's label."""
    usage = Readable[shapes.Usage]()
    """What it cost."""
    message = Writable[str]()
    """The answer's text, without reasoning."""
    tool_calls = Writable[list[shapes.ToolCall]]()
    """Its calls."""


class BeforeToolCall(Event):
    """A tool is about to run."""

    __slots__ = ()
    event = "before_tool_call"
    name = Readable[str]()
    """The tool."""
    message = Readable[shapes.Message | None]()
    """On whose behalf."""
    args = Writable[dict[str, Any]]()
    """Its arguments."""
    deny = Writable[Any]()
    """True, or the reason as text, keeps it from running."""


class BeforeActionCall(Event):
    """An action is about to run."""

    __slots__ = ()
    event = "before_action_call"
    name = Readable[str]()
    """The tool."""
    message = Readable[shapes.Message | None]()
    """On whose behalf."""
    args = Writable[dict[str, Any]]()
    """Its arguments."""
    deny = Writable[Any]()
    """True, or the reason as text, keeps it from running."""


class AfterToolCall(Event):
    """A tool has run."""

    __slots__ = ()
    event = "after_tool_call"
    name = Readable[str]()
    """The tool."""
    args = Readable[dict[str, Any]]()
    """Its arguments."""
    result = Writable[Any]()
    """What it gave."""


class AfterActionCall(Event):
    """An action has run."""

    __slots__ = ()
    event = "after_action_call"
    name = Readable[str]()
    """The tool."""
    args = Readable[dict[str, Any]]()
    """Its arguments."""
    result = Writable[Any]()
    """What it gave."""


class OnChatterStep(Event):
    """A turn is about to begin."""

    __slots__ = ()
    event = "on_chatter_step"
    continue_ = Writable[bool]()
    """False skips it. The messages stay unread."""
    task_name = Writable[str | None]()
    """The TASK of the `[model.TASK]` that answers in this turn alone, whatever the config and
    `create_request` chose. The session keeps its context."""


class AfterChatterStep(Event):
    """A turn that reached the model is over."""

    __slots__ = ()
    event = "after_chatter_step"
    used_tools = Readable[list[str]]()
    """The tools and actions that ran."""


class ReviewReply(Event):
    """A reply is about to enter the outbox."""

    __slots__ = ()
    event = "review_reply"
    persona = Readable[str]()
    """Who answers."""
    text = Writable[str]()
    """The reply."""
    parts = Writable[list[shapes.Part]]()
    """If not empty, delivered instead of `text`."""
    attachments = Writable[list[shapes.OutgoingAttachment] | None]()
    """What goes with it, each by `ref`. A handler may add one with `data`."""
    verdict = Writable[shapes.Verdict]()
    """What becomes of it."""
    reason = Writable[str]()
    """Why, for the operator."""


class OnMessageSent(Event):
    """An adapter has sent a message. Runs once for each, also while a turn is under way."""

    __slots__ = ()
    event = "on_message_sent"
    reply_id = Readable[str]()
    """As given to `deliver`."""
    text = Readable[str]()
    """What was sent."""
    attachments = Readable[list[shapes.OutgoingAttachment] | None]()
    """What went with it, each by `ref`."""
    part = Readable[int]()
    """Its place in the reply, from 0."""
    parts = Readable[int]()
    """How many parts the reply has."""


class CallTool(Event):
    """Runs a tool. Goes to its owner, with no subscription."""

    __slots__ = ()
    event = "call_tool"
    name = Readable[str]()
    """The tool."""
    args = Readable[dict[str, Any]]()
    """Its arguments."""
    message = Readable[shapes.Message | None]()
    """On whose behalf."""
    result = Writable[Any]()
    """The model reads text as it is, and anything else as JSON."""
    attachments = Writable[list[shapes.OutgoingAttachment] | None]()
    """What it made. An action's are sent at once. A tool's go with the model's next reply in this
    turn."""


class CallCommand(Event):
    """Runs a command. Goes to its owner, with no subscription, at most once, and also while a turn
    is under way."""

    __slots__ = ()
    event = "call_command"
    name = Readable[str]()
    """The command, as it was declared."""
    args = Readable[str]()
    """The rest of the message's text."""
    message = Readable[shapes.Message]()
    """The message."""
    role = Readable[shapes.CommandRole]()
    """The highest role that its sender has in this conversation."""
    reply = Writable[str | None]()
    """Sent as it stands: not reviewed, split or held as a draft."""
    attachments = Writable[list[shapes.OutgoingAttachment] | None]()
    """Sent with the reply."""


class OnTimer(Event):
    """A job from `schedule` is due. Goes to the job's owner, with no subscription, until it has
    answered once. `sender_id` is the job's."""

    __slots__ = ()
    event = "on_timer"
    key = Readable[str]()
    """The job."""
    data = Readable[Any]()
    """As given to `schedule`."""
    due = Readable[float]()
    """When it fell due, in Unix seconds. It is the same on every try, so it can go into a token for
    `once`."""
    reply = Writable[str | None]()
    """Sent as it stands: not reviewed, split or held as a draft."""
    at = Writable[str | None]()
    """A sender whom the reply mentions."""
    attachments = Writable[list[shapes.OutgoingAttachment] | None]()
    """Sent with the reply."""


class CallPlatform(Event):
    """Calls the platform's own API, for `platform_call`. Goes to the stream's adapter, at most
    once."""

    __slots__ = ()
    event = "call_platform"
    action = Readable[str]()
    """The platform's name for the call."""
    params = Readable[dict[str, Any]]()
    """Its parameters."""
    result = Writable[Any]()
    """What the platform answered. For a refusal, answer with an error."""


class OnNotice(Event):
    """Something other than a message has happened in a conversation. Runs once for each, also while
    a turn is under way. `sender_id` is who joined, left, poked, reacted or asks."""

    __slots__ = ()
    event = "on_notice"
    kind = Readable[shapes.NoticeKind]()
    """What happened. `muted` and `unmuted` are about the bot."""
    data = Readable[dict[str, Any]]()
    """As given to `notify`."""
    reply = Writable[str | None]()
    """Sent as it stands: not reviewed, split or held as a draft."""
    attachments = Writable[list[shapes.OutgoingAttachment] | None]()
    """Sent with the reply."""


class Deliver(Event):
    """Sends a message. Goes to the platform's adapter, with no subscription."""

    __slots__ = ()
    event = "deliver"
    reply_id = Readable[str]()
    """The same on every try."""
    text = Readable[str]()
    """The words. Empty only beside `attachments`."""
    markdown = Readable[bool | None]()
    """A model wrote them, so they may hold Markdown. Other text is meant as it stands."""
    attachments = Readable[list[shapes.OutgoingAttachment] | None]()
    """Those of the kinds that the adapter `accepts`, each with its `name` and `data`."""
    reply_to = Readable[str | None]()
    """The id of a message to quote."""
    at = Readable[str | None]()
    """The id of a sender to mention."""
    persona = Readable[str]()
    """The name of the persona that speaks, as shown to people."""
    trigger = Readable[shapes.Message | None]()
    """The message that led to it, with its `extra`."""
    status = Writable[shapes.Delivery | None]()
    """`failed` is tried again; `unknown` is shown to the operator. Left unset, `success` and `stop`
    mean `sent`."""
    message_id = Writable[str | None]()
    """The platform's id for what was sent."""
    reason = Writable[str]()
    """What went wrong."""
    retry_after_ms = Writable[int | None]()
    """With `failed`: how long to wait, at most an hour. Only this adapter's report of `ok` ends the
    wait early."""
    permanent = Writable[bool]()
    """With `failed`: trying again cannot help."""


class AfterComplete(Event):
    """A model call made through `complete` for this conversation has ended. Nothing waits for it,
    and it carries no state."""

    __slots__ = ()
    event = "after_complete"
    request_name = Readable[str]()
    """Its label."""
    usage = Readable[shapes.Usage]()
    """What it cost."""


class OnModelUsage(Event):
    """A task has used tokens. It comes once for every call, whoever made it and even if it failed,
    and once more for a fallback. It carries no state. Only the conversation's next picture and next
    turn wait for it. For a `complete` that names no conversation, `stream_id` and `platform` are
    empty."""

    __slots__ = ()
    event = "on_model_usage"
    usage_id = Readable[str]()
    """The same if the host repeats this event, and different for any other."""
    request_name = Readable[str]()
    """The request's label."""
    task = Readable[str]()
    """The TASK of the `[model.TASK]` that used them."""
    usage = Readable[shapes.Usage]()
    """The tokens."""
    estimated = Readable[bool]()
    """The endpoint reported none, so these are the host's estimate."""
    cost = Readable[float | None]()
    """In money, where the task has a price."""


class OnTrouble(Event):
    """A trouble has begun, changed or ended, or an adapter's private chats have changed. It also
    comes when a subscriber starts. It carries no state, and `stream_id` is empty."""

    __slots__ = ()
    event = "on_trouble"
    troubles = Readable[list[shapes.Trouble]]()
    """All that stand now, the oldest first."""
    dropped = Readable[list[shapes.Trouble]]()
    """Those that have ended since the last such event only because their task or plugin was
    removed."""


class OnErase(Event):
    """A person has been erased: the one whom `platform` and `sender_id` name. Delete what you keep
    of them, also under `save`. Goes to each subscriber until it has answered, for up to 30 days, so
    it may come twice. It carries no state, and `stream_id` is empty."""

    __slots__ = ()
    event = "on_erase"


class OnTurnEnd(Event):
    """A trace was written, whether or not the bot spoke. Nothing waits for it, and it carries no
    state."""

    __slots__ = ()
    event = "on_turn_end"
    trace_id = Readable[int]()
    """For the method `trace`."""
    outcome = Readable[shapes.Outcome]()
    """What came of it."""
    reason = Readable[str]()
    """Why."""
    decided_by = Readable[str]()
    """The plugin that decided at the gate, or empty."""
    gate_reason = Readable[str]()
    """Its reason."""
    tokens = Readable[int]()
    """All that it used."""
    cost = Readable[float | None]()
    """In money, where a task that it used has a price."""


BY_NAME: dict[str, type[Call]] = {
    "preprocess": Preprocess,
    "fetch_unreads": FetchUnreads,
    "format_unread_line": FormatUnreadLine,
    "flush_unreads": FlushUnreads,
    "create_request": CreateRequest,
    "inject_usables": InjectUsables,
    "inject_unread_payload": InjectUnreadPayload,
    "build_history_text": BuildHistoryText,
    "build_negative_extra": BuildNegativeExtra,
    "pick_trigger_message": PickTriggerMessage,
    "build_resume_prompt": BuildResumePrompt,
    "dedupe_tool_call": DedupeToolCall,
    "run_tool_call": RunToolCall,
    "format_tool_result": FormatToolResult,
    "compute_cooldown": ComputeCooldown,
    "compute_stop_wake": ComputeStopWake,
    "session_transition": SessionTransition,
    "on_message_received": OnMessageReceived,
    "on_message_edited": OnMessageEdited,
    "on_media_recognize": OnMediaRecognize,
    "on_speech_recognize": OnSpeechRecognize,
    "on_prompt_build": OnPromptBuild,
    "before_llm_request": BeforeLlmRequest,
    "after_llm_request": AfterLlmRequest,
    "before_tool_call": BeforeToolCall,
    "before_action_call": BeforeActionCall,
    "after_tool_call": AfterToolCall,
    "after_action_call": AfterActionCall,
    "on_chatter_step": OnChatterStep,
    "after_chatter_step": AfterChatterStep,
    "review_reply": ReviewReply,
    "on_message_sent": OnMessageSent,
    "call_tool": CallTool,
    "call_command": CallCommand,
    "on_timer": OnTimer,
    "call_platform": CallPlatform,
    "on_notice": OnNotice,
    "deliver": Deliver,
    "after_complete": AfterComplete,
    "on_model_usage": OnModelUsage,
    "on_trouble": OnTrouble,
    "on_erase": OnErase,
    "on_turn_end": OnTurnEnd,
}
