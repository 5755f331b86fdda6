#include "plugins/satori/position.h"

#include <string.h>

static void add_time(position *self, int64_t time)
{
    if (self->count == POSITION_TIMES)
        memmove(self->times, self->times + 1, --self->count * sizeof *self->times);
    self->times[self->count++] = time;
}

ndfc_value *position_write(const position *self)
{
    ndfc_value *times = ndfc_list();
    for (size_t i = 0; i < self->count; i++)
        ndfc_push_take(times, ndfc_int(self->times[i]));
    return NDFC_MAP({"sn", ndfc_int(self->read)}, {"times", times});
}

void position_load(position *self, const ndfc_value *saved)
{
    const ndfc_value *times = ndfc_get(saved, "times");
    self->read = ndfc_get_int(saved, "sn");
    for (size_t i = 0; i < ndfc_count(times); i++)
        add_time(self, ndfc_as_int(ndfc_at(times, i)));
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
bool position_is_past(const position *self, int64_t number, int64_t time)
{
    if (!has_used(self, number) || time <= 0)
        return false;
    bool is_oldest = true;
    for (size_t i = 0; i < self->count; i++) {
        if (time == self->times[i])
            return true;
        is_oldest = is_oldest && time < self->times[i];
    }
    return is_oldest;
}

bool position_see(position *self, int64_t number, int64_t time)
{
    if (number < 0)
        return false;
    bool has_restarted = has_used(self, number);
    if (has_restarted)
        *self = (position){.is_busy = true};
    add_time(self, time);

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
