// What the bundled plugins say, other than the adapters.
export const sentences = {
  // alerts, commands and reminders
  "Tells the owners when something breaks, and when it is mended.": "出故障和恢复时通知主人。",
  "Offers chat commands such as help, reset and mute.": "提供 help、reset、mute 等聊天指令。",
  '[plugin.commands] leave_out: there is no command "{}"; write a name such as cost, without the prefix':
    "[plugin.commands] leave_out：没有“{}”指令；请写 cost 这样的名称，不带前缀",
  "Lets the model set reminders.": "让模型可以设置提醒。",

  // alive
  "Makes replies read like a person's, with moods, pauses and short messages.":
    "用心情、停顿和短消息让回复更像真人。",
  "the list {} in alive.ini cannot be used: {}": "alive.ini 中的列表 {} 无法使用：{}",
  "mood {}, energy {}, intimacy {}": "心情 {}，精力 {}，亲密度 {}",
  "left on read: at most {} characters, and rolled {} against silent_chance {}":
    "已读不回：不超过 {} 个字，掷出 {}，silent_chance 为 {}",

  // attention
  "Decides when to join in a group's talk.": "决定何时加入群聊。",
  "the sender is in no exchange with the bot, and does not name it":
    "发送者没有在和机器人对话，也没有提到它",
  "the message is a command for another bot": "这是发给其他机器人的指令",
  "the sender has turned from the bot to someone else": "发送者已转向和别人说话",
  "the message is addressed to someone else": "消息是对别人说的",
  "the message comes right after the bot spoke": "消息紧跟在机器人发言之后",
  "the message may answer a command that the bot gave": "消息可能是在回应机器人发出的指令",
  "the sender is in an exchange with the bot": "发送者正在和机器人对话",
  "the message seems to hold the bot's name": "消息里似乎有机器人的名字",
  "the message mentions the bot or replies to it": "消息@了机器人或回复了它",
  "the message opens by calling the bot's name": "消息开头叫了机器人的名字",
  "{}, so it is left to the sub-agent": "{}，交给子代理判断",
  "no recent question to the room is still open": "群里最近没有悬而未答的问题",
  "nobody has answered a question to the room": "群里有个问题没人回答",
  "{}; an open question to the room will be judged after a lull":
    "{}；群里未答的问题会在冷场后再判断",
  "{}; the question to the room now counts as answered, or is too old":
    "{}；群里的问题已算作有人回答，或已过时",

  // bypass
  "Lets some messages through to the model without asking the gate.":
    "让部分消息不经门控直接交给模型。",
  "a mention or a reply always goes through": "@或回复机器人的消息总是放行",
  "private messages always go through": "私聊消息总是放行",
  "group messages always go through": "群聊消息总是放行",
  "comment messages always go through": "评论总是放行",
  "chance {} = {} + {} strong × {} + {} weak × {} + {} unread × {}":
    "概率 {} = {} + {} 条点名 × {} + {} 条提及 × {} + {} 条未读 × {}",
  "{}, at most 1": "{}，最大为 1",
  "hit: rolled {} against {}": "命中：掷出 {}，{}",
  "miss: rolled {} against {}": "未命中：掷出 {}，{}",

  // guard
  "Blocks senders and words, and keeps the bot within its limits and budgets.":
    "屏蔽指定的人和词，并让机器人不超出限额和预算。",
  "[plugin.guard] {}": "[plugin.guard] {}",
  "the pattern is empty": "正则表达式为空",
  'the blacklist entry "{}" cannot be used: {}': "黑名单条目“{}”无法使用：{}",
  "{}, at byte {}": "“{}”，位于第 {} 字节",
  'the sender is on the blacklist, as "{}"': "发送者在黑名单中（“{}”）",
  'the reply holds the blocked word "{}"': "回复含有屏蔽词“{}”",
  "this sender": "这位发送者",
  "this conversation": "这个会话",
  "the bot": "机器人",
  "{} has spent {} or more in the last 24 hours ({})": "{}过去 24 小时的花费已达到 {}（{}）",
  "{} has used {} tokens or more in the last 24 hours ({})":
    "{}过去 24 小时的 Token 用量已达到 {}（{}）",
  "{}% of {}": "{2} 的 {1}%",
  "the bot has given its {} answers in the last hour (hourly_limit)":
    "机器人过去一小时已回答 {} 次，达到上限（hourly_limit）",
  "the bot has given its {} answers here in the last hour (hourly_limit)":
    "机器人过去一小时已在这里回答 {} 次，达到上限（hourly_limit）",
  "it switches to [model.{}] (cheaper_task), since {}": "改用 [model.{}]（cheaper_task），因为{}",
  "the picture is not described, since {}": "没有描述图片，因为{}",
  "the voice message is not transcribed, since {}": "没有转写语音消息，因为{}",
  "cannot count {}: {}": "无法统计 {}：{}",
  "auto_reply is off, and the comment starts with no wake word":
    "auto_reply 已关闭，且评论不以唤醒词开头",
  "replies are disabled on this page, and the comment starts with no wake word":
    "这个页面已停用回复，且评论不以唤醒词开头",
  "the comment replies to someone else, and starts with no wake word":
    "评论是在回复别人，且不以唤醒词开头",
  "the thread has had its {} automatic replies (max_rounds)":
    "这串评论已自动回复 {} 次，达到上限（max_rounds）",
  "{} exchanges in a row with {} look like a loop (max_group_rounds); another speaker or a pause of {} minutes ends this":
    "与“{2}”连续对话 {1} 轮，像是陷入了循环（max_group_rounds）；有其他人发言或停顿 {3} 分钟后恢复",
  "[model.{}] has no price, so no budget in money counts its calls":
    "[model.{}] 没有价格，它的调用不计入任何金额预算",
  "all of {} is used, so the bot is silent": "预算 {} 已用完，机器人保持沉默",
  "{}% of {} is used, so [model.{}] answers": "预算 {2} 已用掉 {1}%，改由 [model.{3}] 回答",
  "about {}% of {} or more is used": "预算 {2} 已用掉约 {1}% 或更多",

  // mcp
  "Gives the model the tools of MCP servers.": "把 MCP 服务器的工具提供给模型。",
  "no server is named: add [plugin.mcp.NAME] with a command or a url":
    "尚未配置服务器：请添加带 command 或 url 的 [plugin.mcp.NAME]",
  "{} tool": "{} 个工具",
  "{} tools": "{} 个工具",
  "it was ended by signal {}": "它被信号 {} 终止",
  "it exited with status {}": "它已退出，状态码 {}",
  "it wrote a line over 32 MiB": "它输出了超过 32 MiB 的一行",
  "cannot start it: {}": "无法启动：{}",
  "cannot start it in {}: {}": "无法在 {} 中启动：{}",
  "no answer within {} ms": "{} 毫秒内没有应答",
  "{} failed: {}": "{} 失败：{}",
  "it lists over 1,000 tools or pages": "它列出的工具或分页超过 1,000 个",
  'it speaks MCP "{}", and this plugin {}': "它使用 MCP“{}”，而本插件使用 {}",
  "it accepts no revision of MCP that we offer": "它不接受本插件提供的任何 MCP 版本",
  "the plugin stopped": "插件已停止",
  "it hangs": "它卡住了",
  "it uses a variable that is not set": "用到了未设置的变量",
  "it runs without a shell, so quote any of |&;<>(){}`":
    "命令不经 shell 运行，请给这些字符加引号：|&;<>(){}`",
  "expected a whole number from {} to {}": "应是 {} 到 {} 之间的整数",
  "expected true or false": "应是 true 或 false",
  "the variable it names is empty or not set": "它指定的环境变量为空或未设置",
  "the keys are command, url, token_env, directory, senders, tools, attachments, probe, timeout_ms and VARIABLE_env":
    "可用的设置项是 command、url、token_env、directory、senders、tools、attachments、probe、timeout_ms 和 VARIABLE_env",
  "it is empty; to allow all, remove the key": "它是空的；要全部允许，请删除这一项",
  "[plugin.mcp.{}] {}: {}": "[plugin.mcp.{}] {}：{}",
  "[plugin.mcp.{}] needs a command or a url": "[plugin.mcp.{}] 需要 command 或 url",
  "[plugin.mcp.{}] has both a command and a url; keep one":
    "[plugin.mcp.{}] 同时有 command 和 url；请只保留一个",
  "[plugin.mcp.{}] directory: {}": "[plugin.mcp.{}] directory：{}",
  "[plugin.mcp.{}] command: there is no program {} to run":
    "[plugin.mcp.{}] command：找不到可运行的程序 {}",
  "the token holds a space or a character that is not ASCII": "令牌含有空格或非 ASCII 字符",
  "expected the name of a variable, not the secret itself": "应是环境变量名，而不是密钥本身",
  "it goes with a command; a url takes only token_env":
    "它只能与 command 搭配；url 只接受 token_env",
  "expected an address such as https://example.org/mcp": "应是 https://example.org/mcp 这样的地址",
  "cannot reach it: {}": "连接不上：{}",
  "its response broke off: {}": "它的应答中断了：{}",
  "its response broke off, and cannot be resumed": "它的应答中断了，且无法续传",
  "HTTP {}: it no longer knows us": "HTTP {}：它已不认得这个会话",
  "HTTP {}: it wants a valid token; check token_env": "HTTP {}：它需要有效的令牌；请检查 token_env",
  "HTTP {}: it forbids this; check the token's rights": "HTTP {}：它不允许这样做；请检查令牌的权限",
  "HTTP {}: no streamable HTTP is served there; check the url, which often ends in /mcp":
    "HTTP {}：这个地址不提供 Streamable HTTP；请检查 url，它通常以 /mcp 结尾",
  "HTTP {}: too many requests": "HTTP {}：请求过多",
  "HTTP {}: it redirects; set url to where it leads":
    "HTTP {}：发生了重定向；请把 url 设为最终地址",
  "HTTP {}: its response holds no MCP answer": "HTTP {}：应答中没有 MCP 的内容",
  "HTTP {}: it gives no reason": "HTTP {}：它没有给出原因",
  "{}, none named {}": "{}，其中没有 {}",

  // memory
  "Recalls what was said long ago.": "回想很久以前说过的话。",
  "the note was not saved: {}": "笔记没有保存：{}",
  "line {} is not UTF-8 text; save the file as UTF-8":
    "第 {} 行不是 UTF-8 文本；请以 UTF-8 保存文件",
  "recalled {}": "回想起 {}",
  "recalled nothing, since the search took longer than timeout_ms":
    "没有回想起任何内容，因为搜索超过了 timeout_ms",
  "recalled nothing, since the search failed: {}": "没有回想起任何内容，因为搜索失败：{}",
  "{} line, {}": "{} 条消息，{}",
  "{} lines, {}": "{} 条消息，{}",
  "{} note, {}": "{} 条笔记，{}",
  "{} notes, {}": "{} 条笔记，{}",
  "{} piece of knowledge, {}": "{} 段知识，{}",
  "{} pieces of knowledge, {}": "{} 段知识，{}",
  "{} of them from linked chats, {}": "其中 {} 条来自关联的聊天，{}",
  "about {} tokens": "约 {} 个 Token",
  "{}/{} is left out: {}": "已跳过 {}/{}：{}",
  "{} (and {} more in the log)": "{}（另有 {} 条见日志）",
  "the folder cannot be read": "无法读取文件夹",
  "its path is too long, or is not UTF-8": "路径太长，或不是 UTF-8",
  "the folder {} holds no .md or .txt file": "文件夹 {} 中没有 .md 或 .txt 文件",
  "cannot read the folder {}: {}": "无法读取文件夹 {}：{}",
  'cannot read the folder "{}": {}': "无法读取文件夹“{}”：{}",
  "the folder {} holds more than {} files and folders": "文件夹 {} 中的文件和子文件夹超过 {} 个",
  "it is no regular file": "它不是普通文件",
  "it is too large, at {} KB; the most is {}": "它有 {} KB，超过了 {} KB 的上限",
  "it cannot be read to its end": "无法完整读取",

  // stickers
  "Lets the model send stickers.": "让模型可以发送表情包。",
  "it is no PNG, JPEG, GIF or WebP picture": "它不是 PNG、JPEG、GIF 或 WebP 图片",
  "{} was not sent: {}": "{} 没有发送：{}",
  "{} is left out: {}": "已跳过 {}：{}",
  '{}:{} is left out: a line is "FILE: MEANING, MEANING", saved as UTF-8':
    "已跳过 {}:{}：每行应写成“文件名: 含义, 含义”，并以 UTF-8 保存",
  "its name holds no word; rename it, or give it a line in tags.txt":
    "文件名中没有词；请改名，或在 tags.txt 中为它加一行",
  "tags.txt names {}, but there is no such file": "tags.txt 提到了 {}，但没有这个文件",
  "no sticker is offered: {}": "没有可用的表情包：{}",
  "no sticker is offered: the folder {} holds no usable picture":
    "没有可用的表情包：文件夹 {} 中没有可用的图片",
  "{} sticker in {}": "有 {} 个表情包，位于 {}",
  "{} stickers in {}": "有 {} 个表情包，位于 {}",

  // subagent
  "Asks a model whether a message calls for an answer.": "询问模型一条消息是否需要回答。",
  "the sub-agent says yes: {}": "子代理认为应当回答：“{}”",
  "the sub-agent says no: {}": "子代理认为不必回答：“{}”",
  "the sub-agent says yes: it gave no reason": "子代理认为应当回答，没有说明理由",
  "the sub-agent says no: it gave no reason": "子代理认为不必回答，没有说明理由",
  "the sub-agent says yes: the offline rehearsal is not a model and always says yes":
    "子代理认为应当回答：离线演练不是模型，总是同意",
  "the sub-agent's answer is unusable, so {}: {}": "子代理的回答无法使用，因此{}：“{}”",
  "the sub-agent failed, so {}: {}": "子代理出错，因此{}：{}",
  "the bot stays silent": "机器人保持沉默",
  "the turn proceeds": "回合继续",
  "left unjudged: {} failed, {} unusable": "未能判断：{} 次出错，{} 次回答无法使用",

  // wakeword
  "Calls a persona by the word that a message starts with.": "按消息开头的唤醒词叫出角色。",
  "a follow-up, which stays with {}": "这是后续消息，仍由 {} 回答",
  'the wake word "{}" woke {}': "唤醒词“{}”唤醒了 {}",
  '[persona.{}] and [persona.{}] have the same wake_word, "{}"':
    "[persona.{}] 和 [persona.{}] 的唤醒词相同，都是“{}”",

  // web
  "Serves this console, the HTTP API and the metrics.": "提供本控制台、HTTP API 和监控指标。",
};
