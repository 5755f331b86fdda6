// The Chinese for the texts of the guided set-up, and of the import of a character card.
export const texts = {
  "A card must be under {} MiB.": "角色卡必须小于 {} MiB。",
  "Import a character card": "导入角色卡",
  "A SillyTavern card, as PNG or JSON.": "SillyTavern 角色卡，PNG 或 JSON 格式。",
  "A card is a stranger's instructions to your model. Read it before you save.":
    "角色卡是别人写给你的模型的指令，保存前请先读一遍。",
  Size: "大小",
  "About {} tokens in every request": "每次请求约占 {} 个 token",
  "Made by": "作者",
  "Its maker's notes": "作者的说明",
  "Left out": "未导入",
  "Macros that stay as written": "原样保留的宏",
  "An id has only letters, digits, - and _.": "ID 只能包含文字、数字、- 和 _。",
  "The prompt of {} is in a file, which the console cannot change.":
    "{} 的提示词保存在文件里，控制台无法修改。",
  "Replace the persona {}?": "要替换人设 {} 吗？",
  Replace: "替换",
  "There is a persona {} already. Give that id to replace it.":
    "已有人设 {}。如要替换它，请填写这个 ID。",
  None: "无",
  Name: "名字",
  Id: "ID",
  "Wake word": "唤醒词",
  Prompt: "提示词",
  "Add the persona": "添加人设",
};
