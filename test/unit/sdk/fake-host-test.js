// Tests of ndfc/testing, run by test/e2e/test_sdk_testing.py. fake_host_test.py has the same.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { env } from "node:process";
import { test } from "node:test";

import { HostError, Plugin, Refusal } from "ndfc";
import { FakeHost } from "ndfc/testing";

const REFUSALS = JSON.parse(readFileSync(env.REFUSALS));
const make = () => new Plugin("mine", { state_version: 2 });

test("every event needs no fields", async () => {
  const shapes = new URL("node_modules/ndfc/src/testing/shapes.json", import.meta.url);
  const events = Object.keys(JSON.parse(readFileSync(shapes)).events);
  for (const event of events) {
    const plugin = make();
    plugin.on(event, (call) => call.note(`${call.platform} ${call.sender_name}`));
    assert.equal((await (await FakeHost.start(plugin)).event(event)).note, "test Ada", event);
  }
});

test("handlers run by weight and filter until one stops", async () => {
  const plugin = make();
  const adding = (word) => (call) => {
    call.text += ` ${word}:${call.sender_id}`;
    if (word === "stop") call.stop();
  };
  plugin.on("review_reply", { weight: -1 }, adding("late"));
  plugin.on("review_reply", { weight: 1, when: { chat_type: "private" } }, adding("stop"));
  plugin.on("review_reply", { weight: 9, fields: ["text"] }, adding("first"));
  const host = await FakeHost.start(plugin);
  const { text } = await host.event("review_reply", { text: "a" });
  assert.equal(text, "a first:undefined late:ada");
  const stopped = await host.event("review_reply", { chat_type: "private" });
  assert.deepEqual([stopped.text, stopped.decision], [" first:undefined stop:ada", "stop"]);
});

test("state is kept for each chat and sender", async () => {
  const plugin = make();
  plugin.on("on_message_received", (call) => {
    call.state = [...(call.state ?? []), call.message.sender_name];
    call.sender_state += 1;
  });
  const host = await FakeHost.start(plugin);
  const receive = (fields) => host.event("on_message_received", fields);
  await receive({ message: { text: "hi" } });
  const outcome = await receive({ message: { sender_id: "bo" } });
  assert.deepEqual([outcome.state, outcome.sender_state], [["Ada", "Bo"], 1]);
  assert.equal((await receive()).sender_state, 2);
  assert.deepEqual((await receive({ stream_id: "test:2" })).state, ["Ada"]);
});

test("each start has its own settings and handlers", async () => {
  const plugin = make();
  const level = plugin.option("level", 1, "", { max: 9, by_chat: true });
  plugin.onStart(() => {
    plugin.on("review_reply", (call) => (call.text += level.value + plugin.secret("key")));
  });
  let host = await FakeHost.start(plugin, { config: { level: 5 }, secrets: { key: "k" } });
  assert.equal((await host.event("review_reply")).text, "5k");
  host = await FakeHost.start(plugin);
  assert.equal((await host.event("review_reply", { config: { level: 7 } })).text, "7");
  assert.equal((await host.event("review_reply")).text, "1");
  await assert.rejects(FakeHost.start(plugin, { config: { levl: 1 } }), /no setting levl/);
  await assert.rejects(FakeHost.start(plugin, { config: { level: "1" } }), /must be int/);
  await assert.rejects(FakeHost.start(plugin, { config: { level: 10 } }), /at most 9/);
});

test("a command sets a job whose timer sends once", async () => {
  const plugin = make();
  plugin.command({ name: "later", role: "admin", aliases: ["l"] }, async (call) => {
    const { stream_id, now, args } = call;
    await plugin.schedule({ key: "tea", stream_id, at: now + 60, data: args });
    return call.message.text;
  });
  plugin.onTimer((call) => {
    for (const text of ["a", "b"]) plugin.host.send({ stream_id: "test:9", text, once: "tea" });
    return `${call.data} in a ${call.chat_type}`;
  });
  const host = await FakeHost.start(plugin);
  assert.equal((await host.command("L", "green")).reply, "/L green");
  assert.equal((await plugin.host.jobs({ key: "tea", after: "" }))[0].data, "green");
  assert.deepEqual(await plugin.host.jobs({ after: "tea" }), []);
  assert.equal((await host.timer("tea")).reply, "green in a group");
  assert.deepEqual([host.requests("send").length, host.sent.length, host.jobs], [2, 1, {}]);
  await assert.rejects(host.command("later", "", { role: "anyone" }), /needs the role admin/);
});

test("a reply needs a job with a conversation", async () => {
  const plugin = make();
  plugin.cron({ key: "greet", cron: "0 9 * * *" }, () => "Good morning!");
  const host = await FakeHost.start(plugin);
  await assert.rejects(host.timer("greet"), /give the job greet a stream_id/);
});

test("answers are scripted", async () => {
  const plugin = make();
  plugin.tool({ name: "think" }, ({ prompt }) =>
    plugin.host.complete({ prompt }).then(
      (answer) => answer.text,
      (error) => error.code,
    ),
  );
  const host = await FakeHost.start(plugin);
  await assert.rejects(host.tool("think"), /set answers.complete/);
  for (const [answer, result] of [
    [{ text: "hm" }, "hm"],
    [(params) => ({ text: params.prompt }), "tea"],
    [Object.assign(new HostError("busy"), { code: "again" }), "again"],
  ]) {
    host.answers.complete = answer;
    assert.equal((await host.tool("think", { prompt: "tea" })).result, result);
  }
});

test("save compares and sets, and the stop functions run", async () => {
  const plugin = make();
  plugin.onStop(async () => {
    const { stamp } = await plugin.host.load({ key: "k", stamped: true });
    for (const value of [2, 3]) await plugin.host.save({ key: "k", value, if_stamp: stamp });
  });
  const host = await FakeHost.start(plugin);
  host.saved.k = 1;
  await host.stop();
  assert.deepEqual(host.saved, { k: 2 });
});

test("listings are read to their end", async () => {
  const plugin = make();
  const size = async (rows) => ((await rows.next()).done ? 0 : 1 + (await size(rows)));
  plugin.tool({ name: "sizes" }, async () => [
    await size(plugin.eachState({ sender_id: "" })),
    await size(plugin.eachConversation("group")),
    await size(plugin.eachMessage("a:1")),
  ]);
  const row = (_, number) => ({ stream_id: `a:${number}`, chat_type: "group" });
  const rows = Array.from({ length: 1201 }, row);
  // After the first page, a message moves the last conversation to the front.
  const conversations = ({ offset, limit }) => {
    const items = rows.slice(offset, offset + limit);
    if (rows[0].stream_id === "a:0") rows.unshift(rows.pop());
    return { total: rows.length, items };
  };
  const host = await FakeHost.start(plugin, { answers: { conversations, messages: [{ seq: 4 }] } });
  for (const { stream_id } of rows) host.states[stream_id] = { "": 1, ada: 1 };
  assert.deepEqual((await host.tool("sizes")).result, [1201, 1201, 1]);
});

test("a mistake of the plugin's fails the test", async () => {
  const refuse = () => Promise.reject(new Refusal("not today"));
  for (const [mistake, cause] of [
    [(call) => (call.txet = "a"), /txet/],
    [(call) => call.change("txet", "a"), /no field txet/],
    [(call) => call.change("persona", "a"), /persona is read-only/],
    [(call) => (call.text = 1), /text must be text/],
    [(call) => (call.verdict = "post"), /must be one of send/],
    [(call) => (call.parts = [{}]), /parts\[0\].text is missing/],
    [(call) => (call.text = new Set()), /cannot be sent/],
    [(call) => (call.state = 1), /give a state_version/],
    [(_, host) => void host.send({ stream_id: "a:1", txt: "a" }), /send has no field txt/],
    [(_, host) => void host.ask("sned"), /no method sned/],
    [refuse, /not today/],
  ]) {
    const plugin = new Plugin("wrong");
    plugin.on("review_reply", (call) => mistake(call, plugin.host));
    await assert.rejects((await FakeHost.start(plugin)).event("review_reply"), cause);
  }
});

test("so does one of its own", async () => {
  const host = await FakeHost.start(make());
  await assert.rejects(host.event("on_notise"), /no event on_notise/);
  await assert.rejects(host.event("on_notice"), /does not handle on_notice/);
  await assert.rejects(host.event("on_notice", { knd: "left" }), /no field knd/);
  await assert.rejects(host.command("a"), /no command a/);
  await assert.rejects(host.tool("a"), /no tool a/);
  await assert.rejects(host.timer("a"), /no job a/);
});

test("a misspelt subscription fails the start", async () => {
  const plugin = make();
  plugin.on("on_notice", { when: { knd: "left" } }, () => {});
  await assert.rejects(FakeHost.start(plugin), /on_notice has no field knd/);
});

test("a job goes only to the first handler that fits", async () => {
  const plugin = make();
  plugin.on("on_timer", { when: { key: "tea" } }, (call) => call.note("tea"));
  plugin.on("on_timer", { when: { data: 1 }, weight: 9 }, (call) => call.note("one"));
  const host = await FakeHost.start(plugin);
  assert.equal((await host.event("on_timer", { key: "tea", data: 1 })).note, "tea");
  assert.equal((await host.event("on_timer", { key: "egg", data: 1 })).note, "one");
  await assert.rejects(host.event("on_timer", { key: "egg" }), /no handler of on_timer for the job/);
});

const refusal = (started, cause) => (cause ? assert.rejects(started, RegExp(cause)) : started);

test("a job is refused as by the host", async () => {
  for (const [job, cause] of REFUSALS.jobs) {
    const plugin = make();
    plugin.onStart(() => plugin.schedule({ key: "k", ...job }));
    await refusal(FakeHost.start(plugin), cause);
  }
});

test("so is a document", async () => {
  for (const [document, cause] of REFUSALS.documents) {
    const plugin = make();
    plugin.onStart(() => plugin.host.save_document(document));
    await refusal(FakeHost.start(plugin, { answers: { save_document: { name: "1" } } }), cause);
  }
});

test("so is the name of a command", async () => {
  for (const [alias, cause] of REFUSALS.aliases) {
    const plugin = make();
    plugin.command({ name: "roll", aliases: [alias] }, () => "4");
    plugin.command("top", () => "Ada");
    await refusal(FakeHost.start(plugin), cause);
  }
});

test("so is a second handler for every job", async () => {
  const plugin = make();
  plugin.onTimer(() => "one");
  plugin.onTimer(() => "two");
  await refusal(FakeHost.start(plugin), "would never run");
});

test("a declaration that would be lost throws", () => {
  const plugin = make();
  const greet = () => "Hello.";
  plugin.command("greet", greet);
  plugin.cron({ key: "greet", cron: "0 9 * * *" }, greet);
  for (const [mistake, cause] of [
    [() => plugin.command("greet", greet), /two commands are named greet/],
    [() => plugin.command("hi", { role: "admin" }, greet), /write command\(/],
    [() => plugin.cron({ key: "greet", cron: "0 18 * * *" }, greet), /two cron jobs have the key/],
    [() => plugin.cron("0 9 * * *", greet), /write cron\(/],
    [() => plugin.cron({ key: "late" }, greet), /write cron\(/],
    [() => plugin.onTimer("tea", greet), /write onTimer\(/],
    [() => plugin.schedule("tea", { at: 1 }), /write schedule\(/],
  ]) {
    assert.throws(mistake, cause);
  }
});

test("a key may be the name of a property", async () => {
  const plugin = make();
  await FakeHost.start(plugin);
  assert.equal(await plugin.host.load({ key: "constructor" }), null);
});
