#include "daemon/chat_methods.h"

#include <stdlib.h>
#include <string.h>

/* An array, with an item for each method of the schema. */
struct chat_methods {
    chat *const *chat;
    const char *name;
};

static void on_answer(void *context, const ndfc_value *answer, const char *error, bool again)
{
    if (error)
        control_refuse_with_code(context, again ? NDFC_CODE_AGAIN : NULL, error);
    else
        control_answer_take(context, ndfc_share(answer));
}

/* A lookup reads one thing by its id, so it is refused for good only if that is not there. */
static bool is_lookup(const char *method)
{
    return strcmp(method, "messages") == 0 || strcmp(method, "trace") == 0 ||
           strcmp(method, "image") == 0;
}

static void on_lookup_answer(void *context, const ndfc_value *answer, const char *error, bool again)
{
    if (error && !again)
        control_refuse_with_code(context, NDFC_CODE_NOT_FOUND, error);
    else
        on_answer(context, answer, error, again);
}

static void ask(void *context, control_request *request, const ndfc_value *params)
{
    const chat_methods *method = context;
    if (*method->chat)
        chat_ask(*method->chat, method->name, params,
                 is_lookup(method->name) ? on_lookup_answer : on_answer, request);
    else
        control_refuse_with_code(request, NDFC_CODE_AGAIN, "try again: the host is stopping");
}

chat_methods *chat_methods_offer(control *control, chat *const *chat)
{
    size_t count = 0;
    while (schema_methods[count].name)
        count++;
    chat_methods *methods = ndfc_resize(NULL, count, sizeof *methods);
    for (size_t i = 0; i < count; i++) {
        methods[i] = (chat_methods){chat, schema_methods[i].name};
        if (chat_has_method(methods[i].name))
            control_add(control, methods[i].name, ask, &methods[i]);
    }
    return methods;
}

void chat_methods_free(chat_methods *methods)
{
    free(methods);
}
