#include "plugins/memory/digest.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "plugins/memory/catalog.h"
#include "plugins/memory/line.h"
#include "plugins/words/words.h"

/* A hit is left out if it has less than this share of the best score of its kind. The kinds are not
 * compared, since a word counts for less in a small collection. */
static const double weakest_shares[DIGEST_KINDS] = {
    [DIGEST_KNOWLEDGE] = 0.4,
    [DIGEST_NOTE] = 0.3,
    [DIGEST_MESSAGE] = 0.15,
};

/* The least relevance that a hit needs. A weak match may be chance, or may be the same thing said
 * in other words. So the first `few` hits need only `for_few`, and the rest need `for_any`. */
typedef struct threshold {
    double for_any;
    double for_few;
    size_t few;
} threshold;

static const threshold question_thresholds[DIGEST_KINDS] = {
    [DIGEST_KNOWLEDGE] = {0.55, 0.2, 3},
    [DIGEST_NOTE] = {0.4, 0.03, 2},
    [DIGEST_MESSAGE] = {0.3, 0.03, 8},
};

static const threshold remark_thresholds[DIGEST_KINDS] = {
    [DIGEST_KNOWLEDGE] = {INFINITY, 0.45, 2},
    [DIGEST_NOTE] = {INFINITY, 0.3, 2},
    [DIGEST_MESSAGE] = {INFINITY, 0.4, 3},
};

/* The share of the token budget that each kind may fill first. What is left over goes to the best
 * remaining hits of any kind. */
static const double first_shares[DIGEST_KINDS] = {
    [DIGEST_KNOWLEDGE] = 0.4,
    [DIGEST_NOTE] = 0.2,
    [DIGEST_MESSAGE] = 0.4,
};

/* Costs are in twelfths of a token, by the host's estimate: four letters or one Chinese character
 * make a token. */
enum {
    TOKEN = 12,
    MARK_COST = 3 * TOKEN, /* of the host's mark before the first line */
};

static int64_t cost_of_line(const char *text)
{
    int64_t cost = 3;
    for (; *text; text++)
        cost += (unsigned char)*text < 0x80 ? 3 : 4;
    return cost;
}

typedef struct entry {
    digest_kind kind;
    const char *stream; /* "" for knowledge */
    char day[16];       /* of a message; otherwise "" */
    char *heading;
    char *line;
    char *folded; /* its words alone, to find repeats */
    double time;
    int64_t number; /* its seq, or its part's id */
    bool is_linked;
    bool is_chosen;
} entry;

/* Reading the hits */

static void write_day(char day[static 16], double time)
{
    static const double year_9000 = 2.2e11;
    time_t seconds = (time_t)fmin(fmax(time, 0), year_9000);
    struct tm local = {0};
    localtime_r(&seconds, &local);
    strftime(day, 16, "%F", &local);
}

static void read_message(entry *entry, const digest_order *order, const ndfc_value *message)
{
    char *words = line_words(message, order->query);
    char *speaker = line_speaker(message, ndfc_get_text(order->language, "you"));
    entry->time = ndfc_get_float(message, "time");
    write_day(entry->day, entry->time);
    entry->heading = words_say_take(order->language, entry->is_linked ? "day_elsewhere" : "day",
                                    NDFC_MAP({"day", ndfc_text(entry->day)}));
    entry->line = ndfc_format("- %s: %s", speaker, words);
    entry->folded = ndfc_text_fold(words);
    free(speaker);
    free(words);
}

static void read_note(entry *entry, const digest_order *order, const ndfc_value *note)
{
    char *words = line_flatten(ndfc_get_text(note, "text"));
    char day[16];
    entry->time = ndfc_get_float(note, "time");
    write_day(day, entry->time);
    entry->heading =
        ndfc_strdup(ndfc_get_text(order->language, entry->is_linked ? "notes_elsewhere" : "notes"));
    entry->line = ndfc_format("- %s: %s", day, words);
    entry->folded = ndfc_text_fold(words);
    free(words);
}

static void read_knowledge(entry *entry, const digest_order *order, const ndfc_value *part)
{
    char *path = catalog_path_of(ndfc_get_text(part, "name"));
    char *name = line_flatten(path);
    free(path);
    char *words = line_indent(ndfc_get_text(part, "text"));
    entry->heading =
        words_say_take(order->language, "document", NDFC_MAP({"name", ndfc_text_take(name)}));
    entry->line = ndfc_format("- %s", words);
    entry->folded = ndfc_text_fold(words);
    free(words);
}

static digest_kind kind_of(const ndfc_value *hit)
{
    if (!ndfc_get(hit, "document"))
        return DIGEST_MESSAGE;
    return *ndfc_get_text(hit, "stream_id") ? DIGEST_NOTE : DIGEST_KNOWLEDGE;
}

static entry read_hit(const digest_order *order, const ndfc_value *hit)
{
    const ndfc_value *document = ndfc_get(hit, "document");
    entry entry = {
        .kind = kind_of(hit),
        .stream = ndfc_get_text(hit, "stream_id"),
        .number = document ? ndfc_get_int(document, "id") : ndfc_get_int(hit, "seq"),
    };
    entry.is_linked = *entry.stream && strcmp(entry.stream, order->stream) != 0;
    if (entry.kind == DIGEST_MESSAGE)
        read_message(&entry, order, ndfc_get(hit, "message"));
    else if (entry.kind == DIGEST_NOTE)
        read_note(&entry, order, document);
    else
        read_knowledge(&entry, order, document);
    return entry;
}

static void clear_entry(entry *entry)
{
    free(entry->heading);
    free(entry->line);
    free(entry->folded);
}

/* The folded texts of the turn's own messages. A hit that only repeats one of them is left out. */
static ndfc_value *known_words(const digest_order *order)
{
    ndfc_value *known = NDFC_LIST(ndfc_text(""));
    for (size_t i = 0; i < ndfc_count(order->unreads); i++) {
        char *words = line_words(ndfc_at(order->unreads, i), order->query);
        ndfc_push_take(known, ndfc_text_take(ndfc_text_fold(words)));
        free(words);
    }
    return known;
}

static bool is_relevant_enough(const threshold *threshold, const ndfc_value *hit, size_t taken)
{
    return ndfc_get_float(hit, "relevance") >=
           (taken < threshold->few ? threshold->for_few : threshold->for_any);
}

double digest_least_relevance(bool is_remark)
{
    static const double rounding = 0.005; /* the host rounds a relevance after it has chosen */
    const threshold *thresholds = is_remark ? remark_thresholds : question_thresholds;
    double least = INFINITY;
    for (digest_kind kind = 0; kind < DIGEST_KINDS; kind++)
        least = fmin(least, thresholds[kind].for_few);
    return least - rounding;
}

/* Fills `entries` with the hits that are neither weak nor repeats, and returns how many. */
static size_t read_hits(const digest_order *order, const ndfc_value *hits, entry *entries)
{
    ndfc_value *known = known_words(order);
    const threshold *thresholds = order->is_remark ? remark_thresholds : question_thresholds;
    double best[DIGEST_KINDS] = {0};
    size_t taken[DIGEST_KINDS] = {0};
    size_t count = 0;
    for (size_t i = 0; i < ndfc_count(hits); i++) {
        const ndfc_value *hit = ndfc_at(hits, i);
        digest_kind kind = kind_of(hit);
        double score = ndfc_get_float(hit, "score");
        if (score < weakest_shares[kind] * best[kind] ||
            !is_relevant_enough(&thresholds[kind], hit, taken[kind]))
            continue;
        entry entry = read_hit(order, hit);
        if (ndfc_holds_text(known, entry.folded)) {
            clear_entry(&entry);
            continue;
        }
        best[kind] = fmax(best[kind], score);
        taken[kind]++;
        ndfc_push_take(known, ndfc_text(entry.folded));
        entries[count++] = entry;
    }
    ndfc_free(known);
    return count;
}

/* Choosing */

static bool share_heading(const entry *left, const entry *right)
{
    return left->kind == right->kind && strcmp(left->stream, right->stream) == 0 &&
           strcmp(left->heading, right->heading) == 0;
}

/* Takes the best entries of a kind, or with DIGEST_KINDS of any, that fit. Returns their cost. */
static int64_t choose(entry *entries, size_t count, digest_kind kind, int64_t room)
{
    int64_t spent = 0;
    for (entry *each = entries; each != entries + count; each++) {
        if (each->is_chosen || (kind != DIGEST_KINDS && each->kind != kind))
            continue;
        bool has_heading = false;
        for (size_t i = 0; i < count && !has_heading; i++)
            has_heading = entries[i].is_chosen && share_heading(&entries[i], each);
        int64_t cost = cost_of_line(each->line) + (has_heading ? 0 : cost_of_line(each->heading));
        each->is_chosen = spent + cost <= room;
        spent += each->is_chosen ? cost : 0;
    }
    return spent;
}

/* A kind that has the budget to itself takes it in one go, so that no short and weak line gets in
 * ahead of a longer and better one. */
static int64_t choose_all(entry *entries, size_t count, int64_t room)
{
    bool is_mixed = false;
    for (size_t i = 0; i < count; i++)
        is_mixed |= entries[i].kind != entries[0].kind;
    int64_t spent = 0;
    for (digest_kind kind = 0; is_mixed && kind < DIGEST_KINDS; kind++)
        spent += choose(entries, count, kind, (int64_t)(first_shares[kind] * (double)room));
    return spent + choose(entries, count, DIGEST_KINDS, room - spent);
}

/* Writing */

static int compare_numbers(double left, double right)
{
    return (left > right) - (left < right);
}

static int compare_entries(const void *left_entry, const void *right_entry)
{
    const entry *left = left_entry;
    const entry *right = right_entry;
    const int orders[] = {
        compare_numbers(left->kind, right->kind),
        strcmp(left->day, right->day),
        strcmp(left->heading, right->heading),
        strcmp(left->stream, right->stream),
        compare_numbers(left->time, right->time),
        compare_numbers((double)left->number, (double)right->number),
    };
    for (size_t i = 0; i < NDFC_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

digest digest_write(const digest_order *order, const ndfc_value *hits)
{
    entry *entries = ndfc_resize(NULL, ndfc_count(hits) + 1, sizeof *entries);
    size_t count = read_hits(order, hits, entries);
    const char *title = ndfc_get_text(order->language, "title");
    int64_t title_cost = MARK_COST + cost_of_line(title);
    int64_t spent = choose_all(entries, count, (order->max_tokens * TOKEN) - title_cost);
    qsort(entries, count, sizeof *entries, compare_entries);

    digest digest = {.tokens = spent ? (title_cost + spent + TOKEN - 1) / TOKEN : 0};
    ndfc_buffer text = {0};
    const entry *last = NULL;
    for (const entry *each = entries; each != entries + count; each++) {
        if (!each->is_chosen)
            continue;
        if (!last)
            ndfc_buffer_add_text(&text, title);
        if (!last || !share_heading(last, each))
            ndfc_buffer_join(&text, "\n", each->heading);
        ndfc_buffer_join(&text, "\n", each->line);
        digest.counts[each->kind]++;
        digest.linked += each->is_linked;
        last = each;
    }
    digest.text = ndfc_buffer_finish(&text);
    for (size_t i = 0; i < count; i++)
        clear_entry(&entries[i]);
    free(entries);
    return digest;
}

char *digest_describe(const digest *digest)
{
    static const char *const names[DIGEST_KINDS][2] = {
        [DIGEST_KNOWLEDGE] = {"piece of knowledge", "pieces of knowledge"},
        [DIGEST_NOTE] = {"note", "notes"},
        [DIGEST_MESSAGE] = {"line", "lines"},
    };
    ndfc_buffer text = {0};
    for (size_t kind = DIGEST_KINDS; kind-- > 0;)
        if (digest->counts[kind])
            ndfc_buffer_printf(&text, "%zu %s, ", digest->counts[kind],
                               names[kind][digest->counts[kind] != 1]);
    if (digest->linked)
        ndfc_buffer_printf(&text, "%zu of them from linked chats, ", digest->linked);
    ndfc_buffer_printf(&text, "about %" PRId64 " tokens", digest->tokens);
    return ndfc_buffer_finish(&text);
}
