#include "daemon/chat_methods.h"

#include <stdlib.h>

/* An array, with an item for each method of the schema. */
struct chat_methods {
    chat *const *chat;
    const char *name;
    bool needs_pid; /* which costs a system call */
};

void chat_methods_relay(void *request, const ndfc_value *answer, const char *error,
                        const char *code)
{
    if (error)
        control_refuse_with_code(request, code, error);
    else
        control_answer_take(request, ndfc_share(answer));
}

static void ask(void *context, control_request *request, const ndfc_value *params)
{
    const chat_methods *method = context;
    if (!*method->chat) {
        control_refuse_with_code(request, NDFC_CODE_AGAIN, "try again: the host is stopping");
        return;
    }
    int pid = method->needs_pid ? control_request_pid(request) : 0;
    chat_ask_from(*method->chat, pid, method->name, params, chat_methods_relay, request);
}

chat_methods *chat_methods_offer(control *control, chat *const *chat)
{
    size_t count = 0;
    while (schema_methods[count].name)
        count++;
    chat_methods *methods = ndfc_resize(NULL, count, sizeof *methods);
    for (size_t i = 0; i < count; i++) {
        const char *name = schema_methods[i].name;
        methods[i] = (chat_methods){chat, name, chat_method_needs_pid(name)};
        if (chat_has_method(methods[i].name))
            control_add(control, methods[i].name, ask, &methods[i]);
    }
    return methods;
}

void chat_methods_free(chat_methods *methods)
{
    free(methods);
}
