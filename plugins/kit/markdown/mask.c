#include "plugins/kit/markdown/mask.h"

#include <ctype.h>
#include <string.h>

#include "plugins/words/words.h"

enum {
    MAX_NESTING = 8,
    MAX_NUMBER_DIGITS = 3, /* so that a year starts no list */
    FACE_SIZE = 12,
    HIDDEN = 'x',
};

static const char emphasis_marks[] = "*_~";

typedef struct masker {
    const char *text;
    char *mask;
    const char *address_end; /* of the latest URL or Windows path */
    /* For each emphasis mark, the runs that await their closing one: 1, 2, or 3 for both. */
    size_t open[sizeof emphasis_marks - 1];
    bool in_tilde_fence;
    const char *last_tilde_fence;
} masker;

static bool is_among(int32_t point, const char *characters)
{
    return point > 0 && point < 0x80 && strchr(characters, point);
}

static bool is_gap(int32_t point)
{
    return !point || words_is_space(point);
}

static bool is_line_end(const char *at)
{
    return !*at || *at == '\n' || (at[0] == '\r' && at[1] == '\n');
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

static size_t run_size(const char *at)
{
    return strspn(at, (char[]){*at, '\0'});
}

static void hide(masker *masker, const char *at, size_t size)
{
    memset(masker->mask + (at - masker->text), HIDDEN, size);
}

bool markdown_is_address(const char *text)
{
    return !strncasecmp(text, "https://", 8) || !strncasecmp(text, "http://", 7) ||
           !strncasecmp(text, "mailto:", 7);
}

/* Within a line */

static bool opens(const char *run, size_t size, int32_t before)
{
    int32_t after = words_point_at(run + size);
    if (is_gap(after) || size > 3)
        return false;
    bool starts_word = words_is_letter(after) || is_among(after, "\"'[`") || after == U'“' ||
                       after == U'「' || after == U'《';
    bool follows_gap = is_gap(before) || is_among(before, "([\"'|*_~") ||
                       (before >= 0x80 && !words_is_letter(before));
    if (*run == '~')
        return size == 2 && follows_gap && (starts_word || is_among(after, "*_$"));
    if (*run == '*' && size > 1)
        return !words_is_spaced_letter(before) && !is_among(before, "/)") && after != '/';
    if (size == 1)
        return follows_gap && starts_word;
    /* Two underscores around one word are a name in Python. */
    const char *word_end = run + size;
    while (isalnum((unsigned char)*word_end) || (*word_end == '_' && word_end[1] != '_'))
        word_end++;
    return follows_gap && starts_word && *word_end != '_';
}

static bool closes(const char *run, size_t size, int32_t before)
{
    bool may_touch_word = size > 1 && *run != '_';
    return !is_gap(before) &&
           (may_touch_word || !words_is_spaced_letter(words_point_at(run + size)));
}

/* The parser takes a run for emphasis, whatever is inside it, if punctuation stands outside. */
static void punctuate(masker *masker, const char *at)
{
    char *outside = masker->mask + (at - masker->text);
    if (at >= masker->text && isalnum((unsigned char)*outside))
        *outside = ',';
}

static size_t mask_emphasis(masker *masker, const char *run)
{
    size_t size = run_size(run);
    size_t *open = &masker->open[strchr(emphasis_marks, *run) - emphasis_marks];
    int32_t before = words_point_before(masker->text, run);
    if ((*open & size) == size && closes(run, size, before)) {
        *open &= ~size;
        punctuate(masker, run + size);
    } else if (opens(run, size, before)) {
        *open |= size;
        if (run > masker->text)
            punctuate(masker, run - 1);
    } else {
        hide(masker, run, size);
    }
    return size;
}

/* Other backslashes belong to paths, formulas and faces. */
static bool is_escape(const masker *masker, const char *at)
{
    if (at[1] == '_')
        return isalnum((unsigned char)at[2]) ||
               words_is_letter(words_point_before(masker->text, at));
    return is_among(at[1], "*`|#~");
}

/* As in (*´ω`*). */
static bool is_eyebrow(const masker *masker, const char *at)
{
    size_t before = (size_t)(at - masker->text);
    before = before < FACE_SIZE ? before : FACE_SIZE;
    return memmem(at - before, before + strnlen(at, FACE_SIZE), "´", strlen("´"));
}

/* An address ends before any marks that close the emphasis around it. */
static const char *address_end(const char *at)
{
    const char *end = at;
    for (; isgraph((unsigned char)*at) && !is_among(*at, ")]>`|"); at++)
        if (!is_among(*at, "*_~.,:;!?\"'"))
            end = at + 1;
    return end;
}

/* Masks the mark at `at`, if it is one, and gives its size. */
static size_t mask_inline(masker *masker, const char *at)
{
    if (at >= masker->address_end && (markdown_is_address(at) || !strncmp(at, ":\\", 2)))
        masker->address_end = address_end(at);

    if (at < masker->address_end && is_among(*at, "*_~\\")) {
        hide(masker, at, 1);
    } else if (is_among(*at, emphasis_marks)) {
        return mask_emphasis(masker, at);
    } else if (*at == '\\') {
        if (is_escape(masker, at))
            return 2;
        hide(masker, at, 1);
    } else if (*at == '`' && is_eyebrow(masker, at)) {
        hide(masker, at, 1);
    } else if (*at == '<' && !markdown_is_address(at + 1)) {
        hide(masker, at, 1);
    } else if (*at == ']' && at[1] == '(' && !markdown_is_address(at + 2 + (at[2] == '<'))) {
        hide(masker, at + 1, 1);
    } else if (*at == ']' && at[1] == ':') {
        hide(masker, at + 1, 1); /* The parser would swallow "[Ann]: hello" as a definition. */
    }
    return 1;
}

/* At the start of a line */

/* The size of the bullet, number or quotation mark at `at`, or 0. */
static size_t marker_size(const char *at)
{
    if (*at == '>')
        return at[1] == ' ' || is_line_end(at + 1);
    size_t digits = strspn(at, "0123456789");
    if (digits > MAX_NUMBER_DIGITS || !is_among(at[digits], digits ? ".)" : "-+*"))
        return 0;
    const char *after = at + digits + 1;
    bool has_content = !is_line_end(after + strspn(after, " \t-+*_"));
    return is_among(*after, " \t") && has_content ? digits + 1 : 0;
}

/* The size of the marks that begin a heading, or 0. An indented one is a comment in code. */
static size_t heading_size(const char *line, const char *at)
{
    size_t size = strspn(at, "#");
    bool is_indented = at - line > 1 && at == skip_blanks(line);
    return at[size] == ' ' && !is_line_end(skip_blanks(at + size)) && !is_indented ? size : 0;
}

static bool is_tilde_fence(const char *at)
{
    if (strncmp(at, "~~~", 3) != 0)
        return false;
    for (at += run_size(at); isalnum((unsigned char)*at) || is_among(*at, "+#-");)
        at++;
    return is_line_end(skip_blanks(at));
}

static bool is_table_rule(const char *at)
{
    size_t size = strspn(at, " \t|:-");
    return is_line_end(at + size) && memchr(at, '|', size) && memchr(at, '-', size);
}

/* Gives the place from which the line holds only words and their marks. */
static const char *mask_line_start(masker *masker, const char *line)
{
    const char *at = skip_blanks(line);
    for (size_t depth = 0, size; depth < MAX_NESTING && (size = marker_size(at)); depth++)
        at = skip_blanks(at + size);
    if (is_line_end(at) || at != skip_blanks(line))
        memset(masker->open, 0, sizeof masker->open);

    if (is_tilde_fence(at) && (masker->in_tilde_fence || at < masker->last_tilde_fence)) {
        masker->in_tilde_fence = !masker->in_tilde_fence;
        return at + run_size(at);
    }
    if (heading_size(line, at))
        return at + heading_size(line, at);
    /* Whatever else looks like the start of a block is not one. */
    if (is_among(*at, "0123456789#>=+") || (*at == '-' && !is_table_rule(at)))
        hide(masker, at, 1);
    return at;
}

static const char *last_tilde_fence(const char *text)
{
    const char *last = text;
    for (const char *at = text; (at = strstr(at, "~~~")); at += run_size(at))
        last = is_tilde_fence(at) ? at : last;
    return last;
}

char *markdown_mask(const char *text)
{
    masker masker = {text, ndfc_strdup(text), text, .last_tilde_fence = last_tilde_fence(text)};
    for (const char *at = text; *at; at++)
        if (*at == '&' || !(isprint((unsigned char)*at) || *at == '\t' || is_line_end(at)))
            hide(&masker, at, 1);

    for (const char *at = text; *at; at += *at == '\n') {
        at = mask_line_start(&masker, at);
        while (*at && *at != '\n')
            at += mask_inline(&masker, at);
    }
    return masker.mask;
}
