#include "speech/markup.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "speech/scan.h"
#include "speech/tag.h"

/* Tags, by their words as tag.h spells them. */
static const char *const reasoning[] = {
    "think",      "thinking", "thought",    "thoughts",       "reasoning", "antthinking",
    "scratchpad", "analysis", "reflection", "innermonologue", NULL,
};
static const char *const wrappers[] = {"final",  "finalanswer", "answer", "response",
                                       "output", "reply",       NULL};
static const char *const barless_tokens[] = {"turn",   "eos",     "bos",  "pad", "unk",
                                             "unused", "extraid", "inst", NULL};
static const char *const turn_tokens[] = {
    "",     "im",       "eot",  "eotid",     "eomid",       "eos",  "turn", "return",
    "user", "headerid", "role", "assistant", "observation", "inst", "s",    NULL,
};

/* What is left of two tokens where a server has dropped them. */
static const char bare_final[] = "assistantfinal";

enum {
    MAX_PAIR_GAP = 5
};

typedef struct reader {
    const char *text;
    ndfc_buffer said;
    size_t settled;          /* how much of that is surely no reasoning */
    const char *mention_end; /* of the last tag, if that opens and was only spoken of */
    bool is_reasoning;
    bool is_wrapped;
    bool is_struck; /* within HTML's <s>, whose end looks like a token */
} reader;

static void unsay(reader *reader)
{
    reader->said.size = reader->settled;
    reader->is_reasoning = false;
}

static void say(reader *reader, const char *at, size_t size)
{
    if (reader->said.size || !isspace((unsigned char)*at))
        ndfc_buffer_add(&reader->said, at, size);
}

static size_t role_size(const char *at)
{
    static const char *const roles[] = {"assistant", "model", NULL};
    size_t size = starts_with_any(at, roles);
    return size && (strchr("\n<", at[size]) || starts_with(at + size, " to=")) ? size : 0;
}

/* What follows the end of the model's turn is the next turn, which it has made up. */
static size_t read_token(reader *reader, const tag *tag, const char *at)
{
    bool ends_turn = tag->closes ? strcmp(tag->word, "box") != 0 : tag_is_any(tag, turn_tokens);
    if (ends_turn && reader->said.size)
        return strlen(at);
    return tag->size + role_size(at + tag->size);
}

static bool is_wrapper(const reader *reader, const tag *tag, const char *at)
{
    if (!tag_is_any(tag, wrappers) || *at != '<' || memchr(at, ' ', tag->size))
        return false;
    if (tag->is_token || starts_with(tag->word, "final"))
        return true;
    const char *next = at + tag->size;
    bool holds_xml = next[strspn(next, " \r\n")] == '<';
    return tag->closes ? reader->is_wrapped : !reader->said.size && !holds_xml;
}

/* Gives how many bytes go with the tag, or 0 if it is ordinary text. A chat template may have
 * opened the reasoning itself, and a token limit may come before its end. */
static size_t read_tag(reader *reader, const tag *tag, const char *at)
{
    if (tag_is_any(tag, reasoning)) {
        if (!tag->closes)
            reader->settled = reader->said.size;
        unsay(reader);
        reader->is_reasoning = !tag->closes;
        return tag->size;
    }
    if (reader->is_reasoning) {
        reader->is_reasoning = !(tag->is_token && tag->closes) && strcmp(tag->word, "final") != 0;
        return tag->size;
    }
    if (is_wrapper(reader, tag, at)) {
        if (!tag->closes)
            unsay(reader);
        reader->is_wrapped = true;
        return tag->closes && reader->said.size ? strlen(at) : tag->size;
    }
    bool is_start = at == reader->text && starts_with(at, "<s> ");
    bool is_token = tag->is_token || is_start || (starts_with(at, "</s>") && !reader->is_struck) ||
                    (tag_is_any(tag, barless_tokens) && !starts_with(at, "<turn>"));
    return is_token ? read_token(reader, tag, at) : 0;
}

/* A sentence that speaks of a tag may name its end too: <think>...</think>. */
static bool is_mentioned(reader *reader, const tag *tag, const char *at)
{
    bool is_pair = tag->closes && reader->mention_end && at - reader->mention_end <= MAX_PAIR_GAP;
    bool is_mention = is_pair || tag_is_mentioned(tag, reader->text, at);
    reader->mention_end = is_mention && !tag->closes ? at + tag->size : NULL;
    return is_mention;
}

/* A quoted line, or a block that was left open, may run up to the token that ends the answer. */
static size_t without_last_token(const char *at, size_t size)
{
    const char *last = at[size] ? NULL : strrchr(at + 1, '<');
    tag tag = tag_at(last ? last : "");
    bool is_end = tag.is_token && !tag.is_call && !last[tag.size] && last[-1] != ' ';
    return is_end ? size - tag.size : size;
}

static size_t read_next(reader *reader, const char *at)
{
    size_t size = reader->is_reasoning ? 0 : quoted_size(reader->text, at);
    tag tag = tag_at(size ? "" : at);
    reader->is_struck |= tag.size && starts_with(at, "<s>") && at[tag.size] != ' ';
    if (tag.size && (reader->is_reasoning || !is_mentioned(reader, &tag, at))) {
        size_t taken = tag.is_call ? 0 : read_tag(reader, &tag, at);
        if (taken)
            return taken;
        if (tag.is_call && !reader->is_reasoning)
            size = tag_call_size(at);
    }
    if (*at == *bare_final && starts_with(reader->text, "analysis") &&
        starts_with(at, bare_final)) {
        unsay(reader);
        return strlen(bare_final);
    }
    size = size ? without_last_token(at, size) : 1;
    if (!reader->is_reasoning)
        say(reader, at, size);
    return size;
}

char *speech_without_markup(const char *text)
{
    if (!strpbrk(text, "<[") && !strstr(text, "◁") && !strstr(text, bare_final))
        return ndfc_text_trim(text);
    reader reader = {.text = text};
    for (const char *at = text; *at;)
        at += read_next(&reader, at);
    ndfc_buffer_add(&reader.said, "", 1);
    char *trimmed = ndfc_text_trim(reader.said.data);
    free(reader.said.data);
    return trimmed;
}
