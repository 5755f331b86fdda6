// The least that Koishi can do for a turn: no database, console, history, tools or persona. None
// of the plugins that report usage is installed.
//
//     node koishi.cjs PORT MODEL_URL
const { Context } = require("koishi");
const { default: Http } = require("@koishijs/plugin-http");
const { default: Server } = require("@koishijs/plugin-server");
const { OneBotBot } = require("koishi-plugin-adapter-onebot");

const [port, model] = process.argv.slice(2);
const app = new Context({ delay: { character: 0, message: 0 } });
if (!app.get("http")) app.plugin(Http);
app.plugin(Server, { host: "127.0.0.1", port: Number(port) });
app.plugin(OneBotBot, { selfId: "10000", protocol: "ws-reverse", path: "/ws" });

app.inject(["http"], (context) => {
  context.middleware(async (session) => {
    const messages = [{ role: "user", content: session.content }];
    const answer = await context.http.post(`${model}/chat/completions`, { model: "mock", messages });
    return answer.choices[0].message.content;
  });
});

app.start();
