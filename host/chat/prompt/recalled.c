#include "chat/prompt/recalled.h"

#include <stdlib.h>
#include <string.h>

#include "chat/prompt/escape.h"
#include "chat/prompt/question.h"
#include "chat/prompt/template.h"
#include "proto/prefix.h"

/* A note and a chat line both start with a bracket, unless the operator has another mark. */
static bool looks_like_hosts(const char *line, const char *mark)
{
    return *line == '[' || (*mark && has_prefix(line, mark));
}

static char *as_written(const chat *chat, const char *text)
{
    const char *mark = chat_phrase(chat, "note_mark");
    ndfc_buffer out = {0};
    for (text += strspn(text, "\r\n"); *text; text += strspn(text, "\r\n")) {
        char *line = ndfc_format("%.*s", (int)strcspn(text, "\r\n"), text);
        if (out.size)
            ndfc_buffer_add_text(&out, looks_like_hosts(line, mark) ? "\n  " : "\n");
        else if (*mark)
            ndfc_buffer_printf(&out, "%s ", mark);
        escape_add(&out, line, strlen(line), IN_REMARK);
        text += strlen(line);
        free(line);
    }
    return ndfc_buffer_finish(&out);
}

/* The trace has the whole question, so the handlers' steps need no second copy. */
static void abridge_steps(const trace *trace)
{
    for (size_t i = 0; i < ndfc_count(trace->steps); i++) {
        ndfc_value *set = (ndfc_value *)ndfc_get(ndfc_at(trace->steps, i), "set");
        if (!*ndfc_get_text(set, FIELD_RECALLED))
            continue;
        if (ndfc_has(ndfc_at(trace->steps, i), "note"))
            ndfc_unset(set, FIELD_RECALLED);
        else
            ndfc_set_take(set, FIELD_RECALLED, ndfc_text("[as in the prompt]"));
    }
}

void recalled_take(run *run, const seam *seam)
{
    const char *text = ndfc_get_text(seam->params, FIELD_RECALLED);
    if (!text[strspn(text, "\r\n")])
        return;
    run->question->recalled = as_written(run->chat, text);
    abridge_steps(&run->trace);
}

void recalled_keep_room(run *run)
{
    session *session = &run->conversation->session;
    int64_t tokens = run->question->recalled ? estimate_tokens(run->question->recalled) : 0;
    if (tokens > session->recalled_tokens)
        session->recalled_tokens = tokens;
}

bool recalled_drop(run *run)
{
    question *question = run->question;
    if (!question->recalled)
        return false;
    char *shorter = template_without(question->text, question->recalled);
    bool was_there = strcmp(shorter, question->text) != 0;
    free(question->text);
    question->text = shorter;
    ndfc_assign(&question->recalled, NULL);
    return was_there;
}
