#include "search/dates.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "proto/prefix.h"

enum {
    MOST_PIECES = 1024,
    SMALL_HOURS_SECONDS = 4 * 60 * 60,
};

/* What a word or a character can be in a date. A pattern is a row of these letters. */
enum {
    NUMBER = 'n',
    YEAR = 'y',
    MONTH_NAME = 'M',
    DOUBTFUL_NAME = 'm', /* "may" or a short form, which needs a number beside it */
    MONTH_SIGN = 's',    /* 月 */
    OTHER = '-',
    WORD_START = '<', /* as a role: it makes a word of its own with a 前 or 上 that follows */
};

typedef struct pieces {
    char kinds[MOST_PIECES + 1];
    char roles[MOST_PIECES + 1]; /* in a stretch of time from now: see role_of */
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

/* A digit is a count, and g is the measure word. Any other letter starts the English word. */
static char role_of(const char *word, size_t size)
{
    static const char *const words[][2] = {
        {"yesterday", "y"}, {"昨", "y"},    {"day", "d"},    {"days", "d"}, {"天", "d"},
        {"ago", "a"},       {"前", "a"},    {"before", "b"}, {"last", "l"}, {"上", "l"},
        {"night", "n"},     {"week", "w"},  {"周", "w"},     {"週", "w"},   {"星", "w"},
        {"month", "m"},     {"月", "m"},    {"个", "g"},     {"個", "g"},   {"两", "2"},
        {"two", "2"},       {"three", "3"}, {"four", "4"},   {"five", "5"}, {"six", "6"},
    };
    for (size_t i = 0; i < NDFC_COUNT(words); i++)
        if (is(word, size, words[i][0]))
            return words[i][1][0];
    static const char *const starters[] = {"之", "以", "目", "提", "当", "當", "大", "晚", "早",
                                           "马", "馬", "网", "網", "线", "線", "路", "加"};
    return place_in(starters, NDFC_COUNT(starters), word, size) ? WORD_START : OTHER;
}

static void add_piece(void *context, term found, const char *word, size_t size)
{
    static const char *const numerals[] = {"一", "二", "三", "四", "五",
                                           "六", "七", "八", "九", "十"};
    pieces *all = context;
    int value = place_in(numerals, NDFC_COUNT(numerals), word, size);
    bool goes_on = value && all->is_in_numeral && (found & TERM_IS_JOINED);
    all->is_in_numeral = value != 0;
    if (is(word, size, "of") && all->count >= 2 && all->roles[all->count - 2] == 'l')
        all->roles[all->count - 2] = OTHER; /* "The last week of June" is not last week. */
    if (all->count && all->roles[all->count - 1] == 'l' && (found & TERM_IS_CHARACTER) &&
        !(found & TERM_IS_JOINED))
        all->roles[all->count - 1] = OTHER; /* Nor is 在车上，周末. */
    if (all->count == MOST_PIECES || is(word, size, "of") || is(word, size, "年"))
        return;
    if (goes_on) {
        int *number = &all->values[all->count - 1];
        *number = (value == 10 ? *number * 10 : *number + value) % 1000;
        return;
    }
    all->kinds[all->count] = (char)(value ? NUMBER : read_word(word, size, &value));
    all->roles[all->count] = role_of(word, size);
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

/* How many days back the day is that starts at this piece, or 0. */
static int read_days_back(const pieces *all, size_t at)
{
    const char *roles = all->roles + at;
    if (has_prefix(roles + 1, "da") && all->kinds[at] == NUMBER)
        return all->values[at];
    if (has_prefix(roles + 1, "da") && *roles >= '0' && *roles <= '9')
        return *roles - '0';
    if (has_prefix(roles, "dby") || has_prefix(roles, "ad"))
        return 2;
    return has_prefix(roles, "y") || has_prefix(roles, "ln");
}

/* Days are local, and a week starts on Monday. A day lasts into the small hours of the next. */
static void read_stretch(const pieces *all, size_t at, time_t now, dates *found)
{
    const char *roles = all->roles + at;
    /* 目前天气 and 马上周末 have no date, and 大前天 and 上上周 have another. */
    if (at && strchr("al", *roles) && (roles[-1] == WORD_START || roles[-1] == 'l'))
        return;
    int back = read_days_back(all, at);
    bool is_week = has_prefix(roles, "lw") || has_prefix(roles, "lgw");
    if (!back && !is_week && !has_prefix(roles, "lm") && !has_prefix(roles, "lgm"))
        return;
    struct tm local = {0};
    localtime_r(&now, &local);
    int64_t today = now - ((((local.tm_hour * 60) + local.tm_min) * 60) + local.tm_sec);
    int days = 1;
    if (is_week) {
        days = 7;
        back = days + ((local.tm_wday + 6) % 7);
    } else if (!back) {
        back = local.tm_mday;
        time_t last_noon = today - ((int64_t)back * DAY_SECONDS) + (DAY_SECONDS / 2);
        days = localtime_r(&last_noon, &local) ? local.tm_mday : 1;
        back += days - 1;
    }
    found->since = today - ((int64_t)back * DAY_SECONDS);
    found->until = found->since + ((int64_t)days * DAY_SECONDS) + SMALL_HOURS_SECONDS;
}

dates dates_in(splitter *splitter, const char *text, size_t size, int64_t now)
{
    pieces *all = ndfc_alloc(sizeof *all);
    splitter_split(splitter, text, size, add_piece, all);
    dates found = {0};
    for (size_t at = 0; at < all->count && found.count < DATES_MOST;) {
        size_t used = read_date(all, at, &found.items[found.count]);
        found.count += used != 0;
        at += used ? used : 1;
    }
    for (size_t at = 0; at < all->count && !found.until; at++)
        read_stretch(all, at, (time_t)now, &found);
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
