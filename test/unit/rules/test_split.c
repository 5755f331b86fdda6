#include "fixtures.h"

#include <stdlib.h>
#include <string.h>

#include "base/dice.h"
#include "plugins/alive/split.h"
#include "plugins/kit/markdown.h"
#include "plugins/words/words.h"

static split_rules rules = {.max_parts = 20, .ms_per_char = 50, .max_delay_ms = 3000};

static void begin(void)
{
    const ndfc_value *phrases = ndfc_get(setup_of("alive", "en"), "phrases");
    rules.abbreviations = keep(words_of_phrases(phrases, "abbreviations"));
}

TestSuite(split, .init = begin);

static char *joined(const ndfc_value *parts, const char *separator)
{
    ndfc_buffer text = {0};
    for (size_t i = 0; i < ndfc_count(parts); i++)
        ndfc_buffer_join(&text, separator, ndfc_get_text(ndfc_at(parts, i), "text"));
    return ndfc_buffer_finish(&text);
}

/* `marked` has a ^ at each cut. */
static void expect_cuts(const char *marked)
{
    ndfc_buffer text = {0};
    for (const char *at = marked; *at; at++)
        ndfc_buffer_add(&text, at, *at != '^');
    const ndfc_value *parts = keep(split_reply(&rules, keep_text(ndfc_buffer_finish(&text))));
    cr_expect_str_eq(keep_text(joined(parts, "^")), marked);
}

Test(split, cuts_between_sentences_and_nowhere_else)
{
    const char *const cases[] = {
        "她问“走吗？”我点头。^见 https://example.org/~kim/a?b=1 价格 3.50 元。",
        "好啊！^真的吗？！^那走吧。",
        "好啊!^走吧",
        "好啊\n^走吧\r\n^等等",
        "Sure. ^It costs $3.50, or 3.5%! ^Want one?",
        "yeah. ^sure thing",
        "I don't. ^It's the dogs' bowl. ^Isn't it?",
        "Ask Dr. Kim or J. Doe, e.g. at 5 p.m. today. ^Bye.",
        "Well... maybe. ^嗯……也许吧。^好",
        "He said \"Go. Now!\" and left. ^She said 'No. I won't.' and stayed.",
        "「走吗？『好。』不走。」他说（真的。没骗你）完了。^嗯",
        "Oh no :( that is sad. ^Tell me more.",
        "Great! 👍🏽🎉 ^Next one. 😀",
        "See https://x.org/a.b?中文=1!x. ^Or www.x.org/?q=好。^好的",
        "Use `a. b? c` here. ^Then **stop. Really.** Fine.",
        "Run it:\n```sh\necho one. two!\n\nls\n```\n^Done. ^Yes.",
        "Run it.\n^```\nnever closed. At all.",
        "Steps:\n1. Mix. Well.\n2. Bake.\n- Eat.\n\n^Enjoy!",
        "| a. b | c |\n|---|---|\n| d. | e |",
        "a line that was\nwrapped\n\n^and a paragraph",
        "Open config.ini or v1.2.3 now",
        "... ! 好。",
        "a!\n \u0301b",
        "x != y, 好，\n对",
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        expect_cuts(cases[i]);
}

Test(split, too_many_sentences_make_parts_of_like_size)
{
    rules.max_parts = 3;
    expect_cuts("一。二。^三。四。^五。六。");
    expect_cuts("这一句比别的都长得多得多。^二。三。^四。五。");
    expect_cuts("一。^二。^三。");
    rules.max_parts = 1;
    expect_cuts("一。二。");
}

Test(split, a_later_part_waits_as_long_as_it_takes_to_type)
{
    const ndfc_value *parts = keep(split_reply(
        &rules,
        "Hi! Fine. 你好。This last sentence is long enough that nobody would wait for it all."));
    const double delays[] = {0, 6 * 50, 3 * 100, 3000};
    cr_assert_eq(ndfc_count(parts), NDFC_COUNT(delays));
    for (size_t i = 0; i < NDFC_COUNT(delays); i++)
        cr_expect_eq(ndfc_get_float(ndfc_at(parts, i), "delay_ms"), delays[i], "part %zu", i);
}

static uint64_t seed;

static size_t below(size_t count)
{
    seed = dice_mix(seed, 1);
    return (size_t)(dice_roll(seed) * (double)count);
}

static int rounds(void)
{
    return getenv("NDFC_LONG") ? 500000 : 4000;
}

Test(split, loses_and_changes_no_text)
{
    static const char *const pieces[] = {
        "word",    "Dr",     "a",   "字",     "3",    ".",        ". ",
        "。",      "!",      "？",  "…",      " ",    "\n",       "\r\n",
        "\t",      "“",      "”",   "\"",     "'",    "’",        "(",
        ")",       "「",     "」",  "`",      "```",  "~~~",      "*",
        "**",      "- ",     "1. ", "://",    "www.", "👍🏽", "👨‍👩‍👧",
        "e\u0301", "\u0301", "🇨🇳",  "\u3000", ",",    "|",
    };
    size_t cuts = 0;
    for (int round = 0; round < rounds(); round++) {
        ndfc_buffer buffer = {0};
        for (size_t count = 1 + below(40); count > 0; count--)
            ndfc_buffer_add_text(&buffer, pieces[below(below(2) ? 13 : NDFC_COUNT(pieces))]);
        char *text = ndfc_buffer_finish(&buffer);
        rules.max_parts = 1 + below(6);
        ndfc_value *parts = split_reply(&rules, text);
        char *whole = joined(parts, "");
        size_t length = 0;
        bool sound = strcmp(whole, text) == 0 && ndfc_count(parts) <= rules.max_parts;
        for (size_t i = 0; i < ndfc_count(parts); i++) {
            char *trimmed = ndfc_text_trim(ndfc_get_text(ndfc_at(parts, i), "text"));
            sound &= *trimmed || ndfc_count(parts) == 1;
            length += ndfc_text_length(ndfc_get_text(ndfc_at(parts, i), "text"));
            free(trimmed);
        }
        if (!sound || length != ndfc_text_length(text))
            cr_assert_fail("%s", as_json(parts));
        cuts += ndfc_count(parts) - 1;
        free(whole);
        free(text);
        ndfc_free(parts);
    }
    cr_assert_gt(cuts, (size_t)rounds() / 2);
}

Test(split, whatever_the_order_each_sentence_stays_whole)
{
    static const char *const sentences[] = {
        "她问“走吗？”我点头。",
        "见 https://example.org/~kim/a?b=1 吧。",
        "价格 3.50 元！",
        "Mr. Li isn't in. ",
        "Try `a. b` now! ",
        "Say \"no. never\" twice? ",
        "Run ```\nx. y\n``` once. ",
        "（对。是的）好。",
        "Nice! 👍🏽 ",
    };
    for (int round = 0; round < 300; round++) {
        ndfc_buffer marked = {0};
        for (size_t count = 1 + below(8); count > 0; count--)
            ndfc_buffer_join(&marked, "^", sentences[below(NDFC_COUNT(sentences))]);
        expect_cuts(keep_text(marked.data));
    }
}

Test(split, no_cut_changes_how_the_markdown_reads)
{
    const char *const cases[] = {
        "Hi. ^It is _so. Very_ good. ^Bye.",
        "Hi.\n\n# Why?\n\nBecause. ^Bye.",
        "1. Mix.\nThen wait. Long.\n\n1. Bake.\n\n^Eat.",
        "a. | b\n--- | ---\nYes. No. | d\n\n^Bye.",
        "Look. ^See [one. Two](https://example.org/a). ^Bye.",
        "Hi. ^So. # not a heading. Ok. ^Bye.",
        "Hi. ^So! - not a bullet. Ok. ^Bye.",
        "Hi. ^So? > not a quotation. Ok. ^Bye.",
        "> One.\nTwo. Three.\n\n^Bye.",
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        expect_cuts(cases[i]);
}

/* Without what only sets paragraphs and lines apart, since each part is a message of its own. */
static void add_rendered(ndfc_buffer *rendered, const char *markdown)
{
    static const char *const gaps[] = {"<p>", "</p>", "<br>", "&nbsp;", " ", "\t", "\n"};
    char *html = kit_markdown_html(markdown);
    for (const char *at = html; *at;) {
        size_t gap = 0;
        for (size_t i = 0; i < NDFC_COUNT(gaps); i++)
            gap = strncmp(at, gaps[i], strlen(gaps[i])) ? gap : strlen(gaps[i]);
        ndfc_buffer_add(rendered, at, !gap);
        at += gap ? gap : 1;
    }
    free(html);
}

Test(split, the_parts_render_as_the_whole_does)
{
    static const char *const pieces[] = {
        "word",
        "word. ",
        "好。",
        "Yes! ",
        " ",
        "\n",
        "\n\n",
        "*",
        "**",
        "_",
        "__",
        "~~",
        "`",
        "```",
        "~~~",
        "# ",
        "- ",
        "* ",
        "1. ",
        "2) ",
        "> ",
        "  ",
        "|",
        "\n-|-\n",
        "[",
        "![",
        "]",
        "](https://a.org)",
        "<https://a.org>",
        "[1]",
        "[1]: https://a.org",
        "---",
        "\\",
        ":\\",
        "´",
    };
    size_t cuts = 0;
    for (int round = 0; round < rounds(); round++) {
        ndfc_buffer text = {0};
        for (size_t count = 1 + below(40); count > 0; count--)
            ndfc_buffer_add_text(&text, pieces[below(below(2) ? 7 : NDFC_COUNT(pieces))]);
        rules.max_parts = 2 + below(5);
        ndfc_value *parts = split_reply(&rules, text.data);
        ndfc_buffer whole = {0};
        ndfc_buffer apart = {0};
        add_rendered(&whole, text.data);
        for (size_t i = 0; i < ndfc_count(parts); i++)
            add_rendered(&apart, ndfc_get_text(ndfc_at(parts, i), "text"));
        if (whole.size != apart.size || (whole.size && strcmp(whole.data, apart.data) != 0))
            cr_assert_fail("%s\n%s\n%s", as_json(parts), whole.data, apart.data);
        cuts += ndfc_count(parts) - 1;
        free(whole.data);
        free(apart.data);
        free(text.data);
        ndfc_free(parts);
    }
    cr_assert_gt(cuts, (size_t)rounds() / 2);
}
