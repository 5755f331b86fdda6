/* The kit's WebSocket client as a program. It sends each message back as a JSON text, and prints
 * how the connection ended. "pause" makes it pause until the loop has nothing else to do, and
 * "close" makes it close with code 4000. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/kit/websocket.h"

static kit_websocket *client;
static bool is_paused;

static void received(void *context, const char *data, size_t size)
{
    (void)context;
    char *text = ndfc_text_repair(data, size);
    if (strcmp(text, "close") == 0) {
        kit_websocket_close(client, 4000);
    } else if (strcmp(text, "pause") == 0) {
        is_paused = true;
        kit_websocket_pause(client, true);
    } else {
        kit_websocket_send_take(client, ndfc_text(text));
    }
    free(text);
}

static void ended(void *context, const kit_websocket_end *end)
{
    (void)context;
    printf("%d %d %s", end->code, end->status, end->why);
}

int main(int count, char **arguments)
{
    static const kit_websocket_handlers handlers = {.received = received, .ended = ended};
    if (count != 2)
        return 2;
    uv_loop_t loop;
    uv_loop_init(&loop);
    client = kit_websocket_open(&loop, arguments[1], &handlers, NULL);
    kit_websocket_send_take(client, ndfc_text("first"));
    while (uv_run(&loop, UV_RUN_DEFAULT) == 0 && is_paused) {
        is_paused = false;
        kit_websocket_send_take(client, ndfc_text("resumed"));
        kit_websocket_pause(client, false);
    }
    return uv_loop_close(&loop) != 0;
}
