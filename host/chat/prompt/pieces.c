#include "chat/prompt/pieces.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>
#include <uthash.h>

#include "base/dice.h"
#include "chat/prompt/line_parts.h"
#include "llm/message.h"

enum {
    START_SIZE = 100
};

typedef struct entry {
    int64_t hash;
    bool is_met;
    UT_hash_handle hh;
} entry;

/* One pass over the messages, which either lists their pieces or leaves some of them out. */
typedef struct walk {
    entry *set;
    const char *stand_in;
    ndfc_value *listed;  /* or NULL */
    size_t system_count; /* how many of those are the system prompt's */
    ndfc_value *met;     /* or NULL */
} walk;

static entry *find(const walk *walk, int64_t hash)
{
    entry *found = NULL;
    HASH_FIND(hh, walk->set, &hash, sizeof hash, found);
    return found;
}

/* False if it was there already. */
static bool add(walk *walk, int64_t hash)
{
    if (find(walk, hash))
        return false;
    entry *added = ndfc_alloc(sizeof *added);
    added->hash = hash;
    HASH_ADD(hh, walk->set, hash, sizeof hash, added);
    return true;
}

static void empty_set(walk *walk)
{
    entry *each = walk->set;
    HASH_CLEAR(hh, walk->set);
    for (entry *next = NULL; each; each = next) {
        next = each->hh.next;
        free(each);
    }
}

static bool is_left_out(walk *walk, piece_kind kind, const char *text)
{
    if (!*text || strcmp(text, walk->stand_in) == 0)
        return false;
    int64_t hash = (int64_t)(dice_mix_text(kind, text) >> 1);
    if (walk->listed) {
        size_t size = kind == PIECE_PICTURE ? 0 : ndfc_text_fit(text, START_SIZE);
        ndfc_push_take(walk->listed,
                       NDFC_MAP({"hash", ndfc_int(hash)}, {"kind", ndfc_int(kind)},
                                {"start", ndfc_textf("%.*s%s", (int)size, text,
                                                     size && text[size] ? "…" : "")}));
    }
    entry *found = find(walk, hash);
    if (found && !found->is_met && walk->met)
        ndfc_push_take(walk->met, ndfc_int(hash));
    if (found)
        found->is_met = true;
    return found != NULL;
}

static void walk_text(walk *walk, piece_kind kind, const char *text, const char *end,
                      ndfc_buffer *kept)
{
    char *piece = ndfc_format("%.*s", (int)(end - text), text);
    ndfc_buffer_add_text(kept, is_left_out(walk, kind, piece) ? walk->stand_in : piece);
    free(piece);
}

/* The marks after the id hold the names of other people, and the quote. Where they do, they are one
 * piece. */
static void walk_marks(walk *walk, const char *marks, const char *end, ndfc_buffer *kept)
{
    size_t size = (size_t)(end - marks);
    const char *first = memmem(marks, size, ", ", strlen(", "));
    const char *last = memrchr(marks, ')', size);
    if (!first || !last || last < first ||
        !(memchr(marks, '"', size) || memchr(marks, '@', size))) {
        ndfc_buffer_add(kept, marks, size);
        return;
    }
    first += strlen(", ");
    ndfc_buffer_add(kept, marks, (size_t)(first - marks));
    walk_text(walk, PIECE_QUOTE, first, last, kept);
    ndfc_buffer_add(kept, last, (size_t)(end - last));
}

static void walk_line(walk *walk, const char *line, ndfc_buffer *kept)
{
    const char *end = strchr(line, '\0');
    line_parts parts = line_parse(line);
    if (!parts.words) {
        walk_text(walk, PIECE_LINE, line, end, kept);
        return;
    }
    const char *description = end[-1] == ')' ? strstr(parts.words, "] (") : NULL;
    description = description ? description + strlen("] ") : end;
    ndfc_buffer_add(kept, line, (size_t)(parts.name - line));
    walk_text(walk, PIECE_NAME, parts.name, parts.label, kept);
    ndfc_buffer_add(kept, parts.label, (size_t)(parts.marks - parts.label));
    walk_marks(walk, parts.marks, parts.words, kept);
    walk_text(walk, PIECE_WORDS, parts.words, description, kept);
    walk_text(walk, PIECE_DESCRIPTION, description, end, kept);
}

static ndfc_value *walk_lines(walk *walk, const char *text)
{
    ndfc_buffer kept = {0};
    while (*text) {
        char *line = line_next(&text);
        walk_line(walk, line, &kept);
        free(line);
        ndfc_buffer_add_text(&kept, text[-1] == '\n' ? "\n" : "");
    }
    return ndfc_text_take(ndfc_buffer_finish(&kept));
}

static ndfc_value *walk_part(walk *walk, const ndfc_value *part)
{
    if (ndfc_has(part, "text")) {
        ndfc_value *copy = ndfc_copy(part);
        ndfc_set_take(copy, "text", walk_lines(walk, ndfc_get_text(part, "text")));
        return copy;
    }
    const char *url = ndfc_get_text(ndfc_get(part, "image_url"), "url");
    return is_left_out(walk, PIECE_PICTURE, url) ? model_text_part(walk->stand_in)
                                                 : ndfc_share(part);
}

static ndfc_value *walk_content(walk *walk, const ndfc_value *content)
{
    if (ndfc_type_of(content) != NDFC_TYPE_LIST)
        return walk_lines(walk, ndfc_as_text(content));
    ndfc_value *parts = ndfc_list();
    for (size_t i = 0; i < ndfc_count(content); i++)
        ndfc_push_take(parts, walk_part(walk, ndfc_at(content, i)));
    return parts;
}

static ndfc_value *without_arguments(const ndfc_value *call)
{
    const ndfc_value *name = ndfc_get(ndfc_get(call, "function"), "name");
    return NDFC_MAP(
        {"id", ndfc_share(ndfc_get(call, "id"))}, {"type", ndfc_text("function")},
        {"function", NDFC_MAP({"name", ndfc_share(name)}, {"arguments", ndfc_text("{}")})});
}

/* Treats the whole message as one piece. If it is left out, its calls stay without their arguments,
 * so that each result still follows a call. */
static void walk_whole(walk *walk, piece_kind kind, ndfc_value *message)
{
    const ndfc_value *calls = ndfc_get(message, "tool_calls");
    ndfc_buffer words = {0};
    char *content = message_content_text(ndfc_get(message, "content"));
    ndfc_buffer_add_text(&words, content);
    for (size_t i = 0; i < ndfc_count(calls); i++)
        ndfc_buffer_join(&words, " ",
                         ndfc_get_text(ndfc_get(ndfc_at(calls, i), "function"), "arguments"));
    if (is_left_out(walk, kind, words.size ? words.data : "")) {
        ndfc_set_take(message, "content", ndfc_text(walk->stand_in));
        ndfc_unset(message, MESSAGE_VENDOR_KEY);
        if (ndfc_count(calls))
            ndfc_set_take(message, "tool_calls", ndfc_transform(calls, without_arguments));
    }
    free(content);
    free(words.data);
}

static ndfc_value *walk_messages(walk *walk, const ndfc_value *messages)
{
    ndfc_value *walked = ndfc_list();
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        ndfc_value *opened = message_open(ndfc_at(messages, i));
        ndfc_value *message = opened ? ndfc_copy(opened) : ndfc_map();
        if (ndfc_is(message, "role", "assistant"))
            walk_whole(walk, PIECE_ANSWER, message);
        else if (ndfc_is(message, "role", "tool"))
            walk_whole(walk, PIECE_RESULT, message);
        else
            ndfc_set_take(message, "content", walk_content(walk, ndfc_get(message, "content")));
        if (i == 0 && !ndfc_is(message, "role", "user"))
            walk->system_count = ndfc_count(walk->listed);
        ndfc_push(walked, ndfc_equal(message, opened) ? ndfc_at(messages, i) : message);
        ndfc_free(message);
        ndfc_free(opened);
    }
    return walked;
}

ndfc_value *pieces_of(const ndfc_value *messages, bool with_system)
{
    walk walk = {.stand_in = "", .listed = ndfc_list()};
    ndfc_free(walk_messages(&walk, messages));
    ndfc_value *pieces = ndfc_list();
    for (size_t i = 0; i < walk.system_count; i++)
        if (add(&walk, ndfc_get_int(ndfc_at(walk.listed, i), "hash")) && with_system)
            ndfc_push(pieces, ndfc_at(walk.listed, i));
    for (size_t i = ndfc_count(walk.listed); i-- > 0;)
        if (add(&walk, ndfc_get_int(ndfc_at(walk.listed, i), "hash")))
            ndfc_push(pieces, ndfc_at(walk.listed, i));
    ndfc_free(walk.listed);
    empty_set(&walk);
    return pieces;
}

ndfc_value *pieces_without(const ndfc_value *messages, const ndfc_value *hashes,
                           const char *stand_in, ndfc_value *met)
{
    if (!ndfc_count(hashes))
        return ndfc_share(messages);
    walk walk = {.stand_in = stand_in, .met = met};
    for (size_t i = 0; i < ndfc_count(hashes); i++)
        add(&walk, ndfc_as_int(ndfc_at(hashes, i)));
    ndfc_value *kept = walk_messages(&walk, messages);
    empty_set(&walk);
    return kept;
}
