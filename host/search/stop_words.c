#include "search/stop_words.h"

#include <stdio.h>
#include <string.h>

static const char stop_words[] =
    " a an the this that these those some any each every all both either other another such"
    " i me my mine myself we us our ours you your yours yourself he him his himself she her hers"
    " herself it its itself they them their theirs themselves"
    " what which who whom whose when where why how"
    " am is are was were be been being do does did doing done have has had having"
    " will would shall should can could might must"
    " s t d m ll re ve don doesn didn isn aren wasn weren hasn haven hadn wouldn couldn shouldn"
    " and or but nor so if then than because as while though although whether"
    " of to in on at by for with from into onto about over under up down out off"
    " after before during since until between through"
    " not no yes there here too very just also still ever again only much many more most please"
    " 的 了 着 过 吗 呢 吧 啊 呀 嘛 哦 啦 么 是 在 有 和 与 或 也 都 就 还 又 很 把 被 给 对 从 不 "
    "没"
    " 我 你 您 他 她 它 们 这 那 哪 谁 啥 几 个 些 一 得 来 去 说 要 会 能"
    " 這 們 嗎 麼 還 個 誰 沒 說 過 來 會 對 給 從 與"
    " 什么 怎么 怎样 如何 为何 为啥 多少 哪里 哪儿 这里 那里 这样 那样 时候 可以 是否 请问"
    " 因为 所以 但是 如果 而且 然后 已经 之前 以前 上次 一下 知道 记得 告诉"
    " 什麼 怎麼 怎樣 哪裡 時候 請問 因為 已經 記得 告訴 ";

static const char everyday_words[] =
    " today tonight tomorrow yesterday now soon later early earlier late last next already yet"
    " always never often sometimes time times day days week morning afternoon evening night long"
    " good better best bad great nice fine well right sure new little big bit lot lots kind sort"
    " really pretty quite actually maybe probably totally even anyway back away around"
    " thing things stuff something anything nothing everything someone anyone way one idea"
    " get gets got getting go goes going went gone come came coming make makes made making"
    " take takes took taking give gave put keep keeps let try trying need needs want wants wanted"
    " think thought know knew feel feels feeling felt see saw look looks looking sounds seems like"
    " say says said tell told talk talking mean guess wonder wondering remember remind explain"
    " hi hello hey thanks thank sorry ok okay yeah oh ugh lol im dont"
    " 好 太 真 挺 刚 剛 再 才 到 想 做 看 用 让 讓 帮 幫 为 為 点 點 上 下 里 裡 大 小 多 只"
    " 今天 明天 昨天 今晚 早上 上午 中午 下午 晚上 现在 現在 最近 刚才 剛才 时间 時間 一直"
    " 感觉 感覺 觉得 覺得 需要 准备 準備 应该 應該 可能 其实 其實 比较 比較 非常 特别 特別"
    " 不错 不錯 东西 東西 事情 地方 起来 起來 结果 結果 自己 谢谢 謝謝 ";

static bool is_among(const char *words, const char *word, size_t size)
{
    char spaced[16];
    if (size + sizeof "  " > sizeof spaced)
        return false;
    snprintf(spaced, sizeof spaced, " %.*s ", (int)size, word);
    return strstr(words, spaced) != NULL;
}

bool is_stop_word(const char *word, size_t size)
{
    return is_among(stop_words, word, size);
}

bool is_everyday_word(const char *word, size_t size)
{
    return is_among(everyday_words, word, size);
}
