#include "plugin/unknown_params.h"

#include <stdlib.h>

#include <ndfc/text.h>

#include "base/log.h"
#include "base/nearest.h"
#include "proto/secret.h"

enum {
    MOST_LOGGED = 200,
    LONGEST_NAME = 80,
};

typedef struct search {
    ndfc_value *logged;
    const schema_shape *method;
} search;

/* Secrets are blanked before the name is cut, or the start of one could remain. */
static char *describe(const schema_shape *method, const schema_shape *shape, const char *key)
{
    char *name = secret_redact(key);
    bool is_nested = shape != method;
    char *text = ndfc_format("the method %s ignores the unknown param \"%.*s\"%s%s", method->name,
                             (int)ndfc_text_fit(name, LONGEST_NAME), name, is_nested ? " in " : "",
                             is_nested ? shape->name : "");
    free(name);
    return text;
}

static void log_with_hint(const char *text, const schema_shape *shape, const char *key)
{
    ndfc_value *known = schema_field_names(shape);
    const char *near = nearest_name(key, known);
    if (near)
        log_warning("%s; did you mean \"%s\"?", text, near);
    else
        log_warning("%s", text);
    ndfc_free(known);
}

static void on_unknown(void *context, const schema_shape *shape, const char *key)
{
    const search *search = context;
    if (ndfc_count(search->logged) == MOST_LOGGED)
        return;
    char *text = describe(search->method, shape, key);
    if (!ndfc_holds_text(search->logged, text)) {
        ndfc_push_take(search->logged, ndfc_text(text));
        log_with_hint(text, shape, key);
    }
    free(text);
    if (ndfc_count(search->logged) == MOST_LOGGED)
        log_warning("after %d unknown params, no more are logged", MOST_LOGGED);
}

void unknown_params_log(ndfc_value *logged, const schema_shape *method, const ndfc_value *params)
{
    schema_find_unknown_keys(method, params, on_unknown, &(search){logged, method});
}
