#include "plugins/satori/position.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/memory.h>
#include <uthash.h>

#include "plugins/satori/incoming.h"

sighting position_sight(const ndfc_value *event)
{
    char *about = ndfc_format("%s %s %s", ndfc_get_text(event, "type"),
                              ndfc_get_text(ndfc_get(event, "user"), "id"),
                              ndfc_get_text(ndfc_get(event, "message"), "id"));
    unsigned mark = 0;
    HASH_FNV(about, strlen(about), mark);
    free(about);
    return (sighting){incoming_number(event), ndfc_get_int(event, "timestamp"), mark};
}

static void remember(position *self, sighting event)
{
    if (self->count == POSITION_SIGHTINGS)
        memmove(self->latest, self->latest + 1, --self->count * sizeof *self->latest);
    self->latest[self->count++] = event;
}

ndfc_value *position_write(const position *self)
{
    ndfc_value *seen = ndfc_list();
    for (size_t i = 0; i < self->count; i++)
        ndfc_push_take(seen,
                       NDFC_LIST(ndfc_int(self->latest[i].time), ndfc_int(self->latest[i].mark)));
    return NDFC_MAP({"sn", ndfc_int(self->read)}, {"seen", seen});
}

void position_load(position *self, const ndfc_value *saved)
{
    const ndfc_value *seen = ndfc_get(saved, "seen");
    self->read = ndfc_get_int(saved, "sn");
    for (size_t i = 0; i < ndfc_count(seen); i++)
        remember(self, (sighting){.time = ndfc_as_int(ndfc_at(ndfc_at(seen, i), 0)),
                                  .mark = ndfc_as_int(ndfc_at(ndfc_at(seen, i), 1))});
}

void position_connect(position *self)
{
    self->is_settled = self->read < 0;
    self->is_busy = true;
    self->read = self->highest = self->resumed = self->read < 0 ? 0 : self->read;
}

static bool has_used(const position *self, int64_t number)
{
    return self->resumed > 0 && number >= 0 && number <= self->resumed;
}

/* A platform may date a new message a little before the last event, so that alone shows nothing. */
bool position_is_past(const position *self, sighting event)
{
    if (!has_used(self, event.number) || event.time <= 0)
        return false;
    bool is_oldest = true;
    for (size_t i = 0; i < self->count; i++) {
        if (event.time == self->latest[i].time && event.mark == self->latest[i].mark)
            return true;
        is_oldest = is_oldest && event.time < self->latest[i].time;
    }
    return is_oldest;
}

bool position_see(position *self, sighting event)
{
    int64_t number = event.number;
    if (number < 0)
        return false;
    bool has_restarted = has_used(self, number);
    if (has_restarted)
        *self = (position){.is_busy = true};
    remember(self, event);

    if (number < self->highest)
        self->is_busy = true;
    else
        self->highest = number;
    if (self->is_settled)
        self->read = self->highest;
    else if (number - 1 == self->read)
        self->read = number;
    return has_restarted;
}

void position_tick(position *self)
{
    self->is_settled = self->is_settled || !self->is_busy;
    self->is_busy = false;
    if (self->is_settled)
        self->read = self->highest;
}
