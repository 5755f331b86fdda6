#include "cli/output/display.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include <ndfc/json.h>
#include <ndfc/text.h>
#include <utf8proc.h>

#include "cli/output/content.h"

enum {
    USUAL_COLUMNS = 80,
    LEAST_ROOM = 20, /* with less than this beside the indent, the terminal breaks the lines */
    TAB_COLUMNS = 8,
    NAME_COLUMNS = 32,
};

static const char *const style_codes[] = {
    [STYLE_STRONG] = "1",   [STYLE_FAINT] = "2", [STYLE_GOOD] = "32",
    [STYLE_WARNING] = "33", [STYLE_BAD] = "31",  [STYLE_BOT] = "1;36",
};

/* Reads one code point and returns its size. A stray byte reads as U+FFFD. */
static size_t next_point(const char *text, int32_t *point)
{
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text, -1, point);
    if (size > 0)
        return (size_t)size;
    *point = 0xFFFD;
    return 1;
}

static bool is_control(int32_t point)
{
    if (point == '\n' || point == '\t')
        return false;
    return utf8proc_category(point) == UTF8PROC_CATEGORY_CC ||
           (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
}

static size_t point_width(int32_t point)
{
    return point == '\t' ? TAB_COLUMNS : (size_t)utf8proc_charwidth(point);
}

char *display_safe(const char *text)
{
    ndfc_buffer safe = {0};
    while (*text) {
        int32_t point = 0;
        text += next_point(text, &point);
        uint8_t bytes[4];
        if (point == '\r' && *text == '\n')
            continue;
        if (is_control(point))
            ndfc_buffer_printf(&safe, "\\u%04x", (unsigned)point);
        else
            ndfc_buffer_add(&safe, bytes, (size_t)utf8proc_encode_char(point, bytes));
    }
    return ndfc_buffer_finish(&safe);
}

size_t display_width(const char *text)
{
    size_t width = 0;
    while (*text) {
        int32_t point = 0;
        text += next_point(text, &point);
        width += point_width(point);
    }
    return width;
}

size_t display_columns(FILE *out)
{
    struct winsize size;
    if (ioctl(fileno(out), TIOCGWINSZ, &size) != 0)
        return SIZE_MAX;
    return size.ws_col ? size.ws_col : USUAL_COLUMNS;
}

/* The size of the longest start of the first line that fits in `columns`. With `whole_words`, it
 * ends at a space or before a wide character, if there is one. */
static size_t fit_line(const char *text, size_t columns, bool whole_words)
{
    size_t size = 0;
    size_t last_gap = 0;
    size_t width = 0;
    while (text[size] && text[size] != '\n') {
        int32_t point = 0;
        size_t point_size = next_point(text + size, &point);
        bool wide_letter =
            point_width(point) == 2 && utf8proc_category(point) == UTF8PROC_CATEGORY_LO;
        if (point == ' ' || wide_letter)
            last_gap = size;
        width += point_width(point);
        if (width > columns)
            return whole_words && last_gap ? last_gap : size;
        size += point_size;
    }
    return size;
}

char *display_excerpt(const char *text, size_t columns)
{
    char *line = display_safe(text);
    for (char *gap = strpbrk(line, "\n\t"); gap; gap = strpbrk(gap, "\n\t"))
        *gap = ' ';
    if (!line[fit_line(line, columns, false)])
        return line;
    char *cut = ndfc_format("%.*s…", (int)fit_line(line, columns ? columns - 1 : 0, false), line);
    free(line);
    return cut;
}

static bool shows_styles(FILE *out)
{
    const char *refused = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return !(refused && *refused) && terminal && strcmp(terminal, "dumb") != 0 &&
           isatty(fileno(out));
}

void display_print(FILE *out, display_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = ndfc_vformat(format, arguments);
    va_end(arguments);
    char *safe = display_safe(text);
    if (style != STYLE_PLAIN && shows_styles(out))
        fprintf(out, "\033[%sm%s\033[0m", style_codes[style], safe);
    else
        fputs(safe, out);
    free(safe);
    free(text);
}

void display_paragraph(FILE *out, display_style style, size_t indent, const char *text)
{
    size_t columns = display_columns(out);
    size_t room = columns > indent + LEAST_ROOM ? columns - indent - 1 : SIZE_MAX;
    char *safe = display_safe(text);
    for (const char *line = safe;;) {
        size_t size = fit_line(line, room, true);
        display_print(out, style, "%.*s", (int)size, line);
        fputc('\n', out);
        line += size + (line[size] == '\n' || line[size] == ' ');
        if (!*line)
            break;
        if (*line != '\n')
            fprintf(out, "%*s", (int)indent, "");
    }
    free(safe);
}

const char *display_sender(const ndfc_value *message)
{
    const char *name = ndfc_get_text(message, "sender_name");
    return *name ? name : ndfc_get_text(message, "sender_id");
}

void display_said(display_style style, size_t indent, const ndfc_value *message)
{
    if (!message)
        return;
    char *text = content_words(message);
    char *name = display_excerpt(display_sender(message), NAME_COLUMNS);
    display_print(stdout, style, "%*s%s: ", (int)indent, "", name);
    display_paragraph(stdout, style == STYLE_FAINT ? style : STYLE_PLAIN,
                      indent + display_width(name) + 2, text);
    free(name);
    free(text);
}

/* A control character can occur only inside a JSON string, where the escape \u001b means the
 * same. */
static void print_json(const ndfc_value *value, ndfc_json_style style)
{
    char *json = ndfc_json_write(value, style);
    display_print(stdout, STYLE_PLAIN, "%s\n", json);
    free(json);
}

void display_json(const ndfc_value *value)
{
    print_json(value, NDFC_JSON_PRETTY);
}

void display_json_line(const ndfc_value *value)
{
    print_json(value, NDFC_JSON_COMPACT);
}

display_word display_time(double unix_seconds)
{
    display_word word = {"?"};
    time_t now = time(NULL);
    time_t moment = unix_seconds > 0 && unix_seconds < 1e12 ? (time_t)unix_seconds : 0;
    struct tm today;
    struct tm then;
    if (!localtime_r(&now, &today) || !localtime_r(&moment, &then))
        return word;
    bool same_day = then.tm_year == today.tm_year && then.tm_yday == today.tm_yday;
    strftime(word.text, sizeof word.text, same_day ? "%T" : "%F %T", &then);
    return word;
}

display_word display_span(double seconds)
{
    static const struct {
        double seconds;
        double until;
        const char *name;
    } units[] = {{0.001, 1, "ms"},
                 {1, 120, "s"},
                 {60, 7200, "min"},
                 {3600, 172800, "h"},
                 {86400, 0, "days"}};

    size_t unit = 0;
    while (unit + 1 < NDFC_COUNT(units) && seconds >= units[unit].until)
        unit++;
    double amount = seconds / units[unit].seconds;
    display_word word;
    snprintf(word.text, sizeof word.text, amount < 10 ? "%.2g %s" : "%.0f %s", amount,
             units[unit].name);
    return word;
}

/* A small amount keeps three digits, so that it never reads as nothing. */
display_word display_money(double amount)
{
    int decimals = amount > 0 && amount < 1 ? 2 - (int)floor(log10(amount)) : 2;
    display_word word;
    snprintf(word.text, sizeof word.text, "%.*f", decimals, amount);
    return word;
}

display_word display_size(size_t bytes)
{
    if (bytes < 1024)
        return display_count((int64_t)bytes, "byte", "bytes");
    bool is_small = bytes < (size_t)1024 * 1024;
    display_word word;
    snprintf(word.text, sizeof word.text, is_small ? "%.0f KiB" : "%.1f MiB",
             (double)bytes / (is_small ? 1024 : 1024 * 1024));
    return word;
}

display_word display_count(int64_t count, const char *one, const char *many)
{
    char digits[24];
    int size = snprintf(digits, sizeof digits, "%" PRId64, count);
    display_word word;
    size_t used = 0;
    for (int i = 0; i < size; i++) {
        if (count > 0 && i > 0 && (size - i) % 3 == 0)
            word.text[used++] = ',';
        word.text[used++] = digits[i];
    }
    snprintf(word.text + used, sizeof word.text - used, "%s%s", *many ? " " : "",
             count == 1 ? one : many);
    return word;
}
