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
