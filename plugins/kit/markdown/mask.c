#include "plugins/kit/markdown/mask.h"

#include <ctype.h>
#include <string.h>

#include "plugins/kit/url.h"
#include "plugins/words/words.h"
#include "proto/prefix.h"

enum {
    MAX_NESTING = 8,
    MAX_NUMBER_DIGITS = 3, /* so that a year starts no list */
    MAX_PARAGRAPH_LINES = 256,
    FACE_SIZE = 12,
    FIRST_EMOJI = 0x1F300,
    HIDDEN = 'x',
};

static const char emphasis_marks[] = "*_~";

typedef struct masker {
    const char *text;
    char *mask;
    const char *address_end; /* of the latest URL or Windows path */
    /* For each emphasis mark, the runs that await their closing one: 1, 2, or 3 for both. */
    size_t open[sizeof emphasis_marks - 1];
    const char *fence; /* the one that opened this block of code, or NULL outside any */
    size_t fence_size;
    size_t open_backticks; /* the run that awaits its closing one on this line */
    size_t lines;          /* since the last empty one */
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
    return kit_is_web_address(text) || has_prefix_in_any_case(text, "mailto:");
}

/* Fences */

/* Whether a fence stands at `at`, with no more than the name of a language after it. */
static bool is_bare_fence(const char *at)
{
    if (!is_among(*at, "`~") || run_size(at) < 3)
        return false;
    for (at = skip_blanks(at + run_size(at)); isalnum((unsigned char)*at) || is_among(*at, "+#-");)
        at++;
    return is_line_end(skip_blanks(at));
}

static const char *next_fence(const char *at)
{
    return strstr(at + run_size(at), *at == '`' ? "```" : "~~~");
}

static bool has_more_backticks(const char *run)
{
    const char *rest = run + run_size(run);
    return rest[strcspn(rest, "`\n")] == '`';
}

/* The parser drops the rest of a fence's line, which had better not be a sentence. */
static bool opens_code(const char *at)
{
    if (is_bare_fence(at))
        return *at == '`' || next_fence(at);
    return has_prefix(at, "```") && isalpha((unsigned char)at[run_size(at)]) &&
           !has_more_backticks(at) && next_fence(at);
}

static bool closes_code(const char *at, const char *fence, size_t fence_size)
{
    return *at == *fence && run_size(at) >= fence_size &&
           is_line_end(skip_blanks(at + run_size(at)));
}

/* Code whose fence is at the end of a line of words is shown as it was written. */
static size_t mask_backticks(masker *masker, const char *run)
{
    size_t size = run_size(run);
    bool is_misplaced = !masker->fence && !masker->open_backticks && is_bare_fence(run);
    const char *closer = is_misplaced ? next_fence(run) : NULL;
    if (!closer) {
        if (!masker->open_backticks || masker->open_backticks == size)
            masker->open_backticks ^= size;
        return size;
    }
    size = (size_t)(closer - run) + run_size(closer);
    for (const char *at = run; at < run + size; at++) {
        hide(masker, at, !isspace((unsigned char)*at));
        masker->lines += *at == '\n';
    }
    return size;
}

/* Within a line */

/* Up to two underscores in a row, which may close emphasis. */
static const char *skip_name(const char *at)
{
    while (isalnum((unsigned char)*at) || (*at == '_' && at[1] != '_'))
        at++;
    return at;
}

static bool is_word_start(int32_t point)
{
    return words_is_letter(point) || is_among(point, "\"'([`") || point == U'“' || point == U'「' ||
           point == U'《' || point == U'（' || point >= FIRST_EMOJI;
}

/* Models make anything bold, so two stars open unless they are part of a word, a power or a glob.
 */
static bool opens_bold(const char *inside, int32_t before)
{
    if (words_is_spaced_letter(before) || before == ')')
        return false;
    if (*inside == '/')
        return before != '/' && isalpha((unsigned char)inside[1]) && *skip_name(inside + 1) != '/';
    return before != '/' || is_word_start(words_point_at(inside));
}

static bool opens(const char *run, size_t size, int32_t before)
{
    int32_t after = words_point_at(run + size);
    if (is_gap(after) || size > 3)
        return false;
    if (*run == '*' && size > 1)
        return opens_bold(run + size, before);
    bool follows_gap = is_gap(before) || is_among(before, "([\"'|*_~") ||
                       (before >= 0x80 && !words_is_letter(before));
    if (*run == '~')
        return size == 2 && follows_gap && (is_word_start(after) || is_among(after, "*_$"));
    /* Two underscores around one word are a name in Python, and one before a bracket is the arm of
     * a figure, as in _(:з」∠)_. */
    if (*run == '_' && (after == '(' || (size > 1 && *skip_name(run + size) == '_')))
        return false;
    return follows_gap && is_word_start(after);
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

/* Whether this backtick is part of a face, as in (*´ω`*). */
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

static bool is_chat(const masker *masker, const char *at)
{
    if (at < masker->address_end && is_among(*at, "*_~\\"))
        return true;
    return (*at == '\\' && !is_escape(masker, at)) || (*at == '`' && is_eyebrow(masker, at)) ||
           (*at == '<' && !markdown_is_address(at + 1));
}

/* The parser would swallow "[Ann]: hello" as a definition, and take "rows[i](x)" for a link. */
static bool is_false_link(const char *after_bracket)
{
    const char *at = after_bracket;
    return *at == ':' || (*at == '(' && !markdown_is_address(at + 1 + (at[1] == '<')));
}

/* Masks the mark at `at`, if it is one, and gives its size. */
static size_t mask_inline(masker *masker, const char *at)
{
    if (at >= masker->address_end && (markdown_is_address(at) || has_prefix(at, ":\\")))
        masker->address_end = address_end(at);

    if (is_chat(masker, at))
        hide(masker, at, 1);
    else if (is_among(*at, emphasis_marks))
        return mask_emphasis(masker, at);
    else if (*at == '`')
        return mask_backticks(masker, at);
    else if (*at == '\\')
        return 2;
    else if (*at == ']' && is_false_link(at + 1))
        hide(masker, at + 1, 1);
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
    bool has_content = !is_line_end(after + strspn(after, " \t-+*_>"));
    return is_among(*after, " \t") && has_content ? digits + 1 : 0;
}

/* The size of the marks that begin a heading, or 0. An indented one is a comment in code. */
static size_t heading_size(const char *line, const char *at)
{
    size_t size = strspn(at, "#");
    bool is_indented = at - line > 1 && at == skip_blanks(line);
    return at[size] == ' ' && !is_line_end(skip_blanks(at + size)) && !is_indented ? size : 0;
}

static bool is_table_rule(const char *at)
{
    size_t size = strspn(at, " \t|:-");
    return is_line_end(at + size) && memchr(at, '|', size) && memchr(at, '-', size);
}

/* The parser sees no table straight after a line of words, so its first bar becomes an empty line.
 */
static const char *set_table_apart(masker *masker, const char *line)
{
    const char *first_cell = skip_blanks(line + 1);
    const char *next_line = strchr(line, '\n');
    if (!next_line || !is_table_rule(next_line + 1) || *first_cell == '|' ||
        is_line_end(first_cell))
        return line;
    masker->mask[line - masker->text] = '\n';
    if (is_among(*first_cell, "0123456789#>+-"))
        hide(masker, first_cell, 1);
    return first_cell;
}

/* Gives the place from which the line holds only words and their marks. */
static const char *mask_line_start(masker *masker, const char *line)
{
    const char *at = skip_blanks(line);
    for (size_t depth = 0, size; depth < MAX_NESTING && (size = marker_size(at)); depth++)
        at = skip_blanks(at + size);
    if (is_line_end(at) || at != skip_blanks(line))
        memset(masker->open, 0, sizeof masker->open);
    masker->open_backticks = 0;

    if (masker->fence ? closes_code(at, masker->fence, masker->fence_size) : opens_code(at)) {
        masker->fence = masker->fence ? NULL : at;
        masker->fence_size = run_size(at);
        return at + masker->fence_size;
    }
    if (!masker->fence && has_prefix(at, "```") && !has_more_backticks(at)) {
        hide(masker, at, run_size(at));
        return at + run_size(at);
    }
    if (*line == '|' && !masker->fence && masker->lines > 1)
        return set_table_apart(masker, line);
    if (heading_size(line, at))
        return at + heading_size(line, at);
    /* Whatever else looks like the start of a block is not one. */
    if (is_among(*at, "0123456789#>=+") || (*at == '-' && !is_table_rule(at)))
        hide(masker, at, 1);
    return at;
}

/* md4c 0.4.8 walks a paragraph's lines for each span in it, so a very long one gets no more of
 * them. Gives the line's end. */
static const char *hide_spans(masker *masker, const char *at)
{
    for (; *at && *at != '\n'; at++)
        if (is_among(*at, "*_~`[]<\\"))
            hide(masker, at, 1);
    return at;
}

char *markdown_mask(const char *text)
{
    masker masker = {text, ndfc_strdup(text), text};
    for (const char *at = text; *at; at++)
        if (*at == '&' || !(isprint((unsigned char)*at) || *at == '\t' || is_line_end(at)))
            hide(&masker, at, 1);

    for (const char *at = text; *at; at += *at == '\n') {
        masker.lines = is_line_end(skip_blanks(at)) ? 0 : masker.lines + 1;
        at = mask_line_start(&masker, at);
        while (*at && *at != '\n' && masker.lines <= MAX_PARAGRAPH_LINES)
            at += mask_inline(&masker, at);
        at = hide_spans(&masker, at);
    }
    return masker.mask;
}
