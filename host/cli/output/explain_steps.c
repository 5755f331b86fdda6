#include "cli/output/explain_steps.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "cli/output/content.h"
#include "cli/output/explain.h"

enum {
    VALUE_COLUMNS = 160,
    PROMPT_INDENT = 14
};

typedef struct step_phrase {
    const char *field, *value, *words;
} step_phrase;

static const step_phrase refusals[] = {
    {"refusal", "unclear", " (the provider calls the request bad)"},
    {"refusal", "picture", " (the provider refuses a picture)"},
    {"refusal", "content", " (the provider refuses the content)"},
    {0},
};

static const step_phrase cuts[] = {
    {"cut", "length", ", cut short by the token limit"},
    {"cut", "filter", ", cut short by the provider's filter"},
    {0},
};

/* Adds a value to a sentence: text in quotes, anything else as JSON. */
static void add_value(ndfc_buffer *sentence, const ndfc_value *value, bool full)
{
    bool is_text = ndfc_type_of(value) == NDFC_TYPE_TEXT;
    char *whole =
        is_text ? ndfc_strdup(ndfc_as_text(value)) : ndfc_json_write(value, NDFC_JSON_COMPACT);
    char *shown = full ? ndfc_strdup(whole) : display_excerpt(whole, VALUE_COLUMNS);
    ndfc_buffer_printf(sentence, is_text ? "\"%s\"" : "%s", shown);
    free(shown);
    free(whole);
}

static display_word duration(const ndfc_value *step)
{
    return display_span(ndfc_get_float(step, "us") / 1e6);
}

static void add_change(ndfc_buffer *sentence, const char *field, const ndfc_value *value, bool full)
{
    if (sentence->size)
        ndfc_buffer_add_text(sentence, "; ");
    if (strcmp(field, "proceed") == 0) {
        ndfc_buffer_add_text(sentence, ndfc_as_bool(value) ? "said yes" : "said no");
    } else if (strcmp(field, "ignore") == 0 && ndfc_as_bool(value)) {
        ndfc_buffer_add_text(sentence, "ignored the message");
    } else if (strcmp(field, "unanswered") == 0 && ndfc_as_bool(value)) {
        ndfc_buffer_add_text(sentence, "left it unanswered");
    } else if (!full && strcmp(field, "attachments") == 0) {
        ndfc_value *reply = NDFC_MAP({field, ndfc_share(value)});
        char *words = content_words(reply);
        ndfc_buffer_printf(sentence, "attached %s", *words ? words : "nothing");
        free(words);
        ndfc_free(reply);
    } else if (!full && strcmp(field, "parts") == 0) {
        ndfc_buffer_printf(sentence, "split the reply into %zu", ndfc_count(value));
    } else if (!full && strcmp(field, "values") == 0 && *ndfc_get_text(value, "extra")) {
        /* Plugins append to `extra`, so truncating it would hide what this plugin added. */
        char *extra = display_excerpt(ndfc_get_text(value, "extra"), SIZE_MAX);
        ndfc_buffer_printf(sentence, "set values, with extra \"%s\"", extra);
        free(extra);
    } else {
        ndfc_buffer_printf(sentence, "set %s to ", field);
        add_value(sentence, value, full);
    }
}

static void add_lines(ndfc_buffer *sentence, const char *verb, const char *lines, const char *where,
                      const ndfc_value *change)
{
    char *trimmed = ndfc_text_trim(lines);
    char *excerpt = display_excerpt(trimmed, SIZE_MAX);
    free(trimmed);
    if (*excerpt)
        ndfc_buffer_printf(sentence, "%s%s \"%s\" %s %s", sentence->size ? "; " : "", verb, excerpt,
                           where, ndfc_get_text(change, "part"));
    free(excerpt);
}

/* Whether the step's `changes` say what this field of its `set` did. */
static bool is_in_changes(const ndfc_value *step, const char *field)
{
    return ndfc_has(step, "changes") &&
           (strcmp(field, "values") == 0 || strcmp(field, "template") == 0);
}

static void explain_handler(const ndfc_value *step, bool full)
{
    const ndfc_value *set = ndfc_get(step, "set");
    const char *failure = ndfc_get_text(step, "failure");
    const char *note = ndfc_get_text(step, "note");
    const char *reason = ndfc_get_text(set, "reason");

    ndfc_buffer sentence = {0};
    if (*failure)
        ndfc_buffer_printf(&sentence, "failed: %s", failure);
    for (size_t i = 0; !full && i < ndfc_count(ndfc_get(step, "changes")); i++) {
        const ndfc_value *change = ndfc_at(ndfc_get(step, "changes"), i);
        add_lines(&sentence, "removed", ndfc_get_text(change, "removed"), "from", change);
        add_lines(&sentence, "added", ndfc_get_text(change, "added"), "to", change);
    }
    for (size_t i = 0; i < ndfc_count(set); i++) {
        const char *field = ndfc_key_at(set, i);
        if (strcmp(field, "reason") != 0 && (full || !is_in_changes(step, field)))
            add_change(&sentence, field, ndfc_at(set, i), full);
    }
    if (!sentence.size && ndfc_is(step, "decision", "stop"))
        ndfc_buffer_add_text(&sentence, "let nothing run after it");
    if (!sentence.size && (full || *note || *reason))
        ndfc_buffer_add_text(&sentence, *note || *reason ? "noted" : "passed");
    ndfc_buffer_join(&sentence, ": ", reason);
    if (!strstr(reason, note))
        ndfc_buffer_join(&sentence, *reason ? "; " : ": ", note);

    if (sentence.size)
        explain_line(*failure ? STYLE_BAD : STYLE_PLAIN, ndfc_get_text(step, "plugin"),
                     "%s (%s, %s)", sentence.data, ndfc_get_text(step, "event"),
                     duration(step).text);
    free(sentence.data);
}

static void print_prompt_text(const char *text)
{
    printf("%*s", PROMPT_INDENT, "");
    display_paragraph(stdout, STYLE_PLAIN, PROMPT_INDENT, text);
}

static void print_prompt_message(const ndfc_value *message)
{
    const ndfc_value *content = ndfc_get(message, "content");
    const ndfc_value *calls = ndfc_get(message, "tool_calls");
    explain_line(STYLE_STRONG, "", "[%s]", ndfc_get_text(message, "role"));
    if (ndfc_size(content) > 0)
        print_prompt_text(ndfc_as_text(content));
    for (size_t i = 0; i < ndfc_count(content); i++) {
        const ndfc_value *part = ndfc_at(content, i);
        print_prompt_text(ndfc_has(part, "text") ? ndfc_get_text(part, "text") : "[image]");
    }
    for (size_t i = 0; i < ndfc_count(calls); i++) {
        const ndfc_value *function = ndfc_get(ndfc_at(calls, i), "function");
        char *line = ndfc_format("%s(%s)", ndfc_get_text(function, "name"),
                                 ndfc_get_text(function, "arguments"));
        print_prompt_text(line);
        free(line);
    }
}

static void print_prompt(const ndfc_value *prompt)
{
    if (prompt)
        explain_line(STYLE_PLAIN, "prompt", "%s",
                     display_count((int64_t)ndfc_count(prompt), "message", "messages").text);
    for (size_t i = 0; i < ndfc_count(prompt); i++)
        print_prompt_message(ndfc_at(prompt, i));
}

static void add_answer(ndfc_buffer *sentence, const ndfc_value *step, bool full)
{
    const ndfc_value *calls = ndfc_get(step, "calls");
    bool wrote = *ndfc_get_text(step, "text");
    if (wrote) {
        ndfc_buffer_add_text(sentence, "wrote ");
        add_value(sentence, ndfc_get(step, "text"), full);
    }
    for (size_t i = 0; i < ndfc_count(calls); i++) {
        const char *first = wrote ? " and called " : "called ";
        const ndfc_value *call = ndfc_at(calls, i);
        ndfc_buffer_printf(sentence, "%s%s", i ? ", " : first, ndfc_get_text(call, "name"));
        if (ndfc_count(ndfc_get(call, "args")) > 0) {
            ndfc_buffer_add_text(sentence, " ");
            add_value(sentence, ndfc_get(call, "args"), full);
        }
    }
    if (!wrote && ndfc_count(calls) == 0)
        ndfc_buffer_add_text(sentence, "gave an empty answer");
}

static void add_count(ndfc_buffer *cost, int64_t count, const char *one, const char *many)
{
    ndfc_buffer_join(cost, ", ", display_count(count, one, many).text);
}

/* `spent` is a step, or an item of its bill. */
static void add_spent(ndfc_buffer *cost, const ndfc_value *spent)
{
    const ndfc_value *usage = ndfc_get(spent, "usage");
    if (ndfc_get_int(usage, "total_tokens") > 0) {
        add_count(cost, ndfc_get_int(usage, "prompt_tokens"), "token in", "tokens in");
        add_count(cost, ndfc_get_int(usage, "completion_tokens"), "out", "out");
    }
    if (ndfc_get_int(usage, "cached_tokens") > 0)
        add_count(cost, ndfc_get_int(usage, "cached_tokens"), "cached", "cached");
    if (ndfc_get_bool(spent, "estimated"))
        ndfc_buffer_add_text(cost, " by estimate");
    if (ndfc_get(spent, "cost"))
        ndfc_buffer_printf(cost, ", cost %s", display_money(ndfc_get_float(spent, "cost")).text);
}

static char *describe_cost(const ndfc_value *step, bool full)
{
    const ndfc_value *bill = ndfc_get(step, "spent");
    ndfc_buffer cost = {0};
    if (full)
        ndfc_buffer_join(&cost, ", ", ndfc_get_text(step, "name"));
    ndfc_buffer_join(&cost, ", ", ndfc_get_text(step, "model"));
    ndfc_buffer_join(&cost, ", ", duration(step).text);
    if (!bill)
        add_spent(&cost, step);
    for (size_t i = 0; i < ndfc_count(bill); i++) {
        ndfc_buffer_printf(&cost, "; [model.%s]", ndfc_get_text(ndfc_at(bill, i), "task"));
        add_spent(&cost, ndfc_at(bill, i));
    }
    return ndfc_buffer_finish(&cost);
}

/* Adds the words of each row whose field has that value in the step. */
static void add_phrases(ndfc_buffer *sentence, const ndfc_value *step, const step_phrase *phrases)
{
    for (; phrases->field; phrases++)
        if (ndfc_is(step, phrases->field, phrases->value))
            ndfc_buffer_add_text(sentence, phrases->words);
}

static void explain_model(const ndfc_value *step, bool full)
{
    print_prompt(ndfc_get(step, "prompt"));
    const char *error = ndfc_get_text(step, "error");
    ndfc_buffer sentence = {0};
    if (ndfc_is(step, "kind", "complete") && ndfc_is(step, "name", "speech"))
        ndfc_buffer_add_text(&sentence, "asked to transcribe a voice message, ");
    else if (ndfc_is(step, "kind", "complete"))
        ndfc_buffer_add_text(&sentence, ndfc_is(step, "name", "vision") ? "asked about an image, "
                                                                        : "asked by a plugin, ");
    if (ndfc_is(step, "kind", "try"))
        ndfc_buffer_add_text(&sentence, "asked in order to find what the provider refuses, ");
    if (*error) {
        ndfc_buffer_add_text(&sentence, "failed");
        add_phrases(&sentence, step, refusals);
        ndfc_buffer_printf(&sentence, ": %s", error);
    } else {
        add_answer(&sentence, step, full);
        add_phrases(&sentence, step, cuts);
    }
    if (ndfc_has(step, "written")) {
        ndfc_buffer_add_text(&sentence, "; before the host cleaned it, the text was ");
        add_value(&sentence, ndfc_get(step, "written"), full);
    }

    char *cost = describe_cost(step, full);
    explain_line(*error ? STYLE_BAD : STYLE_PLAIN, "model", "%s (%s)", sentence.data, cost);
    free(cost);
    free(sentence.data);
}

static void explain_tool(const ndfc_value *step, bool full)
{
    bool duplicate = ndfc_is(step, "result_kind", "duplicate");
    ndfc_buffer sentence = {0};
    ndfc_buffer_add_text(&sentence, ndfc_get_text(step, "name"));
    if (full) {
        ndfc_buffer_add_text(&sentence, " ");
        add_value(&sentence, ndfc_get(step, "args"), full);
    }
    if (duplicate) {
        ndfc_buffer_add_text(&sentence, " was a duplicate, and not run");
    } else if (ndfc_get(step, "result")) {
        ndfc_buffer_add_text(&sentence, " gave ");
        add_value(&sentence, ndfc_get(step, "result"), full);
    }
    explain_line(STYLE_PLAIN, "tool", "%s (%s)", sentence.data, duration(step).text);
    free(sentence.data);
}

void explain_step(const ndfc_value *step, bool full)
{
    if (ndfc_is(step, "kind", "handler"))
        explain_handler(step, full);
    else if (ndfc_is(step, "kind", "model") || ndfc_is(step, "kind", "complete") ||
             ndfc_is(step, "kind", "try"))
        explain_model(step, full);
    else if (ndfc_is(step, "kind", "tool"))
        explain_tool(step, full);
    else if (ndfc_is(step, "kind", "note"))
        explain_line(STYLE_PLAIN, "host", "%s", ndfc_get_text(step, "text"));
    else if (ndfc_is(step, "kind", "phase") && full)
        explain_line(STYLE_FAINT, "phase", "%s to %s", ndfc_get_text(step, "from"),
                     ndfc_get_text(step, "to"));
}
