#include "chat/conversation/silence.h"

#include <stdlib.h>

#include <ndfc/text.h>

static const char *pattern_of(const conversation *conversation, const char *key)
{
    return config_chat_pattern(conversation->chat->config, conversation->stream, key);
}

char *silence_why_off(const conversation *conversation)
{
    if (!conversation->settings.enabled)
        return ndfc_format("The bot is switched off there: [chat.%s] enabled is false.",
                           pattern_of(conversation, "enabled"));
    if (!conversation->chat->config->chatter.enabled)
        return ndfc_strdup("The bot is switched off: [plugin] enabled is false.");
    return NULL;
}

bool silence_if_off(run *run)
{
    if (run->conversation->settings.enabled)
        return false;
    char *reason = silence_why_off(run->conversation);
    trace_decide(&run->trace, OUTCOME_DISABLED, "%s", reason);
    free(reason);
    return true;
}

bool silence_if_quiet(run *run)
{
    const conversation *conversation = run->conversation;
    if (!chat_config_is_quiet(&conversation->settings, run->trace.began_ms))
        return false;
    char *hours = ndfc_text_join(conversation->settings.quiet_hours, ", ");
    trace_decide(&run->trace, OUTCOME_QUIET,
                 "The bot was not addressed, and [chat.%s] quiet_hours is %s.",
                 pattern_of(conversation, "quiet_hours"), hours);
    free(hours);
    return true;
}
