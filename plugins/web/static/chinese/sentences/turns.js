// Why a turn ended as it did, and the host's notes in its trace.
export const sentences = {
  // Before a turn
  "The message was written before the host first started, so it is history.":
    "消息写于主机首次启动之前，只存为历史。",
  "The message was written while the host was down, longer ago than [reply] catch_up_minutes, so it is history.":
    "消息写于主机停机期间，且已超过 [reply] catch_up_minutes，只存为历史。",
  "The message was written while its adapter was away, longer ago than [reply] catch_up_minutes, so it is history.":
    "消息写于适配器离线期间，且已超过 [reply] catch_up_minutes，只存为历史。",
  "{} ignored the message.": "{} 忽略了这条消息。",
  "{} ignored the message: {}": "{} 忽略了这条消息：{}",
  "About #{}: {}": "关于 #{}：{}",
  "{}, so the message is history.": "{}，消息只存为历史。",
  "An operator muted the bot there until {}": "管理员让机器人在那里静音到 {}",
  "An operator muted the bot there until it is unmuted": "管理员让机器人在那里静音，直到解除",
  "{} muted the bot there until {}": "{} 让机器人在那里静音到 {}",
  "{} muted the bot there until it is unmuted": "{} 让机器人在那里静音，直到解除",
  "The platform has muted the bot there, so the message is history.":
    "机器人在那里被平台禁言，消息只存为历史。",
  "The message was given up: {}": "消息已被放弃：{}",
  "The message was recalled before it was answered.": "消息在回答之前被撤回了。",
  "The bot is switched off there: [chat.{}] enabled is false.":
    "机器人在那里已停用：[chat.{}] enabled 为 false。",
  "The bot is switched off: [plugin] enabled is false.":
    "机器人已停用：[plugin] enabled 为 false。",
  "The bot was not addressed, and [chat.{}] quiet_hours is {}.":
    "没有人叫机器人，而 [chat.{}] 的安静时段是 {}。",
  "It is resting after a stop, for {} s more.": "对话中止后正在冷却，还剩 {} 秒。",
  "A direct message ended the cooldown: the die was {} against {}.":
    "一条直接发给机器人的消息结束了冷却：掷出 {}，概率为 {}。",
  "A direct message did not end the cooldown: the die was {} against {}.":
    "一条直接发给机器人的消息没能结束冷却：掷出 {}，概率为 {}。",
  "A message to the bot ended the cooldown.": "一条发给机器人的消息结束了冷却。",
  "An operator muted the bot there until {}.": "管理员让机器人在那里静音到 {}。",
  "An operator muted the bot there until it is unmuted.": "管理员让机器人在那里静音，直到解除。",
  "{} muted the bot there until {}.": "{} 让机器人在那里静音到 {}。",
  "{} muted the bot there until it is unmuted.": "{} 让机器人在那里静音，直到解除。",

  // The gate
  "{} refused.": "{} 未放行。",
  "{} refused: {}": "{} 未放行：{}",
  "{} skipped the turn in on_chatter_step.": "{} 在 on_chatter_step 中跳过了这个回合。",
  "{} left no message in fetch_unreads.": "{} 在 fetch_unreads 中没有留下任何消息。",
  "A message for the bot came while the gate waited for a model, so the gate is asked again, about all of them together.":
    "门控等待模型时又来了一条发给机器人的消息，因此合在一起重新判断。",
  "The gate has no verdict, since {} failed. The bot was not addressed, and [plugin] silent_when_gate_fails is on.":
    "门控没有结论，因为 {} 出错了。没有人叫机器人，且 [plugin] silent_when_gate_fails 已开启。",
  "The gate has no verdict, since a plugin is not running. The bot was not addressed, and [plugin] silent_when_gate_fails is on.":
    "门控没有结论，因为有插件没有运行。没有人叫机器人，且 [plugin] silent_when_gate_fails 已开启。",

  // The prompt
  "It waited {} s for other conversations' pictures and sounds ([limits] media_bytes).":
    "为其他会话的图片和语音等待了 {} 秒（[limits] media_bytes）。",
  "Picture {} was left out, since a request's pictures may have {} bytes ([context] max_image_bytes).":
    "图片 {} 已省略，因为每次请求的图片最多 {} 字节（[context] max_image_bytes）。",
  "The prompt was too long for the model, so it was shortened.": "提示词对模型来说太长，已缩短。",
  "A voice message was not transcribed, since the config has no [model.speech] with a base_url.":
    "有条语音消息没有转写，因为配置中没有带 base_url 的 [model.speech]。",
  'The file "{}" was not read, since {}.': "没有读取文件“{}”：{}。",
  "it is empty or no longer stored": "它是空的，或已不再保存",
  "it is over {} KiB": "它超过 {} KiB",
  "it is not text in UTF-8": "它不是 UTF-8 文本",
  "There is no persona {}, so the usual one answers.": "没有角色 {}，由默认角色回答。",
  "A plugin has chosen [model.{}] for this turn.": "插件为这个回合选择了 [model.{}]。",
  "There is no [model.{}], so the usual one answers.": "没有 [model.{}]，由默认模型回答。",
  "The usual model answers again, after [model.{}].": "已从 [model.{}] 换回默认模型。",
  "Its last draft was not sent as written, so it reads what was sent.":
    "上一条草稿没有按原样发出，模型读到的是实际发出的内容。",
  "The context was full, so its oldest part was left out.": "上下文已满，已省略最早的部分。",
  "The summary is too far behind, so it will lack a part.": "摘要落后太多，将缺少一部分内容。",
  "The summary of what has left is yet to be made.": "移出上下文的内容尚未生成摘要。",
  "A summary stands in for what has left.": "移出上下文的内容已由摘要代替。",
  "The summary was dropped, since {}.": "摘要已丢弃：{}。",
  "[context] leaves no room for one": "[context] 没有给摘要留下空间",
  "the answer was empty": "回答是空的",
  "The provider refuses {}, so it is left out from now on.": "服务商拒绝{}，今后不再发送。",
  "The provider refuses {}, so it is left out from now on: {}": "服务商拒绝{}，今后不再发送：“{}”",
  "this line": "这一行",
  "this message": "这条消息",
  "this name": "这个名字",
  "this description of a picture": "这段图片描述",
  "a picture": "一张图片",
  "this answer of the model's, or its reasoning": "模型的这条回答或其推理",
  "this result of a tool": "这个工具结果",
  "what a message quotes, or whom it names": "某条消息引用的内容或提到的人",
  "The provider refused, so it is asked without what was recalled.":
    "服务商拒绝了请求，已去掉回想的内容重试。",
  "After {} tries, the {} older parts are left out untried.":
    "已尝试 {} 次，更早的 {} 个部分不再逐一尝试，直接省略。",
  "The provider refuses the request without those parts too. Look at the system prompt, the tools and the model's settings.":
    "去掉这些部分后服务商仍然拒绝。请检查系统提示词、工具和模型的设置。",

  // The model's text
  "The model's text was changed: {}.": "模型的文本已修改：{}。",
  "The model's text was changed: reasoning or a template's token was taken out.":
    "模型的文本已修改：去掉了推理或模板标记。",
  "reasoning or a template's token was taken out": "去掉了推理或模板标记",
  "call syntax was taken out": "去掉了调用语法",
  "a marker was taken out": "去掉了一个标记",
  "an imitated chat line, or the start of one, was taken out": "去掉了模仿的聊天记录或其开头",
  "a recited note was taken out": "去掉了复述的提示",
  "it was nothing but calls, which were read as such": "内容全是调用，已按调用处理",
  "a label gave way to the person's name": "代号已换成对方的名字",
  "a loop was cut to one round ([reply] max_repeats)":
    "重复的内容只保留一遍（[reply] max_repeats）",
  "it broke off, so only its whole sentences were kept": "内容中断，只保留了完整的句子",
  "it was cut to the longest length ([reply] max_chars)": "已截断到最大长度（[reply] max_chars）",
  "The model wrote its answer beside {}, so that text is the reply.":
    "模型把回答写在了 {} 之外，已用那段文字作为回复。",

  // Tools
  "It has had its {} rounds of tools.": "已用完 {} 轮工具调用。",
  "What {} made is not sent: {}.": "{} 生成的内容没有发送：{}。",
  "What {} made is not sent: the turn has reached [reply] max_sends.":
    "{} 生成的内容没有发送：本回合已达到 [reply] max_sends。",
  "A tool made {}, which no reply carried, so it was not sent.":
    "工具生成了 {}，但没有回复附带它，因此没有发送。",
  "The host stopped while it was running.": "它运行期间主机停止了。",
  "Only listed senders may ask for this tool, and someone else wrote in this turn.":
    "只有名单中的人可以使用这个工具，而本回合有其他人发言。",

  // The end of a turn
  "The model answered.": "模型已回答。",
  "The reply waits as a draft, to be approved or rejected.": "回复已存为草稿，等待批准或拒绝。",
  "The model ended the conversation with stop_conversation.":
    "模型用 stop_conversation 结束了对话。",
  "The model chose to wait, with pass_and_wait.": "模型用 pass_and_wait 选择了等待。",
  "The model ended its turn without sending anything.": "模型没有发送任何内容就结束了回合。",
  "The model answered in plain text, without send_text, and [reply] plain_text is drop.":
    "模型没有用 send_text，而是以纯文本作答，且 [reply] plain_text 为 drop。",
  "The model used all its {} rounds of tools ([reply] max_tool_rounds) without answering.":
    "模型用完了 {} 轮工具调用（[reply] max_tool_rounds），仍没有回答。",
  "A message was recalled or edited while the turn was being prepared.":
    "准备回合时，有消息被撤回或编辑。",
  "It answered, and then {}": "已回答，但随后：{}",
  "The turn was given up: {}": "回合已被放弃：{}",
  "Retry {} of {} follows in {} s, because {}": "{3} 秒后进行第 {1} 次重试（共 {2} 次），原因：{4}",
  "It gave up after {} retry, because {}": "重试 {} 次后放弃，原因：{}",
  "It gave up after {} retries, because {}": "重试 {} 次后放弃，原因：{}",
  "the model failed: {}": "模型调用失败：{}",
  "the provider's content filter cut the model's answer off": "模型的回答被服务商的内容过滤截断",
  "the model ran out of tokens before it ended a sentence (raise max_tokens)":
    "模型一句话没说完就用完了 Token（请调高 max_tokens）",
  "nothing in the model's answer was speech": "模型的回答中没有可以说出口的内容",
  "the model's answer was empty": "模型的回答是空的",
  "{} turned the reply down": "{} 退回了回复",
  "{} turned the reply down: {}": "{} 退回了回复：{}",
  "{} dropped the reply": "{} 丢弃了回复",
  "{} dropped the reply: {}": "{} 丢弃了回复：{}",
  "The attachments that review gave are left out: {}.": "审查时添加的附件已省略：{}。",
  "A stop of {} minutes was cut to max_stop_minutes, which is {}.":
    "{} 分钟的中止已缩短为 max_stop_minutes，即 {} 分钟。",
  "The session ends, with a cooldown of {} s.": "本轮对话结束，冷却 {} 秒。",
  "It has woken itself {} times in a row, so it now waits for a message.":
    "它已连续自行唤醒 {} 次，现在改为等待消息。",
  "The turn was ended early. {}": "回合提前结束。{}",
  "The turn was interrupted here, and taken up again from the store.":
    "回合在这里中断，随后从存储中恢复。",
  "The conversation was reset.": "会话已重置。",
  "A person was erased from this conversation.": "这个会话中有人的数据已被抹除。",
  "The details went when a person was erased from this conversation.":
    "抹除某人的数据时，详情已一并删除。",
  "Its stored trace cannot be decoded.": "保存的轨迹无法解析。",

  // Commands, notices and jobs
  "{} ran {}.": "{} 执行了 {}。",
  "{} ran {}, and had no reply.": "{} 执行了 {}，没有回复。",
  "{} was not run: {}": "{} 没有执行：{}",
  "{} may or may not have run: {}": "无法确定 {} 是否已执行：{}",
  "{} ran, but its reply cannot be sent: {}": "{} 已执行，但回复无法发送：{}",
  "the host was interrupted": "主机被中断",
  "The command was not run or answered: {}": "指令没有执行，也没有回复：{}",
  "there were too many in a minute ([limits] commands_per_minute).":
    "一分钟内的指令太多（[limits] commands_per_minute）。",
  "too many are waiting ([limits] backlog).": "等待中的指令太多（[limits] backlog）。",
  "its sender is not in [bot] owners.": "发送者不是机器人的主人（[bot] owners）。",
  "its sender is no admin there, and is not in [bot] owners.":
    "发送者既不是那里的管理员，也不是机器人的主人（[bot] owners）。",
  'the notice "{}"': "通知“{}”",
  'the job "{}"': "定时任务“{}”",
  "{} answered {}.": "{} 回应了{}。",
  "{} answered {}, but {}": "{} 回应了{}，但是：{}",
  "{} answered {}, but [chat.{}] has enabled = false.":
    "{} 回应了{}，但 [chat.{}] 设置了 enabled = false。",
  '{} answered the notice "{}".': "{} 回应了通知“{}”。",
  "its text is over [limits] message_bytes": "文本超过 [limits] message_bytes",
  "No plugin had a reply to {}.": "没有插件回应{}。",
  'No plugin was shown the notice "{}".': "没有插件收到通知“{}”。",
  "The next try at {} is in {} s: {}.": "{}将在 {} 秒后重试：{}。",
  "There is no further try at {}: {}.": "{}不再重试：{}。",
  "It was told to speak.": "它按要求发言。",
  "It was told to speak, and the text waits as a draft.": "它按要求发言，文本已存为草稿。",
  "The text was given up: {}": "文本已被放弃：{}",

  // Delivery
  "the adapter answered pass, which does not say whether it was sent":
    "适配器的应答是 pass，无法得知是否已发送",
  "the adapter gave no reason": "适配器没有说明原因",
  "no adapter for its platform is running": "所在平台没有正在运行的适配器",
  "the bot is muted there": "机器人在那里被禁言",
  "the host was interrupted between sending it and the answer":
    "发出之后、收到确认之前，主机被中断",
  "its attachment {} is no longer in the store": "附件 {} 已不再保存",
  "Drafts that wait for approval": "等待批准的草稿",
  "Replies that cannot be sent for now": "暂时无法发送的回复",
  "Replies that may not have arrived": "可能没有送达的回复",
  "Replies that a platform refused": "被平台拒绝的回复",
  "Replies that expired unsent": "过期未发的回复",
  "{} or more": "至少 {}",
};
