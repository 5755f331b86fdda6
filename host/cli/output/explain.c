#include "cli/output/explain.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "chat/conversation/trace.h"
#include "cli/output/content.h"
#include "cli/output/explain_steps.h"

enum {
    INDENT = 2,
    LABEL_COLUMNS = 10
};

typedef struct wording {
    const char *name;
    const char *words;
    display_style style;
} wording;

static const wording outcomes[] = {
    {"replied", "Replied", STYLE_GOOD},
    {"drafted", "No reply yet: it is held as a draft", STYLE_WARNING},
    {"dropped", "No reply: what was written was dropped", STYLE_WARNING},
    {"passed", "No reply: the model chose to pass", STYLE_STRONG},
    {"stopped", "No reply: the conversation was stopped", STYLE_STRONG},
    {"silent", "No reply: the model sent nothing", STYLE_STRONG},
    {"refused", "No reply: refused at the gate", STYLE_STRONG},
    {"ignored", "No reply: the message was ignored", STYLE_STRONG},
    {"history", "No reply: the message was kept as history", STYLE_STRONG},
    {"disabled", "No reply: the bot is disabled", STYLE_WARNING},
    {"cooldown", "No reply: the conversation is in a cooldown", STYLE_STRONG},
    {"muted", "No reply: the bot is muted there", STYLE_WARNING},
    {"command", "A command", STYLE_GOOD},
    {"reset", "Reset: nothing earlier is remembered", STYLE_STRONG},
    {"quiet", "No reply: it is in its quiet hours", STYLE_STRONG},
    {"recalled", "No reply: the message was recalled", STYLE_STRONG},
    {"erased", "A person was erased", STYLE_WARNING},
    {"retry", "No reply yet: it will be tried again", STYLE_WARNING},
    {"failed", "No reply: the turn failed", STYLE_BAD},
    {"damaged", "Unknown: the trace is damaged", STYLE_BAD},
};

/* What has become of a draft, by the state of its reply. */
static const wording fates[] = {
    {"approved", "Replied: its draft was approved", STYLE_GOOD},
    {"sent", "Replied: its draft was approved and sent", STYLE_GOOD},
    {"queued", "No reply yet: its draft was approved, and is on its way", STYLE_WARNING},
    {"sending", "No reply yet: its draft was approved, and is on its way", STYLE_WARNING},
    {"unknown", "Unknown: its draft was approved, and may not have arrived", STYLE_WARNING},
    {"failed", "No reply: its draft was approved, but could not be sent", STYLE_BAD},
    {"expired", "No reply: its draft was approved, but expired unsent", STYLE_BAD},
    {"rejected", "No reply: its draft was rejected", STYLE_STRONG},
};

static const wording causes[] = {
    {"timer", "The model's own timer woke it."},
    {"resume", "A plugin woke the conversation."},
    {"notice", "The platform sent a notice."},
    {"manual", "An operator asked for a reply."},
    {"retry", "An earlier attempt had failed."},
    {"send", "The text was given with `send`."},
    {"recheck", "The gate had asked to look at these messages again."},
};

static const wording verdicts[] = {
    {"draft", "Held as a draft"},
    {"retry", "Sent back to be written again"},
    {"drop", "Dropped"},
};

static const wording *find_wording(const wording *wordings, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(wordings[i].name, name) == 0)
            return &wordings[i];
    return NULL;
}

static const wording *outcome_of(const ndfc_value *trace)
{
    const wording *fate = find_wording(fates, NDFC_COUNT(fates), ndfc_get_text(trace, "fate"));
    return fate ? fate
                : find_wording(outcomes, NDFC_COUNT(outcomes), ndfc_get_text(trace, "outcome"));
}

static const char *outcome_words(const ndfc_value *trace)
{
    if (ndfc_is(trace, "outcome", "ignored") && !ndfc_count(ndfc_get(trace, "messages")))
        return "No reply: no plugin had one"; /* to a notice or a job */
    return outcome_of(trace) ? outcome_of(trace)->words : ndfc_get_text(trace, "outcome");
}

display_style explain_style(const ndfc_value *trace)
{
    return outcome_of(trace) ? outcome_of(trace)->style : STYLE_STRONG;
}

void explain_line(display_style style, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = ndfc_vformat(format, arguments);
    va_end(arguments);
    char *name = display_excerpt(label, SIZE_MAX);
    size_t width = display_width(name);
    size_t gap = width < LABEL_COLUMNS ? LABEL_COLUMNS - width : 1;
    display_print(stdout, STYLE_FAINT, "%*s%s%*s", INDENT, "", name, (int)gap, "");
    display_paragraph(stdout, style, INDENT + width + gap, text);
    free(name);
    free(text);
}

static void print_heading(const ndfc_value *trace)
{
    printf("%s  ", display_time(ndfc_get_float(trace, "time")).text);
    display_print(stdout, explain_style(trace), "%s", outcome_words(trace));
    display_print(stdout, STYLE_FAINT, " (turn %" PRId64 ", %s, %s", ndfc_get_int(trace, "id"),
                  display_span(ndfc_get_float(trace, "ms") / 1000).text,
                  display_count(ndfc_get_int(trace, "tokens"), "token", "tokens").text);
    if (ndfc_get(trace, "cost"))
        display_print(stdout, STYLE_FAINT, ", cost %s",
                      display_money(ndfc_get_float(trace, "cost")).text);
    display_print(stdout, STYLE_FAINT, ")\n");
}

static void print_messages(const ndfc_value *messages, bool full)
{
    const size_t most = 5;
    size_t count = ndfc_count(messages);
    size_t first = full || count <= most ? 0 : count - most;
    if (first > 0)
        explain_line(STYLE_FAINT, "read", "%s, then",
                     display_count((int64_t)first, "earlier message", "earlier messages").text);
    for (size_t i = first; i < count; i++) {
        const ndfc_value *message = ndfc_at(messages, i);
        char *words = content_words(message);
        explain_line(STYLE_PLAIN, i == 0 ? "read" : "", "%s: %s", display_sender(message), words);
        free(words);
    }
}

static void print_fate(const ndfc_value *fate)
{
    const wording *end = find_wording(fates, NDFC_COUNT(fates), ndfc_get_text(fate, "state"));
    if (ndfc_has(fate, "text"))
        explain_line(STYLE_PLAIN, "edited to", "%s", ndfc_get_text(fate, "text"));
    if (end)
        explain_line(end->style, "then", "%s.", end->words);
    if (*ndfc_get_text(fate, "error"))
        explain_line(STYLE_PLAIN, "", "%s", ndfc_get_text(fate, "error"));
}

static void print_reply(const ndfc_value *reply)
{
    const wording *verdict =
        find_wording(verdicts, NDFC_COUNT(verdicts), ndfc_get_text(reply, "verdict"));
    const char *reason = ndfc_get_text(reply, "reason");
    char *words = content_words(reply);
    explain_line(STYLE_PLAIN, verdict ? "wrote" : "said", "%s", words);
    free(words);
    if (verdict)
        explain_line(STYLE_WARNING, "", "%s%s%s", verdict->words, *reason ? ": " : ".", reason);
    print_fate(ndfc_get(reply, "fate"));
}

static void print_sections(const ndfc_value *sections)
{
    char *names = ndfc_text_join(sections, "], [");
    if (ndfc_count(sections))
        explain_line(STYLE_PLAIN, "settings", "[%s]", names);
    free(names);
}

static void print_job(const ndfc_value *job)
{
    const ndfc_value *params = ndfc_get(job, "event");
    explain_line(STYLE_PLAIN, "began", "The job \"%s\" of %s fell due at %s.",
                 ndfc_get_text(params, "key"), ndfc_get_text(job, "source"),
                 display_time(ndfc_get_float(params, "due")).text);
}

void explain_turn(const ndfc_value *trace, bool full)
{
    print_heading(trace);
    const wording *cause = find_wording(causes, NDFC_COUNT(causes), ndfc_get_text(trace, "cause"));
    if (cause)
        explain_line(STYLE_PLAIN, "began", "%s", cause->words);
    if (ndfc_is(trace, "cause", "job"))
        print_job(ndfc_get(trace, TRACE_JOB_KEY));
    print_sections(ndfc_get(trace, "sections"));
    print_messages(ndfc_get(trace, "messages"), full);

    const ndfc_value *steps = ndfc_get(trace, "steps");
    for (size_t i = 0; i < ndfc_count(steps); i++)
        explain_step(ndfc_at(steps, i), full);

    const ndfc_value *replies = ndfc_get(trace, "replies");
    for (size_t i = 0; i < ndfc_count(replies); i++)
        print_reply(ndfc_at(replies, i));
    bool is_past = ndfc_has(trace, "fate") && !ndfc_is(trace, "fate", "draft");
    if (*ndfc_get_text(trace, "reason") && !ndfc_is(trace, "outcome", "replied") && !is_past)
        explain_line(STYLE_STRONG, "why", "%s", ndfc_get_text(trace, "reason"));
}
