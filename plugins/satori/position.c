#include "plugins/satori/position.h"

void position_connect(position *self)
{
    int64_t read = self->read < 0 ? 0 : self->read;
    *self = (position){read, read, self->read, .is_settled = self->read < 0, .is_busy = true};
}

bool position_see(position *self, int64_t number)
{
    if (number < 0)
        return false;
    bool has_restarted = self->resumed > 0 && number <= self->resumed;
    if (has_restarted)
        *self = (position){.resumed = -1, .is_busy = true};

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
