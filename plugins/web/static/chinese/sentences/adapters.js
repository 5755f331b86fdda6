// What the bundled adapters say of their settings, their links and their deliveries.
export const sentences = {
  // All of them
  "listen = {} is not an address and a port, such as 127.0.0.1:8080 or [::1]:8080":
    "listen = {} 不是“地址:端口”的形式，如 127.0.0.1:8080 或 [::1]:8080",
  "listen = {} is open to other machines, so it needs a token: set token_env to the name of a variable that holds one":
    "listen = {} 对其他机器开放，因此需要令牌：请填写令牌（token_env）",
  "cannot listen on {}:{}: {}": "无法监听 {}:{}：{}",
  "there is no token: enter one in the console, or set {} in the env file":
    "没有令牌：请在控制台填写，或在 env 文件中设置 {}",
  "the variable that token_env names": "token_env 指定的变量",
  "{} holds a space, a quote or another character that no token has":
    "{} 含有空格、引号或其他不该出现在令牌中的字符",
  "base_url must be an address such as https://example.org, with no user name, query or fragment":
    "base_url 必须是 https://example.org 这样的地址，不能带用户名、查询参数或锚点",
  "the reply is blank": "回复是空白的",
  "waiting for the platform's rate limit": "正在等待平台解除限速",
  "the rest would take too long at the platform's rate limit": "按平台的限速，发完剩余部分耗时太久",
  "{} of {} pieces arrived, then: {}": "{2} 段中已送达 {1} 段，随后：{3}",
  "the adapter stopped": "适配器已停止",
  "the adapter stopped while it was sending": "适配器在发送途中停止了",
  "connected as {}": "已连接，账号 {}",
  "the server sent a message over 50 MiB": "服务器发送了超过 50 MiB 的消息",
  "the server broke the WebSocket protocol": "服务器违反了 WebSocket 协议",
  "the server takes no more data": "服务器不再接收数据",
  "the server does not open a WebSocket there": "服务器在这个地址上不提供 WebSocket",
  "the server did not answer in time": "服务器没有及时应答",
  "the address is not a URL": "这个地址不是 URL",

  // discord
  "Connects the bot to Discord.": "把机器人接入 Discord。",
  "a stream is discord:BOT:SERVER:CHANNEL[:THREAD] or discord:BOT:dm:USER":
    "会话 ID 应是 discord:BOT:SERVER:CHANNEL[:THREAD] 或 discord:BOT:dm:USER",
  "HTTP {} from {}: not an answer of Discord's API": "{2} 返回 HTTP {1}：这不是 Discord API 的应答",
  "Discord refuses the token in {}": "Discord 不接受 {} 中的令牌",
  "the private channel cannot be opened: {}": "无法打开私聊：{}",
  "the connection to Discord's gateway ended: {}": "与 Discord 网关的连接已断开：{}",
  "Discord would not start a session": "Discord 不肯建立会话",
  "Discord asked for a new one": "Discord 要求重新连接",
  "it did not say hello": "它没有发来 Hello",
  "it did not answer a heartbeat": "它没有回应心跳",
  "its address does not start with wss://": "它的地址不以 wss:// 开头",
  "the host cannot store the session": "主程序无法保存会话",
  "connected as {}, but in a server it reads only what mentions it: turn on Message Content Intent and Server Members Intent under Bot in the Developer Portal, and reload the plugin":
    "已连接，账号 {}，但在服务器里只能读到提及它的消息：请在 Developer Portal 的 Bot 页打开 Message Content Intent 和 Server Members Intent，然后重载插件",
  "connected as {}, but in a server it reads only what mentions it: turn on Message Content Intent under Bot in the Developer Portal, and reload the plugin":
    "已连接，账号 {}，但在服务器里只能读到提及它的消息：请在 Developer Portal 的 Bot 页打开 Message Content Intent，然后重载插件",
  "connected as {}, but it does not notice who leaves: turn on Server Members Intent under Bot in the Developer Portal, and reload the plugin":
    "已连接，账号 {}，但无法得知谁离开了：请在 Developer Portal 的 Bot 页打开 Server Members Intent，然后重载插件",
  "the bot is in too many servers for one connection (4011)":
    "机器人加入的服务器太多，一个连接承载不了（4011）",
  "Discord's gateway does not accept this adapter ({})": "Discord 网关不接受这个适配器（{}）",
  "connected as {}, without the Message Content intent: in a server it reads only what mentions it":
    "已连接，账号 {}，但没有 Message Content Intent：在服务器里只能读到提及它的消息",
  "base_url does not answer as Discord's API does": "base_url 的应答不像是 Discord API",
  "waiting before it starts another session, since Discord resets the token of a bot that starts 1,000 in a day":
    "正在等待，稍后再建立会话：一天内建立 1000 次会话的机器人会被 Discord 重置令牌",
  "starting a new session": "正在建立新的会话",
  "asking Discord about the bot": "正在向 Discord 查询机器人信息",
  "it is the message from which the thread was made": "这是用来创建子区的那条消息",
  "another bot or a webhook wrote it, and answer_bots is off":
    "这是另一个机器人或 Webhook 写的，而 answer_bots 已关闭",
  "the action's path must stay below base_url": "action 的路径必须位于 base_url 之下",
  "only {channel_id}, and in a server {guild_id}, is filled in":
    "只会自动填入 {channel_id}，在服务器里还有 {guild_id}",
  "the action must be a method and a path of Discord's API, such as PUT /guilds/{guild_id}/bans/80351110224678912":
    "action 必须是 Discord API 的方法和路径，如 PUT /guilds/{guild_id}/bans/80351110224678912",
  "not connected to Discord: {}": "未连接到 Discord：{}",

  // halo
  "Answers the comments of a Halo blog.": "回复 Halo 博客的评论。",
  "no answer from {}: {}": "{} 没有应答：{}",
  "Halo refuses the token in {}": "Halo 不接受 {} 中的令牌",
  "the token in {} may not manage comments": "{} 中的令牌没有管理评论的权限",
  "{} redirects: set base_url to where it leads": "{} 发生了重定向：请把 base_url 设为最终地址",
  "HTTP {} from {}: {}": "{2} 返回 HTTP {1}：“{3}”",
  "HTTP {} from {}: not an answer of Halo": "{2} 返回 HTTP {1}：这不是 Halo 的应答",
  "another bot wrote it": "这是另一个机器人写的",
  "set base_url in [plugin.halo]": "请在 [plugin.halo] 中设置 base_url",
  "email is longer than Halo's limit of {}": "email 超过了 Halo 的长度上限 {}",
  "polling {}": "正在轮询 {}",
  "reading the latest comments": "正在读取最新评论",
  "the reply that it answers was deleted or is no longer approved":
    "它所回答的那条回复已被删除或取消审核",
  "the comment was deleted or is no longer approved": "评论已被删除或取消审核",
  "the blog runs Halo {}, which shows comments as plain text: update it to {} or later":
    "博客运行的是 Halo {}，会把评论显示为纯文本：请升级到 {} 或更高版本",

  // irc
  "Connects the bot to an IRC server.": "把机器人接入 IRC 服务器。",
  "a parameter holds a line break or another control character": "参数含有换行或其他控制字符",
  "only the last of args may be empty, hold a space or start with :":
    "args 中只有最后一项可以为空、含空格或以 : 开头",
  "args is a list of at most {} items": "args 必须是最多 {} 项的列表",
  "each of args is a text or an integer": "args 的每一项必须是文本或整数",
  "the action is one IRC command, such as KICK": "action 必须是一条 IRC 命令，如 KICK",
  "the params of an IRC command are target and args": "IRC 命令的参数是 target 和 args",
  "target is a text": "target 必须是文本",
  "the command is longer than {} bytes": "命令超过 {} 字节",
  "the server did not answer the join": "服务器没有回应加入请求",
  "the server closed the connection": "服务器关闭了连接",
  "the adapter stopped before the server answered": "服务器应答之前适配器就停止了",
  "{} port {}": "{} 端口 {}",
  "{} port {}: {}": "{} 端口 {}：{}",
  "the connection ended before the server confirmed the line": "服务器确认之前连接就断开了",
  "on {} as {}": "已连接 {}，昵称 {}",
  "the nickname {} was refused: {}": "昵称 {} 被拒绝：“{}”",
  "no answer within timeout_ms": "在 timeout_ms 内没有应答",
  "no answer within timeout_ms; check server, port and tls":
    "在 timeout_ms 内没有应答；请检查 server、port 和 tls",
  "an IRC stream is irc:#CHANNEL or irc:NICK": "IRC 的会话 ID 应是 irc:#CHANNEL 或 irc:NICK",
  "not connected to the IRC server": "未连接到 IRC 服务器",
  "channels: cannot read the entry {}; put commas between channels":
    "channels：无法识别 {}；频道之间请用逗号分隔",
  "set server in [plugin.irc]": "请在 [plugin.irc] 中设置 server",
  "server is a bare host name or address; port has its own key":
    "server 只填主机名或地址；端口请填在 port 中",
  '"{}" cannot be a nickname; set nick in [plugin.irc]':
    "“{}”不能用作昵称；请在 [plugin.irc] 中设置 nick",
  "the variable that password_env names is empty or not set":
    "password_env 指定的环境变量为空或未设置",
  "cannot read certificates from {} {}: {}": "无法从 {} {} 读取证书：{}",
  "(not set)": "（未设置）",
  "no certificate can name this host": "这个主机名无法用于证书校验",
  "its certificate is not trusted: {}": "它的证书不受信任：{}",
  "TLS failed: {}": "TLS 失败：{}",
  "TLS failed: {} (a plain port needs tls = false)": "TLS 失败：{}（明文端口需要设置 tls = false）",
  "{}; does this port need TLS?": "{}；这个端口是否需要 TLS？",
  "{}; not in {}: {}": "{}；未加入 {}：{}",

  // onebot
  "Connects the bot to QQ, through a OneBot 11 client.": "通过 OneBot 11 客户端把机器人接入 QQ。",
  "waiting for a OneBot client at ws://{}:{}/ws": "正在 ws://{}:{}/ws 等待 OneBot 客户端",
  "connected: {}": "已连接：{}",
  "{} (events only)": "{}（仅接收事件）",
  "{} (offline: log it in to QQ again)": "{}（已离线：请重新登录 QQ）",
  "refused a client: {}": "拒绝了一个客户端：{}",
  "it sent no token": "它没有发送令牌",
  "its token is wrong": "它的令牌不正确",
  "its path must be /ws or /onebot/v11/ws": "路径必须是 /ws 或 /onebot/v11/ws",
  "it sent no number in X-Self-ID": "它没有在 X-Self-ID 中发送账号",
  "lost account {}: {}": "账号 {} 已断开：{}",
  "the variable that token_env names is empty or not set": "token_env 指定的环境变量为空或未设置",
  "the OneBot client did not answer in time": "OneBot 客户端没有及时应答",
  "this QQ account is offline": "这个 QQ 账号已离线",
  "the OneBot client is still reading earlier files": "OneBot 客户端还在读取之前的文件",
  "the connection ended before the OneBot client answered": "OneBot 客户端应答之前连接就断开了",
  "the adapter stopped before the OneBot client answered": "OneBot 客户端应答之前适配器就停止了",
  "the OneBot client answered retcode {}: {}": "OneBot 客户端返回 retcode {}：“{}”",
  "{}; it may have carried out the action": "{}；操作可能已经执行",
  "it takes no more data": "它不再接收数据",
  "it closed the connection": "它关闭了连接",
  "it sent a message over 50 MiB": "它发送了超过 50 MiB 的消息",
  "it broke the WebSocket protocol": "它违反了 WebSocket 协议",
  "the connection dropped": "连接中断",

  // satori
  "Connects the bot to the platforms of a Satori server, such as Koishi.":
    "把机器人接入 Satori 服务器（如 Koishi）上的各个平台。",
  "a stream is satori:PLATFORM/ACCOUNT:group:CHANNEL or satori:PLATFORM/ACCOUNT:private:PLATFORM/USER":
    "会话 ID 应是 satori:PLATFORM/ACCOUNT:group:CHANNEL 或 satori:PLATFORM/ACCOUNT:private:PLATFORM/USER",
  "HTTP {} from {}: not an answer of the Satori API": "{2} 返回 HTTP {1}：这不是 Satori API 的应答",
  "HTTP {} from {}": "{2} 返回 HTTP {1}",
  "connecting to the Satori server": "正在连接 Satori 服务器",
  "the Satori server at {} has stopped answering pings": "{} 上的 Satori 服务器不再回应心跳",
  "the Satori server refuses the token in {}": "Satori 服务器不接受 {} 中的令牌",
  "the Satori server wants a token, and {} is empty": "Satori 服务器需要令牌，而 {} 是空的",
  "the Satori server wants a token: set token_env in [plugin.satori]":
    "Satori 服务器需要令牌：请填写 [plugin.satori] 的令牌（token_env）",
  "lost the connection to {}: {}": "与 {} 的连接已断开：{}",
  "{} does not answer as a Satori server; Koishi's url ends in /satori":
    "{} 的应答不像是 Satori 服务器；Koishi 的地址以 /satori 结尾",
  "the Satori server has lost {}": "Satori 服务器上的账号已掉线：{}",
  "the Satori server has no account online": "Satori 服务器上没有在线的账号",
  "write the owner {} with their platform and a slash, as in satori:discord/123":
    "主人 {} 要写上所在平台和斜杠，如 satori:discord/123",
  "{} holds a line break or another character that no token has":
    "{} 含有换行或其他不该出现在令牌中的字符",
  "the action must be a method of the Satori API, such as guild.member.kick, or start with internal/":
    "action 必须是 Satori API 的方法，如 guild.member.kick，或者以 internal/ 开头",
  "the Satori server opened no private chat: {}": "Satori 服务器没有打开私聊：{}",
  "its answer names no channel": "它的应答里没有频道",
  "the account {}/{} is not online": "账号 {}/{} 不在线",
  "no account is online on {}": "{} 上没有在线的账号",
  "url must be an address such as http://127.0.0.1:5140/satori, with no user name, query or fragment":
    "url 必须是 http://127.0.0.1:5140/satori 这样的地址，不能带用户名、查询参数或锚点",
  "set url in [plugin.satori]": "请在 [plugin.satori] 中设置 url",

  // telegram
  "Connects the bot to Telegram.": "把机器人接入 Telegram。",
  "a stream is telegram:BOT:CHAT, telegram:BOT:CHAT:TOPIC or telegram:BOT:CHAT:dm:USER":
    "会话 ID 应是 telegram:BOT:CHAT、telegram:BOT:CHAT:TOPIC 或 telegram:BOT:CHAT:dm:USER",
  "the conversation belongs to a bot with another token": "这个会话属于使用另一个令牌的机器人",
  "not an answer of the Bot API": "这不是 Bot API 的应答",
  "Telegram refuses the token in {}": "Telegram 不接受 {} 中的令牌",
  'allowed_chats takes numbers such as -1001234567890, not "{}"':
    "allowed_chats 应填 -1001234567890 这样的数字，而不是“{}”",
  "asking Telegram about the bot": "正在向 Telegram 查询机器人信息",
  "polling as @{}": "正在以 @{} 的身份轮询",
  "the action must be a method of the Bot API, such as banChatMember":
    "action 必须是 Bot API 的方法，如 banChatMember",
  "{} would disturb the adapter's polling": "{} 会干扰适配器的轮询",
  "the call was made, but its result holds the bot's token": "调用已执行，但结果中含有机器人的令牌",
  "the adapter stopped, and the call may have been made": "适配器已停止，调用可能已经执行",
  "not connected to Telegram: {}": "未连接到 Telegram：{}",
};
