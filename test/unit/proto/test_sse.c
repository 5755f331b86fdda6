#include "proto/sse.h"
#include "test/support/values.h"

static ndfc_value *events_of(sse_reader *reader, const char *text, size_t piece_size)
{
    ndfc_value *events = ndfc_list();
    for (size_t at = 0; at < strlen(text); at += piece_size) {
        /* A copy with no zero after it, so that reading past a piece is caught. */
        size_t size = strnlen(text + at, piece_size);
        char *piece = memcpy(ndfc_alloc(size), text + at, size);
        sse_feed(reader, piece, size);
        for (char *data; (data = sse_next_event(reader));)
            ndfc_push_take(events, ndfc_text_take(data));
        free(piece);
    }
    return events;
}

Test(sse, gives_the_same_events_wherever_the_pieces_end)
{
    const char *text = "\xef\xbb\xbf"
                       "data: a\r\ndata:b\r\n\r\n: comment\n\nid: 7\nretry: 250\ndata:\n\n"
                       "event: message\rdata: c: d\r\rretry: soon\nid: 8\ndata: cut";
    for (size_t size = 1; size <= strlen(text); size++) {
        sse_reader reader = {0};
        expect_json_take(events_of(&reader, text, size), "['a\\nb','c: d']");
        cr_expect_str_eq(reader.last_id, "7", "the id of half an event does not count");
        cr_expect_eq(reader.retry_ms, 250);
        sse_clear(&reader);
    }
}

Test(sse, forgets_half_an_event_when_it_is_restarted)
{
    sse_reader reader = {0};
    expect_json_take(events_of(&reader, "id: 1\n\nid: 2\ndata: a\ndata: b", 100), "[]");
    sse_restart(&reader);
    expect_json_take(events_of(&reader, "data: c\n\n", 100), "['c']");
    cr_expect_str_eq(reader.last_id, "1");
    sse_clear(&reader);
}
