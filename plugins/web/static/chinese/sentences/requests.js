// Why a request was refused, by the host or by the web plugin.
export const sentences = {
  // The web plugin
  "the link was used or has expired; `ndfc-host console` prints a new one":
    "链接已用过或已过期；运行 `ndfc-host console` 可获得新链接",
  "the token is wrong": "令牌不正确",
  "the variable that {} names is empty or not set": "{} 指定的环境变量为空或未设置",
  "{} is empty: delete it to get a new token": "{} 是空的：删除它即可生成新令牌",
  "the console has no such method": "控制台没有这个方法",
  "the console can {} only on the platform web": "控制台只能在 web 平台上执行 {}",
  "there is no such file, or it was kept for as long as keep_days says":
    "没有这个文件，或已超过 keep_days 的保留期限",
  "the plugin is stopping": "插件正在停止",
  "there is nothing at this path": "这个路径下没有内容",
  "[{}] can be removed only in the config file": "[{}] 只能在配置文件中删除",
  "[{}] {} can be changed only in the config file": "[{}] {} 只能在配置文件中修改",
  "the console cannot switch itself off": "控制台不能关闭自己",
  "conversation must be a text, and not empty": "conversation 必须是非空文本",
  "wait must be a number from 0 to {} seconds": "wait 必须在 0 到 {} 秒之间",
  "{} requests are waiting already": "已有 {} 个请求在等待",
  "ref cannot be posted here; give data": "这里不能提交 ref，请提供 data",
  "data must be the file in base64": "data 必须是文件的 base64 编码",
  "a post has no field {}": "提交的内容不能有 {} 字段",
  "this needs the header Authorization: Bearer TOKEN": "需要请求头 Authorization: Bearer TOKEN",
  "this Host is not among the hosts of [plugin.web]": "这个 Host 不在 [plugin.web] 的 hosts 中",
  "this Origin is not among the hosts of [plugin.web]": "这个 Origin 不在 [plugin.web] 的 hosts 中",
  "the API token does not open the console": "API 令牌不能用于控制台",
  "there is no {} for this path": "这个路径不支持 {}",
  "a body may have at most {} bytes": "请求体最多 {} 字节",
  "a body may have at most {} bytes; see {}": "请求体最多 {} 字节，见 {}",
  "{} must be a whole number, 0 or more": "{} 必须是不小于 0 的整数",
  "the body must be a JSON object: {}": "请求体必须是 JSON 对象：{}",
  "it is a value of another kind": "它是其他类型的值",
  "try again: too many files are being fetched": "请重试：正在下载的文件太多",
  "try again: too many large posts are arriving": "请重试：同时提交的大请求太多",

  // Any request
  "try again: {}": "请重试：{}",
  "the host is stopping": "主机正在停止",
  'a request is a map with "method", as text, and "params"':
    '请求必须是包含 "method"（文本）和 "params" 的映射',
  'there is no method "{}"': "没有“{}”方法",
  "the frame is refused: {}": "数据帧被拒绝：{}",
  "{} must be {}, not {}": "{} 必须是 {}，而不是 {}",
  "{} must be one of {}": "{} 必须是以下之一：{}",
  "{} must be a finite number": "{} 必须是有限的数字",
  "{} is missing": "缺少 {}",
  "{} is not a field of this event": "{} 不是这个事件的字段",
  "{} is read-only": "{} 是只读的",
  "{} is nested over {} deep": "{} 的嵌套超过 {} 层",
  "not JSON at byte {}: {}": "第 {} 字节处不是 JSON：{}",
  "JSON nested over {} deep": "JSON 的嵌套超过 {} 层",
  "the connection closed": "连接已关闭",
  "the answer cannot be sent: {}": "无法发送应答：{}",
  "there is no conversation {}": "没有会话 {}",
  "the conversation was interrupted": "会话被中断",
  'there is no cursor "{}"; start with an empty text': "没有游标“{}”；请从空文本开始",
  "try again: the host is stopping": "请重试：主机正在停止",

  // Messages
  "stream_id is over the limit of {} bytes": "stream_id 超过 {} 字节的上限",
  'stream_id "{}" must start with a platform and a colon': "stream_id“{}”必须以平台名和冒号开头",
  "{}.{} is over the limit of {} bytes": "{}.{} 超过 {} 字节的上限",
  "{} is over the limit of {} bytes ([limits] message_bytes)":
    "{} 超过 {} 字节的上限（[limits] message_bytes）",
  "{} is over the limit of {} bytes ([limits] image_bytes)":
    "{}超过 {} 字节的上限（[limits] image_bytes）",
  "an image": "图片",
  "an attachment": "附件",
  "{}.{} is over the limit of {}": "{}.{} 超过上限 {}",
  "message.mentions is over the limit of {}": "提到的人超过 {} 个的上限",
  "message.id is empty": "message.id 为空",
  "message.extra is nested over {} deep": "message.extra 的嵌套超过 {} 层",
  "message.time is not a number of seconds": "message.time 不是秒数",
  "page is over the limit of {} bytes": "文章超过 {} 字节的上限",
  "notify.data is nested over {} deep": "notify.data 的嵌套超过 {} 层",
  "{} messages are waiting ([limits] backlog)": "已有 {} 条消息在等待（[limits] backlog）",
  "over {} posts a second ([limits] posts_per_second)":
    "每秒超过 {} 条消息（[limits] posts_per_second）",
  "too many notices and sends are waiting ([limits] backlog)":
    "等待中的通知和发送太多（[limits] backlog）",
  "too many edits are waiting ([limits] backlog)": "等待中的编辑太多（[limits] backlog）",
  "{} requests are waiting ([limits] backlog)": "已有 {} 个请求在等待（[limits] backlog）",
  "the text is over {} bytes ([limits] message_bytes)":
    "文本超过 {} 字节（[limits] message_bytes）",
  "the text is empty": "文本为空",
  "{} has no message {}": "{} 中没有消息 {}",
  "the message {} was recalled": "消息 {} 已撤回",
  "the message {} is a command, or is from before a reset": "消息 {} 是指令，或发于重置之前",
  "there is no image {}": "没有图片 {}",
  "there is no trace {}": "没有轨迹 {}",
  "give either up to {} ids, or through": "请提供最多 {} 个 ID，或改用 through",

  // Controls
  "the bot is switched off: [plugin] enabled is false": "机器人已停用：[plugin] enabled 为 false",
  "the bot is switched off there: [chat.{}] enabled is false":
    "机器人在那里已停用：[chat.{}] enabled 为 false",
  "the bot is muted in {}, and takes no turn until it is unmuted":
    "机器人在 {} 已静音，解除之前不会回答",
  "the conversation has been reset meanwhile, so nothing was done":
    "会话刚刚被重置过，因此没有执行",
  "seconds must be above 0; leave it out for a mute with no end":
    "seconds 必须大于 0；不填则一直静音",
  "there is no [persona.{}]": "没有 [persona.{}]",

  // Drafts and replies
  "reply {} is already {}": "回复 {} 已经处理过了（{}）",
  "there is no reply {}": "没有回复 {}",
  "reply {} has been edited since it was read": "回复 {} 刚刚被人修改过",
  "reply {} is {}, not a draft": "回复 {} 的状态是 {}，不是草稿",
  "draft {} cannot be empty; reject it instead": "草稿 {} 不能为空；不想发送请直接拒绝",
  "draft {} is over {} bytes ([limits] message_bytes)":
    "草稿 {} 超过 {} 字节（[limits] message_bytes）",
  "reply {} has been sent again since it was read": "回复 {} 刚刚已被重新发送",
  "reply {} is empty; edit it or reject it": "回复 {} 是空的；请编辑或拒绝",
  "give at most {} ids": "最多提供 {} 个 ID",
  "{} must have one item for each of ids": "{} 必须与 ids 一一对应",
  "attachments[{}].data is empty": "attachments[{}].data 为空",
  "attachments[{}] has neither data nor a ref": "attachments[{}] 既没有 data 也没有 ref",
  "attachments[{}].ref is {}, and no such file is stored":
    "attachments[{}].ref 是 {}，但没有保存这个文件",
  "{} attachments are over the limit of {} for one reply": "{} 个附件超过了每条回复 {} 个的上限",
  "attachments of {} bytes are over the limit of {} for one reply":
    "附件共 {} 字节，超过了每条回复 {} 字节的上限",

  // Notes and search
  "a document has at most {} parts": "一份文档最多 {} 段",
  "the {} is over the limit of {} bytes": "{} 超过 {} 字节的上限",
  "save_document.parts[{}] must have 1 to {} bytes": "内容（parts[{}]）必须是 1 到 {} 字节",
  "save_document needs either a stream_id or a shelf": "save_document 需要 stream_id 或 shelf 之一",
  "a sender_id needs a stream_id, since erasure reaches no shelf":
    "sender_id 必须配合 stream_id，因为抹除不涉及 shelf",
  "save_document needs parts to store, or a name to delete":
    "save_document 需要待保存的 parts，或待删除的 name",
  "what the note comes from was erased, recalled or reset": "笔记的来源已被抹除、撤回或重置",
  "a conversation holds at most {} notes; delete one first": "每个会话最多 {} 条笔记；请先删除一条",
  "it has been changed or deleted meanwhile": "它刚刚被修改或删除了",
  "stream_id is empty; to read every conversation, leave it out":
    "stream_id 为空；要读取所有会话请不填",
  "query is over the limit of {} bytes": "搜索内容超过 {} 字节的上限",
  "linked is over the limit of {}": "linked 超过上限 {}",
  "shelves is over the limit of {}": "shelves 超过上限 {}",
  "linked needs a stream_id": "linked 需要 stream_id",
  "unseen needs a stream_id": "unseen 需要 stream_id",
  "searching needs an SQLite that was built with FTS5": "搜索需要带 FTS5 的 SQLite",
  "in the recording it failed or came too late": "在录制中它失败了或来得太晚",
  "{} did not answer: {}": "{} 没有应答：{}",
  "the plugin {} is not running": "插件 {} 没有运行",

  // People and erasure
  "sender_id is empty": "sender_id 为空",
  "sender_id needs a platform": "sender_id 需要同时指定平台",
  "they have not written to the bot in private, and the adapter reports no private_chats":
    "对方没有私聊过机器人，适配器也没有提供 private_chats",
  "forget needs a stream_id, a sender_id or both": "forget 需要 stream_id、sender_id 或两者",
  "erase needs a sender_id, and a platform, which is the part of a stream id before its first colon":
    "抹除需要 sender_id 和平台名（会话 ID 中第一个冒号之前的部分）",
  "the platform and the sender_id are over {} bytes": "平台名和 sender_id 超过 {} 字节",
  "a person is being erased from the conversation": "正在从这个会话中抹除某人的数据",
  "{}. Erase again once that is mended": "{}。解决之后请再抹除一次",
  "the erasure was interrupted, and ends later": "抹除被中断，稍后会完成",
  "the person is erased, but another program is reading the database, so old copies remain in its -wal file. The host removes them as soon as it can":
    "此人已抹除，但另一个程序正在读取数据库，-wal 文件中仍有旧副本。主机会尽快清除",

  // Jobs
  "the job is now due at another time, and was not cancelled": "任务的时间已经变了，因此没有取消",
  "a job has either at or cron, not both": "任务只能有 at 或 cron 之一",
  "at is {}, which is not a time in Unix seconds": "at 是 {}，不是 Unix 秒数",
  "at is {}, which is not a time in Unix seconds; is it in milliseconds?":
    "at 是 {}，不是 Unix 秒数；是不是用了毫秒？",
  "a job's name and key must not be empty": "任务的 name 和 key 不能为空",
  "schedule.name must be a plugin's name, which has no slash":
    "schedule.name 必须是插件名，不能含斜杠",
  "schedule.data is nested over {} deep": "schedule.data 的嵌套超过 {} 层",
  "schedule.data is over the limit of {} bytes": "schedule.data 超过 {} 字节的上限",
  'cron "{}": {}': "cron“{}”：{}",

  // What plugins ask for
  "complete needs messages or a prompt": "complete 需要 messages 或 prompt",
  "overtaken by a message for the bot": "被一条发给机器人的消息打断",
  "amount must be from 0 to {}, and window_seconds above 0":
    "amount 必须在 0 到 {} 之间，window_seconds 必须大于 0",
  "the unit of spent_today must be tokens or millionths":
    "spent_today 的单位必须是 tokens 或 millionths",
  "the config has no [model.{}], and no other task stands in":
    "配置中没有 [model.{}]，也没有其他任务可以代替",
  "embed takes at most {} texts, not {}": "embed 最多接受 {} 段文本，而不是 {} 段",
  "texts[{}] is empty": "texts[{}] 为空",
  "the key is over the limit of {} bytes": "键超过 {} 字节的上限",
  "the adapter for {} does not take call_platform": "{} 的适配器不支持 call_platform",
  "the action is empty": "action 为空",
  "no adapter for the platform {} is running": "{} 平台没有正在运行的适配器",
};
