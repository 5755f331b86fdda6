#include "chat/tools/made.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <ndfc/text.h>

#include "chat/outbox/attachments.h"
#include "chat/outbox/review.h"
#include "chat/tools/tools.h"
#include "speech/scan.h"

static const ndfc_value *named(const ndfc_value *list, const char *name)
{
    return ndfc_find(list, FIELD_NAME, name);
}

/* The attachments of both lists that are not in `left_out`, or NULL if there are none. */
static ndfc_value *joined(const ndfc_value *first, const ndfc_value *second,
                          const ndfc_value *left_out)
{
    ndfc_value *kept = ndfc_list();
    size_t count = ndfc_count(first);
    for (size_t i = 0; i < count + ndfc_count(second); i++) {
        const ndfc_value *each = i < count ? ndfc_at(first, i) : ndfc_at(second, i - count);
        if (!named(left_out, outgoing_attachment_name(each)))
            ndfc_push(kept, each);
    }
    if (!ndfc_count(kept))
        ndfc_replace_take(&kept, NULL);
    return kept;
}

/* Offering */

/* A second image.png becomes image-2.png. The same file, made again, keeps its name. */
static ndfc_value *with_own_name(const ndfc_value *attachment, const ndfc_value *others)
{
    const char *name = outgoing_attachment_name(attachment);
    const char *ending = strrchr(name, '.') ? strrchr(name, '.') : name + strlen(name);
    ndfc_value *renamed = ndfc_copy(attachment);
    for (int number = 2;; number++) {
        const ndfc_value *other = named(others, outgoing_attachment_name(renamed));
        if (!other || ndfc_equal(other, renamed))
            return renamed;
        ndfc_set_take(renamed, FIELD_NAME,
                      ndfc_textf("%.*s-%d%s", (int)(ending - name), name, number, ending));
    }
}

static void move_take(ndfc_value **from, ndfc_value **to, ndfc_value *moved)
{
    ndfc_value *rest = joined(*to, NULL, moved);
    ndfc_replace_take(from, joined(*from, NULL, moved));
    ndfc_replace_take(to, joined(rest, moved, NULL));
    ndfc_free(rest);
    ndfc_free(moved);
}

char *made_offer(run *run, const ndfc_value *attachments)
{
    made *made = &run->tools->made;
    ndfc_value *added = ndfc_list();
    for (size_t i = 0; i < ndfc_count(attachments); i++) {
        ndfc_value *all = joined(made->spare, made->offered, NULL);
        ndfc_push_take(added, with_own_name(ndfc_at(attachments, i), all));
        move_take(&made->spare, &made->offered, NDFC_LIST(ndfc_share(ndfc_last(added))));
        ndfc_free(all);
    }
    /* The oldest give way, since a later picture is more often the one that was wanted. */
    while (made->offered && !attachments_check(run->chat, made->offered, NULL))
        move_take(&made->offered, &made->spare, NDFC_LIST(ndfc_share(ndfc_at(made->offered, 0))));
    char *names = attachments_names(added);
    char *phrase = chat_phrase_with(run->chat, "result_made", "names", names);
    free(names);
    ndfc_free(added);
    return phrase;
}

bool made_is_offered(const run *run)
{
    return run->tools->made.offered != NULL;
}

bool made_has_any(const run *run)
{
    return run->tools->made.offered || run->tools->made.spare;
}

/* Choosing */

static bool continues_name(char character)
{
    return character && (isalnum((unsigned char)character) || strchr("-_", character));
}

static bool mentions(const char *text, const char *name)
{
    return holds_word(text, name, continues_name);
}

static bool declines(const ndfc_value *choice, const char *text)
{
    if (ndfc_type_of(choice) == NDFC_TYPE_BOOL)
        return !ndfc_as_bool(choice);
    return mentions(text, "none") || (ndfc_type_of(choice) == NDFC_TYPE_LIST && !*text);
}

/* The attachments that the text names, as far as one reply can carry them. */
static ndfc_value *named_in(const run *run, const char *text)
{
    ndfc_value *all = joined(run->tools->made.spare, run->tools->made.offered, NULL);
    ndfc_value *found = NULL;
    for (size_t i = 0; i < ndfc_count(all); i++) {
        if (!mentions(text, outgoing_attachment_name(ndfc_at(all, i))))
            continue;
        ndfc_value *more = found ? ndfc_copy(found) : ndfc_list();
        ndfc_push(more, ndfc_at(all, i));
        if (attachments_check(run->chat, more, NULL))
            ndfc_replace_take(&found, ndfc_share(more));
        ndfc_free(more);
    }
    ndfc_free(all);
    return found;
}

/* A model that names nothing known, such as "the cat", still means to send what it has made. */
const ndfc_value *made_choose(run *run, const ndfc_value *choice)
{
    made *made = &run->tools->made;
    if (!made_has_any(run))
        return NULL;
    char *text =
        ndfc_count(choice) ? ndfc_text_join(choice, ",") : ndfc_strdup(ndfc_as_text(choice));
    ndfc_replace_take(&made->chosen, named_in(run, text));
    if (!made->chosen && !declines(choice, text))
        made->chosen = ndfc_share(made->offered);
    free(text);
    return made->chosen;
}

void made_settle(run *run)
{
    made *made = &run->tools->made;
    if (made_has_any(run) && run->review->verdict != VERDICT_RETRY) {
        ndfc_replace_take(&made->spare, joined(made->spare, made->offered, made->chosen));
        ndfc_replace_take(&made->offered, NULL);
    }
    ndfc_replace_take(&made->chosen, NULL);
}

void made_trace_unsent(run *run)
{
    if (!made_has_any(run))
        return;
    ndfc_value *all = joined(run->tools->made.spare, run->tools->made.offered, NULL);
    char *names = attachments_names(all);
    trace_note(&run->trace, "A tool made %s, which no reply carried, so it was not sent.", names);
    free(names);
    ndfc_free(all);
}
