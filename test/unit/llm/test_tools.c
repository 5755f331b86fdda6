#include "llm/tool_schema.h"
#include "llm/toolbox.h"
#include "test/support/values.h"

#define TEXT "{'type':'string'}"
#define NUMBER "{'type':'number'}"
#define TOOL(name) \
    "{'function':{'name':'" name "','parameters':{'properties':{'x':{'pattern':'p'}}}}}"

static void expect_mended(const char *given, const char *wanted)
{
    const ndfc_value *mended = keep(tool_schema_mended(jsonf("{'properties':{'x':%s}}", given)));
    expect_json(ndfc_get(ndfc_get(mended, "properties"), "x"), wanted);
}

Test(tools, a_tuple_becomes_an_array_that_says_its_order)
{
    expect_mended("{'type':'array','prefixItems':[" NUMBER "," NUMBER "],'items':false}",
                  "{'type':'array','items':" NUMBER ",'description':'[number, number]'}");
    expect_mended("{'description':'A row.','items':[" TEXT "],'additionalItems':" NUMBER "}",
                  "{'description':'A row. [string, ...]','items':{'anyOf':[" TEXT "," NUMBER "]}}");
    expect_mended("{'type':['array','null'],'items':[]}", "{'type':['array','null'],'items':{}}");
}

Test(tools, keywords_of_the_wrong_type_go)
{
    expect_mended("{'required':true,'description':null,'properties':{'y':true},'anyOf':7}",
                  "{'properties':{'y':{}}}");
}

Test(tools, a_sound_schema_is_unchanged_even_where_names_and_data_look_like_keywords)
{
    const char *sound = "{'type':'object','additionalProperties':false,'required':['items'],"
                        "'default':{'items':[1]},'properties':{'items':" TEXT ",'prefixItems':"
                        "{'enum':[{'type':'array'}]},'required':{'$ref':'#/$defs/a'}}}";
    expect_json_take(tool_schema_mended(json(sound)), sound);
}

Test(tools, the_top_is_an_object_with_no_choice)
{
    expect_json_take(tool_schema_mended(NULL), "{'type':'object','properties':{}}");
    expect_json_take(tool_schema_mended(json("{'oneOf':[{'properties':{'a':" TEXT "}},"
                                             "{'properties':{'b':" TEXT "},'required':['b']}]}")),
                     "{'type':'object','properties':{'a':" TEXT ",'b':" TEXT "}}");
}

Test(tools, a_plain_schema_has_one_type_everywhere)
{
    expect_json_take(
        tool_schema_plain(json("{'type':'object','required':['a','gone'],'properties':{"
                               "'a':{'description':'d','anyOf':[{'type':'null'}," NUMBER "]},"
                               "'b':{'type':'array','items':{'enum':['x',1],'format':'f'}}}}")),
        "{'type':'object','required':['a'],'properties':{'a':{'description':'d','type':'number'},"
        "'b':{'type':'array','items':{'type':'string','enum':['x']}}}}");
}

Test(tools, the_refused_tool_is_found_by_its_place_or_its_name)
{
    static const char *const errors[] = {
        "tools.1.custom.input_schema: invalid",
        "Invalid 'tools[1].function.parameters'",
        "tools[0].function_declarations[1].parameters: missing field",
        "Invalid schema for function 'b': In context=('properties', 'a')",
    };
    const ndfc_value *tools = json("[" TOOL("a") "," TOOL("b") "]");
    for (size_t i = 0; i < NDFC_COUNT(errors); i++) {
        toolbox box = {0};
        const ndfc_value *first = keep(toolbox_fit(&box, tools, 0));
        /* Two requests that were out together meet the same error. */
        cr_expect(toolbox_blame(&box, first, errors[i], "actor"));
        cr_expect(toolbox_blame(&box, first, errors[i], "actor"));
        expect_json(box.refused, "{'b':false}");
        cr_expect(toolbox_blame(&box, keep(toolbox_fit(&box, tools, 0)), errors[i], "actor"));
        const ndfc_value *left = keep(ndfc_json(ndfc_as_text(keep(toolbox_fit(&box, tools, 0)))));
        cr_expect_eq(ndfc_count(left), 1);
        expect_within(as_json(left), "pattern");
        toolbox_clear(&box);
    }
}

Test(tools, a_built_in_action_is_never_left_out)
{
    toolbox box = {0};
    const ndfc_value *fitted = keep(toolbox_fit(&box, json("[" TOOL("send_text") "]"), 0));
    cr_expect_not(toolbox_blame(&box, fitted, "tools[0] is bad", "actor"));
    cr_expect_not(toolbox_blame(&box, fitted, "tools[99999999999999999999] is bad", "actor"));
    toolbox_clear(&box);
}
