#include "plugins/attention/names.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/words/words.h"

/* Sizes are in bytes, so two Chinese characters count for more than two letters. */
enum {
    END_SIZE = 160,
    SHORTEST_BARE = 4,    /* of a name with nothing to mark it as one */
    SHORTEST_MARKED = 3,  /* of a shortened name before a colon or a comma */
    SHORTEST_GUESSED = 5, /* of a shortened name without one, and of a misspelt name */
};

static bool is_in_nick(int32_t point)
{
    return words_is_letter(point) || (point > 0 && point < 0x80 && strchr("-_[]\\`^{}|", point));
}

static void copy_letters(char letters[NAMES_WORD_SIZE], const char *start, const char *end)
{
    size_t used = 0;
    while (start < end) {
        int32_t point = 0;
        size_t size = words_point(start, &point);
        if (words_is_letter(point) && used + size < NAMES_WORD_SIZE) {
            memcpy(letters + used, start, size);
            used += size;
        }
        start += size;
    }
    letters[used] = '\0';
}

name name_of(const char *shown)
{
    name made = {0};
    char *folded = words_fold_start(shown, sizeof made.whole);
    memcpy(made.whole, folded, ndfc_text_fit(folded, sizeof made.whole - 1));
    copy_letters(made.letters, folded, folded + strlen(folded));
    free(folded);
    return made;
}

static bool is_pause(const char *at)
{
    at += strspn(at, " ");
    return (*at == ':' && at[1] != '/') || *at == ',' || *at == '>';
}

static void read_head(ends *ends, const char *text)
{
    char *folded = words_fold_start(text, END_SIZE);
    const char *start = folded + strspn(folded, " \t\r\n");
    ends->has_at = *start == '@' && start[1] && start[1] != ' ';
    ends->head = ndfc_strdup(start + ends->has_at);
    free(folded);

    const char *end = ends->head;
    for (int32_t point = 0; is_in_nick(words_point_at(end));)
        end += words_point(end, &point);
    copy_letters(ends->first, ends->head, end);
    ends->has_pause = is_pause(end);
}

static void read_tail(ends *ends, const char *text)
{
    size_t size = strlen(text);
    char *tail =
        ndfc_text_fold(text + (size > END_SIZE ? ndfc_text_fit(text, size - END_SIZE) : 0));
    const char *end = tail + strlen(tail);
    while (end > tail && !words_is_letter(words_point_before(tail, end)))
        end = words_step_back(tail, end);
    const char *start = end;
    while (is_in_nick(words_point_before(tail, start)))
        start = words_step_back(tail, start);
    copy_letters(ends->last, start, end);
    tail[end - tail] = '\0';
    ends->tail = tail;
}

ends ends_of(const char *text)
{
    ends made = {0};
    read_head(&made, text);
    read_tail(&made, text);
    return made;
}

void ends_clear(ends *ends)
{
    free(ends->head);
    free(ends->tail);
}

/* One letter is wrong, missing or extra, or two have changed places. */
static bool is_slip(const char *word, const char *letters)
{
    while (*word && *word == *letters) {
        word++;
        letters++;
    }
    if (!*word || !*letters)
        return strlen(word) + strlen(letters) <= 1;
    bool are_swapped = word[0] == letters[1] && word[1] == letters[0];
    return !strcmp(word + 1, letters + 1) || !strcmp(word, letters + 1) ||
           !strcmp(word + 1, letters) || (are_swapped && !strcmp(word + 2, letters + 2));
}

/* The whole name, which may hold spaces, or in Chinese run on into the sentence. */
static naming match_whole(const ends *ends, const char *whole)
{
    size_t size = strlen(whole);
    if (!size || strncmp(ends->head, whole, size) != 0 ||
        !words_is_boundary(ends->head, ends->head + size))
        return NAMING_NONE;
    const char *after = ends->head + size;
    if (is_pause(after) || (ends->has_at && !is_in_nick(words_point_at(after))))
        return NAMING_SURE;
    bool runs_on = *after == '\'' || *after == '_' || *after == '-';
    return size >= SHORTEST_BARE && !runs_on ? NAMING_LIKELY : NAMING_NONE;
}

static bool starts_like(const ends *ends, const char *letters)
{
    size_t size = strlen(ends->first);
    bool is_short_for = strncmp(letters, ends->first, size) == 0;
    if (is_short_for && size >= (ends->has_pause ? SHORTEST_MARKED : SHORTEST_GUESSED))
        return true;
    bool lacks_only_digits = is_short_for && !letters[size + strspn(letters + size, "0123456789")];
    if (lacks_only_digits && size >= SHORTEST_MARKED &&
        words_is_spaced_letter(words_point_at(letters)))
        return true;
    return size >= SHORTEST_GUESSED && strlen(letters) >= SHORTEST_GUESSED &&
           is_slip(ends->first, letters);
}

static bool ends_with(const ends *ends, const name *name)
{
    size_t size = strlen(name->whole);
    size_t tail_size = strlen(ends->tail);
    if (ndfc_text_length(name->letters) >= SHORTEST_MARKED && !strcmp(ends->last, name->letters))
        return true;
    return size >= SHORTEST_BARE && size <= tail_size &&
           strcmp(ends->tail + tail_size - size, name->whole) == 0 &&
           words_is_boundary(ends->tail, ends->tail + tail_size - size);
}

naming names_match(const ends *ends, const name *name)
{
    naming whole = match_whole(ends, name->whole);
    if (whole)
        return whole;
    if (*name->letters && ends->has_pause && strcmp(ends->first, name->letters) == 0)
        return NAMING_SURE;
    return starts_like(ends, name->letters) || ends_with(ends, name) ? NAMING_LIKELY : NAMING_NONE;
}

static bool is_unspaced_letter(int32_t point)
{
    return words_is_letter(point) && !words_is_spaced_letter(point);
}

/* Whether the first word stands apart in the name, as 老李 does in 老李(请假中). */
static bool is_part_of(const char *first, const char *whole)
{
    const char *at = ndfc_text_length(first) > 1 ? strstr(whole, first) : NULL;
    return at && !is_unspaced_letter(words_point_before(whole, at)) &&
           !is_unspaced_letter(words_point_at(at + strlen(first)));
}

naming names_match_person(const ends *ends, const name *name)
{
    naming found = names_match(ends, name);
    if (found == NAMING_SURE || !is_unspaced_letter(words_point_at(ends->first)))
        return found;
    bool is_named = match_whole(ends, name->whole) || is_part_of(ends->first, name->whole) ||
                    ends_with(ends, name);
    return is_named ? NAMING_LIKELY : NAMING_NONE;
}
