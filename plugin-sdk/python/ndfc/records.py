"""The protocol's records. Written by proto/generate.py from proto/schema.toml."""

# fmt: off
from typing import Any, Literal, NotRequired, TypedDict

ChatType = Literal[
    "private",
    "group",
    "comment",
]
Phase = Literal[
    "WAIT_USER",
    "MODEL_TURN",
    "TOOL_EXEC",
    "FOLLOW_UP",
]
ResultKind = Literal[
    "pass",
    "stop",
    "duplicate",
    "normal",
]
Verdict = Literal[
    "send",
    "draft",
    "retry",
    "drop",
]
Delivery = Literal[
    "sent",
    "failed",
    "unknown",
]
PromptName = Literal[
    "system",
    "user",
]
Decision = Literal[
    "pass",
    "success",
    "stop",
]
OptionType = Literal[
    "bool",
    "int",
    "float",
    "text",
    "list",
]
OptionMeaning = Literal[
    "task",
    "money",
]
ReloadMode = Literal[
    "overlap",
    "stop-first",
]
Health = Literal[
    "ok",
    "connecting",
    "down",
    "unauthorized",
]
ReplyState = Literal[
    "draft",
    "approved",
    "rejected",
    "queued",
    "sending",
    "sent",
    "unknown",
    "failed",
    "expired",
]
RecordStatus = Literal[
    "PENDING",
    "PASS",
    "FAIL",
]
Role = Literal[
    "owner",
    "admin",
    "member",
]
CommandRole = Literal[
    "anyone",
    "admin",
    "owner",
]
IncomingKind = Literal[
    "sticker",
    "audio",
    "video",
    "file",
    "card",
    "forward",
]
OutgoingKind = Literal[
    "image",
    "audio",
    "file",
]
NoticeKind = Literal[
    "joined",
    "left",
    "poke",
    "reaction",
    "muted",
    "unmuted",
    "request",
]
Outcome = Literal[
    "replied",
    "drafted",
    "dropped",
    "passed",
    "stopped",
    "silent",
    "refused",
    "ignored",
    "history",
    "disabled",
    "cooldown",
    "recalled",
    "retry",
    "failed",
    "muted",
    "command",
    "reset",
    "quiet",
    "erased",
]


class Image(TypedDict):
    """A picture. It is posted with `data`, stored once, and from then on named by `ref`."""

    data: NotRequired[bytes]
    """PNG, JPEG, GIF or WebP."""
    ref: NotRequired[int]
    """Its number in the store. The method `image` gives the bytes."""
    type: NotRequired[str]
    """The media type, read from the bytes."""
    description: NotRequired[str]
    """What `on_media_recognize` made of it."""


class Attachment(TypedDict):
    """What a message holds besides its words and pictures. Like a picture, it is posted with `data`
    and from then on named by `ref`."""

    kind: IncomingKind
    """What it is."""
    name: NotRequired[str]
    """A file's name, a sticker's, or a card's title."""
    text: NotRequired[str]
    """What the model can read of it. The host fills it in for voice and for a small text file."""
    data: NotRequired[bytes]
    """The file."""
    ref: NotRequired[int]
    """Its number in the store. The method `image` gives the bytes."""


class OutgoingAttachment(TypedDict):
    """A picture, a sound or a file for the bot to send. Give `data`, or the `ref` of one that is
    stored."""

    kind: OutgoingKind
    """How it is shown."""
    name: NotRequired[str]
    """Its file name. It stands in brackets where the file cannot be shown."""
    data: NotRequired[bytes]
    """The file."""
    ref: NotRequired[int]
    """Its number in the store. The method `image` gives the bytes."""


class Mention(TypedDict):
    """A person whom a message mentions."""

    id: str
    """Their `sender_id`."""
    name: NotRequired[str]
    """The name shown. Default: the one that they last wrote under."""


class Quote(TypedDict):
    """The message that another one quotes."""

    sender_id: NotRequired[str]
    """Who wrote it."""
    sender_name: NotRequired[str]
    """Their name."""
    text: NotRequired[str]
    """Its words, or the part of them that is quoted."""
    images: NotRequired[list[Image]]
    """Its pictures."""
    attachments: NotRequired[list[Attachment]]
    """What else it holds."""


class Message(TypedDict):
    """One chat message."""

    id: str
    """Unique within its stream. A second post of it is a duplicate."""
    sender_id: str
    """The platform's id for the sender."""
    sender_name: NotRequired[str]
    """The name shown. Default: the id."""
    sender_role: NotRequired[Role]
    """The sender's rank in that group."""
    text: NotRequired[str]
    """Plain text, with no markup."""
    time: NotRequired[float]
    """When it was written, in Unix seconds. Default: now."""
    mentions_bot: NotRequired[bool]
    """It holds a real mention of the bot."""
    mentions: NotRequired[list[Mention]]
    """The other people that it mentions."""
    reply_to: NotRequired[str]
    """The id of the message that it quotes or answers."""
    reply_to_bot: NotRequired[bool]
    """That message is the bot's. The host also finds this out from `reply_to`."""
    quoted: NotRequired[Quote]
    """That message, where the platform supplies it. Otherwise the host looks up `reply_to`."""
    from_bot: NotRequired[bool]
    """The bot's own message. It is history and starts no turn."""
    images: NotRequired[list[Image]]
    """Its pictures."""
    attachments: NotRequired[list[Attachment]]
    """What else it holds."""
    extra: NotRequired[dict[str, Any]]
    """Free for adapters and plugins."""


class Document(TypedDict):
    """A part of a text that `save_document` has stored: a conversation's note, or a piece of
    knowledge."""

    id: int
    """The part's number in the store."""
    stream_id: NotRequired[str]
    """The conversation whose note it is."""
    shelf: NotRequired[str]
    """Otherwise, its shelf."""
    name: str
    """The document's name."""
    text: str
    """The part."""
    time: float
    """When it was stored, in Unix seconds."""
    sender_id: NotRequired[str]
    """Whose note it is."""


class Page(TypedDict):
    """The article that a comment thread belongs to."""

    title: NotRequired[str]
    """Its title."""
    text: NotRequired[str]
    """Its plain text."""
    enabled: NotRequired[bool]
    """Whether the bot answers there unasked. Default: true."""


class Tool(TypedDict):
    """A function offered to the model."""

    name: str
    """Matches `^[A-Za-z_][A-Za-z0-9_-]{0,63}$`."""
    description: NotRequired[str]
    """Tells the model when to use it."""
    parameters: NotRequired[dict[str, Any]]
    """A JSON Schema of its arguments."""
    action: NotRequired[bool]
    """It does something, and the model need not read the result."""
    fleeting: NotRequired[bool]
    """Only this turn reads its result. Later turns see that there was one."""
    senders: NotRequired[list[str]]
    """Only these sender ids may have it run, each as `id` or `platform:id`. Default: anyone."""
    timeout_ms: NotRequired[int]
    """The deadline of `call_tool`. Default: 30,000."""


class ToolCall(TypedDict):
    """A call that the model made."""

    id: NotRequired[str]
    """Pairs the call with its result. Made up where missing."""
    name: str
    """The tool."""
    args: NotRequired[dict[str, Any]]
    """The arguments."""
    error: NotRequired[str]
    """Why the arguments could not be read. Such a call is answered, not run."""


class Usage(TypedDict):
    """Tokens used by one model call."""

    prompt_tokens: int
    """Read."""
    completion_tokens: int
    """Written."""
    total_tokens: int
    """Both."""
    cached_tokens: int
    """Read from the provider's cache."""
    cache_write_tokens: NotRequired[int]
    """Written to that cache, where the provider counts them apart."""


class Part(TypedDict):
    """One message of a reply that is split."""

    text: str
    """Its text."""
    delay_ms: NotRequired[float]
    """The pause before it, at most 60,000."""


class Persona(TypedDict):
    """A character that the bot can speak as."""

    id: str
    """NAME in `[persona.NAME]`."""
    name: str
    """The name shown to people."""
    wake_word: str
    """Empty for none."""


class Trouble(TypedDict):
    """Something that is wrong now, and that an operator should know of. Its kind and subject name
    it."""

    kind: str
    """The host's are `model`, `platform`, `plugin`, `drafts` and `replies`. guard's is `budget`."""
    subject: str
    """Which one of that kind: a task or a plugin, say."""
    state: str
    """What is wrong with it, in a word."""
    detail: str
    """The same in a sentence, with no secret."""
    since: float
    """When it began, in Unix seconds. It holds across a change of state and a restart."""
    name: NotRequired[str]
    """The plugin that raised it, unless the host did."""
    data: NotRequired[dict[str, Any]]
    """Further facts, such as a `count`."""


class View(TypedDict):
    """Names the `history` and `unreads` of one call of the gate, so that a plugin may keep them in
    memory and ask only for `latest`."""

    id: int
    """No other call has it."""
    follows: NotRequired[int]
    """The id of an earlier view. To get this one from that one, add the fresh messages to its
    unread, move the oldest unread to the end of its history until `unread_count` are left, and keep
    the last `history_limit` of that history. It is left out if anything else has changed."""
    unread_count: int
    """How many `unreads` there are."""
    history_limit: int
    """The most messages that `history` holds."""


class Subscription(TypedDict):
    """A plugin's wish to be called for an event."""

    event: str
    """The event's full name."""
    weight: NotRequired[float]
    """Higher runs earlier. Below 0 runs after the default. Default: 0."""
    fields: NotRequired[list[str]]
    """Send only these params, and `stream_id`."""
    when: NotRequired[dict[str, Any]]
    """Call only where these params have these values."""
    timeout_ms: NotRequired[int]
    """The deadline. Default: 2,000."""


class Command(TypedDict):
    """A command that people type in a chat, after `[bot] command_prefix`."""

    name: str
    """One word, without the prefix. It matches in any letter case."""
    help: NotRequired[str]
    """One line for `/help`."""
    role: NotRequired[CommandRole]
    """Who may use it. `admin`: a group's admins and its owner, the person of a private chat, and
    `[bot] owners`. `owner`: only `[bot] owners`. Default: `anyone`."""
    aliases: NotRequired[list[str]]
    """Other names for it."""
    weight: NotRequired[float]
    """Where two plugins declare one name, the higher weight has it, and then the plugin whose name
    sorts first. Default: 0."""
    timeout_ms: NotRequired[int]
    """The deadline of `call_command`. Default: 30,000."""


class Option(TypedDict):
    """A setting in a plugin's section of the config."""

    name: str
    """The key."""
    type: OptionType
    """A `list` is comma-separated text."""
    default: NotRequired[Any]
    """Its value where the key is absent."""
    help: NotRequired[str]
    """One or two sentences for the operator."""
    min: NotRequired[float]
    """The least number allowed."""
    max: NotRequired[float]
    """The greatest number allowed."""
    choices: NotRequired[list[str]]
    """The only texts allowed."""
    aliases: NotRequired[list[str]]
    """Other spellings of the key."""
    secret: NotRequired[bool]
    """Never show the value."""
    means: NotRequired[OptionMeaning]
    """What its value is. The host then warns of a `task` with no `[model.TASK]`, and of a sum of
    `money` while a model has no price."""
    by_chat: NotRequired[bool]
    """A `[chat.PATTERN]` section may set it, as `PLUGIN.KEY`. A call about such a chat then carries
    those values in `config`, beside `params`."""


class Manifest(TypedDict):
    """A plugin's answer to `hello`. Its answer to `init` may hold `subscribe`, `tools`, `commands`,
    `batch` and `max_in_flight` again, to replace these once it knows its settings."""

    name: str
    """Letters, digits, `-` and `_`."""
    protocol: int
    """1."""
    version: NotRequired[str]
    """The plugin's own version, shown in `status` and the console."""
    description: NotRequired[str]
    """One sentence on what it does, shown there too."""
    subscribe: NotRequired[list[Subscription]]
    """The events that it handles."""
    platform: NotRequired[str]
    """Makes it the adapter for streams that start with this and a colon."""
    idempotent: NotRequired[bool]
    """An adapter's promise that sending one `reply_id` twice shows one message."""
    accepts: NotRequired[list[OutgoingKind]]
    """The kinds of attachment that an adapter can send. Any other reaches it as a name in brackets,
    in the text."""
    deliver_timeout_ms: NotRequired[int]
    """An adapter's deadline for `deliver`. Default: 30,000."""
    section: NotRequired[str]
    """Its config section. Default: `plugin.NAME`."""
    options: NotRequired[list[Option]]
    """Its settings."""
    tools: NotRequired[list[Tool]]
    """Tools that `call_tool` runs."""
    commands: NotRequired[list[Command]]
    """Commands that `call_command` runs."""
    state_version: NotRequired[int]
    """Calls carry `state` and `sender_state`, stored under this number."""
    lasting_state: NotRequired[bool]
    """`reset` leaves its state alone. It is for scores and settings, not for what was said."""
    batch: NotRequired[bool]
    """A frame may be a list of calls."""
    max_in_flight: NotRequired[int]
    """Frames that may be unanswered. Default: 1."""
    pure_init: NotRequired[bool]
    """Its `init` only reads the settings, so `check-config` runs it too and reports a refusal."""
    dry_init: NotRequired[bool]
    """It heeds `dry` in `init`, so settings that it refuses are found while its old process serves
    on. This is for `stop-first` plugins."""
    reload: NotRequired[ReloadMode]
    """`stop-first` for a plugin that holds a port or a poller. Default: `overlap`."""


class Init(TypedDict):
    """The params of `init`."""

    config: dict[str, Any]
    """The plugin's settings, checked against its options. With no options declared, every value is
    text."""
    chat_values: NotRequired[dict[str, Any]]
    """For each `by_chat` option that some `[chat.PATTERN]` sets, a list of the values that it is
    given there. It lets a plugin check them, and subscribe to what any chat needs."""
    sections: dict[str, Any]
    """Sections below its own, such as `[plugin.mcp.files]`, by last name. Values are text."""
    secrets: dict[str, Any]
    """For each key `X_env` of its section, `X` is that variable's value. For a section below,
    `NAME.X`."""
    bot: dict[str, Any]
    """`name`, `aliases`, `language`, `owners`, `timezone` and `command_prefix`. `timezone` is empty
    only where the system's zone has no name."""
    personas: list[Persona]
    """Every persona."""
    phrases: dict[str, Any]
    """By language, the keys of `prompts/LANGUAGE/NAME.ini` with the operator's changes."""
    data_dir: str
    """The folder of the files installed with the host."""
    config_dir: NotRequired[str]
    """The config file's folder, where relative paths in settings start."""
    state_dir: str
    """The host's state folder."""
    seed: int
    """For dice that belong to no call."""
    partial_answers: NotRequired[bool]
    """The host takes the answer to a batch in parts, so that a slow call holds back no other."""
    dry: NotRequired[bool]
    """Only for a plugin with `dry_init`: check the settings and answer, but open nothing and ask
    the host nothing. `check-config` shows a `note` in the answer as a warning. The process is then
    stopped."""


class ManifestExtras(TypedDict):
    """What may be added to Manifest."""

    version: NotRequired[str]
    """The plugin's own version, shown in `status` and the console."""
    description: NotRequired[str]
    """One sentence on what it does, shown there too."""
    idempotent: NotRequired[bool]
    """An adapter's promise that sending one `reply_id` twice shows one message."""
    accepts: NotRequired[list[OutgoingKind]]
    """The kinds of attachment that an adapter can send. Any other reaches it as a name in brackets,
    in the text."""
    deliver_timeout_ms: NotRequired[int]
    """An adapter's deadline for `deliver`. Default: 30,000."""
    section: NotRequired[str]
    """Its config section. Default: `plugin.NAME`."""
    state_version: NotRequired[int]
    """Calls carry `state` and `sender_state`, stored under this number."""
    lasting_state: NotRequired[bool]
    """`reset` leaves its state alone. It is for scores and settings, not for what was said."""
    batch: NotRequired[bool]
    """A frame may be a list of calls."""
    max_in_flight: NotRequired[int]
    """Frames that may be unanswered. Default: 1."""
    pure_init: NotRequired[bool]
    """Its `init` only reads the settings, so `check-config` runs it too and reports a refusal."""
    dry_init: NotRequired[bool]
    """It heeds `dry` in `init`, so settings that it refuses are found while its old process serves
    on. This is for `stop-first` plugins."""
    reload: NotRequired[ReloadMode]
    """`stop-first` for a plugin that holds a port or a poller. Default: `overlap`."""


class SubscriptionExtras(TypedDict):
    """What may be added to Subscription."""

    weight: NotRequired[float]
    """Higher runs earlier. Below 0 runs after the default. Default: 0."""
    fields: NotRequired[list[str]]
    """Send only these params, and `stream_id`."""
    when: NotRequired[dict[str, Any]]
    """Call only where these params have these values."""
    timeout_ms: NotRequired[int]
    """The deadline. Default: 2,000."""


class ToolExtras(TypedDict):
    """What may be added to Tool."""

    description: NotRequired[str]
    """Tells the model when to use it."""
    parameters: NotRequired[dict[str, Any]]
    """A JSON Schema of its arguments."""
    action: NotRequired[bool]
    """It does something, and the model need not read the result."""
    fleeting: NotRequired[bool]
    """Only this turn reads its result. Later turns see that there was one."""
    senders: NotRequired[list[str]]
    """Only these sender ids may have it run, each as `id` or `platform:id`. Default: anyone."""
    timeout_ms: NotRequired[int]
    """The deadline of `call_tool`. Default: 30,000."""


class CommandExtras(TypedDict):
    """What may be added to Command."""

    help: NotRequired[str]
    """One line for `/help`."""
    role: NotRequired[CommandRole]
    """Who may use it. `admin`: a group's admins and its owner, the person of a private chat, and
    `[bot] owners`. `owner`: only `[bot] owners`. Default: `anyone`."""
    aliases: NotRequired[list[str]]
    """Other names for it."""
    weight: NotRequired[float]
    """Where two plugins declare one name, the higher weight has it, and then the plugin whose name
    sorts first. Default: 0."""
    timeout_ms: NotRequired[int]
    """The deadline of `call_command`. Default: 30,000."""


class JobExtras(TypedDict):
    """What may be added to Schedule."""

    stream_id: NotRequired[str]
    """The conversation that gets its reply. A job with none has no reply and no state."""
    chat_type: NotRequired[ChatType]
    """For a conversation that does not exist yet. Default: `private`."""
    sender_id: NotRequired[str]
    """Whose job it is. It is erased with them."""
    at: NotRequired[float]
    """Once, at this time in Unix seconds."""
    cron: NotRequired[str]
    """Again and again: five fields, in `[bot] timezone`."""
    data: NotRequired[Any]
    """Given back in `on_timer`. At most 16 KiB."""


class OptionLimits(TypedDict):
    """What may be added to Option."""

    min: NotRequired[float]
    """The least number allowed."""
    max: NotRequired[float]
    """The greatest number allowed."""
    choices: NotRequired[list[str]]
    """The only texts allowed."""
    aliases: NotRequired[list[str]]
    """Other spellings of the key."""
    secret: NotRequired[bool]
    """Never show the value."""
    means: NotRequired[OptionMeaning]
    """What its value is. The host then warns of a `task` with no `[model.TASK]`, and of a sum of
    `money` while a model has no price."""
    by_chat: NotRequired[bool]
    """A `[chat.PATTERN]` section may set it, as `PLUGIN.KEY`. A call about such a chat then carries
    those values in `config`, beside `params`."""
