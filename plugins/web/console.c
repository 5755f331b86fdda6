/* Passes the console's requests to the host, for these methods only. */
#include <stdlib.h>
#include <string.h>

#include "plugins/web/locks.h"
#include "plugins/web/web.h"
#include "proto/prefix.h"

typedef struct method {
    const char *name;
    bool changes;
    bool is_adapters; /* The console is the adapter of the platform `web`, and of no other. */
} method;

static const method methods[] = {
    {"activity"},
    {"check_model"},
    {"controls"},
    {"conversations"},
    {"costs"},
    {"count"},
    {"documents"},
    {"jobs"},
    {"messages"},
    {"notes"},
    {"people"},
    {"preview_erase"},
    {"read_card"},
    {"records"},
    {"replies"},
    {"search"},
    {"settings"},
    {"state"},
    {"status"},
    {"trace"},
    {"traces"},
    {"try_recall"},
    {"unanswered"},
    {"answer_again", true},
    {"approve", true},
    {"cancel_job", true},
    {"dismiss", true},
    {"edit_draft", true},
    {"erase", true},
    {"forget", true},
    {"mute", true},
    {"notify", true, .is_adapters = true},
    {"reject", true},
    {"reload", true},
    {"reset", true},
    {"save_document", true},
    {"set_persona", true},
    {"set_settings", true},
    {"trigger", true},
    {"unmute", true},
};

typedef struct open_ask {
    web *web;
    request *request;
    const method *method;
} open_ask;

static void answered(void *context, const ndfc_value *answer, const char *error)
{
    open_ask *open_ask = context;
    if (error)
        respond_refusal(open_ask->request, ndfc_error_code(open_ask->web->plugin), error);
    else if (strcmp(open_ask->method->name, "settings") == 0)
        respond_json_take(open_ask->request, locks_mark(answer));
    else
        respond_json_take(open_ask->request, ndfc_share(answer));
    if (open_ask->method->changes)
        changes_note(open_ask->web);
    free(open_ask);
}

static const method *find_method(const char *name)
{
    for (size_t i = 0; i < NDFC_COUNT(methods); i++)
        if (strcmp(methods[i].name, name) == 0)
            return &methods[i];
    return NULL;
}

bool console_takes_file(const request *request)
{
    return strcmp(request_path(request), "/console/ask/read_card") == 0;
}

void console_ask(web *web, request *request)
{
    const method *method = find_method(request_path(request) + strlen("/console/ask/"));
    if (!method) {
        respond_error(request, MHD_HTTP_NOT_FOUND, "the console has no such method");
        return;
    }
    ndfc_value *params = console_takes_file(request) ? NDFC_MAP({"data", request_bytes(request)})
                                                     : request_json(request);
    if (!params)
        return;
    const char *stream = ndfc_get_text(params, "stream_id");
    if (method->is_adapters && !has_prefix(stream, "web:")) {
        respond_error(request, MHD_HTTP_FORBIDDEN, "the console can %s only on the platform web",
                      method->name);
        ndfc_free(params);
        return;
    }
    ndfc_error error;
    if (!locks_allow(params, &error)) {
        respond_error(request, MHD_HTTP_FORBIDDEN, "%s", error.text);
        ndfc_free(params);
        return;
    }
    open_ask *open_ask = ndfc_alloc(sizeof *open_ask);
    *open_ask = (struct open_ask){web, request, method};
    ndfc_ask_take(web->plugin, method->name, params, answered, open_ask);
}
