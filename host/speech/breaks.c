/* A model that escapes its text twice writes \n for a line break. Paths, formulas and code hold
 * the same two characters, so in doubt they stay. */
#include <ctype.h>
#include <string.h>

#include "proto/prefix.h"
#include "speech/mention.h"
#include "speech/rules.h"

static size_t break_size(const char *at)
{
    if (has_prefix(at, "\\r\\n"))
        return 4;
    return has_prefix(at, "\\n") ? 2 : 0;
}

static bool is_drive(const char *line, const char *at)
{
    return at >= line + 2 && at[-1] == ':' && isalpha((unsigned char)at[-2]) &&
           (at == line + 2 || !is_word_byte(at[-3]));
}

static bool looks_technical(const char *line, const char *end)
{
    size_t dollars = 0;
    for (const char *at = line; at < end; at++) {
        bool is_other_escape = *at == '\\' && (!break_size(at) || is_drive(line, at));
        dollars += *at == '$' && !isdigit((unsigned char)at[1]);
        if (is_other_escape || dollars > 1 || strchr("{}", *at))
            return true;
    }
    return false;
}

/* Code in backquotes says nothing of the words around it. */
static bool is_in_technical_line(scan *scan)
{
    const char *at = scan->at;
    if (at < scan->technical_until)
        return true;
    if (at < scan->prose_until)
        return false;
    const char *start = at;
    while (start > scan->text && !strchr("\n`", start[-1]))
        start--;
    const char *end = at + strcspn(at, "\n`");
    bool is_technical = looks_technical(start, end);
    *(is_technical ? &scan->technical_until : &scan->prose_until) = end;
    return is_technical;
}

/* Whether the n more likely starts a name, as in docs\notes or a\neq b. There a vowel follows it.
 * The listed words start with a vowel too, but they may well start a line. */
static bool starts_name(const char *at)
{
    static const char *const words[] = {"a ",  "an ", "and ", "also ", "or ", "if ",
                                        "it ", "is ", "in ",  "on ",   "ok",  NULL};
    return at[2] && strchr("aeiou", at[2]) && !strchr(",!?", at[-1]) &&
           !starts_with_any(at + 2, words);
}

size_t take_line_break(scan *scan)
{
    size_t size = *scan->at == '\\' ? break_size(scan->at) : 0;
    bool is_second_half = scan->at >= scan->text + 2 && strncmp(scan->at - 2, "\\r", 2) == 0;
    if (!size || !scan->kept.size || is_second_half || is_spoken_of(scan->text, scan->at, size))
        return 0;
    unsigned char before = (unsigned char)scan->kept.data[scan->kept.size - 1];
    unsigned char after = (unsigned char)scan->at[size];
    bool ends_words = isalnum(before) || before & 0x80 || strchr(".,:;!?~%)]'*\"`\n", before);
    bool starts_words = after == ' '
                            ? !isalnum(before)
                            : isalnum(after) || after & 0x80 || strchr("@-*#\\[(\"`>", after);
    bool starts_sentence = isupper(after) || after & 0x80 || break_size(scan->at + size);
    bool ends_sentence = scan->kept.size > 1 && strchr(".!?\n", before) &&
                         !strchr(". ", scan->kept.data[scan->kept.size - 2]);
    bool is_clear = ends_sentence && starts_sentence;
    bool is_likely =
        before == ' ' ? isupper(after) || break_size(scan->at + size) : ends_words && starts_words;
    if (!is_clear && (!is_likely || starts_name(scan->at) || is_in_technical_line(scan)))
        return 0;
    ndfc_buffer_add_text(&scan->kept, "\n");
    return size;
}
