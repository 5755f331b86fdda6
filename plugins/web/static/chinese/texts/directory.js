// The Chinese for the texts of conversations, people, memory and jobs.
export const texts = {
  "{} unread": "{} 条未读",
  "Search by id": "按 ID 搜索",
  "No conversations found": "没有找到会话",
  "One begins with its first message, from a platform or the playground.":
    "平台或试聊发来第一条消息后，会话就开始了。",
  Newer: "较新",
  "{}–{} of {}": "第 {}–{} 个，共 {} 个",
  "The latest first.": "最近的排在前面。",
  "Find a sender's id": "查找发送者 ID",
  "Nobody found": "没有找到用户",
  "The alive plugin gets to know those who write to the bot.":
    "有人给机器人发消息后，alive 插件就会逐渐认识对方。",
  "What the bot remembers of each person, in each conversation.":
    "机器人在各个会话里对每个人的记忆。",
  "These are the latest {}. A whole id finds anyone.":
    "这里是最近的 {} 位。输入完整 ID 可以找到任何人。",
  "is called": "名叫",
  likes: "喜欢",
  dislikes: "不喜欢",
  "works at": "就职于",
  "studies at": "就读于",
  "Forget what the bot knows of {} in {}? The messages stay.":
    "让机器人忘掉 {}（会话 {}）？消息会保留。",
  Forget: "忘掉",
  Notes: "笔记",
  "Lasting facts, which the bot is shown when they bear on a question.":
    "长期有效的事实。与问题相关时，机器人会看到它们。",
  "Text of note {}": "笔记 {} 的内容",
  "A new note": "新笔记",
  "Delete note {}?": "删除笔记 {}？",
  Add: "添加",
  Delete: "删除",
  "Forgotten.": "已忘掉。",
  "The bot": "机器人",
  Mood: "心情",
  Energy: "精力",
  Intimacy: "亲密度",
};
