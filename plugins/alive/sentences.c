#include "plugins/alive/sentences.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

#include "plugins/words/words.h"
#include "proto/prefix.h"

enum {
    ABBREVIATION_SIZE = 16
};

static const struct pair {
    const char *open;
    const char *close;
    bool is_apostrophe; /* between letters, the mark neither opens nor closes */
} pairs[] = {
    {"“", "”"},   {"‘", "’", true}, {"\"", "\""}, {"'", "'", true}, {"「", "」"}, {"『", "』"},
    {"«", "»"},   {"(", ")"},       {"（", "）"}, {"[", "]"},       {"【", "】"}, {"{", "}"},
    {"《", "》"}, {"**", "**"},     {"*", "*"},   {"~~", "~~"},
};

typedef struct scan {
    const char *text;
    const char *at;
    const ndfc_value *abbreviations;
    const char *last_close[NDFC_COUNT(pairs)]; /* an opening mark counts only if one closes it */
    size_t depth[NDFC_COUNT(pairs)];
    const char *last_letter;
    bool has_letter; /* the sentence so far has one */
    bool in_layout;  /* this line belongs to a list or the like */
} scan;

static bool starts(const char *at, const char *start)
{
    return *at == *start && has_prefix(at, start);
}

static bool is_among(int32_t point, const uint32_t *points)
{
    for (; *points; points++)
        if (*points == (uint32_t)point)
            return true;
    return false;
}

static bool is_stop(int32_t point)
{
    return is_among(point, U".!?。！？");
}

static bool is_emoji_or_mark(int32_t point)
{
    utf8proc_category_t category = utf8proc_category(point);
    return point > 0x7F && (category == UTF8PROC_CATEGORY_SO || category == UTF8PROC_CATEGORY_SK ||
                            category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME ||
                            category == UTF8PROC_CATEGORY_MC || category == UTF8PROC_CATEGORY_CF ||
                            (point >= 0x1F000 && point <= 0x1FAFF));
}

/* A list item, a table row, a heading, a quoted or an indented line. */
static bool is_layout(const char *line)
{
    const char *after_number = line + strspn(line, "0123456789");
    if (after_number > line && !isdigit((unsigned char)after_number[*after_number ? 1 : 0]))
        return is_among(words_point_at(after_number), U".)、）");
    return is_among(words_point_at(line), U"|#>•\t") || starts(line, "  ") || starts(line, "- ") ||
           starts(line, "* ") || starts(line, "+ ");
}

static void look_ahead(scan *scan)
{
    int32_t point = 0;
    size_t size = 0;
    for (const char *at = scan->text; *at; at += size) {
        size = words_point(at, &point);
        if (words_is_letter(point)) {
            scan->last_letter = at;
            continue;
        }
        for (size_t i = 0; i < NDFC_COUNT(pairs); i++)
            if (starts(at, pairs[i].close))
                scan->last_close[i] = at;
    }
}

/* Code runs to the next mark that equals its opening one, or else to the end. */
static bool skip_code(scan *scan)
{
    size_t size = strspn(scan->at, starts(scan->at, "~~~") ? "~" : "`");
    if (!size)
        return false;
    const char mark[] = {*scan->at, '\0'};
    const char *end = scan->at + size;
    size_t run = 0;
    while (*end && run < size) {
        end += strcspn(end, mark);
        run = strspn(end, mark);
        end += run;
    }
    scan->at = end;
    scan->has_letter = true;
    return true;
}

/* A URL runs up to a space or a Chinese mark, without any punctuation at its end. */
static bool skip_url(scan *scan)
{
    if (!starts(scan->at, "://") && !starts(scan->at, "www."))
        return false;
    int32_t point = 0;
    const char *end = scan->at + strlen("www");
    for (const char *at = end; *at;) {
        at += words_point(at, &point);
        if (words_is_space(point) || is_among(point, U"\"<>`") ||
            (point > 0x7F && !words_is_letter(point)))
            break;
        if (!is_among(point, U".!?,)]}*'"))
            end = at;
    }
    scan->at = end;
    scan->has_letter = true;
    return true;
}

static bool skip_pair_mark(scan *scan)
{
    for (size_t i = 0; i < NDFC_COUNT(pairs); i++) {
        const struct pair *pair = &pairs[i];
        bool opens = starts(scan->at, pair->open);
        bool closes = starts(scan->at, pair->close);
        if (!opens && !closes)
            continue;
        const char *end = scan->at + strlen(opens ? pair->open : pair->close);
        if (pair->is_apostrophe) {
            opens &= !words_is_spaced_letter(words_point_before(scan->text, scan->at));
            closes &= !words_is_spaced_letter(words_point_at(end));
        }
        if (!scan->last_close[i] || end > scan->last_close[i])
            scan->depth[i] = 0;
        else if (closes && scan->depth[i])
            scan->depth[i]--;
        else if (opens)
            scan->depth[i]++;
        scan->at = end;
        return true;
    }
    return false;
}

static bool is_enclosed(const scan *scan)
{
    for (size_t i = 0; i < NDFC_COUNT(pairs); i++)
        if (scan->depth[i])
            return true;
    return false;
}

/* "Dr.", "J." and "p.m." */
static bool is_abbreviation(const scan *scan, const char *dot)
{
    const char *start = dot;
    while (start > scan->text && dot - start < ABBREVIATION_SIZE &&
           isalpha((unsigned char)start[-1]))
        start--;
    int32_t before = words_point_before(scan->text, start);
    if (dot - start == 1)
        return !before || before == '.' || words_is_space(before);
    char word[ABBREVIATION_SIZE + 1] = "";
    for (size_t i = 0; start + i < dot; i++)
        word[i] = (char)tolower((unsigned char)start[i]);
    return ndfc_holds_text(scan->abbreviations, word);
}

/* Whether the stops from `mark` to `end` finish a sentence, with the next one at `next`. */
static bool stop_ends(const scan *scan, const char *mark, const char *end, const char *next)
{
    int32_t following = words_point_at(next);
    if ((uint8_t)end[-1] > 0x7F)
        return true;
    if (end[-1] != '.')
        return next > end || (words_is_letter(following) && !words_is_spaced_letter(following));
    return end - mark == 1 && next > end && words_point_before(scan->text, mark) != U'…' &&
           !is_abbreviation(scan, mark);
}

/* A line with no stop ends a sentence, unless it leads into the next or was only wrapped. */
static bool line_ends(const scan *scan, const char *mark, const char *next)
{
    while (mark > scan->text && (mark[-1] == ' ' || mark[-1] == '\r'))
        mark--;
    int32_t last = words_point_before(scan->text, mark);
    bool wrapped = words_is_spaced_letter(last) && words_is_spaced_letter(words_point_at(next)) &&
                   !memmem(mark, (size_t)(next - mark), "\n\n", 2);
    return !wrapped && !is_among(last, U",:;，：；、-—");
}

/* Skips a stop or a line's end, with what trails it. True if a new sentence begins there. */
static bool skip_ending(scan *scan)
{
    const char *mark = scan->at;
    int32_t point = 0;
    while (is_stop(words_point_at(scan->at)))
        scan->at += words_point(scan->at, &point);
    const char *end = scan->at;
    const char *line = NULL;
    while (words_is_space(words_point_at(scan->at)) || is_emoji_or_mark(words_point_at(scan->at))) {
        /* An emoji at the start of a line belongs to that line. */
        if (line && !words_is_space(words_point_at(scan->at)))
            break;
        scan->at += words_point(scan->at, &point);
        line = point == '\n' ? scan->at : line;
    }

    bool was_in_layout = scan->in_layout;
    if (line)
        scan->in_layout = is_layout(line);
    bool leaves_layout = line && memmem(end, (size_t)(line - end), "\n\n", 2);
    if (scan->in_layout || (was_in_layout && !leaves_layout) || is_enclosed(scan))
        return false;
    int32_t next = words_point_at(scan->at);
    if (is_stop(next) || is_among(next, U",:;，：；、)）”’」』…~～") ||
        !utf8proc_grapheme_break(point, next))
        return false;
    return end > mark ? stop_ends(scan, mark, end, scan->at) : line_ends(scan, mark, scan->at);
}

ndfc_value *sentences_find(const char *text, const ndfc_value *abbreviations)
{
    scan scan = {.text = text,
                 .at = text,
                 .abbreviations = abbreviations,
                 .last_letter = text,
                 .in_layout = is_layout(text)};
    look_ahead(&scan);
    ndfc_value *offsets = ndfc_list();
    while (scan.at < scan.last_letter) {
        int32_t point = 0;
        size_t size = words_point(scan.at, &point);
        if (point == '\n' || is_stop(point)) {
            if (skip_ending(&scan) && scan.has_letter && scan.at <= scan.last_letter) {
                ndfc_push_take(offsets, ndfc_int(scan.at - text));
                scan.has_letter = false;
            }
        } else if (!skip_code(&scan) && !skip_url(&scan) && !skip_pair_mark(&scan)) {
            scan.has_letter |= words_is_letter(point);
            scan.at += size;
        }
    }
    return offsets;
}
