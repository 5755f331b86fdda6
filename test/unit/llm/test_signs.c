#include "llm/quirk.h"
#include "llm/response.h"
#include "test/support/values.h"

#define SAYS(words) "{'error':{'message':'" words "'}}"
#define CODE(code) "{'error':{'message':'no','code':'" code "'}}"
#define ENDS(reason) "{'choices':[{'message':{'content':''},'finish_reason':'" reason "'}]}"

typedef struct sample {
    long status;
    const char *body;
} sample;

static fault fault_of(sample given)
{
    const char *body = keep_text(unquote(given.body));
    response read = response_read(NULL, given.status, body, strlen(body), "", 1);
    fault found = read.fault;
    response_clear(&read);
    return found;
}

static void expect_all(const sample *samples, size_t count, model_refusal refusal, unsigned quirks)
{
    for (size_t i = 0; i < count; i++) {
        fault found = fault_of(samples[i]);
        cr_expect_eq(found.kind, FAULT_OTHER, "%s", samples[i].body);
        cr_expect_eq(found.refusal, refusal, "%s", samples[i].body);
        cr_expect_eq(found.quirks, quirks, "%s", samples[i].body);
    }
}

Test(signs, each_providers_filter_is_a_refusal_of_content)
{
    static const sample samples[] = {
        {400, SAYS("Content Exists Risk")},
        {400, CODE("data_inspection_failed")},
        {400, "{'code':'DataInspectionFailed','message':'no'}"},
        {400, CODE("content_filter")},
        {400, CODE("content_policy_violation")},
        {400, SAYS("flagged as potentially violating our usage policy")},
        {400, CODE("1301")},
        {400, "{'error':{'message':'no','code':1301}}"},
        {429, SAYS("it was considered high risk")},
        {200, "{'choices':null,'base_resp':{'status_code':1026,'status_msg':'no'}}"},
        {200, "{'choices':[{'message':{'content':'a'}}],'base_resp':{'status_code':1027}}"},
        {200, "{'choices':[{'message':{'content':''}}],'input_sensitive':true}"},
        {422, SAYS("input new_sensitive (1026)")},
        {400, CODE("InputTextSensitiveContentDetected")},
        {401, CODE("system_unsafe")},
        {451, "{}"},
        {403, SAYS("请求包含不安全内容")},
        {403, "{'code':'permission-denied','error':'Content violates usage guidelines.'}"},
        {403, SAYS("m requires moderation. Your input was flagged for x")},
        {400, "{'error':{'metadata':{'raw':'{`type`:`censorship_blocked`}'}}}"},
        {200, "{'promptFeedback':{'blockReason':'SAFETY'}}"},
        {200, "{'choices':[{'finish_reason':'content_filter: PROHIBITED_CONTENT'}]}"},
        {200, ENDS("content_filter")},
        {200, ENDS("sensitive")},
        {200, ENDS("refusal")},
        {200, "{'choices':[{'message':{'refusal':'no'}}]}"},
    };
    expect_all(samples, NDFC_COUNT(samples), MODEL_REFUSAL_CONTENT, 0);
    for (size_t i = 0; i < NDFC_COUNT(samples); i++) {
        fault found = fault_of(samples[i]);
        cr_expect_null(strstr(found.reason.text, "api_key_env"), "%s", found.reason.text);
    }
}

Test(signs, one_bad_picture_does_not_turn_pictures_off)
{
    static const sample samples[] = {
        {400, SAYS("Unsupported MIME type: image/gif")},
        {400, SAYS("GIF image input is not supported")},
        {400, SAYS("image input in this image format is not supported")},
        {400, SAYS("content.1.image.source.base64: image exceeds 5 MB maximum")},
        {413, SAYS("The image is over the limit")},
        {422, SAYS("Could not process image")},
        {400, SAYS("图片输入格式/解析错误")},
        {400, CODE("image_parse_error")},
        {400, CODE("InputImageSensitiveContentDetected")},
        {500, SAYS("Failed to load image or audio file")},
    };
    expect_all(samples, NDFC_COUNT(samples), MODEL_REFUSAL_PICTURE, 0);
}

Test(signs, a_model_that_reads_no_pictures_is_adapted_to)
{
    static const sample samples[] = {
        {400, SAYS("m is not a multimodal model")},
        {400, SAYS("The model is not a VLM")},
        {400, SAYS("m does not support vision")},
        {404, SAYS("No endpoints found that support image input")},
        {500, SAYS("image input is not supported")},
    };
    expect_all(samples, NDFC_COUNT(samples), MODEL_REFUSAL_PICTURE, QUIRK_NO_IMAGES);
}

Test(signs, a_bad_request_in_unknown_words_is_unclear)
{
    static const sample samples[] = {{400, SAYS("no")}, {415, ""}, {422, CODE("13010")}};
    expect_all(samples, NDFC_COUNT(samples), MODEL_REFUSAL_UNCLEAR, 0);
    cr_expect_eq(fault_of((sample){413, ""}).refusal, MODEL_REFUSAL_UNCLEAR);
}

Test(signs, other_faults_blame_no_content)
{
    static const sample samples[] = {
        {401, SAYS("this key is for the image API")},
        {403, SAYS("no access")},
        {403, "<html><link type=image/png>"},
        {502, "<!doctype html><html itemtype=schema.org><div class=toolbar> image/gif"},
        {404, SAYS("no model image-1")},
        {500, SAYS("oops")},
        {400, SAYS("Please pass a valid API key")},
        {400, CODE("tool_use_failed")},
        {400, SAYS("tool call validation failed: parameters for tool `f` did not match schema")},
        {200, ENDS("length")},
        {200, "{'choices':[{'message':{'content':'ha'},'finish_reason':'network_error'}]}"},
    };
    expect_all(samples, NDFC_COUNT(samples), MODEL_REFUSAL_NONE, 0);
}

Test(signs, a_long_prompt_and_an_empty_account_are_not_taken_for_bad_content_or_a_bad_key)
{
    cr_expect_eq(fault_of((sample){400, CODE("tokens_too_long")}).kind, FAULT_OVERFLOW);
    cr_expect_eq(fault_of((sample){400, CODE("characters_too_long")}).kind, FAULT_OVERFLOW);
    cr_expect_eq(fault_of((sample){400, SAYS("Prompt exceeds max length")}).kind, FAULT_OVERFLOW);
    fault overdue = fault_of((sample){403, CODE("account_overdue")});
    cr_expect(overdue.kind == FAULT_QUOTA && !overdue.blames_key);
}

Test(signs, a_status_code_of_zero_is_no_error)
{
    sample fine = {200, "{'choices':[{'message':{'content':'a'}}],'input_sensitive':false,"
                        "'base_resp':{'status_code':0,'status_msg':''}}"};
    cr_expect_eq(fault_of(fine).kind, FAULT_NONE);
}
