/* The console's line to the host: a list of methods, and a long poll for "something changed". */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "plugins/web/web.h"

enum {
    /* Not every change has an event, a plugin's crash for one, so an open page looks this often. */
    WATCH_MS = 5000,
};

typedef struct method {
    const char *name;
    bool changes;
} method;

static const method methods[] = {
    {"activity"},      {"conversations"},
    {"messages"},      {"records"},
    {"replies"},       {"settings"},
    {"state"},         {"status"},
    {"trace"},         {"traces"},
    {"forget", true},  {"edit_draft", true},
    {"approve", true}, {"set_settings", true},
    {"reject", true},  {"reload", true},
    {"trigger", true},
};

/* By section and key: what decides which programs run, and who gets in here. */
static const char *const locked_settings[][2] = {
    {"*", "command"},
    {"host", "plugins"},
    {"plugin.mcp.*", "*"},
    {"plugin.web", "*"},
};

typedef struct errand {
    web *web;
    request *request;
    const method *method;
} errand;

/* Watching */

void console_release_watchers(web *web)
{
    ndfc_timer_cancel(web->watch_timer);
    web->watch_timer = NULL;
    while (web->watcher_count)
        respond_json_take(web->watchers[--web->watcher_count],
                          NDFC_MAP({"version", ndfc_int(web->version)}));
}

static void on_watch_timer(void *context)
{
    web *web = context;
    web->watch_timer = NULL;
    console_release_watchers(web);
}

void console_note_change(web *web)
{
    web->version++;
    console_release_watchers(web);
}

void console_watch(web *web, request *request)
{
    int64_t seen = 0;
    if (!request_number(request, "seen", &seen))
        return;
    if (seen != web->version) {
        respond_json_take(request, NDFC_MAP({"version", ndfc_int(web->version)}));
        return;
    }
    if (web->watcher_count == MOST_WATCHERS)
        console_release_watchers(web);
    web->watchers[web->watcher_count++] = request;
    if (!web->watch_timer)
        web->watch_timer = ndfc_after(web->plugin, WATCH_MS, on_watch_timer, web);
}

/* Settings that only the file can change */

/* The config reader takes a name in any case and width, and with or without these characters. */
static char *plain_name(const char *name)
{
    char *folded = ndfc_text_fold(name);
    char *end = folded;
    for (const char *at = folded; *at; at++)
        if (!strchr("_- \"", *at))
            *end++ = *at;
    *end = '\0';
    return folded;
}

/* With no key, a change would remove the whole section. */
static bool is_locked(const char *section, const char *key)
{
    char *plain_section = plain_name(section);
    char *plain_key = plain_name(key);
    bool locked = !*plain_key;
    for (size_t i = 0; !locked && i < NDFC_COUNT(locked_settings); i++)
        locked = fnmatch(locked_settings[i][0], plain_section, 0) == 0 &&
                 fnmatch(locked_settings[i][1], plain_key, 0) == 0;
    free(plain_section);
    free(plain_key);
    return locked;
}

static const ndfc_value *first_locked(const ndfc_value *changes)
{
    for (size_t i = 0; i < ndfc_count(changes); i++) {
        const ndfc_value *change = ndfc_at(changes, i);
        if (is_locked(ndfc_get_text(change, "section"), ndfc_get_text(change, "key")))
            return change;
    }
    return NULL;
}

static ndfc_value *mark_section(const ndfc_value *section)
{
    const ndfc_value *options = ndfc_get(section, "options");
    ndfc_value *marked = ndfc_list();
    for (size_t i = 0; i < ndfc_count(options); i++) {
        ndfc_value *option = ndfc_copy(ndfc_at(options, i));
        bool locked = is_locked(ndfc_get_text(section, "name"), ndfc_get_text(option, "name"));
        ndfc_set_take(option, "locked", ndfc_bool(locked));
        ndfc_push_take(marked, option);
    }
    ndfc_value *copy = ndfc_copy(section);
    ndfc_set_take(copy, "options", marked);
    return copy;
}

static ndfc_value *mark_locked(const ndfc_value *settings)
{
    ndfc_value *copy = ndfc_copy(settings);
    ndfc_set_take(copy, "sections", ndfc_transform(ndfc_get(settings, "sections"), mark_section));
    return copy;
}

/* Asking */

static void answered(void *context, const ndfc_value *answer, const char *error)
{
    errand *errand = context;
    if (error)
        respond_refusal(errand->request, error);
    else if (strcmp(errand->method->name, "settings") == 0)
        respond_json_take(errand->request, mark_locked(answer));
    else
        respond_json_take(errand->request, ndfc_share(answer));
    if (errand->method->changes)
        console_note_change(errand->web);
    free(errand);
}

static const method *find_method(const char *name)
{
    for (size_t i = 0; i < NDFC_COUNT(methods); i++)
        if (strcmp(methods[i].name, name) == 0)
            return &methods[i];
    return NULL;
}

void console_ask(web *web, request *request)
{
    const method *method = find_method(request_path(request) + strlen("/console/ask/"));
    if (!method) {
        respond_error(request, MHD_HTTP_NOT_FOUND, "the console has no such method");
        return;
    }
    ndfc_value *params = request_json(request);
    if (!params)
        return;
    const ndfc_value *locked = first_locked(ndfc_get(params, "changes"));
    if (locked) {
        respond_error(request, MHD_HTTP_FORBIDDEN,
                      "[%.100s] %.100s can be changed only in the config file",
                      ndfc_get_text(locked, "section"), ndfc_get_text(locked, "key"));
        ndfc_free(params);
        return;
    }
    errand *errand = ndfc_alloc(sizeof *errand);
    *errand = (struct errand){web, request, method};
    ndfc_ask_take(web->plugin, method->name, params, answered, errand);
}
