"""The host's methods. Written by proto/generate.py from proto/schema.toml."""

# fmt: off
from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

from . import records as shapes

Answer = TypeVar("Answer")


class Methods(ABC, Generic[Answer]):
    @abstractmethod
    def ask(self, method: str, /, **params: Any) -> Answer:
        """Any method, by name. A refusal raises HostError."""

    def post(
        self,
        *,
        stream_id: str,
        chat_type: shapes.ChatType,
        message: shapes.Message,
        page: shapes.Page | None = None,
        reuses_ids: bool | None = None,
        exact_time: bool | None = None,
        late: bool | None = None,
    ) -> Answer:
        """Hands the host a message. Answered once it is stored; after an error, post it again.
        Answer: `{duplicate}`"""
        return self.ask(
            "post",
            stream_id=stream_id,
            chat_type=chat_type,
            message=message,
            page=page,
            reuses_ids=reuses_ids,
            exact_time=exact_time,
            late=late,
        )

    def recall(
        self,
        *,
        stream_id: str,
        message_id: str,
    ) -> Answer:
        """A message was withdrawn. If it is still unread it gets no answer. An id that was reused
        means its latest message. Answer: `{found}`"""
        return self.ask(
            "recall",
            stream_id=stream_id,
            message_id=message_id,
        )

    def edit(
        self,
        *,
        stream_id: str,
        message_id: str,
        text: str,
    ) -> Answer:
        """A message's words were changed. It starts no turn of its own. Answer: `{found}`"""
        return self.ask(
            "edit",
            stream_id=stream_id,
            message_id=message_id,
            text=text,
        )

    def notify(
        self,
        *,
        stream_id: str,
        chat_type: shapes.ChatType | None = None,
        kind: shapes.NoticeKind,
        sender_id: str | None = None,
        data: dict[str, Any] | None = None,
        id: str | None = None,
    ) -> Answer:
        """Hands the host a notice, for `on_notice`. Answered once it is stored. After `muted` the
        bot calls no model and sends nothing there, until `unmuted` or for `data.seconds`. Answer:
        `{duplicate}`"""
        return self.ask(
            "notify",
            stream_id=stream_id,
            chat_type=chat_type,
            kind=kind,
            sender_id=sender_id,
            data=data,
            id=id,
        )

    def platform_call(
        self,
        *,
        stream_id: str,
        action: str,
        params: dict[str, Any] | None = None,
    ) -> Answer:
        """Calls the platform's own API through the stream's adapter, at most once. Answer: The
        platform's result."""
        return self.ask(
            "platform_call",
            stream_id=stream_id,
            action=action,
            params=params,
        )

    def complete(
        self,
        *,
        messages: list[dict[str, Any]] | None = None,
        prompt: str | None = None,
        task: str | None = None,
        request_name: str | None = None,
        stream_id: str | None = None,
        temperature: float | None = None,
        max_tokens: int | None = None,
        timeout_ms: int | None = None,
        schema: dict[str, Any] | None = None,
    ) -> Answer:
        """One model call. Give `messages` or `prompt`. Answer: `{text, tool_calls, usage, model,
        cost}`"""
        return self.ask(
            "complete",
            messages=messages,
            prompt=prompt,
            task=task,
            request_name=request_name,
            stream_id=stream_id,
            temperature=temperature,
            max_tokens=max_tokens,
            timeout_ms=timeout_ms,
            schema=schema,
        )

    def embed(
        self,
        *,
        texts: list[str],
        task: str | None = None,
    ) -> Answer:
        """Turns texts into vectors that lie close where the meanings do. Answer: A list of vectors,
        one for each text, each a list of numbers."""
        return self.ask(
            "embed",
            texts=texts,
            task=task,
        )

    def search(
        self,
        *,
        query: str,
        stream_id: str | None = None,
        limit: int | None = None,
        document_limit: int | None = None,
        min_relevance: float | None = None,
        linked: list[str] | None = None,
        nearby: bool | None = None,
        unseen: bool | None = None,
        notes: bool | None = None,
        shelves: list[str] | None = None,
    ) -> Answer:
        """Finds messages by their words, and by their meaning where `[model.embedding]` is set. It
        finds none that a model may not read. Answer: `[{stream_id, message, seq, score,
        relevance}]`, the best first. A part of a document is `{stream_id, document, score,
        relevance}`."""
        return self.ask(
            "search",
            query=query,
            stream_id=stream_id,
            limit=limit,
            document_limit=document_limit,
            min_relevance=min_relevance,
            linked=linked,
            nearby=nearby,
            unseen=unseen,
            notes=notes,
            shelves=shelves,
        )

    def save_document(
        self,
        *,
        stream_id: str | None = None,
        shelf: str | None = None,
        name: str | None = None,
        parts: list[str] | None = None,
        sender_id: str | None = None,
        message_id: str | None = None,
        if_text: str | None = None,
        unique: bool | None = None,
    ) -> Answer:
        """Stores a text for `search` to find, in place of the one of that name. Give `stream_id` or
        `shelf`. One that has not changed is left as it is. Answered once it is stored. See
        [knowledge.md](knowledge.md). Answer: `{name}`"""
        return self.ask(
            "save_document",
            stream_id=stream_id,
            shelf=shelf,
            name=name,
            parts=parts,
            sender_id=sender_id,
            message_id=message_id,
            if_text=if_text,
            unique=unique,
        )

    def documents(
        self,
        *,
        stream_id: str | None = None,
        shelf: str | None = None,
        prefix: bool | None = None,
        first_parts: bool | None = None,
        limit: int | None = None,
        after: int | None = None,
    ) -> Answer:
        """The parts of stored documents, in the order in which they were stored. Answer:
        `[document]`"""
        return self.ask(
            "documents",
            stream_id=stream_id,
            shelf=shelf,
            prefix=prefix,
            first_parts=first_parts,
            limit=limit,
            after=after,
        )

    def resume(
        self,
        *,
        stream_id: str,
        source: str | None = None,
        text: str | None = None,
    ) -> Answer:
        """Starts a turn that skips the gate and ends any cooldown. Answer: `{}`"""
        return self.ask(
            "resume",
            stream_id=stream_id,
            source=source,
            text=text,
        )

    def send(
        self,
        *,
        stream_id: str,
        text: str | None = None,
        chat_type: shapes.ChatType | None = None,
        reply_to: str | None = None,
        at: str | None = None,
        persona: str | None = None,
        attachments: list[shapes.OutgoingAttachment] | None = None,
        markdown: bool | None = None,
        verbatim: bool | None = None,
        once: str | None = None,
        aside: bool | None = None,
    ) -> Answer:
        """Speaks first. The text goes through `review_reply` and the outbox, without waiting for a
        turn. Answer: `{}`, or `{duplicate: true}` if `once` has held it back"""
        return self.ask(
            "send",
            stream_id=stream_id,
            text=text,
            chat_type=chat_type,
            reply_to=reply_to,
            at=at,
            persona=persona,
            attachments=attachments,
            markdown=markdown,
            verbatim=verbatim,
            once=once,
            aside=aside,
        )

    def schedule(
        self,
        *,
        name: str,
        key: str,
        stream_id: str | None = None,
        chat_type: shapes.ChatType | None = None,
        sender_id: str | None = None,
        at: float | None = None,
        cron: str | None = None,
        data: Any = None,
    ) -> Answer:
        """Sets a job that outlasts restarts, for `on_timer`. The same name and key replaces it, and
        with neither `at` nor `cron` it is cancelled. Answered once it is stored. Answer: `{due}`:
        when it is next due, or nil."""
        return self.ask(
            "schedule",
            name=name,
            key=key,
            stream_id=stream_id,
            chat_type=chat_type,
            sender_id=sender_id,
            at=at,
            cron=cron,
            data=data,
        )

    def jobs(
        self,
        *,
        name: str | None = None,
        key: str | None = None,
        stream_id: str | None = None,
        sender_id: str | None = None,
        limit: int | None = None,
        offset: int | None = None,
        after: str | None = None,
    ) -> Answer:
        """The jobs that are set, the soonest first. Answer: `[{name, key, stream_id, sender_id,
        due, cron, data, tries}]`. `tries` have failed since it fell due. With `after`, each row
        also has `cursor`."""
        return self.ask(
            "jobs",
            name=name,
            key=key,
            stream_id=stream_id,
            sender_id=sender_id,
            limit=limit,
            offset=offset,
            after=after,
        )

    def count(
        self,
        *,
        key: str,
        window_seconds: float,
        amount: int | None = None,
        limit: int | None = None,
        once: str | None = None,
        stream_id: str | None = None,
        spent_today: dict[str, Any] | None = None,
    ) -> Answer:
        """Adds to a stored counter over a sliding window, unless that would pass `limit`. Atomic
        across conversations and plugins. Answer: `{allowed, total}`"""
        return self.ask(
            "count",
            key=key,
            window_seconds=window_seconds,
            amount=amount,
            limit=limit,
            once=once,
            stream_id=stream_id,
            spent_today=spent_today,
        )

    def costs(
        self,
        *,
        days: int | None = None,
        stream_id: str | None = None,
        limit: int | None = None,
        offset: int | None = None,
        search: str | None = None,
    ) -> Answer:
        """Tokens and money by day, task and conversation. Answer: `{total, days, tasks,
        conversations, conversation_count}`. Each sum is `{calls, estimated_calls, unpriced_calls,
        prompt_tokens, completion_tokens, cached_tokens, tokens, cost}`, in the lists with its
        `day`, `task` or `stream_id`. `cost` is nil where no call had a price."""
        return self.ask(
            "costs",
            days=days,
            stream_id=stream_id,
            limit=limit,
            offset=offset,
            search=search,
        )

    def load(
        self,
        *,
        key: str,
        stamped: bool | None = None,
    ) -> Answer:
        """Reads a value that belongs to no conversation, such as a poller's position. Answer: The
        value, or nil. With `stamped`, `{value, stamp}`."""
        return self.ask(
            "load",
            key=key,
            stamped=stamped,
        )

    def save(
        self,
        *,
        key: str,
        value: Any = None,
        if_stamp: str | None = None,
    ) -> Answer:
        """Stores such a value. Answered once it is stored. Answer: `{}`. With `if_stamp`, `{stored,
        value, stamp}`: whether yours was stored, and what the key now holds."""
        return self.ask(
            "save",
            key=key,
            value=value,
            if_stamp=if_stamp,
        )

    def image(
        self,
        *,
        ref: int,
    ) -> Answer:
        """Reads a stored picture or attachment. Answer: `{data}`"""
        return self.ask(
            "image",
            ref=ref,
        )

    def settle(
        self,
        *,
        stream_id: str,
    ) -> Answer:
        """Answered when the conversation has nothing left to do before a timer, a message or its
        adapter comes. Answer: `{}`"""
        return self.ask(
            "settle",
            stream_id=stream_id,
        )

    def attach(
        self,
    ) -> Answer:
        """Gives a process started by hand a socket to dial as REP. It takes the place of a running
        plugin of its name until it leaves. Answer: `{socket, events}`, two paths."""
        return self.ask(
            "attach",
        )

    def declare(
        self,
        *,
        name: str,
        tools: list[shapes.Tool],
    ) -> Answer:
        """Replaces a running plugin's tools. Answer: `{}`"""
        return self.ask(
            "declare",
            name=name,
            tools=tools,
        )

    def watch_files(
        self,
        *,
        name: str,
        files: list[str],
    ) -> Answer:
        """Names the files that a plugin has imported, in place of those named before. Under
        `--watch`, which sets `NDFC_WATCH` in its environment, a change to one reloads it. Answer:
        `{}`"""
        return self.ask(
            "watch_files",
            name=name,
            files=files,
        )

    def report(
        self,
        *,
        name: str,
        health: shapes.Health,
        detail: str | None = None,
        private_chats: list[str] | None = None,
    ) -> Answer:
        """Says how a plugin's link to the outside is doing. `status` shows it, and a change is
        logged once. An adapter's change to `ok` sends the waiting replies at once. Answer: `{}`"""
        return self.ask(
            "report",
            name=name,
            health=health,
            detail=detail,
            private_chats=private_chats,
        )

    def private_chat(
        self,
        *,
        platform: str,
        sender_id: str,
    ) -> Answer:
        """Where to write to a person in private, going by what the platform's adapter last gave
        `report`. Of several accounts it prefers the one that they used last. If the adapter gave
        none, it is the private chat in which they wrote last. The error's code is `again` while the
        platform is in trouble. Answer: `{stream_id}`"""
        return self.ask(
            "private_chat",
            platform=platform,
            sender_id=sender_id,
        )

    def trouble(
        self,
        *,
        name: str,
        kind: str,
        subject: str | None = None,
        state: str | None = None,
        detail: str | None = None,
        data: dict[str, Any] | None = None,
    ) -> Answer:
        """Raises, changes or ends a plugin's own trouble, for `status` and `on_trouble`. Repeating
        it changes nothing. It stands across restarts, until it is ended or the plugin is removed.
        Plugins may have 500 in all. Answer: `{}`"""
        return self.ask(
            "trouble",
            name=name,
            kind=kind,
            subject=subject,
            state=state,
            detail=detail,
            data=data,
        )

    def troubles(
        self,
    ) -> Answer:
        """What is wrong now, the oldest first. Answer: `[trouble]`"""
        return self.ask(
            "troubles",
        )

    def status(
        self,
    ) -> Answer:
        """The host at a glance. Answer: `{version, pid, uptime_seconds, ready, config_changes,
        timezone, troubles, plugins, models, chat}`. `config_changes` is how often this process has
        taken a new config. `timezone` is as in `init`, and `troubles` as in that method. A plugin
        is `{name, version, description, pid, state, restarts, required, calls, failures,
        latency_ms, commands, health, detail}`. A model has its counts, `has_price` and
        `holds_conversation`. Either has a `last_error` and its `last_error_time` until that is
        mended. `chat` is `{active, waiting, replies, records, unanswered, behind_retries, turns,
        tokens, costs, unindexed, store_error, vectors}`: `replies`, `records` and `turns` count by
        state, status and outcome. `behind_retries` counts the messages that wait while an earlier
        one is tried again, and `unindexed` the texts that `search` has yet to index. With
        `[model.embedding]`, `vectors` is `{state, waiting, passed_over}`. `costs` has sums as in
        that method: `total` and `tasks` of all time, `today`, the last seven `days`, and today's
        ten dearest `conversations`. It also has today's date as `day`, and the time zone's
        `utc_offset` in seconds."""
        return self.ask(
            "status",
        )

    def reload(
        self,
        *,
        name: str,
    ) -> Answer:
        """Replaces a plugin's process. Answered when the new one serves, or has failed. Answer:
        `{pid}`"""
        return self.ask(
            "reload",
            name=name,
        )

    def add_plugin(
        self,
        *,
        spec: str,
        directory: str | None = None,
    ) -> Answer:
        """Starts a plugin. It runs until it is removed or the host stops. Answer: `{name, pid}`"""
        return self.ask(
            "add_plugin",
            spec=spec,
            directory=directory,
        )

    def remove_plugin(
        self,
        *,
        name: str,
    ) -> Answer:
        """Drains a plugin and stops it. Answer: `{}`"""
        return self.ask(
            "remove_plugin",
            name=name,
        )

    def settings(
        self,
        *,
        bundled: bool | None = None,
    ) -> Answer:
        """Every setting of the host and of its plugins, also of one that is down. Answer: `{file,
        writable, sections: [{name, plugin, in_file, stamp, options: [option with value, is_set and
        stamp]}], templates}`. A secret has no value, and a `*_env` key has `has_value`, for its
        variable. `templates` has the options of each kind of section that can be added, such as
        `chat.PATTERN`."""
        return self.ask(
            "settings",
            bundled=bundled,
        )

    def set_settings(
        self,
        *,
        changes: list[dict[str, Any]],
        plugins: dict[str, Any] | None = None,
        explain: bool | None = None,
    ) -> Answer:
        """Tries changes on the plugins that they concern. If all of those start, it writes the
        changes into the config file with its comments kept; if not, the old settings serve again.
        Answer: `{warnings}`"""
        return self.ask(
            "set_settings",
            changes=changes,
            plugins=plugins,
            explain=explain,
        )

    def check_model(
        self,
        *,
        task: str | None = None,
        changes: list[dict[str, Any]] | None = None,
    ) -> Answer:
        """Makes a few real calls to a model, as `ndfc-host check-model` does. Answer: `{task,
        works, findings: [{check, result, text, advice}], calls, tokens, cost}`"""
        return self.ask(
            "check_model",
            task=task,
            changes=changes,
        )

    def read_card(
        self,
        *,
        data: bytes,
    ) -> Answer:
        """Reads a character card, and gives the changes for `set_settings` that would add its
        persona. Answer: `{id, name, changes, notes}`. `notes` is `{tokens, left_out, macros,
        warnings, creator, creator_notes}`: the size of its prompt, what was left out of it or not
        filled in, and what its author wrote."""
        return self.ask(
            "read_card",
            data=data,
        )

    def conversations(
        self,
        *,
        search: str | None = None,
        stream_id: str | None = None,
        find: str | None = None,
        limit: int | None = None,
        offset: int | None = None,
    ) -> Answer:
        """Conversations, the latest first. Answer: `{total, items: [{stream_id, chat_type, time,
        phase, unread, cooldown_until, muted_until, mute, enabled, last_message, title, people,
        names}]}`. `title` is that of its article, `people` is how many have written there, and
        `names` has the latest three of them, or first those that `find` matches. `enabled` is false
        where a `[chat.PATTERN]` switches it off. `muted_until` is the platform's mute, and `mute`
        is as in `controls`."""
        return self.ask(
            "conversations",
            search=search,
            stream_id=stream_id,
            find=find,
            limit=limit,
            offset=offset,
        )

    def people(
        self,
        *,
        find: str | None = None,
        stream_id: str | None = None,
        platform: str | None = None,
        sender_id: str | None = None,
        limit: int | None = None,
        offset: int | None = None,
    ) -> Answer:
        """Everyone who has written, the latest first. Answer: `{total, items: [{platform,
        sender_id, sender_name, time, stream_id}]}`: where and under which name each wrote last, and
        when, to within a minute."""
        return self.ask(
            "people",
            find=find,
            stream_id=stream_id,
            platform=platform,
            sender_id=sender_id,
            limit=limit,
            offset=offset,
        )

    def notes(
        self,
        *,
        find: str | None = None,
        stream_id: str | None = None,
        platform: str | None = None,
        sender_id: str | None = None,
        limit: int | None = None,
        offset: int | None = None,
    ) -> Answer:
        """The conversations' notes, the latest first. Answer: `{total, items: [{stream_id, name,
        sender_id, time, text}]}`. `text` has a note's parts, joined by line breaks."""
        return self.ask(
            "notes",
            find=find,
            stream_id=stream_id,
            platform=platform,
            sender_id=sender_id,
            limit=limit,
            offset=offset,
        )

    def try_recall(
        self,
        *,
        name: str,
        stream_id: str,
        text: str,
    ) -> Answer:
        """What a plugin would recall if a message addressed the bot now. That plugin alone gets an
        `on_prompt_build`, with no state, persona, template or values. No turn is taken. Answer:
        `{recalled, note}`. `note` is the plugin's remark for the trace."""
        return self.ask(
            "try_recall",
            name=name,
            stream_id=stream_id,
            text=text,
        )

    def messages(
        self,
        *,
        stream_id: str,
        limit: int | None = None,
        before: int | None = None,
        after: int | None = None,
        turns: bool | None = None,
    ) -> Answer:
        """A conversation's latest messages, oldest first. Answer: `[{seq, state, message}]`.
        `state` is `new`, `unread`, `history`, `recalled`, `withheld` if a model's provider refuses
        it, or `aside` for what no model reads, such as a command and its reply."""
        return self.ask(
            "messages",
            stream_id=stream_id,
            limit=limit,
            before=before,
            after=after,
            turns=turns,
        )

    def traces(
        self,
        *,
        stream_id: str | None = None,
        limit: int | None = None,
        before: int | None = None,
        notices: bool | None = None,
    ) -> Answer:
        """The latest traces, newest first. Answer: A list of traces, as `trace` gives them but
        without prompts."""
        return self.ask(
            "traces",
            stream_id=stream_id,
            limit=limit,
            before=before,
            notices=notices,
        )

    def trace(
        self,
        *,
        id: int,
    ) -> Answer:
        """One trace, with the exact prompt of each model call. Answer: `{id, stream_id, time, ms,
        outcome, reason, tokens, cost, cause, decided_by, gate_reason, messages, steps, ...}`, as
        [behaviour.md](behaviour.md) describes it. One that cannot be decoded has the outcome
        `damaged`, and no steps."""
        return self.ask(
            "trace",
            id=id,
        )

    def activity(
        self,
        *,
        hours: int | None = None,
        days: int | None = None,
    ) -> Answer:
        """Turns and tokens over time. Answer: `[{time, day, outcome, turns, tokens, messages}]`, a
        row for each hour and outcome that has any. `time` is the start of the hour, and `day` its
        date, in `[bot] timezone`. The outcome `unanswered` has no turns; its `messages` counts
        those on that list whose last try was then."""
        return self.ask(
            "activity",
            hours=hours,
            days=days,
        )

    def records(
        self,
        *,
        status: shapes.RecordStatus | None = None,
        stream_id: str | None = None,
        limit: int | None = None,
        before: int | None = None,
    ) -> Answer:
        """What became of each attempt to answer, newest first. Answer: `[{id, stream_id,
        message_id, message, time, status, retry_count, error}]`"""
        return self.ask(
            "records",
            status=status,
            stream_id=stream_id,
            limit=limit,
            before=before,
        )

    def unanswered(
        self,
        *,
        stream_id: str | None = None,
        limit: int | None = None,
        before: int | None = None,
    ) -> Answer:
        """The messages that the bot meant to answer and has not, newest first. Answer: `{total,
        items: [{id, stream_id, message_id, message, time, status, retry_count, error}]}`. `status`
        is `FAIL`, or `PENDING` while it is tried again."""
        return self.ask(
            "unanswered",
            stream_id=stream_id,
            limit=limit,
            before=before,
        )

    def answer_again(
        self,
        *,
        stream_id: str | None = None,
        ids: list[int] | None = None,
        through: int | None = None,
    ) -> Answer:
        """Answers messages that `unanswered` lists, without the gate and its budgets. Give `ids` or
        `through`. One that is being answered, or has been, is passed over. One turn reads a
        conversation's together, up to `max_unread` of them. Answer: `{count, silenced}`. `silenced`
        counts those that stay because the bot is muted or off there."""
        return self.ask(
            "answer_again",
            stream_id=stream_id,
            ids=ids,
            through=through,
        )

    def dismiss(
        self,
        *,
        stream_id: str | None = None,
        ids: list[int] | None = None,
        through: int | None = None,
    ) -> Answer:
        """Takes messages off the list of `unanswered`. Give `ids` or `through`. One that is being
        answered is passed over. Answer: `{count}`"""
        return self.ask(
            "dismiss",
            stream_id=stream_id,
            ids=ids,
            through=through,
        )

    def trigger(
        self,
        *,
        stream_id: str,
        message_id: str,
    ) -> Answer:
        """Answers a stored message now, however old, without the gate. If a turn that was under way
        reads it first, no second one follows. Answer: `{}`, or `{duplicate: true}` if it is being
        answered already."""
        return self.ask(
            "trigger",
            stream_id=stream_id,
            message_id=message_id,
        )

    def replies(
        self,
        *,
        state: shapes.ReplyState | None = None,
        stream_id: str | None = None,
        limit: int | None = None,
        before: int | None = None,
        after: int | None = None,
    ) -> Answer:
        """The outbox, newest first. Answer: `[{id, reply_id, stream_id, time, state, attempts,
        error, text, attachments, persona, trigger, part, parts}]`. A draft that would go out in
        parts also has `part_texts`."""
        return self.ask(
            "replies",
            state=state,
            stream_id=stream_id,
            limit=limit,
            before=before,
            after=after,
        )

    def edit_draft(
        self,
        *,
        id: int,
        text: str,
        if_text: str | None = None,
    ) -> Answer:
        """Changes a draft's text. It stays a draft. Answer: `{}`"""
        return self.ask(
            "edit_draft",
            id=id,
            text=text,
            if_text=if_text,
        )

    def approve(
        self,
        *,
        ids: list[int],
        if_texts: list[str] | None = None,
        if_attempts: list[int] | None = None,
    ) -> Answer:
        """Sends drafts, or sends again replies that are `unknown`, `failed` or `expired`. All or
        none, the oldest first. One with no words and no attachment is refused. Answer: `{count}`"""
        return self.ask(
            "approve",
            ids=ids,
            if_texts=if_texts,
            if_attempts=if_attempts,
        )

    def reject(
        self,
        *,
        ids: list[int],
    ) -> Answer:
        """Gives up such drafts or replies. All or none. Answer: `{count}`"""
        return self.ask(
            "reject",
            ids=ids,
        )

    def cancel_job(
        self,
        *,
        name: str,
        key: str,
        if_due: float | None = None,
    ) -> Answer:
        """Cancels any plugin's job. Answer: `{was_set}`"""
        return self.ask(
            "cancel_job",
            name=name,
            key=key,
            if_due=if_due,
        )

    def state(
        self,
        *,
        plugin: str | None = None,
        stream_id: str | None = None,
        sender_id: str | None = None,
        limit: int | None = None,
        after: str | None = None,
    ) -> Answer:
        """What plugins have stored, the latest change first. Answer: `[{plugin, stream_id,
        sender_id, version, time, state}]`. A conversation's own state has an empty `sender_id`.
        With `after`, each row also has `cursor`."""
        return self.ask(
            "state",
            plugin=plugin,
            stream_id=stream_id,
            sender_id=sender_id,
            limit=limit,
            after=after,
        )

    def forget(
        self,
        *,
        plugin: str | None = None,
        stream_id: str | None = None,
        sender_id: str | None = None,
    ) -> Answer:
        """Deletes what plugins have stored about a sender, a conversation, or a sender in a
        conversation. Answer: `{count}`"""
        return self.ask(
            "forget",
            plugin=plugin,
            stream_id=stream_id,
            sender_id=sender_id,
        )

    def reset(
        self,
        *,
        stream_id: str,
        if_reset_at: float | None = None,
    ) -> Answer:
        """Starts a conversation afresh. Its messages stay stored, but no model or plugin is shown
        them again. A turn under way ends, the model's unsent replies and drafts are rejected, and
        plugins' state is deleted. Answer: `{}`"""
        return self.ask(
            "reset",
            stream_id=stream_id,
            if_reset_at=if_reset_at,
        )

    def mute(
        self,
        *,
        stream_id: str,
        seconds: float | None = None,
        by: str | None = None,
    ) -> Answer:
        """Keeps the bot from taking turns in a conversation. A turn under way ends, and what is
        written meanwhile is history. Commands, jobs and `send` still work. Answer: What `controls`
        gives."""
        return self.ask(
            "mute",
            stream_id=stream_id,
            seconds=seconds,
            by=by,
        )

    def unmute(
        self,
        *,
        stream_id: str,
    ) -> Answer:
        """Ends such a mute. Answer: `{was_muted}`"""
        return self.ask(
            "unmute",
            stream_id=stream_id,
        )

    def set_persona(
        self,
        *,
        stream_id: str,
        persona: str | None = None,
    ) -> Answer:
        """Chooses who answers in a conversation, in place of the config's choice. A plugin at the
        gate, such as `wakeword`, may still choose another. Answer: What `controls` gives."""
        return self.ask(
            "set_persona",
            stream_id=stream_id,
            persona=persona,
        )

    def controls(
        self,
        *,
        stream_id: str,
        page: bool | None = None,
    ) -> Answer:
        """What has been set for a conversation, and whether a turn is under way. Answer: `{persona,
        persona_chosen, mute, answering, reset_at, chat_type, enabled, muted_until,
        cooldown_until}`. `persona` is the id of the one that answers, and `persona_chosen` tells
        that `set_persona` chose it. `mute` is nil or `{by, until}`, with no `until` if it has no
        end. `reset_at` is the time of the last reset, or 0. The rest is as in `conversations`."""
        return self.ask(
            "controls",
            stream_id=stream_id,
            page=page,
        )

    def commands(
        self,
        *,
        role: shapes.CommandRole | None = None,
    ) -> Answer:
        """The commands that can be typed in a chat, by name. Answer: `[{name, help, role, aliases,
        plugin}]`. A name or an alias that another plugin has won is left out."""
        return self.ask(
            "commands",
            role=role,
        )

    def preview_erase(
        self,
        *,
        platform: str,
        sender_id: str,
    ) -> Answer:
        """Counts what `erase` would remove, and removes nothing. It reads the whole store. Answer:
        `{conversations, messages, answers, quotes, states, jobs, notes}`"""
        return self.ask(
            "preview_erase",
            platform=platform,
            sender_id=sender_id,
        )

    def erase(
        self,
        *,
        platform: str,
        sender_id: str,
    ) -> Answer:
        """Removes a person's words, files, state and jobs from the store, and tells plugins.
        Answered once they have left the disk, which takes seconds in a large store. A command that
        asks for it can still reply. See [erasure.md](erasure.md). Answer: How many went or were
        changed: `{conversations, messages, quotes, files, replies, states, jobs, notes, traces}`"""
        return self.ask(
            "erase",
            platform=platform,
            sender_id=sender_id,
        )
