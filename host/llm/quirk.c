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
    }
    return "";
}
