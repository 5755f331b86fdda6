#include "llm/quirk.h"

const char *quirk_workaround(unsigned one)
{
    switch ((quirk)one) {
    case QUIRK_COMPLETION_TOKENS:
        return "refuses max_tokens, which now goes as max_completion_tokens";
    case QUIRK_NO_TEMPERATURE:
        return "refuses temperature, which is now left out";
    case QUIRK_NO_TOOLS:
        return "refuses tools, so its plain text is now the reply; say so with tools = false";
    case QUIRK_NO_IMAGES:
        return "refuses images, which are now left out; turn native_multimodal off";
    case QUIRK_NO_VENDOR:
        return "refuses its own extra fields, which are now left out";
    case QUIRK_PLAIN_IDS:
        return "wants call ids of nine letters and digits, and now gets them";
    case QUIRK_ALTERNATING:
        return "wants roles to alternate, so neighbouring messages are now joined";
    case QUIRK_STREAM:
        return "only streams, and is now asked to; say so with stream = true";
    case QUIRK_NO_EXTRAS:
        return "refuses stream_options or include, which is now left out";
    case QUIRK_NO_BASE64:
        return "refuses to give vectors as base64, and is now asked for lists of numbers";
    case QUIRK_NO_CACHE_MARKS:
        return "refuses the marks that say what to cache, which are now left out";
    case QUIRK_NO_EFFORT:
        return "refuses tools while it reasons, so reasoning_effort is now none beside them; "
               "api = responses allows both";
    case QUIRK_ALWAYS_REASONING:
        return "wants reasoning in every assistant message, so a blank now stands for none";
    case QUIRK_SIGNED_CALLS:
        return "wants a thought signature on every call, so a placeholder now stands for none";
    case QUIRK_NO_OLD_REASONING:
        return "refuses the reasoning of earlier turns, which is now left out";
    case QUIRK_NO_REASONING:
        return "refused the reasoning in a request, which was sent again with none";
    case QUIRK_BAD_FORMAT:
        return "refused the schema for an answer, which was asked for again without it";
    case QUIRK_NO_FORMAT:
        return "refuses a schema for its answer, which is now left out";
    case QUIRK_PLAIN_TOOLS:
        return "refuses the parameters of a tool that it does not name, so all are now simplified";
    case QUIRK_ONLY_ACTIONS:
        return "refused a tool that it did not name, and was offered only the built-in actions";
    }
    return "";
}
