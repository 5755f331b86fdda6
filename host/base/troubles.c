#include "base/troubles.h"

#include <stdlib.h>

#include <ndfc/text.h>

#include "proto/secret.h"

enum {
    MAX_DETAIL_BYTES = 500
};

struct troubles {
    host_clock *clock;
    ndfc_value *list;
    ndfc_value *dropped;
    timer *announcement;
    void (*changed)(void *context);
    void *context;
};

troubles *troubles_new(host_clock *clock, const ndfc_value *standing,
                       void (*changed)(void *context), void *context)
{
    troubles *troubles = ndfc_alloc(sizeof *troubles);
    ndfc_value *list =
        ndfc_type_of(standing) == NDFC_TYPE_LIST ? ndfc_share(standing) : ndfc_list();
    *troubles = (struct troubles){clock, list, ndfc_list(), .changed = changed, .context = context};
    return troubles;
}

void troubles_free(troubles *troubles)
{
    if (!troubles)
        return;
    clock_cancel(troubles->clock, &troubles->announcement);
    ndfc_free(troubles->list);
    ndfc_free(troubles->dropped);
    free(troubles);
}

static void announce(void *context)
{
    troubles *troubles = context;
    troubles->announcement = NULL;
    troubles->changed(troubles->context);
}

void troubles_announce(troubles *troubles)
{
    if (troubles && !troubles->announcement)
        clock_arm(troubles->clock, &troubles->announcement, 0, announce, troubles);
}

const ndfc_value *troubles_list(const troubles *troubles)
{
    return troubles ? troubles->list : NULL;
}

const ndfc_value *troubles_find(const troubles *troubles, const char *kind, const char *subject)
{
    const ndfc_value *list = troubles_list(troubles);
    for (size_t i = 0; i < ndfc_count(list); i++)
        if (ndfc_is(ndfc_at(list, i), "kind", kind) &&
            ndfc_is(ndfc_at(list, i), "subject", subject))
            return ndfc_at(list, i);
    return NULL;
}

/* With no `old` it adds a trouble, and with no `fresh` it removes one. */
static void replace(troubles *troubles, const ndfc_value *old, const ndfc_value *fresh)
{
    ndfc_value *list = ndfc_list();
    for (size_t i = 0; i < ndfc_count(troubles->list); i++) {
        const ndfc_value *each = ndfc_at(troubles->list, i);
        if (each != old || fresh)
            ndfc_push(list, each == old ? fresh : each);
    }
    if (!old)
        ndfc_push(list, fresh);
    ndfc_replace_take(&troubles->list, list);
    troubles_announce(troubles);
}

static ndfc_value *fit_to_show(const ndfc_value *value)
{
    if (ndfc_type_of(value) != NDFC_TYPE_TEXT)
        return ndfc_transform(value, fit_to_show);
    char *safe = secret_redact_with_urls(ndfc_as_text(value));
    ndfc_value *shown = ndfc_text_sized(safe, ndfc_text_fit(safe, MAX_DETAIL_BYTES));
    free(safe);
    return shown;
}

static ndfc_value *record_of(const trouble *trouble, double since)
{
    ndfc_value *detail = ndfc_text(trouble->detail);
    ndfc_value *record =
        NDFC_MAP({"kind", ndfc_text(trouble->kind)}, {"subject", ndfc_text(trouble->subject)},
                 {"state", ndfc_text(trouble->state)}, {"detail", fit_to_show(detail)},
                 {"since", ndfc_float(since)});
    if (trouble->name)
        ndfc_set_take(record, "name", ndfc_text(trouble->name));
    if (trouble->data)
        ndfc_set_take(record, "data", fit_to_show(trouble->data));
    ndfc_free(detail);
    return record;
}

void troubles_set(troubles *troubles, const trouble *trouble)
{
    if (!troubles)
        return;
    const ndfc_value *old = troubles_find(troubles, trouble->kind, trouble->subject);
    double since =
        old ? ndfc_get_float(old, "since") : (double)clock_now_ms(troubles->clock) / 1000;
    ndfc_value *fresh = trouble->state ? record_of(trouble, since) : NULL;
    if (!ndfc_equal(old, fresh))
        replace(troubles, old, fresh);
    ndfc_free(fresh);
}

void troubles_drop_if(troubles *troubles, bool (*is_gone)(void *context, const ndfc_value *trouble),
                      void *context)
{
    for (size_t i = ndfc_count(troubles_list(troubles)); i-- > 0;) {
        const ndfc_value *each = ndfc_at(troubles->list, i);
        if (!is_gone(context, each))
            continue;
        ndfc_push(troubles->dropped, each);
        replace(troubles, each, NULL);
    }
}

ndfc_value *troubles_take_dropped(troubles *troubles)
{
    if (!troubles)
        return NULL;
    ndfc_value *dropped = troubles->dropped;
    troubles->dropped = ndfc_list();
    return dropped;
}
