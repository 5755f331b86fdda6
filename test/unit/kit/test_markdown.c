#include "plugins/kit/markdown.h"
#include "test/support/values.h"

TestSuite(markdown, .fini = free_kept);

static const char plan[] = "## Plan\n**Step one** is in [the guide](https://example.org/g)";

static void expect_clean(const char *markdown, const char *text)
{
    expect_text_take(kit_markdown_text(markdown), text);
}

static void expect_html(const char *markdown, const char *html)
{
    expect_text_take(kit_markdown_html(markdown), html);
}

Test(markdown, markup_is_rendered_or_made_clean_with_its_url)
{
    expect_clean(plan, "Plan\nStep one is in the guide (https://example.org/g)");
    expect_html(plan, "<h2>Plan</h2><p><strong>Step one</strong> is in "
                      "<a href=\"https://example.org/g\">the guide</a></p>");
    expect_json_take(kit_markdown_pieces(plan, 100, KIT_UTF16),
                     "[{'text': 'Plan\\nStep one is in the guide', 'spans': ["
                     "{'style': 'bold', 'offset': 0, 'length': 4},"
                     "{'style': 'bold', 'offset': 5, 'length': 8},"
                     "{'style': 'link', 'offset': 20, 'length': 9,"
                     " 'url': 'https://example.org/g'}]}]");
}

Test(markdown, ordinary_chat_is_unharmed)
{
    static const char *const chat[] = {
        "2*3*4",
        "2 * 3 * 4",
        "5*(3+2)*4",
        "x**2 + y**2",
        "长*宽*高",
        "f(*args, **kwargs)",
        "src/*/*.c and **/*.h",
        "*.c, *.h",
        "**/build/**",
        "*(p) = *(q)",
        "f**k this s**t",
        "138****1234",
        "snake_case and more_snake_case",
        "__init__.py",
        "call __enter__ or __post_init__",
        "C:\\Users\\x",
        "C:\\dir\\_x\\*.txt",
        "\\\\server\\share",
        "\\(x\\) and \\[y\\]",
        "ends in \\\nnext",
        "¯\\_(ツ)_/¯",
        "*_*",
        "*_* wow *_*",
        ">_<",
        ">.<",
        ">:(",
        ">>> 1 + 1",
        "-_- ^_^ T_T",
        "(*^▽^*)",
        "(*´ω`*) (*´ω`*)",
        "_(:з」∠)_",
        "#1",
        "#tag",
        "C# #",
        "#",
        "~好呀~",
        "好呀~~明天见~~",
        "~~~好呀",
        "好\n~~~\n呀",
        "1990. What a year",
        "3. a\n7. b",
        "https://example.org/_a_/b_c_?q=*x*&copy=1~~",
        "&amp; &lt; &#13; &#1;",
        "a\n\n    indented",
        "  two\n\tthree",
        "def f():\n    # why\n    pass",
        "---",
        "*",
        "1.",
        "-",
        "+1",
        "***",
        "* * *",
        "- -",
        ">",
        "```",
        "``",
        "a\n---\nb",
        "a\n===",
        "a\n\n___\n\nb",
        "a | b",
        "<b>hi</b> <script>alert(1)</script>",
        "<!-- c -->",
        "<div>\n\nx",
        "<ann@example.org>",
        "[Ann]: hello",
        "rows[i](x)",
        "[x] done",
        "[a][1]\n\n[1]: https://example.org",
        "[a](javascript:alert(1))",
        "![a](data:image/png;base64,AA)",
        "[a](tg://user?id=1)",
    };
    for (size_t i = 0; i < NDFC_COUNT(chat); i++) {
        cr_expect_str_eq(keep_text(kit_markdown_text(chat[i])), chat[i]);
        const ndfc_value *piece = ndfc_at(keep(kit_markdown_pieces(chat[i], 99, KIT_BYTES)), 0);
        cr_expect_str_eq(ndfc_get_text(piece, "text"), chat[i]);
        cr_expect_eq(ndfc_count(ndfc_get(piece, "spans")), 0, "%s", chat[i]);
    }
}

Test(markdown, emphasis_works_beside_any_punctuation)
{
    expect_html("**注意：**这里", "<p><strong>注意：</strong>这里</p>");
    expect_html("这是**“重点”**和**`x`**吧",
                "<p>这是<strong>“重点”</strong>和<strong><code>x</code></strong>吧</p>");
    expect_clean("**Note:**read *this*, _that_, __both of them__ and ***all*** ~~not~~.",
                 "Note:read this, that, both of them and all not.");
    expect_clean("**a *b* 2*3** **https://example.org/a_b**", "a b 2*3 https://example.org/a_b");
    expect_clean("*(aside)* *😊 hi* **/help** **a**/**b**", "(aside) 😊 hi /help a/b");
    expect_clean("\\*stars\\* in snake\\_case", "*stars* in snake_case");
}

Test(markdown, lines_and_lists_keep_their_shape)
{
    expect_clean("a\r\nb\r\n\r\n\r\n*c*\n", "a\nb\n\nc");
    expect_clean("a\r\nb\r\n\r\n\r\nc\n", "a\r\nb\r\n\r\n\r\nc\n");
    expect_html("a\n  b\n\nc", "<p>a<br>&nbsp;&nbsp;b</p><p>c</p>");
    expect_clean("Do:\n* **a**\n  - b\n\n9. c\n10) d\n    e",
                 "Do:\n• a\n  - b\n\n9. c\n10) d\n    e");
    expect_html("3. a\n   - b\n4. c",
                "<ol start=\"3\"><li>a<ul><li>b</li></ul></li><li>c</li></ol>");
    expect_clean("> a\n> - *b*\n\nc", "> a\n> - b\n\nc");
    expect_json_take(
        kit_markdown_pieces("> - a\n> > b", 99, KIT_BYTES),
        "[{'text': '- a\\nb', 'spans': [{'style': 'quote', 'offset': 0, 'length': 5}]}]");
}

Test(markdown, a_table_loses_no_cell)
{
    expect_clean("| a | b |\n|:--|--:|\n| **1** | `2` |\n| | 4 |", "a | b\n1 | 2\n | 4");
    expect_html("a | b\n--- | ---\n1 | 2",
                "<table><tr><th>a</th><th>b</th></tr><tr><td>1</td><td>2</td></tr></table>");
    expect_clean("So:\n| # | b |\n|---|---|\n| 1 | 2 |", "So:\n# | b\n1 | 2");
    expect_clean("| a |\n|---|\n| **1** | 2 |", "| a |\n|---|\n| 1 | 2 |");
}

Test(markdown, code_is_exact)
{
    expect_clean("Run:\n```make\nall:\n\techo **a** &amp; \\* \n\n\n  # - 好\n```\nOK",
                 "Run:\nall:\n\techo **a** &amp; \\* \n\n\n  # - 好\nOK");
    expect_clean("1. Run\n   ```\n   if a:\n       b\n   ```\n2. ```\n   c\n   ```",
                 "1. Run\nif a:\n    b\n2. c");
    expect_html("`&amp; <b>`\n~~~c++\na\n b\n~~~",
                "<p><code>&amp;amp; &lt;b&gt;</code></p>"
                "<pre><code class=\"language-c++\">a\n b</code></pre>");
    expect_html("```c\"><img> title\na\n```", "<pre><code>a</code></pre>");
    expect_clean("````md\n```\n*a*\n```\n````\n*b* ```c```", "```\n*a*\n```\nb c");
    expect_clean("Run ```sh\n# *a*\n```\n*b*", "Run ```sh\n# *a*\n```\nb");
    expect_clean("So:\n```no code, just words\n*b*", "So:\n```no code, just words\nb");
}

Test(markdown, a_picture_is_a_link_and_no_address_escapes_its_attribute)
{
    expect_html("![cat](https://example.org/c.png) [](http://a/\"onclick='x)",
                "<p><a href=\"https://example.org/c.png\">cat</a> <a href=\"http://a/&quot;onclick="
                "&#39;x\">http://a/&quot;onclick=&#39;x</a></p>");
    expect_clean("[![cat](https://a/c.png)](https://b/好_(1)) <https://c> [https://d](https://d)",
                 "cat (https://b/好_(1)) https://c https://d");
    expect_clean("[Ann](mailto:ann@example.org)", "Ann (mailto:ann@example.org)");
}

Test(markdown, a_style_goes_on_across_a_cut)
{
    expect_json_take(
        kit_markdown_pieces("😀 **one [two six](https://a)**\n```c\nx = 1;\n```", 11, KIT_UTF16),
        "[{'text': '😀 one two ', 'spans': [{'style': 'bold', 'offset': 3, 'length': 8},"
        "  {'style': 'link', 'offset': 7, 'length': 4, 'url': 'https://a'}]},"
        " {'text': 'six\\nx = 1;', 'spans': [{'style': 'bold', 'offset': 0, 'length': 3},"
        "  {'style': 'link', 'offset': 0, 'length': 3, 'url': 'https://a'},"
        "  {'style': 'pre', 'offset': 4, 'length': 6, 'language': 'c'}]}]");
    expect_json_take(kit_markdown_pieces(" \n", 11, KIT_UTF16), "[]");
}

Test(markdown, past_a_limit_it_is_shown_as_written)
{
    expect_clean(repeated_between("", "*a*\n", 257, "\n*b*"),
                 repeated_between("", "a\n", 256, "*a*\n\nb"));
    expect_clean(repeated_between("```\n", "*a*\n", 300, "```\n\n*b*"),
                 repeated_between("", "*a*\n", 300, "\nb"));
    expect_html(repeated_between("", "> ", 9, "a"),
                repeated_between(repeated_between("", "<blockquote>", 8, "<p>&gt; a</p>"),
                                 "</blockquote>", 8, ""));
    const char *link = repeated_between("[a](https://", "b", 4096, ")");
    expect_clean(link, link);
}
