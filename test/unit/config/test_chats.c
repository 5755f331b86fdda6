/* [chat.PATTERN], and the owners and time zone of [bot]. */
#include "base/zone.h"
#include "config/chats.h"
#include "fixtures.h"

TestSuite(chats, .init = set_up, .fini = tear_down);

static ndfc_error error;

static const ndfc_value *manifest(void)
{
    return json("{'name': 'demo', 'section': 'plugin.elsewhere', 'options': ["
                "{'name': 'odds', 'type': 'float', 'min': 0, 'max': 1, 'by_chat': true,"
                " 'aliases': ['chance']},"
                "{'name': 'max_size', 'type': 'int', 'by_chat': true},"
                "{'name': 'pin', 'type': 'text', 'secret': true, 'by_chat': true},"
                "{'name': 'folder', 'type': 'text'}]}");
}

static const ndfc_value *setup(const char *text)
{
    const config *config = parse(text);
    const ndfc_value *params = keep(config_for_plugin(config, manifest(), warnings, &error));
    config_check_sections(config, keep(NDFC_LIST(ndfc_share(manifest()))), warnings);
    return params;
}

static bool is_on(const config *config, const char *stream)
{
    return config_chat(config, stream).enabled;
}

Test(chats, every_section_that_matches_applies_and_the_later_line_wins)
{
    const config *config = parse("[persona.Tutor]\n[model.actor]\n[model.Cheap]\n"
                                 "[chat.*]\nenabled = no\n"
                                 "[chat.qq:*:group:1]\nenabled = yes\npersona = tutor\n"
                                 "[Chat.QQ:*]\nmodel = cheap\n"
                                 "[chat.qq:7:group:1]\nmodel = actor\n");
    expect_json(warnings, "[]");
    chat_config chat = config_chat(config, "qq:9:group:1");
    cr_expect(chat.enabled);
    cr_expect_str_eq(chat.persona, "Tutor");
    cr_expect_str_eq(chat.model, "Cheap");
    cr_expect_str_eq(config_chat(config, "qq:7:group:1").model, "actor");
    cr_expect_str_eq(config_chat(config, "irc:#a").persona, "default");
    cr_expect(!is_on(config, "qq:9:group:10") && is_on(config, "") && is_on(config, NULL));
    cr_expect_str_eq(config_chat_pattern(config, "qq:9:group:10", "enabled"), "*");
    expect_json_take(config_chat_sections(config, "qq:9:group:2"), "['chat.*', 'Chat.QQ:*']");

    config = parse("[chat.a:?]\ntools = x\n[chat.a:1]\nenabled = 1\n[chat.a:?]\nenabled = 0");
    cr_expect_not(is_on(config, "a:1"));
}

Test(chats, a_heading_holds_any_stream_id_and_can_be_edited)
{
    const char *const streams[] = {
        "irc:irc.example.org:#C++",
        "irc:net:bo[away]\\",
        "web:a b;c=d/e",
        "halo:茶会",
        keep_text(ndfc_format("long:%0507d", 7)),
    };
    for (size_t i = 0; i < NDFC_COUNT(streams); i++) {
        const ndfc_value *changes =
            keep(NDFC_LIST(NDFC_MAP({"section", ndfc_textf("chat.%s", streams[i])},
                                    {"key", ndfc_text("enabled")}, {"value", ndfc_bool(true)}),
                           NDFC_MAP({"section", ndfc_textf("chat.%s", streams[i])},
                                    {"key", ndfc_text("enabled")}, {"value", ndfc_bool(false)})));
        const char *text = keep_text(config_edit_text("", "t.ini", changes, &error));
        cr_assert_not_null(text, "%s", error.text);
        const config *config = parse(text);
        cr_expect(!is_on(config, streams[i]) && is_on(config, "irc:other"), "%s", text);
    }
    const config *config = parse("[chat.\"qq:1[01]\"] # [two]\r\nenabled = false");
    cr_expect(!is_on(config, "qq:11") && is_on(config, "qq:12"));
    const char *const changes[] = {"[{'section': 'chat.a] #', 'key': 'k', 'value': 1}]",
                                   "[{'section': 'chat.a[', 'key': 'k', 'value': 1}]"};
    for (size_t i = 0; i < NDFC_COUNT(changes); i++)
        cr_expect_null(config_edit_text("", "t.ini", json(changes[i]), &error));
}

Test(chats, mistakes_name_the_line_and_what_was_meant)
{
    expect_refusal("[persona.tutor]\n[chat.*]\npersona = tuter",
                   "t.ini:3: persona must be the NAME of a [persona.NAME], not \"tuter\"; the "
                   "nearest is tutor");
    expect_refusal("[chat.*]\nmodel = gpt", "t.ini:2: model must be the TASK of a [model.TASK], "
                                            "not \"gpt\"; known are actor");
    expect_refusal("[chat.*]\nenabled = maybe", "t.ini:2: [chat.*] enabled must be true or false");
    expect_refusal("[chat.*]\ntools = a b", "t.ini:2: tools must be names or patterns");
    const char *const hours[] = {"23-7",       "23:00",       "25:00-07:00", "23:60-07:00",
                                 "7:00-07:00", "23:00-7:00x", "11pm-7am",    "23:0"};
    for (size_t i = 0; i < NDFC_COUNT(hours); i++)
        expect_refusal(keep_text(ndfc_format("[chat.*]\nquiet_hours = %s", hours[i])),
                       "t.ini:2: quiet_hours must be two different times");
    expect_warning("[chat.*]\nquiet_huors = 1", "t.ini:2: the unknown key quiet_huors is ignored; "
                                                "the nearest is quiet_hours");
    expect_warning("[chat.12345]", "t.ini:1: [chat.12345] matches no chat");
    expect_warning("[chats.qq:1]", "the nearest is chat.qq:1");
    expect_warning("[chat.qq:1]\nenabled = true\n[chat.*]\nenabled = false",
                   "t.ini:2: this enabled has no effect, since [chat.*] sets it further down");
}

Test(chats, a_plugins_keys_are_typed_by_its_manifest)
{
    const char *text = "[chat.*]\nDemo.Chance = .5\ndemo.maxSize = 3\n[chat.a:1]\ndemo.odds = 1\n"
                       "[chat.a:2]\ndemo.odds = 1\n";
    expect_json(ndfc_get(setup(text), "chat_values"), "{'odds': [0.5, 1.0], 'max_size': [3]}");
    expect_json(warnings, "[]");
    const ndfc_value *rules = keep(config_chat_rules(parse(text), manifest(), NULL, NULL));
    expect_json_take(chat_rules_apply(rules, "a:1"), "{'odds': 1.0, 'max_size': 3}");
    cr_expect_not(ndfc_has(setup("[chat.*]\nenabled = true"), "chat_values"));

    const char *const refused[][2] = {
        {"demo.odds = 2", "t.ini:2: [chat.*] demo.odds must be a number from 0 to 1"},
        {"demo.folder = a", "t.ini:2: demo.folder cannot be set for a chat; what [plugin.else"},
        {"demo.pin = 1234", "t.ini:2: demo.pin cannot be set for a chat"},
    };
    for (size_t i = 0; i < NDFC_COUNT(refused); i++) {
        cr_expect_null(setup(keep_text(ndfc_format("[chat.*]\n%s", refused[i][0]))));
        expect_within(error.text, refused[i][1]);
    }
    setup("[chat.*]\ndemo.ods = 1\ndmeo.odds = 1");
    expect_json(warnings, "['t.ini:2: the unknown key demo.ods is ignored; the nearest is "
                          "demo.odds', 't.ini:3: dmeo.odds is ignored while no plugin is named "
                          "dmeo; the nearest is demo']");
}

static bool is_quiet(const char *hours, int hour, int minute)
{
    const config *config = parse(keep_text(ndfc_format("[chat.*]\nquiet_hours = %s", hours)));
    chat_config chat = config_chat(config, "a:1");
    return chat_config_is_quiet(&chat, (int64_t)(hour * 60 + minute) * 60 * 1000);
}

Test(chats, quiet_hours_hold_from_their_start_to_just_before_their_end)
{
    zone_use("UTC");
    cr_expect(is_quiet("23:00-07:00", 23, 0) && is_quiet("23:00-07:00", 6, 59));
    cr_expect(!is_quiet("23:00-07:00", 22, 59) && !is_quiet("23:00-07:00", 7, 0));
    cr_expect(is_quiet("1:00 – 2:00, 12:00~13:30", 13, 29) && !is_quiet("1:00-2:00", 0, 59));
    cr_expect(is_quiet("00:00-24:00", 0, 0) && is_quiet("00:00-24:00", 23, 59));
    cr_expect(is_quiet("22:00-00:00", 23, 59) && !is_quiet("22:00-00:00", 0, 0));
    cr_expect_not(is_quiet("", 3, 0));
}

static bool has_tool(const char *tools, const char *name, bool is_hosts)
{
    chat_config chat =
        config_chat(parse(keep_text(ndfc_format("[chat.*]\ntools = %s", tools))), "a:1");
    return chat_config_has_tool(&chat, name, is_hosts);
}

Test(chats, the_last_entry_that_names_a_tool_decides)
{
    cr_expect(has_tool("fs_*, !fs_write", "fs_read", false));
    cr_expect(!has_tool("fs_*, !fs_write", "fs_write", false) && !has_tool("fs_*", "web", false));
    cr_expect(has_tool("!fs_*", "web", false) && has_tool("!fs_*, fs_read", "fs_read", false));
    cr_expect(!has_tool("", "web", false) && has_tool("", "send_text", true));
    cr_expect(has_tool("!*", "send_text", true) && !has_tool("!send_text", "send_text", true));
}

Test(chats, an_owner_is_a_platform_and_an_exact_id)
{
    const config *config = parse("[bot]\nowners = Telegram:42，satori:qq:Ab");
    cr_expect(config_is_owner(config, "telegram", "42") &&
              config_is_owner(config, "satori", "qq:Ab"));
    cr_expect(!config_is_owner(config, "onebot", "42") && !config_is_owner(config, "tele", "42"));
    cr_expect(!config_is_owner(config, "telegram", "4") && !config_is_owner(config, "", "") &&
              !config_is_owner(config, "satori", "qq:ab"));
    expect_refusal("[bot]\nowners = 42", "t.ini:2: [bot] owners must be a comma-separated list");
    expect_refusal("[bot]\nowners = a:1 b:2", "not \"a:1 b:2\"");
    expect_refusal("[bot]\ncommand_prefix =", "command_prefix must not be empty");
    cr_expect_str_eq(parse("[bot]\ncommand_prefix = \"#\"")->bot.command_prefix, "#");
}

Test(chats, a_time_zone_must_exist)
{
    cr_expect_str_eq(parse("[bot]\ntimezone = asia/SHANGHAI")->bot.timezone, "Asia/Shanghai");
    expect_refusal("[bot]\ntimezone = Europe/Berln",
                   "t.ini:2: [bot] timezone must be the name of a time zone, not "
                   "\"Europe/Berln\"; the nearest is Europe/Berlin");
    expect_refusal("[bot]\ntimezone = Shanghai", "the nearest is Asia/Shanghai");
    const char *const others[] = {"UTC+8", "Asia", "zone.tab", "../zoneinfo/UTC", "leapseconds"};
    for (size_t i = 0; i < NDFC_COUNT(others); i++)
        expect_refusal(keep_text(ndfc_format("[bot]\ntimezone = %s", others[i])), "a time zone");
    setenv("TZDIR", "/nonexistent", 1);
    expect_refusal("[bot]\ntimezone = UTC", "/nonexistent holds no time zones; install tzdata");
}
