// What each bundled adapter needs, here and on the other side.
import { t } from "../../parts/words.js";

/**
 * @typedef {object} Guide
 * @property {string[]} keys The settings to ask for.
 * @property {string[]} steps What to do on the other side.
 * @property {string} tryIt How to send the bot a first message.
 * @property {boolean} [listens] The other side connects to `listen`, with a token that is made here.
 * @property {boolean} [mayLackToken] The other side may ask for none.
 * @property {string} [ownerCaution] Why a sender's id proves little there.
 */

/** @type {Record<string, Guide>} */
const guides = {
  onebot: {
    keys: ["listen", "token_env"],
    listens: true,
    steps: [
      t("Log in to the bot's QQ account in a OneBot 11 client, such as NapCat or Lagrange."),
      t("Add a reverse WebSocket there, with the address and token below, and the array format for messages. NapCat calls it a WebSocket client."),
      t("For a client in a container or on another machine, listen on 0.0.0.0 in place of 127.0.0.1, and give it an address by which it reaches this machine."),
    ],
    tryIt: t("From your own QQ account, send the bot a private message."),
  },
  telegram: {
    keys: ["token_env"],
    steps: [
      t("Send /newbot to @BotFather, and paste the token that it gives you below."),
      t("For groups, also send it /setprivacy and choose Disable, before you add the bot."),
      t("Anyone who finds the bot can spend your tokens. Allowed chats, in the settings, limits that."),
    ],
    tryIt: t("Open the bot in Telegram, and send it a message."),
  },
  discord: {
    keys: ["token_env", "message_content"],
    steps: [
      t("In the Developer Portal, at discord.com/developers/applications, make a new application."),
      t("On its Bot page, turn on Message Content Intent and save. Then press Reset Token, and paste the token below."),
      t("On its Installation page, give Guild Install the scopes bot and applications.commands, and the permissions View Channels, Send Messages, Send Messages in Threads, Attach Files and Read Message History."),
      t("Open the install link on that page, and add the bot to your server."),
    ],
    tryIt: t("Mention the bot in a channel of your server, or send it a direct message."),
  },
  satori: {
    keys: ["url", "token_env"],
    mayLackToken: true,
    steps: [
      t("In Koishi, set up the adapter of each platform that the bot should be on."),
      t("Install the plugin server-satori there, give it a token, and enable it. Paste the same token below."),
      t("Its address is Koishi's with /satori at the end, such as http://127.0.0.1:5140/satori. Any other Satori server works too."),
    ],
    tryIt: t("On one of those platforms, send the bot a private message."),
  },
  irc: {
    keys: ["server", "port", "tls", "nick", "channels", "password_env"],
    steps: [t("Name the server and the channels to join. A nickname there needs Latin letters.")],
    tryIt: t("Send the bot a private message, or write its nickname in a channel."),
    ownerCaution: t("Anyone can take a free nickname, so do this only if the network protects it."),
  },
  halo: {
    keys: ["base_url", "token_env"],
    steps: [
      t("In Halo's user center, create a personal access token with the permission Comment Manage, and paste it below."),
      t("It needs Halo 2.21.7 or later. Nothing is installed there."),
    ],
    tryIt: t("Write a comment under a post, and approve it if the blog asks for that."),
    ownerCaution: t("A guest can give anyone's address, so do this only for a signed-in user."),
  },
};

/** An adapter that has no guide is asked for its texts and secrets.
 * @param {BundledPlugin} adapter @returns {Guide} */
export function guideFor({ name, options }) {
  const keys = options.filter(({ type }) => type === "text").map((option) => option.name);
  return guides[name] ?? { keys, steps: [], tryIt: t("Send the bot a message there.") };
}

/** Those that have a guide come first, in the order above. @param {BundledPlugin} adapter */
export const rankOf = ({ name }) => [...Object.keys(guides), name].indexOf(name);
