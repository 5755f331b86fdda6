#include "search/dates.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MOST_PIECES = 1024
};

/* What a word or a character can be in a date. A pattern is a row of these letters. */
enum {
    NUMBER = 'n',
    YEAR = 'y',
    MONTH_NAME = 'M',
    DOUBTFUL_NAME = 'm', /* "may" or a short form, which needs a number beside it */
    MONTH_SIGN = 's',    /* 月 */
    OTHER = '-',
};

typedef struct pieces {
    char kinds[MOST_PIECES + 1];
    int values[MOST_PIECES];
    size_t count;
    bool is_in_numeral;
} pieces;

static int place_in(const char *const *words, int count, const char *word, size_t size)
{
    for (int i = 0; i < count; i++)
        if (strlen(words[i]) >= size && memcmp(words[i], word, size) == 0)
            return i + 1;
    return 0;
}

static bool is(const char *word, size_t size, const char *wanted)
{
    return strlen(wanted) == size && memcmp(word, wanted, size) == 0;
}

static char read_number(const char *word, size_t size, int *value)
{
    static const char *const endings[] = {"st", "nd", "rd", "th"};
    size_t digits = 0;
    for (*value = 0; digits < size && digits < 4 && word[digits] >= '0' && word[digits] <= '9';)
        *value = (10 * *value) + (word[digits++] - '0');
    if (digits == 4 && size == 4)
        return *value >= 1970 && *value < 2106 ? YEAR : OTHER;
    bool ends = size == digits ||
                (size == digits + 2 && place_in(endings, NDFC_COUNT(endings), word + digits, 2));
    return *value && digits <= 2 && ends ? NUMBER : OTHER;
}

static char read_word(const char *word, size_t size, int *value)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    if (is(word, size, "月"))
        return MONTH_SIGN;
    *value = size >= 3 ? place_in(months, NDFC_COUNT(months), word, size) : 0;
    if (!*value)
        return read_number(word, size, value);
    if (size == 3 || is(word, size, "sept"))
        return DOUBTFUL_NAME;
    return is(word, size, months[*value - 1]) ? MONTH_NAME : OTHER;
}

static void add_piece(void *context, term found, const char *word, size_t size)
{
    static const char *const numerals[] = {"一", "二", "三", "四", "五",
                                           "六", "七", "八", "九", "十"};
    pieces *all = context;
    int value = place_in(numerals, NDFC_COUNT(numerals), word, size);
    bool goes_on = value && all->is_in_numeral && (found & TERM_IS_JOINED);
    all->is_in_numeral = value != 0;
    if (all->count == MOST_PIECES || is(word, size, "of") || is(word, size, "年"))
        return;
    if (goes_on) {
        int *number = &all->values[all->count - 1];
        *number = (value == 10 ? *number * 10 : *number + value) % 1000;
        return;
    }
    all->kinds[all->count] = (char)(value ? NUMBER : read_word(word, size, &value));
    all->values[all->count++] = value;
}

/* Returns how many pieces the date that starts at this one has, or 0. */
static size_t read_date(const pieces *all, size_t at, date *found)
{
    /* The second text says which field each piece fills. */
    static const char *const patterns[][2] = {
        {"ynsn", "ym-d"}, {"yns", "ym-"}, {"nsn", "m-d"}, {"ns", "m-"},   {"ynn", "ymd"},
        {"yn", "ym"},     {"nMy", "dmy"}, {"nmy", "dmy"}, {"Mny", "mdy"}, {"mny", "mdy"},
        {"nM", "dm"},     {"nm", "dm"},   {"Mn", "md"},   {"mn", "md"},   {"My", "my"},
        {"my", "my"},     {"M", "m"},
    };
    for (size_t i = 0; i < NDFC_COUNT(patterns); i++) {
        const char *fields = patterns[i][1];
        if (strncmp(all->kinds + at, patterns[i][0], strlen(fields)) != 0)
            continue;
        const char *year = strchr(fields, 'y');
        const char *day = strchr(fields, 'd');
        const int *values = all->values + at;
        *found = (date){year ? values[year - fields] : 0, values[strchr(fields, 'm') - fields],
                        day ? values[day - fields] : 0};
        if (found->month <= 12 && found->day <= 31)
            return strlen(fields);
    }
    return 0;
}

dates dates_in(splitter *splitter, const char *text, size_t size)
{
    pieces *all = ndfc_alloc(sizeof *all);
    splitter_split(splitter, text, size, add_piece, all);
    dates found = {0};
    for (size_t at = 0; at < all->count && found.count < DATES_MOST;) {
        size_t used = read_date(all, at, &found.items[found.count]);
        found.count += used != 0;
        at += used ? used : 1;
    }
    free(all);
    return found;
}

bool dates_cover(const dates *dates, int64_t day)
{
    time_t time = (time_t)(day * DAY_SECONDS);
    struct tm parts = {0};
    gmtime_r(&time, &parts);
    for (const date *each = dates->items; each < dates->items + dates->count; each++)
        if (each->month == parts.tm_mon + 1 && (!each->day || each->day == parts.tm_mday) &&
            (!each->year || each->year == parts.tm_year + 1900))
            return true;
    return false;
}
