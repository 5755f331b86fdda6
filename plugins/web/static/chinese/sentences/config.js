// What is wrong with the config, the env file, a character card or the store.
export const sentences = {
  // Files
  "{} is not a folder": "{} 不是文件夹",
  "{} is not a file": "{} 不是文件",
  "cannot make the folder {}: {}": "无法创建文件夹 {}：{}",
  "cannot read {}: {}": "无法读取 {}：{}",
  "cannot write {}: {}": "无法写入 {}：{}",
  "cannot open {}: {}": "无法打开 {}：{}",
  "cannot create {}: {}": "无法创建 {}：{}",
  "cannot copy {} to {}: {}": "无法把 {} 复制到 {}：{}",
  "{}/prompts/{}/host.ini is missing; install the host again":
    "缺少 {}/prompts/{}/host.ini；请重新安装主机",
  "the host runs on the shipped config, which is not to be changed: make your own with `ndfc-host init`, and restart":
    "主机正在使用自带的配置，无法修改：请用 `ndfc-host init` 生成自己的配置，然后重启",

  // Syntax
  "{}: a config may have {} sections": "{}：配置最多 {} 个配置节",
  "a heading is [name], alone on its line": "节标题应写成 [name]，独占一行",
  "a heading may have {} bytes": "节标题最多 {} 字节",
  "a key has 1 to {} bytes": "键名必须是 1 到 {} 字节",
  "{} is set twice, here and on line {}; keep one": "{} 在这里和第 {} 行各设置了一次；请只保留一处",
  "{} is set twice, here and as {} on line {}; keep one":
    "{1} 在这里和第 {3} 行（写作 {2}）各设置了一次；请只保留一处",
  "in {}, {}": "在 {} 中，{}",
  "{}: the file is over the limit of 1 MiB": "{}：文件超过 1 MiB 的上限",
  "{}:{}: this is not UTF-8 text; save the file as UTF-8":
    "{}:{}：这不是 UTF-8 文本；请以 UTF-8 保存文件",
  'expected `key = value`, a [heading] or a # comment; a value of several lines goes in """triple quotes"""':
    '这里应是 `key = value`、[节标题] 或 # 注释；多行的值要放在 """三引号""" 中',
  "the opening {} is never closed": "开头的 {} 没有闭合",
  'the opening {} is never closed on its line; several lines need """':
    '开头的 {} 没有在本行闭合；多行要用 """',
  "there is text after the closing {}": "结尾的 {} 之后还有文字",
  "{} stands under no [heading], so it is ignored": "{} 不在任何 [节标题] 之下，已忽略",
  "phrases have no headings, so [{}] is ignored": "短语文件没有节标题，已忽略 [{}]",
  "what follows the ; or # in {} is kept as part of the value; put the value in quotes to say where it ends":
    "{} 中 ; 或 # 之后的内容也算作值；可以加引号标明值到哪里结束",
  "further warnings are left out": "其余警告已省略",

  // Names that are not known
  "no plugin reads [{}]; the nearest is {}": "没有插件读取 [{}]；最接近的是 {}",
  "the nearest is {}": "最接近的是 {}",
  "{} is ignored while no plugin is named {}": "已忽略 {}，因为没有插件叫 {}",
  "the plugin {} asks for the section [{}], which is the host's":
    "插件 {} 想使用 [{}]，但这是主机的配置节",
  "the unknown key {} is ignored; the nearest is {}": "已忽略未知的设置项 {}；最接近的是 {}",
  "the unknown key {} is ignored; known are {}": "已忽略未知的设置项 {}；可用的有 {}",
  "the host has no section [{}]; the nearest is {}": "主机没有 [{}] 配置节；最接近的是 {}",
  "the host has no section [{}]; the nearest is plugin.theme_guide":
    "主机没有 [{}] 配置节；最接近的是 plugin.theme_guide",
  "the host has no section [{}]; known are {}": "主机没有 [{}] 配置节；可用的有 {}",
  "{} is ignored while no plugin is named {}; the nearest is {}":
    "已忽略 {}，因为没有插件叫 {}；最接近的是 {}",

  // Values
  '[{}] {} must be {}, not "{}"{}': "[{}] {} 必须是{}，而不是“{}”{}",
  "true or false": "布尔值（true 或 false）",
  "a comma-separated list, each {}": "用逗号分隔的列表，每项都是{}",
  "one of {}": "这些值之一（{}）",
  "a text with no spaces": "不含空格的文本",
  "a whole number": "整数",
  "a whole number from {}": "不小于 {} 的整数",
  "a whole number from {} to {}": "介于 {} 和 {} 之间的整数",
  "a whole number up to {}": "不大于 {} 的整数",
  "a number": "数字",
  "a number from {}": "不小于 {} 的数字",
  "a number from {} to {}": "介于 {} 和 {} 之间的数字",
  "a number up to {}": "不大于 {} 的数字",
  "; write decimals with a point, not a comma": "；小数请用小数点，不要用逗号",
  "; write it with no comma": "；请不要带逗号",
  "; curly quotes count as text": "；中文引号会被当作普通文字",
  "[{}] {} must not be empty; remove the line to get the default{}":
    "[{}] {} 不能为空；删除这一行即可使用默认值{}",
  ', or write "#" in quotes if you mean that sign': '；如果要的就是 # 号，请写成带引号的 "#"',
  '[bot] owners must be a comma-separated list, each a platform and an id as in telegram:12345, not "{}"':
    "[bot] owners 必须是用逗号分隔的列表，每项是平台加 ID，如 telegram:12345，而不是“{}”",
  '[bot] timezone must be the name of a time zone, not "{}"; {}':
    "[bot] timezone 必须是时区名，而不是“{}”；{}",
  "{} holds no time zones; install tzdata": "{} 中没有时区数据；请安装 tzdata",
  "a name is like Asia/Shanghai, Europe/Berlin or UTC":
    "时区名形如 Asia/Shanghai、Europe/Berlin 或 UTC",

  // Changes
  "at most {} settings can be changed at once": "一次最多修改 {} 项设置",
  'a change needs a section: a name on one line, with no " and no [ or ] that lacks the other':
    '修改需要配置节名：只能一行，不能含 "，[ 和 ] 必须成对',
  'a change needs a key: one word, with no [ ] " = : # or ;':
    '修改需要键名：一个词，不能含 [ ] " = : # 或 ;',
  "a value cannot be bytes": "值不能是二进制数据",
  "[{}] has been changed since it was read": "[{}] 刚刚被人修改过",
  "[{}] {} has been changed since it was read": "[{}] {} 刚刚被人修改过",
  "[{}] cannot be removed while [{}] {} names it": "不能删除 [{}]，因为 [{}] {} 还在使用它",
  "a plugin is switched with true or false": "插件的开关只能是 true 或 false",
  "try again: too many changes of the settings are waiting": "请重试：等待中的设置修改太多",

  // Secrets
  "a secret can only be given for a key that ends in _env": "只有以 _env 结尾的设置项才能填写密钥",
  "a secret must be a text, and stands in place of the value": "密钥必须是文本，且不能与值同时提供",
  "a key or token may have {} bytes": "密钥或令牌最多 {} 字节",
  "a key or token must be one line, with no control character":
    "密钥或令牌只能有一行，且不能含控制字符",
  "give the key or token alone: no Bearer, quotes or spaces, and only ASCII characters":
    "请只填密钥或令牌本身：不带 Bearer、引号或空格，且只含 ASCII 字符",
  "{} has a quote that is not closed, or ends in a backslash": "{} 有未闭合的引号，或以反斜杠结尾",
  "{} must name a variable that is set, in the host's environment or its env file; give a key or token itself as a secret":
    "{} 必须是主机环境或 env 文件中已设置的变量名；密钥或令牌本身请直接粘贴",
  "other users may read the keys in {}; run chmod 600 on it":
    "其他用户可以读取 {} 中的密钥；请对它执行 chmod 600",
  "{}:{}: this line is ignored: it must be NAME=value, with any quote closed":
    "{}:{}：已忽略这一行：必须写成 NAME=value，且引号要闭合",
  "cannot keep a key in {}, which is not a plain file": "{} 不是普通文件，无法保存密钥",
  "cannot make {} private: {}": "无法把 {} 设为私有：{}",
  "{} must be the name of an environment variable (letters, digits and _), not the secret itself":
    "{} 必须是环境变量名（字母、数字和 _），而不是密钥本身",
  "the environment variable {} that {} names is not set": "{2} 指定的环境变量 {1} 未设置",
  "the environment variable that {} names is not set": "{} 指定的环境变量未设置",
  "{} is taken from the environment, and not from the env file, which gives it another value; under systemd, restart the host to use the file's":
    "{} 取自环境变量，与 env 文件中的值不同；在 systemd 下，重启主机即可改用文件中的值",

  // Models
  "OPENAI_BASE_URL must start with http:// or https://":
    "OPENAI_BASE_URL 必须以 http:// 或 https:// 开头",
  "base_url must start with http:// or https://": "base_url 必须以 http:// 或 https:// 开头",
  "OPENAI_API_KEY is set but NDFC_MODEL is not, so no model is used":
    "设置了 OPENAI_API_KEY 但没有设置 NDFC_MODEL，因此不会使用模型",
  'extra_body must be a JSON object, such as {"top_p": 0.9}':
    'extra_body 必须是 JSON 对象，如 {"top_p": 0.9}',
  "the task {} has no base_url, so {}": "任务 {} 没有 base_url，因此{}",
  "voice messages are not transcribed": "不会转写语音消息",
  "search goes by words alone": "只按关键词搜索",
  "the offline rehearsal answers for it": "由离线演练代答",
  'fallback must be the TASK of another [model.TASK], not "{}"':
    "fallback 必须是另一个 [model.TASK] 的任务名，而不是“{}”",
  "fallback has [model.{}] both transcribe speech and chat, and one model seldom does both":
    "fallback 让 [model.{}] 既转写语音又聊天，但很少有模型两样都能做",
  "api has no effect on speech, which always goes to /audio/transcriptions":
    "api 对语音无效，语音总是发往 /audio/transcriptions",
  "fallback is not used: [model.{}] must have the same model and extra_body, or its vectors could not be compared with these":
    "fallback 不会生效：[model.{}] 的 model 和 extra_body 必须相同，否则两边的向量无法比较",
  "api has no effect on vectors, which always come from /embeddings":
    "api 对向量无效，向量总是来自 /embeddings",
  "the host does not use [model.{}] by itself; did you mean [model.{}]?":
    "主机不会自动使用 [model.{}]；是不是想写 [model.{}]？",
  "{} has [model.{}] but no [model.{}], so the offline rehearsal holds the conversation":
    "{} 有 [model.{}] 但没有 [model.{}]，因此对话由离线演练作答",
  "{} names [model.{}], which the config does not have": "{} 指定了 [model.{}]，但配置中没有它",
  "{} is a sum of money, but [model.{}] has no price, so its calls count as nothing; set price_in and price_out there":
    "{} 是金额，但 [model.{}] 没有价格，它的调用不会计入；请为它设置 price_in 和 price_out",
  '{} must be the TASK of a [model.TASK], not "{}"':
    "{} 必须是某个 [model.TASK] 的任务名，而不是“{}”",

  // Personas
  '[bot] persona must be the NAME of a [persona.NAME], not "{}"':
    "[bot] persona 必须是某个 [persona.NAME] 的名称，而不是“{}”",
  "[persona.{}] {}": "[persona.{}] {}",
  "there is a prompt as well; keep one of the two": "同时还设置了 prompt；请只保留一个",
  "[persona.{}] prompt_file: {}": "[persona.{}] prompt_file：{}",
  "[persona.{}] prompt_file: {} is empty": "[persona.{}] prompt_file：{} 是空的",
  "the prompt has about {} {}, more than [context] max_{} ({}), which leaves no room for the chat; shorten it, or raise that limit if the model's window allows":
    "角色设定约有 {} {}，超过了 [context] max_{}（{}），没有给聊天留下空间；请缩短它，或在模型窗口允许时调高上限",
  "the prompt has about {} {}, more than half of [context] max_{} ({}), which leaves little room for the chat; shorten it, or raise that limit if the model's window allows":
    "角色设定约有 {} {}，超过了 [context] max_{}（{}）的一半，留给聊天的空间很少；请缩短它，或在模型窗口允许时调高上限",

  // Chats
  "{} cannot be set for a chat; what [{}] sets holds in all of them":
    "{} 不能按聊天单独设置；[{}] 中的值对所有聊天生效",
  "{}:{}: this {} has no effect, since [chat.{}] sets it further down, on line {}; put the wider section first":
    "{}:{}：这里的 {} 不起作用，因为后面的 [chat.{}] 在第 {} 行又设置了它；请把范围更大的配置节放在前面",
  'quiet_hours must be two different times, as in 23:00-07:00, not "{}"; the whole day is 00:00-24:00':
    "quiet_hours 必须是两个不同的时间，如 23:00-07:00，而不是“{}”；全天写作 00:00-24:00",
  'tools must be names or patterns with commas between, and a ! straight before one to leave out, not "{}"':
    "tools 必须是用逗号分隔的名称或通配符，要排除的紧接着写在 ! 之后，而不是“{}”",
  "[{}] matches no chat, since a stream id starts with its platform and a colon; `ndfc-host conversations` lists them":
    "[{}] 匹配不到任何聊天，因为会话 ID 以平台名和冒号开头；可用 `ndfc-host conversations` 列出",
  "[{}] is read as one pattern, with its commas and spaces; give each chat a section of its own, as in [chat.onebot:*:group:100]":
    "[{}] 连同逗号和空格会被当作一个整体；请为每个聊天单独建一节，如 [chat.onebot:*:group:100]",
  '{} must be the {}, not "{}"; the nearest is {}': "{} 必须是{}，而不是“{}”；最接近的是 {}",
  '{} must be the {}, not "{}"; known are {}': "{} 必须是{}，而不是“{}”；可用的有 {}",
  "NAME of a [persona.NAME]": "某个 [persona.NAME] 的名称",
  "TASK of a [model.TASK]": "某个 [model.TASK] 的任务名",

  // Character cards
  "the card's JSON is over {} MiB": "角色卡的 JSON 超过 {} MiB",
  "a card is a PNG picture or JSON in UTF-8, and this is neither":
    "角色卡应是 PNG 图片或 UTF-8 编码的 JSON，这个文件都不是",
  "the card is cut short or damaged: {}": "角色卡不完整或已损坏：{}",
  "the file is empty": "文件是空的",
  "the file is over {} MiB": "文件超过 {} MiB",
  "this is {}, and a card is a PNG picture or JSON": "这个文件是 {}，而角色卡应是 PNG 图片或 JSON",
  "this is a zip or CHARX archive; unpack it and import its card.json":
    "这是 zip 或 CHARX 压缩包；请解压后导入其中的 card.json",
  "this JSON is not a character card": "这个 JSON 不是角色卡",
  "this JSON is not a character card; it looks like a lorebook":
    "这个 JSON 不是角色卡，看起来是世界书",
  'a persona\'s name is short and has letters, digits, - and _; try "{}"':
    "角色 ID 要简短，只能包含文字、数字、- 和 _；可以试试“{}”",
  "the card has no name; give it one with --name": "角色卡没有名字；请用 --name 指定",
  "choose another name with --name, or replace it with --force":
    "请用 --name 换个名字，或用 --force 替换",
  "there is a [{}] already; {}": "已有 [{}]；{}",
  "{} exists already; {}": "{} 已存在；{}",
  "the picture holds no character card; editors and chat apps often remove it, so get the original file":
    "图片中没有角色卡；编辑器和聊天软件常会去掉它，请使用原始文件",
  "the picture is cut short or damaged; download it again": "图片不完整或已损坏；请重新下载",
  "the card in the picture is damaged: it is not base64": "图片中的角色卡已损坏：不是 base64",
  "the card's prompt would be over the limit of 1 MiB": "角色卡生成的角色设定会超过 1 MiB 的上限",
  "the card says nothing of its character that could go into a prompt":
    "角色卡中没有可用作角色设定的内容",
  "{} greeting": "{} 条开场白",
  "{} greetings": "{} 条开场白",
  "{} lorebook entry that needs a keyword": "{} 个需要关键词的世界书条目",
  "{} lorebook entries that need a keyword": "{} 个需要关键词的世界书条目",
  "{} picture or other asset": "{} 个图片等素材",
  "{} pictures or other assets": "{} 个图片等素材",
  "{} script": "{} 个脚本",
  "{} scripts": "{} 个脚本",
  "a lorebook that the card names but does not hold": "角色卡提到但未包含的世界书",

  // The store
  "cannot lock the state folder {}: {}": "无法锁定状态文件夹 {}：{}",
  "another ndfc-host (process {}) is already running on the state folder {}: stop it, or give this one another --state-dir":
    "另一个 ndfc-host（进程 {}）正在使用状态文件夹 {}：请停止它，或用 --state-dir 另选一个",
  "cannot write in the state folder {}: {}": "无法写入状态文件夹 {}：{}",
  "cannot use the database {}: {}": "无法使用数据库 {}：{}",
  "it belongs to another program": "它属于另一个程序",
  "it is version {}, from a newer ndfc-host; this one reads up to version {}":
    "它是版本 {}，来自更新的 ndfc-host；当前程序最高支持版本 {}",
  "it is version {}; start the host once to bring it to version {}":
    "它是版本 {}；启动一次主机即可升级到版本 {}",
  "it stays at version {}, since the change to version {} failed: {}":
    "它仍是版本 {}，因为升级到版本 {} 失败：{}",
  "it is damaged, or is no database. To restore a backup, stop the host, move this file away together with its -wal and -shm files, and copy the backup to its name; without the copy, the host starts anew":
    "它已损坏，或不是数据库。要恢复备份，请停止主机，把这个文件连同 -wal 和 -shm 文件移走，再把备份复制为同名文件；不复制的话，主机会从头开始",
  "the disk is full": "磁盘已满",
  "it is read-only; check its permissions and its file system": "它是只读的；请检查权限和文件系统",
  "another program holds it locked": "它被另一个程序锁定",
  "the disk failed, or is full": "磁盘故障或已满",
  "it is a backup, and the -wal file beside it is left from the database that it replaced. To restore the backup, move the -wal and -shm files away":
    "它是备份，而旁边的 -wal 文件是被替换的数据库留下的。要恢复备份，请移走 -wal 和 -shm 文件",
};
