#include "llm/signs.h"

#include <string.h>
#include <strings.h>

#include "llm/quirk.h"
#include "proto/prefix.h"

enum {
    ANY = 0,
    ANY_4XX = 4,
};

/* Providers share no error codes, so their errors are told apart by their words. A sign matches
 * when its status does and all of its words are present, in any letter case. */
typedef struct sign {
    long status;
    const char *words[3];
    fault_kind kind;
    model_refusal refusal;
    unsigned quirks;
    bool blames_key;
} sign;

#define CONTENT .kind = FAULT_OTHER, .refusal = MODEL_REFUSAL_CONTENT
#define PICTURE .kind = FAULT_OTHER, .refusal = MODEL_REFUSAL_PICTURE
#define KEY .kind = FAULT_OTHER, .blames_key = true
#define BAD_TOOL UNCLEAR, .quirks = QUIRKS_OF_TOOLS
#define UNCLEAR .kind = FAULT_OTHER, .refusal = MODEL_REFUSAL_UNCLEAR

/* The first sign with a kind decides. The first with quirks, if it comes before, says what to try.
 */
static const sign signs[] = {
    {402, .kind = FAULT_QUOTA},
    {ANY, {"insufficient_quota"}, .kind = FAULT_QUOTA},
    {ANY, {"insufficient balance"}, .kind = FAULT_QUOTA},
    {ANY, {"credit balance is too low"}, .kind = FAULT_QUOTA},
    {ANY, {"code=arrearage;"}, .kind = FAULT_QUOTA}, /* Qwen, with status 400 */
    {ANY, {"account_overdue"}, .kind = FAULT_QUOTA}, /* Baidu, with status 403 */

    /* The model wrote a bad call. Neither the prompt nor the tool that is named is at fault. */
    {ANY, {"tool_use_failed"}, .kind = FAULT_OTHER}, /* Groq */
    {ANY, {"tool call validation failed"}, .kind = FAULT_OTHER},

    /* Filters that name the picture */
    {ANY, {"input image", "may contain"}, PICTURE}, /* Azure, Doubao, Qwen */
    {ANY, {"InputImage", "detect"}, PICTURE},       /* Doubao */
    {ANY, {"image_content_policy"}, PICTURE},       /* OpenAI */
    {ANY, {"image_url_unsafe"}, PICTURE},           /* Baidu */

    /* Filters */
    {ANY, {"content exists risk"}, CONTENT},       /* DeepSeek */
    {ANY, {"data_inspection_failed"}, CONTENT},    /* Qwen */
    {ANY, {"DataInspectionFailed"}, CONTENT},      /* Qwen */
    {ANY, {"inappropriate content"}, CONTENT},     /* Qwen */
    {ANY, {"content_filter"}, CONTENT},            /* Azure, Moonshot */
    {ANY, {"content filter"}, CONTENT},            /* Anthropic, Azure */
    {ANY, {"content management policy"}, CONTENT}, /* Azure */
    {ANY, {"content_policy"}, CONTENT},            /* OpenAI */
    {ANY, {"code=bio_policy;"}, CONTENT},          /* OpenAI */
    {ANY, {"flagged", "polic"}, CONTENT},          /* OpenAI */
    {ANY, {"invalid_prompt", "safety"}, CONTENT},  /* OpenAI */
    {ANY, {"safety system"}, CONTENT},             /* OpenAI */
    {ANY, {"code=1301;"}, CONTENT},                /* Zhipu */
    {ANY, {"敏感"}, CONTENT},                      /* Zhipu and others */
    {ANY, {"considered high risk"}, CONTENT},      /* Moonshot */
    {ANY, {"code=1026;"}, CONTENT},                /* MiniMax, with status 200 */
    {ANY, {"code=1027;"}, CONTENT},                /* MiniMax */
    {ANY, {"new_sensitive"}, CONTENT},             /* MiniMax */
    {ANY, {"SensitiveContentDetected"}, CONTENT},  /* Doubao */
    {ANY, {"sensitive content"}, CONTENT},         /* Doubao, Zhipu */
    {ANY, {"sensitive information"}, CONTENT},     /* Doubao */
    {ANY, {"_unsafe;"}, CONTENT},                  /* Baidu */
    {ANY, {"不安全内容"}, CONTENT},                /* relays */
    {ANY, {"unsafe_request"}, CONTENT},            /* Baidu */
    {ANY, {"censorship_blocked"}, CONTENT},        /* StepFun */
    {451, CONTENT},                                /* StepFun */
    {ANY, {"violates usage guidelines"}, CONTENT}, /* xAI */
    {ANY, {"moderation", "flagged"}, CONTENT},     /* OpenRouter, with status 403 */
    {ANY, {"input was flagged"}, CONTENT},         /* OpenRouter */
    {ANY, {"PROHIBITED_CONTENT"}, CONTENT},        /* Gemini */
    {ANY, {"blockReason"}, CONTENT},               /* Gemini */
    {ANY, {"sensitive_words"}, CONTENT},           /* relays */

    {429, .kind = FAULT_RATE_LIMIT},
    {200, {"rate_limit"}, .kind = FAULT_RATE_LIMIT},

    {ANY, {"context_length_exceeded"}, .kind = FAULT_OVERFLOW},
    {ANY, {"maximum context length"}, .kind = FAULT_OVERFLOW},
    {ANY, {"exceed", "context size"}, .kind = FAULT_OVERFLOW},
    {ANY, {"exceed_context_size"}, .kind = FAULT_OVERFLOW},
    {ANY, {"exceed", "context window"}, .kind = FAULT_OVERFLOW},
    {ANY, {"exceed", "context limit"}, .kind = FAULT_OVERFLOW},
    {ANY, {"exceeded model token limit"}, .kind = FAULT_OVERFLOW},
    {ANY, {"maximum prompt length"}, .kind = FAULT_OVERFLOW},
    {ANY, {"prompt is too long"}, .kind = FAULT_OVERFLOW},
    {ANY, {"prompt exceeds max length"}, .kind = FAULT_OVERFLOW},
    {ANY, {"tokens_too_long"}, .kind = FAULT_OVERFLOW}, /* Baidu */
    {ANY, {"characters_too_long"}, .kind = FAULT_OVERFLOW},
    {ANY, {"input token count", "exceeds"}, .kind = FAULT_OVERFLOW},
    {ANY, {"range of input length"}, .kind = FAULT_OVERFLOW},
    {ANY, {"input", "too large to process"}, .kind = FAULT_OVERFLOW}, /* llama-server, embedding */
    {ANY, {"input", "larger than the max context"}, .kind = FAULT_OVERFLOW},

    /* These come before pictures, which a tool's name may mention. */
    {ANY, {"invalid schema for response_format"}, .quirks = QUIRK_BAD_FORMAT},
    {ANY, {"output_config.format.schema"}, .quirks = QUIRK_BAD_FORMAT},
    {ANY, {"response_format"}, .quirks = QUIRK_NO_FORMAT},
    {ANY, {"schema for function"}, BAD_TOOL},
    {ANY, {"invalid_function_parameters"}, BAD_TOOL},
    {ANY, {"input_schema"}, BAD_TOOL},
    {ANY, {"function_declarations"}, BAD_TOOL},
    {ANY, {"tools", "function.parameters"}, BAD_TOOL},
    {ANY, {"tools["}, BAD_TOOL},
    {ANY, {"tool", "schema"}, BAD_TOOL},
    {ANY, {"json schema"}, .quirks = QUIRK_BAD_FORMAT | QUIRKS_OF_TOOLS},
    {ANY, {"json_schema"}, .quirks = QUIRK_NO_FORMAT},
    {ANY, {"structured output"}, .quirks = QUIRK_NO_FORMAT},

    /* One picture is at fault. These come first so that it does not turn off all later ones. */
    {ANY, {"image/gif"}, PICTURE},
    {ANY, {"image", " gif"}, PICTURE},
    {ANY, {"gif ", "image"}, PICTURE},
    {ANY, {"image", "webp"}, PICTURE},
    {ANY, {"image format"}, PICTURE},
    {ANY, {"image", "unknown format"}, PICTURE},
    {ANY, {"image", "decod"}, PICTURE},
    {ANY, {"image", "too large"}, PICTURE},
    {ANY, {"cannot identify image"}, PICTURE},
    {ANY, {"failed to load image"}, PICTURE},
    {ANY, {"code=invalid_image"}, PICTURE},
    {ANY, {"code=image_"}, PICTURE},

    {ANY, {"max_tokens", "max_completion_tokens"}, .quirks = QUIRK_COMPLETION_TOKENS},
    {ANY, {"temperature", "support"}, .quirks = QUIRK_NO_TEMPERATURE},
    {ANY, {"temperature", "only"}, .quirks = QUIRK_NO_TEMPERATURE},
    {ANY, {"temperature", "deprecated"}, .quirks = QUIRK_NO_TEMPERATURE},
    {ANY, {"does not support tools"}, .quirks = QUIRK_NO_TOOLS},
    {ANY, {"does not support function call"}, .quirks = QUIRK_NO_TOOLS},
    {ANY, {"no endpoints found that support tool use"}, .quirks = QUIRK_NO_TOOLS},
    {ANY, {"requires", "--jinja"}, .quirks = QUIRK_NO_TOOLS},
    {ANY, {"requires", "--enable-auto-tool-choice"}, .quirks = QUIRK_NO_TOOLS},
    {ANY, {"image input", "support"}, PICTURE, .quirks = QUIRK_NO_IMAGES},
    {ANY, {"image_url is only supported"}, PICTURE, .quirks = QUIRK_NO_IMAGES},
    {ANY, {"unknown variant `image"}, PICTURE, .quirks = QUIRK_NO_IMAGES},
    {ANY, {"not a multimodal model"}, PICTURE, .quirks = QUIRK_NO_IMAGES},
    {ANY, {"not a VLM"}, PICTURE, .quirks = QUIRK_NO_IMAGES},
    {ANY, {"not a vision model"}, PICTURE, .quirks = QUIRK_NO_IMAGES},
    {ANY, {"not support images"}, PICTURE, .quirks = QUIRK_NO_IMAGES},
    {ANY, {"not support vision"}, PICTURE, .quirks = QUIRK_NO_IMAGES},
    {ANY, {"not support multimodal"}, PICTURE, .quirks = QUIRK_NO_IMAGES},
    {ANY, {"not support multi-modal"}, PICTURE, .quirks = QUIRK_NO_IMAGES},
    {ANY, {"at most 0 image"}, PICTURE, .quirks = QUIRK_NO_IMAGES},
    {ANY, {"encoding_format"}, .quirks = QUIRK_NO_BASE64},
    {ANY, {"stream_options"}, .quirks = QUIRK_NO_EXTRAS},
    {ANY, {"param=include"}, .quirks = QUIRK_NO_EXTRAS},
    {ANY, {"encrypted content is not supported"}, .quirks = QUIRK_NO_EXTRAS},
    {ANY, {"cache_control"}, .quirks = QUIRK_NO_CACHE_MARKS},
    {ANY, {"prompt_cache_breakpoint"}, .quirks = QUIRK_NO_CACHE_MARKS},
    {ANY, {"only support", " stream"}, .quirks = QUIRK_STREAM}, /* Qwen */
    {ANY, {"enable_thinking", "non-stream"}, .quirks = QUIRK_STREAM},
    {ANY, {"stream", "must be", "true"}, .quirks = QUIRK_STREAM},
    {ANY, {"stream=true"}, .quirks = QUIRK_STREAM},
    {ANY, {"streaming is required"}, .quirks = QUIRK_STREAM},
    {ANY, {"non-stream", "not support"}, .quirks = QUIRK_STREAM},
    {ANY, {"only stream"}, .quirks = QUIRK_STREAM},
    {ANY, {"支持流式"}, .quirks = QUIRK_STREAM},
    {ANY, {"tools", "reasoning_effort"}, .quirks = QUIRK_NO_EFFORT},
    {ANY, {"thinking mode", "passed back"}, .quirks = QUIRK_ALWAYS_REASONING}, /* DeepSeek */
    {ANY, {"reasoning_content", "passed back"}, .quirks = QUIRK_ALWAYS_REASONING},
    {ANY, {"reasoning_content", "missing"}, .quirks = QUIRK_ALWAYS_REASONING}, /* Moonshot */
    {ANY, {"reasoning_content", "required"}, .quirks = QUIRK_ALWAYS_REASONING},
    {ANY, {"thought_signature", "missing"}, .quirks = QUIRK_SIGNED_CALLS}, /* Gemini */
    {ANY, {"expected `thinking`"}, .quirks = QUIRK_NO_REASONING},          /* Anthropic */
    {ANY, {"must start with a thinking block"}, .quirks = QUIRK_NO_REASONING},
    {ANY, {"thinking", "signature"}, .quirks = QUIRKS_OF_REASONING},
    {ANY, {"thinking", "cannot be modified"}, .quirks = QUIRKS_OF_REASONING},
    {ANY, {"invalid_encrypted_content"}, .quirks = QUIRKS_OF_REASONING}, /* OpenAI */
    {ANY, {"'reasoning'", "provided without"}, .quirks = QUIRKS_OF_REASONING},
    {ANY, {"items are not persisted"}, .quirks = QUIRKS_OF_REASONING},
    {ANY, {"extra inputs are not permitted"}, .quirks = QUIRK_NO_VENDOR},
    {ANY, {"messages", "is unsupported"}, .quirks = QUIRK_NO_VENDOR},
    {ANY, {"tool call id", "length of 9"}, .quirks = QUIRK_PLAIN_IDS},
    {ANY, {"roles must alternate"}, .quirks = QUIRK_ALTERNATING},

    /* These are about the key, the address or the model's name, whatever else they mention. */
    {401, KEY},
    {400, {"valid API key"}, KEY}, /* Gemini */
    {400, {"incorrect API key"}, KEY},
    {404, .kind = FAULT_OTHER},
    {ANY, {"no such model"}, .kind = FAULT_OTHER},
    {ANY, {"model_not_found"}, .kind = FAULT_OTHER},
    {ANY, {"model not exist"}, .kind = FAULT_OTHER},

    {ANY_4XX, {"image"}, PICTURE},
    {ANY_4XX, {"picture"}, PICTURE},
    {ANY_4XX, {"图片"}, PICTURE},
    {ANY_4XX, {"图像"}, PICTURE},
    {413, .kind = FAULT_OVERFLOW, .refusal = MODEL_REFUSAL_UNCLEAR},
    {403, KEY},
    {400, UNCLEAR},
    {415, UNCLEAR},
    {422, UNCLEAR},
    {ANY, .kind = FAULT_OTHER},
};

/* How a finish_reason starts. Gemini adds its reason after a colon. */
static const struct {
    const char *start;
    ending ending;
} endings[] = {
    {"length", ENDING_LENGTH},
    {"max_tokens", ENDING_LENGTH},
    {"model_length", ENDING_LENGTH}, /* Mistral */
    {"model_context_window_exceeded", ENDING_LENGTH},
    {"content_filter", ENDING_FILTER},
    {"refusal", ENDING_FILTER},   /* Anthropic */
    {"sensitive", ENDING_FILTER}, /* Zhipu */
    {"safety", ENDING_FILTER},    /* Gemini */
    {"prohibited_content", ENDING_FILTER},
    {"recitation", ENDING_FILTER},
    {"pause_turn", ENDING_PAUSED}, /* Anthropic */
    {"error", ENDING_BROKEN},
    {"network_error", ENDING_BROKEN},                /* Zhipu */
    {"insufficient_system_resource", ENDING_BROKEN}, /* DeepSeek */
};

static bool matches(const sign *sign, long status, const char *words)
{
    for (size_t i = 0; i < NDFC_COUNT(sign->words) && sign->words[i]; i++)
        if (!strcasestr(words, sign->words[i]))
            return false;
    return sign->status == ANY || sign->status == status || sign->status == status / 100;
}

fault signs_of_error(long status, const char *words)
{
    fault found = {0};
    for (const sign *sign = signs; found.kind == FAULT_NONE; sign++) {
        if (!matches(sign, status, words))
            continue;
        found.kind = sign->kind;
        found.refusal = sign->refusal;
        found.blames_key = sign->blames_key;
        found.quirks = found.quirks ? found.quirks : sign->quirks;
    }
    return found;
}

ending signs_of_ending(const ndfc_value *completion, const ndfc_value *choice)
{
    /* MiniMax says it beside the choices. */
    if (ndfc_get_bool(completion, "input_sensitive") ||
        ndfc_get_bool(completion, "output_sensitive"))
        return ENDING_FILTER;
    const char *reason = ndfc_get_text(choice, "finish_reason");
    for (size_t i = 0; i < NDFC_COUNT(endings); i++)
        if (has_prefix_in_any_case(reason, endings[i].start))
            return endings[i].ending;
    return ENDING_WHOLE;
}
