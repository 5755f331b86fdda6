/* Ordinary text, code and quotations pass byte for byte. */
#include "base/dice.h"
#include "setting.h"

TestSuite(clean, .fini = free_kept);

/* Each is close to something that a rule takes. */
static const char *const sentences[] = {
    "Hello there!",
    "今天天气不错。",
    "It's Ada's turn, isn't it?",
    "I think 1 < 2 and 3 > 2.",
    "Haskell has a <|> b, and F# has f <| x |> g.",
    "Some models put a <think> tag first and a </think> tag after.",
    "ChatML ends a turn with <|im_end|>, I believe.",
    "That is <s>wrong</s> right, and <b>bold</b>.",
    "Wrap it: <answer>4</answer> will do.",
    "See [waiting](https://example.org/w) and [TODO] and [tool calls](x).",
    "I am waiting [for the bus].",
    "I can use pass_and_wait to keep quiet.",
    "The tool is called send_text.",
    "search: it finds things.",
    "You could search(everywhere) for it.",
    "Neon: a noble gas.",
    "Neo is my name: hello.",
    "You: 3, me: 2.",
    "[09:00] Standup: ten minutes.",
    "Fix the parser (#123): it was slow.",
    "[1] Knuth (1984): a book.",
    "Ada: that was well done.",
    "It is now 2027-01-15 08:00 (Friday).",
    "Be kind.",
    "A cheerful mood.",
    "不要编造事实。",
    "Open C:\\new\\notes now.",
    "It is in C:\\Program Files\\nodejs today.",
    "Read docs\\notes.txt or \\\\server\\net first.",
    "Log in as CORP\\nick please.",
    "Use \\n for a line break, or end with \\n.",
    "Make \\r\\n end a line.",
    "So $a\\neq b$ and \\nabla f = 0.",
    "Match [^\\n]+ here.",
    "{\"name\": \"Ann\", \"age\": 3}",
    "{\"name\": \"search\", \"description\": \"Finds.\", \"parameters\": {}}",
    "[1, 2, {\"action\": \"search\"}]",
    "hahahahahahahahahahahahahahahahahahahahahahahahahahahahahahahahahahahaha",
    "哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈哈！",
    "|------------------------------------------------------------|",
    "No. No. No. No.",
    "It reasons in <think>...</think> and then answers.",
    "模型会输出<think>和</think>，遇到<eos>就停止。",
    "Print hello\\n to end the line.",
    "I speak with send_text() when I can.",
    "DeepSeek用<think>标签包裹推理过程，Qwen用<tool_call>来调用工具。",
    "ChatML用<|im_start|>和<|im_end|>分隔消息。",
    "Use a Vec<ToolCall> or a std::vector<Thought> for them.",
    "Use the tag (<think>) first, and end with **<|im_end|>** at last.",
    "Strip everything up to </think> (inclusive).",
    "It wraps its reasoning in <think></think> tags.",
    "Send report_[FINAL].docx today.",
    "订单状态是[waiting]，请稍等。",
    "在Python里用\\n表示换行，Windows用\\r\\n。",
    "Go to src\\network, or cd ..\\new there.",
    "The task {\"name\": \"build\", \"arguments\": [\"-O2\"]} is ready.",
    "👩‍👩‍👧 (╯°□°）╯ ~~~ :-)",
};

/* None has a line break or any kind of quotation mark, so any quotation can hold it. */
static const char *const junk[] = {
    "<think>a</think>",
    "</think>",
    "<|im_end|>",
    "<final>x</final>",
    "[waiting]",
    "pass_and_wait",
    "send_text(hi)",
    "Neo: hi",
    "[12:04] Ann (#77): x",
    "one\\ntwo",
    "[TOOL_CALLS]x",
    "<tool_call>send_text</tool_call>",
    "You are in a cheerful mood today.",
};

static const char *const quotations[][2] = {
    {"`", "`"},     {"``", "``"},     {"\"", "\""},           {"'", "'"},
    {"“", "”"},     {"「", "」"},     {"```\n", "\n```"},     {"````md\n```\n", "\n```\n````"},
    {"\n> ", "\n"}, {"\n    ", "\n"}, {"\n~~~\n", "\n~~~\n"},
};

Test(clean, each_sentence_by_itself)
{
    for (size_t i = 0; i < NDFC_COUNT(sentences); i++)
        expect_unchanged(sentences[i]);
}

Test(clean, a_call_in_a_block_or_a_quotation_is_only_text)
{
    expect_unchanged(
        "```json\n{\"name\": \"send_text\", \"arguments\": {\"content\": \"hi\"}}\n```");
    expect_unchanged("```\n<tool_call>{\"name\": \"pass_and_wait\"}</tool_call>");
    expect_unchanged("He wrote \"<tool_call>{\\\"name\\\": 1}</tool_call>\" to me.");
    expect_unchanged("My actions:\n- send_text\n- pass_and_wait");
    expect_unchanged("roll_dice");
    expect_unchanged("Run it.\n[Note] Make a backup first.");
    expect_unchanged("The tool that I use is send_text");
    expect_unchanged("我的工具有：\n1. send_text\n2. pass_and_wait");
    expect_unchanged("<response>\n<status>ok</status>\n</response>\nThat is the XML.");
    expect_unchanged("User: hello\nAssistant: hi\nUser: bye\nAssistant: bye");
}

Test(clean, a_script_or_an_introduced_chat_line_is_a_quotation)
{
    expect_unchanged("A play.\nAda: hello\nNeo: hi");
    expect_unchanged("She said:\n[08:00] Ada (#m1): hello\n[08:01] Ada (#m2): again\nThat is all.");
}

Test(clean, code_and_tables_may_repeat_themselves)
{
    expect_unchanged(keep_text(ndfc_format("|%900s|\n|%s|", "a", repeated_trimmed("-", 900))));
    expect_unchanged(keep_text(ndfc_format("```\n%s\n```", repeated_trimmed("step(1);\n", 200))));
}

Test(clean, any_mix_of_sentences_and_quoted_junk)
{
    static const char *const gaps[] = {" ", "\n", "\n\n", "\r\n", "\n- "};
    uint64_t dice = 12;
#define PICK(items) (items)[(dice = dice_mix(dice, 1)) % NDFC_COUNT(items)]
    for (int round = 0; round < 3000; round++) {
        ndfc_buffer text = {0};
        for (int piece = 0; piece <= round % 8; piece++) {
            const char *gap = PICK(gaps);
            ndfc_buffer_join(&text, gap, PICK(sentences));
            const char *const *marks = PICK(quotations);
            if (dice & 256)
                ndfc_buffer_printf(&text, " %s%s%s And so on.", marks[0], PICK(junk), marks[1]);
        }
        expect_unchanged(text.data);
        free(text.data);
        free_kept();
    }
}
