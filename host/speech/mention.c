#include "speech/mention.h"

#include <string.h>

#include "speech/scan.h"

static const char *const words_before[] = {
    "the ", "a ",    "an ", "with ", "to ", "use ", "uses ",  "using ",  "of ",      "in ", "and ",
    "or ",  "like ", "is ", "by ",   "as ", "tag ", "token ", "called ", "between ", "用",  "和",
    "与",   "以",    "是",  "把",    "成",  "叫",   "一个",   "遇到",    "输出",     NULL,
};

static const char *const words_after[] = {
    " tag", " token", " block", " marker", " is a ", " is the ", " means ", ": ",
    "标签", "标记",   "符号",   "表示",    "之间",   "是一个",   "是换行",  NULL,
};

bool is_introduced(const char *text, const char *at)
{
    for (const char *const *word = words_before; *word; word++) {
        size_t size = strlen(*word);
        const char *end = at - (**word & 0x80 && at > text && at[-1] == ' ');
        if ((size_t)(end - text) < size || !starts_with(end - size, *word))
            continue;
        if (end - size == text || **word & 0x80 || !is_word_byte(*(end - size - 1)))
            return true;
    }
    return false;
}

bool is_spoken_of(const char *text, const char *at, size_t size)
{
    const char *next = at + size;
    for (; at > text && ((at[-1] == '*' && *next == '*') || (at[-1] == '(' && *next == ')')); at--)
        next++;
    next += *next == ' ' && next[1] & 0x80;
    return starts_with_any(next, words_after) || (!ends_line(next) && is_introduced(text, at));
}
