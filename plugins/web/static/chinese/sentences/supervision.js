// Why a plugin does not start, has ended or has failed a call.
export const sentences = {
  // Switching and reloading
  "there is no bundled plugin named {}": "没有名为 {} 的自带插件",
  "the plugin {} cannot be switched on: {}": "无法开启插件 {}：{}",
  "the plugin {} cannot be switched off: {}": "无法关闭插件 {}：{}",
  "a command of its own starts it": "它由单独的命令启动",
  "it runs as long as [bot] owners names anyone": "只要 [bot] owners 不为空，它就会运行",
  "the host's command line decides whether it runs": "是否运行由主机的命令行参数决定",
  "its [process.NAME] says that it is required": "它的 [process.NAME] 把它标为必需",
  "there is no plugin named {}; the host has {}": "没有名为 {} 的插件；现有 {}",
  "{} was started by hand: restart it the same way": "{} 是手动启动的：请用同样的方式重启",
  "{} is required: change [process.{}] in the config first":
    "{} 是必需插件：请先修改配置中的 [process.{}]",
  "it has yet to answer hello": "它尚未应答 hello",
  "at most {} files can be watched": "最多监视 {} 个文件",
  "try again: too many sockets are waiting for their plugins": "请重试：等待插件连接的套接字太多",

  // The trial of new settings
  "the plugin {} refuses these settings: {}": "插件 {} 不接受这些设置：{}",
  "the plugin {} does not start with these settings: it {}": "插件 {} 无法按这些设置启动：{}",
  "the plugin {} still does not start: it {}": "插件 {} 仍然无法启动：{}",
  "the plugin {} was started by hand: restart it for the change to count":
    "插件 {} 是手动启动的：重启它之后修改才会生效",
  "the plugin {} has trouble starting, and gets the change when it next starts":
    "插件 {} 启动有问题，修改会在它下次启动时生效",

  // Starting
  "the plugin {} now calls itself {}; remove it and add it again":
    "插件 {} 现在自称 {}；请移除后重新添加",
  'two plugins are named {}: "{}" and "{}"': "有两个插件都叫 {}：“{}”和“{}”",
  'two plugins are named {}: "one started by hand" and "{}"':
    "有两个插件都叫 {}：一个手动启动的，和“{}”",
  "cannot run {}: {}": "无法运行 {}：{}",
  "cannot run {}: {} (check its #! line, which must not end in CR)":
    "无法运行 {}：{}（请检查 #! 行，行尾不能有 CR）",
  "{}: [process.{}] command: {}": "{}：[process.{}] command：{}",
  "--plugin '{}': {}": "--plugin “{}”：{}",
  "{}: [host] plugins: {}": "{}：[host] plugins：{}",
  "the command is empty": "命令为空",
  "a quote is not closed": "有引号没有闭合",
  "{} is not executable: use chmod +x, or put its interpreter first":
    "{} 不可执行：请用 chmod +x，或在前面写上解释器",
  "there is no file {}": "没有文件 {}",
  "there is no bundled plugin, program or file named {}": "没有名为 {} 的自带插件、程序或文件",
  "the required plugin {} has not started": "必需插件 {} 尚未启动",
  "plugin {} failed to start: it {}": "插件 {} 启动失败：{}",
  "plugin {} failed to start: it {}. It printed:{}": "插件 {} 启动失败：{}。它的输出：{}",
  "{}; the old process serves on": "{}；旧进程继续运行",
  "the plugin was stopped before it was ready": "插件在就绪前被停止",
  "refused to start: {}": "拒绝启动：{}",
  "cannot be used: {}": "无法使用：{}",
  "did not answer init within {} s": "没有在 {} 秒内应答 init",
  "did not answer hello within {} s": "没有在 {} 秒内应答 hello",
  "did not connect to NDFC_SOCKET within {} s": "没有在 {} 秒内连接 NDFC_SOCKET",
  "gave an answer to {} that cannot be read: {}": "对 {} 的应答无法解析：{}",
  "answered {} with {}, not a map": "对 {} 的应答是 {}，而不是映射",
  "gave a manifest that is refused: {}": "清单被拒绝：{}",

  // Manifests
  'the command name "{}" must be one word of 1 to {} bytes, with no / or @':
    "指令名“{}”必须是 1 到 {} 字节的一个词，不能含 / 或 @",
  "two commands are named {}": "有两条指令都叫 {}",
  'the event {} has no field "{}"': "事件 {} 没有“{}”字段",
  'there is no event "{}"': "没有“{}”事件",
  "timeout_ms for {} must be at least 1": "{} 的 timeout_ms 不能小于 1",
  "a handler of on_timer would never run, since an earlier one has no `when` and gets every job":
    "有个 on_timer 处理器永远不会运行，因为前面的一个没有 `when`，会接走所有任务",
  'the tool name "{}" must match ^[A-Za-z_][A-Za-z0-9_-]{0,63}$':
    "工具名“{}”必须匹配 ^[A-Za-z_][A-Za-z0-9_-]{0,63}$",
  "the tool name {} is that of a built-in action": "工具名 {} 与内置动作重名",
  "two tools are named {}": "有两个工具都叫 {}",
  "two tools are named {}: the plugin {} has one too": "有两个工具都叫 {}：插件 {} 也有一个",
  'the platform "{}" must hold no colon': "平台名“{}”不能含冒号",
  "the platform {} has an adapter already, the plugin {}": "{} 平台已有适配器，即插件 {}",
  "protocol is {}, and this host speaks {}": "协议版本是 {}，而主机使用的是 {}",
  'the name "{}" must be 1 to {} letters, digits, - or _':
    "名称“{}”必须是 1 到 {} 个字母、数字、- 或 _",
  "a plugin may have {} subscriptions and {} tools": "每个插件最多 {} 个订阅和 {} 个工具",
  "a plugin may have {} commands": "每个插件最多 {} 条指令",

  // Ending
  "hung up": "断开了连接",
  "was killed by signal {} ({})": "被信号 {}（{}）终止",
  "exited with status {}": "已退出，状态码 {}",
  "exited with status 0, by itself or because it sent what is no frame of up to 32 MiB":
    "已退出，状态码 0：或是自行退出，或是发送了无效或超过 32 MiB 的数据帧",
  "{} before it connected to NDFC_SOCKET": "{}（当时尚未连接 NDFC_SOCKET）",
  "{} before it answered hello": "{}（当时尚未应答 hello）",
  "{} before it answered init": "{}（当时尚未应答 init）",
  "{} (its last line: {})": "{}（最后一行输出：“{}”）",
  "did not exit when its stdin and socket closed, and was killed":
    "在 stdin 和套接字关闭后没有退出，已被终止",
  "hung up, or sent what is no frame of up to 32 MiB":
    "断开了连接，或发送了无效或超过 32 MiB 的数据帧",
  "was stopped before it connected": "在连接前被停止",
  "timed out {} times in a row and was killed": "连续超时 {} 次，已被终止",
  "left, and was started by hand": "已离开，它是手动启动的",

  // Calls
  "the plugin {}, on {}, {}": "插件 {} 处理 {} 时{}",
  "on {}, {}": "处理 {} 时{}",
  "gave a reply that is refused: {}": "给出的应答被拒绝：{}",
  "gave a reply that is refused: its state is over 256 KiB": "给出的应答被拒绝：state 超过 256 KiB",
  "gave a reply that is refused: its set is over 1 MiB": "给出的应答被拒绝：set 超过 1 MiB",
  "gave a reply that cannot be read": "给出的应答无法解析",
  "failed: {}": "失败：{}",
  "could not be reached": "无法连接",
  "timed out after {} ms": "超时（{} 毫秒）",
  "it is stuck": "它卡住了",
  "it is down": "它已停止运行",
  "it no longer handles this event": "它已不再处理这个事件",
  "no plugin is there for it": "没有插件处理它",

  // Reports
  "private_chats may have at most {} items": "private_chats 最多 {} 项",
  'private_chats: "{}" must start with the adapter\'s platform and a colon, and hold {id}':
    "private_chats：“{}”必须以适配器的平台名和冒号开头，并包含 {id}",
  'the kind "{}" is empty or the host\'s own': "类别“{}”为空或属于主机",
  "the trouble is over the limit of {} bytes": "故障信息超过 {} 字节的上限",
  "that trouble is the plugin {}'s": "这个故障属于插件 {}",
  "plugins have raised {} troubles already": "插件已报告了 {} 个故障",
  'no adapter for the platform "{}" is running': "“{}”平台没有正在运行的适配器",
  "the adapter {} cannot reach its platform now": "适配器 {} 目前连不上它的平台",
};
