// A model's faults, and the findings and advice of its test.
export const sentences = {
  // Faults
  "[model.{}] {}": "[model.{}] {}",
  "[model.{}] {}; then [model.{}] {}": "[model.{}] {}；随后 [model.{}] {}",
  "[model.{}] has no base_url": "[model.{}] 没有 base_url",
  "HTTP {}: {}": "HTTP {}：“{}”",
  "HTTP {}: no reason given": "HTTP {}：没有说明原因",
  "HTTP {}: {} (check the key in the variable that api_key_env names)":
    "HTTP {}：“{}”（请检查 API 密钥）",
  "HTTP {}: {} (check the model's name, api, and base_url: most end in /v1)":
    "HTTP {}：“{}”（请检查模型名、api 和 base_url，后者大多以 /v1 结尾）",
  "HTTP {}: {} (redirects are not followed: put the final address in base_url)":
    "HTTP {}：“{}”（不会跟随重定向：请在 base_url 中填写最终地址）",
  "HTTP {}: {} (this is no chat completion)": "HTTP {}：“{}”（这不是聊天补全的应答）",
  "HTTP {} (check the key in the variable that api_key_env names)": "HTTP {}（请检查 API 密钥）",
  "HTTP {} (check the model's name, api, and base_url: most end in /v1)":
    "HTTP {}（请检查模型名、api 和 base_url，后者大多以 /v1 结尾）",
  "HTTP {} (redirects are not followed: put the final address in base_url)":
    "HTTP {}（不会跟随重定向：请在 base_url 中填写最终地址）",
  "HTTP {} (the host's log has the provider's words)": "HTTP {}（服务商的原话见主机日志）",
  "timed out after {} s (timeout_seconds)": "超时（{} 秒，timeout_seconds）",
  "timed out at the caller's deadline, still in the queue": "到调用方的时限时仍在排队",
  "timed out at the caller's deadline": "超过了调用方的时限",
  "100,000 requests are waiting already": "已有 100,000 个请求在等待",
  "paused for {} s more, after {}": "还要暂停 {} 秒，起因：{}",
  "the answer's `index` fields do not number the texts": "应答的 `index` 字段与文本不对应",
  "an `embedding` of the answer is not 1 to {} finite numbers":
    "应答中有个 `embedding` 不是 1 到 {} 个有限的数",
  "the answer is not JSON with a list as `data` (most base_urls end in /v1)":
    "应答不是带 `data` 列表的 JSON（base_url 大多以 /v1 结尾）",
  "the answer has {} vectors for {} texts": "应答有 {} 个向量，而文本有 {} 段",
  "the answer's vectors differ in length": "应答中的向量长度不一",
  "not a JSON object": "不是 JSON 对象",
  "nested over {} deep": "嵌套超过 {} 层",
  "the answer holds over 128 tool calls": "回答中的工具调用超过 128 个",
  "the model ran out of tokens before it said anything (raise max_tokens)":
    "模型还没开口就用完了 Token（请调高 max_tokens）",
  "the provider's content filter withheld the answer": "回答被服务商的内容过滤拦截",
  "the model refused to answer": "模型拒绝回答",
  "the provider broke off its answer": "服务商中断了回答",
  "the provider kept pausing its answer": "服务商反复暂停回答",
  "the answer is not JSON with a transcript as `text`": "应答不是以 `text` 给出转写结果的 JSON",
  "the event stream holds an event that is not JSON": "事件流中有不是 JSON 的事件",
  "the event stream holds no whole answer": "事件流中没有完整的回答",
  "libcurl.so.4 cannot be loaded": "无法加载 libcurl.so.4",
  "the response is over {} MiB": "应答超过 {} MiB",
  "the answer is over the size limit": "应答超过大小上限",
  "the address is private": "这是内网地址",
  "the address is not http or https": "地址不是 http 或 https",

  // What the host has learned of a model
  "It {}.": "它{}。",
  "refuses max_tokens, which now goes as max_completion_tokens":
    "不接受 max_tokens，已改用 max_completion_tokens",
  "refuses temperature, which is now left out": "不接受 temperature，已不再发送",
  "refuses tools, so its plain text is now the reply; say so with tools = false":
    "不接受工具，已改用它的纯文本作为回复；请设置 tools = false",
  "refuses images, which are now left out; turn native_multimodal off":
    "不接受图片，已不再发送；请关闭 native_multimodal",
  "refuses its own extra fields, which are now left out": "不接受它自己的附加字段，已不再发送",
  "wants call ids of nine letters and digits, and now gets them":
    "要求调用 ID 是九位字母或数字，已照办",
  "wants roles to alternate, so neighbouring messages are now joined":
    "要求角色交替出现，已合并相邻的消息",
  "only streams, and is now asked to; say so with stream = true":
    "只支持流式输出，已改用流式；请设置 stream = true",
  "refuses stream_options or include, which is now left out":
    "不接受 stream_options 或 include，已不再发送",
  "refuses to give vectors as base64, and is now asked for lists of numbers":
    "不提供 base64 格式的向量，已改用数字列表",
  "refuses the marks that say what to cache, which are now left out": "不接受缓存标记，已不再发送",
  "refuses tools while it reasons, so reasoning_effort is now none beside them; api = responses allows both":
    "推理时不接受工具，因此带工具时 reasoning_effort 改为 none；api = responses 可以两者兼得",
  "wants reasoning in every assistant message, so a blank now stands for none":
    "要求每条助手消息都带推理，没有时已用空白代替",
  "wants a thought signature on every call, so a placeholder now stands for none":
    "要求每次调用都带思考签名，没有时已用占位符代替",
  "refuses the reasoning of earlier turns, which is now left out":
    "不接受之前回合的推理，已不再发送",
  "refused the reasoning in a request, which was sent again with none":
    "拒绝了请求中的推理，已去掉后重发",
  "refused the schema for an answer, which was asked for again without it":
    "拒绝了回答的 schema，已去掉后重发",
  "refuses a schema for its answer, which is now left out": "不接受回答的 schema，已不再发送",
  "refuses the parameters of a tool that it does not name, so all are now simplified":
    "不接受某个工具的参数但没说是哪个，已全部简化",
  "refused a tool that it did not name, and was offered only the built-in actions":
    "拒绝了某个工具但没说是哪个，已只提供内置动作",
  "refuses the parameters of the tool {}, which is now left out":
    "不接受工具 {} 的参数，已不再提供该工具",
  "refuses the parameters of the tool {}, which are now simplified":
    "不接受工具 {} 的参数，已将其简化",

  // Starting a test
  "the stored key is for another address, so it was not sent to this one: enter the key that belongs here":
    "已保存的密钥属于另一个地址，没有发往这里：请填写这个地址的密钥",
  "the config has no [model.{}]": "配置中没有 [model.{}]",
  "the check ended early, with exit code {}; see the log": "测试提前结束，退出码 {}；请查看日志",
  "the check ended early, with signal {}; see the log": "测试被信号 {} 提前终止；请查看日志",
  "cannot start the check: {}": "无法开始测试：{}",
  "too many checks are under way ({} at most, each asked for {} times at most); try again when one has ended":
    "正在进行的测试太多（最多 {} 个，每个最多请求 {} 次）；请等其中一个结束再试",

  // The endpoint and the key
  "{} answers in {} s, with api = {}.": "{1} 用时 {2} 秒作答（api = {3}）。",
  "{} answers, but with no text.": "{} 有应答，但没有文字。",
  "Raise max_tokens, or set model to one that is made for chat.":
    "请调高 max_tokens，或换成聊天模型。",
  "None is set, so the offline rehearsal answers.": "尚未设置，由离线演练作答。",
  "It does not answer: {}": "没有应答：{}",
  "Check base_url, and that the server runs. A slow one needs more timeout_seconds.":
    "请检查 base_url，并确认服务器在运行。服务器较慢时请调高 timeout_seconds。",
  "The account is out of credit or over a limit. Top it up, or try again later.":
    "账户余额不足或超出限额。请充值，或稍后再试。",
  "It was reached, but broke off its answer. Try again later.":
    "已连上，但回答中断了。请稍后再试。",
  "It was reached, but wrote nothing. Raise max_tokens: reasoning counts towards it.":
    "已连上，但没有输出。请调高 max_tokens：推理也占用它。",
  "The fault is the server's. See its log, or try again later.":
    "这是服务器的故障。请查看它的日志，或稍后再试。",
  'Check model (now "{}"), base_url and extra_body. No other api helps, nor adding or removing /v1.':
    "请检查 model（现在是“{}”）、base_url 和 extra_body。换用其他 api 或增删 /v1 都无效。",
  "Set base_url = {} in [model.{}]": "请在 [model.{2}] 中设置 base_url = {1}",
  "Set api = {} in [model.{}]": "请在 [model.{2}] 中设置 api = {1}",
  "Set base_url = {} and api = {} in [model.{}]":
    "请在 [model.{3}] 中设置 base_url = {1} 和 api = {2}",
  "{}. With that it answers, and the checks below use it.":
    "{}。这样就能得到应答，以下各项测试已按此进行。",
  "{}, and check api_key_env: there it refuses the key.": "{}，并检查 API 密钥：那个地址不接受它。",
  "It takes the key.": "密钥有效。",
  "None is set, and it needs none.": "没有设置密钥，也不需要。",
  "It refuses the key: {}": "密钥被拒绝：{}",
  "It wants a key, and none is set: {}": "需要密钥，但尚未设置：{}",
  "Enter a key for this endpoint in the console, or put one in the variable that api_key_env names.":
    "请在控制台填写这个地址的密钥，或把它放入 api_key_env 指定的环境变量。",

  // Tools, pictures and the cache
  "Run the check again.": "请再测试一次。",
  "This could not be checked: {}": "这一项无法测试：{}",
  "Try another api, or else set tools = false.": "请换一种 api，或设置 tools = false。",
  "It calls a tool, but refuses the result: {}": "能调用工具，但不接受工具的结果：{}",
  "It calls a tool and reads the result.": "能调用工具并读取结果。",
  "It calls a tool and takes the result, though its answer did not use it.":
    "能调用工具并接受结果，但回答没有用到它。",
  "Not tried, since tools = false.": "未测试，因为 tools = false。",
  "Set tools = false, and its plain text is the reply. A local server may instead need a flag for tools, such as --jinja.":
    "设置 tools = false 后，会用它的纯文本作为回复。本地服务器也可能只是缺少启用工具的参数，如 --jinja。",
  "It refuses tools: {}": "不接受工具：{}",
  "It did not call a tool when it was told to.{}": "要求它调用工具，它却没有调用。{}",
  "Set native_multimodal = false in [plugin], and let a [model.vision] describe them.":
    "请在 [plugin] 中设置 native_multimodal = false，并让 [model.vision] 来描述图片。",
  "Set model to one that reads pictures.": "请换成能看图的模型。",
  "It refuses pictures: {}": "不接受图片：{}",
  "It refuses pictures, and this config sends it none: {}":
    "不接受图片，当前配置也不会向它发送图片：{}",
  "It names a picture's colour.": "能说出图片的颜色。",
  "It takes a picture, but did not name its colour, so it may not see it.":
    "接受图片，但没有说出颜色，可能看不到图。",
  "Give the server a larger context, or lower max_tokens in [context].":
    "请加大服务器的上下文，或调低 [context] 中的 max_tokens。",
  "The check's prompt is too long for it: {}": "测试用的提示词对它来说太长：{}",
  "If those cost less, set price_cached.": "如果这部分更便宜，请设置 price_cached。",
  "Of a repeated prompt, {} of {} tokens came from its cache.":
    "重复发送提示词时，{2} 个 Token 中有 {1} 个命中缓存。",
  "It reports nothing of a repeated prompt as cached. It may cache only longer prompts, or only after a while.":
    "重复发送提示词时没有命中缓存。它可能只缓存更长的提示词，或要过一会儿才缓存。",
  "It reports no tokens, so limits and costs go by the host's estimate.":
    "不报告 Token 用量，限额和费用将按主机的估算计。",
  "It reports the tokens that it uses.": "会报告 Token 用量。",
  "To see money too, set price_in and price_out.": "要同时看到费用，请设置 price_in 和 price_out。",

  // Vectors and speech
  "Check model, and that base_url ends in /v1.": "请检查 model，并确认 base_url 以 /v1 结尾。",
  "Set model to one that embeds, and check extra_body. llama-server needs --embeddings.":
    "请换成向量模型，并检查 extra_body。llama-server 需要加 --embeddings。",
  "For chats in that language, choose a model that knows it.":
    "如果要用这种语言聊天，请选择支持它的模型。",
  "In English, the same thing in other words scores {}, and another thing {}.":
    "英文中，同义句的得分是 {}，无关句是 {}。",
  "In Chinese, the same thing in other words scores {}, and another thing {}.":
    "中文里，同义句的得分是 {}，无关句是 {}。",
  "Set base_url and model.": "请设置 base_url 和 model。",
  "None is set, so search goes by words alone.": "尚未设置，因此只按关键词搜索。",
  "{} gives {} texts {} numbers each, in {} s.": "{} 为 {} 段文本各生成了 {} 维向量，用时 {} 秒。",
  "It does not embed: {}": "无法生成向量：{}",
  "Check model, and that base_url ends in /v1. whisper-server needs --inference-path /v1/audio/transcriptions.":
    "请检查 model，并确认 base_url 以 /v1 结尾。whisper-server 需要加 --inference-path /v1/audio/transcriptions。",
  "Set model to one that transcribes, and check extra_body.":
    "请换成语音转写模型，并检查 extra_body。",
  "None is set, so voice messages are not transcribed.": "尚未设置，因此不会转写语音消息。",
  "{} transcribes a second of silence, as WAV, in {} s. No other format was tried.":
    "{} 转写一秒静音（WAV）用时 {} 秒。没有测试其他格式。",
  "It does not transcribe: {}": "无法转写：{}",
};
