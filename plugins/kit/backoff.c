#include "plugins/kit/backoff.h"

enum {
    FIRST_MS = 250,
    MAX_MS = 30000,
    MAX_RETRY_AFTER_MS = 24 * 3600 * 1000,
};

int64_t kit_backoff_next(kit_backoff *backoff)
{
    int64_t next = backoff->last_ms ? 2 * backoff->last_ms : FIRST_MS;
    backoff->last_ms = next < MAX_MS ? next : MAX_MS;
    return backoff->last_ms;
}

void kit_backoff_reset(kit_backoff *backoff)
{
    backoff->last_ms = 0;
}

int64_t kit_retry_after(int64_t asked_ms)
{
    return asked_ms <= MAX_RETRY_AFTER_MS ? asked_ms : 0;
}
