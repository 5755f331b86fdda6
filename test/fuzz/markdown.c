/* A model's Markdown, fitted to each kind of platform. */
#include "plugins/kit/markdown.h"

#include <ctype.h>

#include "fuzz.h"

static bool is_blank(const char *text)
{
    return !text[strspn(text, " \t\r\n\v\f")];
}

static size_t count_letters(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += isalnum((unsigned char)*text) != 0;
    return count;
}

static void check_text(const char *markdown)
{
    char *text = kit_markdown_text(markdown);
    REQUIRE(fuzz_is_text(text) && is_blank(text) == is_blank(markdown));
    for (const char *at = text; *at; at++)
        REQUIRE(*at == '\n' || !iscntrl((unsigned char)*at) || strchr(markdown, *at));
    /* Only a link's title and what follows a fence are left out. */
    if (!strstr(markdown, "](") && !strstr(markdown, "```") && !strstr(markdown, "~~~"))
        REQUIRE(count_letters(text) == count_letters(markdown));
    free(text);
}

/* What follows the tag at `at`, which has to be one of ours. */
static const char *after_tag(const char *at)
{
    static const char names[] = " a blockquote br code em h1 h2 h3 h4 h5 h6 li ol p pre s strong "
                                "table td th tr ul ";
    static const char *const attributes[] = {"a href=\"http://", "a href=\"https://",
                                             "a href=\"mailto:", "code class=\"", "ol start=\""};
    at += at[1] == '/' ? 2 : 1;
    for (size_t i = 0; i < NDFC_COUNT(attributes); i++) {
        if (strncasecmp(at, attributes[i], strlen(attributes[i])) != 0)
            continue;
        at += strlen(attributes[i]);
        at += strcspn(at, "\"<>");
        REQUIRE(at[0] == '"' && at[1] == '>');
        return at + 2;
    }
    size_t size = strcspn(at, " >");
    char *name = ndfc_format(" %.*s ", (int)size, at);
    REQUIRE(at[size] == '>' && strstr(names, name));
    free(name);
    return at + size + 1;
}

static void check_html(const char *markdown)
{
    char *html = kit_markdown_html(markdown);
    REQUIRE(fuzz_is_text(html));
    int depth = 0;
    for (const char *at = html; (at = strchr(at, '<')); at = after_tag(at)) {
        if (strncmp(at, "<br>", 4) != 0)
            depth += at[1] == '/' ? -1 : 1;
        REQUIRE(depth >= 0);
    }
    REQUIRE(depth == 0);
    free(html);
}

static void check_pieces(const char *markdown, size_t limit, kit_unit unit)
{
    ndfc_value *pieces = kit_markdown_pieces(markdown, limit, unit);
    REQUIRE(ndfc_count(pieces) > 0 || is_blank(markdown));
    for (size_t i = 0; i < ndfc_count(pieces); i++) {
        int64_t size = (int64_t)kit_measure(ndfc_get_text(ndfc_at(pieces, i), "text"), unit);
        REQUIRE(size <= (int64_t)limit);
        const ndfc_value *spans = ndfc_get(ndfc_at(pieces, i), "spans");
        int64_t offset = 0;
        for (size_t j = 0; j < ndfc_count(spans); j++) {
            const ndfc_value *span = ndfc_at(spans, j);
            REQUIRE(ndfc_get_int(span, "offset") >= offset);
            offset = ndfc_get_int(span, "offset");
            REQUIRE(ndfc_get_int(span, "length") > 0);
            REQUIRE(offset + ndfc_get_int(span, "length") <= size);
            REQUIRE(ndfc_is(span, "style", "link") == ndfc_has(span, "url"));
        }
    }
    ndfc_free(pieces);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *markdown = fuzz_text(data, size);
    uint64_t choice = fuzz_choice(data, size);
    check_text(markdown);
    check_html(markdown);
    check_pieces(markdown, 4 + choice % 64, (kit_unit)(choice / 64 % 3));
    free(markdown);
    return 0;
}
