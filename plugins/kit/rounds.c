#include "plugins/kit/rounds.h"

void kit_rounds_report(kit_rounds *rounds, kit_health health, const char *detail)
{
    static const char *const words[] = {
        [KIT_STARTING] = "connecting",       [KIT_OK] = "ok",          [KIT_DOWN] = "down",
        [KIT_UNAUTHORIZED] = "unauthorized", [KIT_CONTESTED] = "down",
    };
    if (health == rounds->health && rounds->detail.text[0])
        return;
    rounds->health = health;
    ndfc_fail(&rounds->detail, "%s", detail);
    ndfc_report(rounds->plugin, words[health], "%s", detail);
}

void kit_rounds_next(kit_rounds *rounds, int64_t pause_ms)
{
    kit_backoff_reset(&rounds->backoff);
    ndfc_after(rounds->plugin, pause_ms, rounds->begin, rounds->context);
}

void kit_rounds_fail(kit_rounds *rounds, int64_t retry_after_ms)
{
    int64_t pause_ms = kit_backoff_next(&rounds->backoff);
    ndfc_after(rounds->plugin, pause_ms > retry_after_ms ? pause_ms : retry_after_ms, rounds->begin,
               rounds->context);
}

bool kit_rounds_are_cut_off(const kit_rounds *rounds)
{
    return rounds->health == KIT_DOWN || rounds->health == KIT_UNAUTHORIZED;
}
