#include "fixtures.h"

TestSuite(settings, .init = set_up, .fini = tear_down);

Test(settings, defaults)
{
    const config *config = parse("");
    expect_json(warnings, "[]");
    expect_json(config->host.plugins, "[\"guard\",\"wakeword\",\"alive\",\"bypass\",\"subagent\"]");
    cr_expect(config->chatter.enabled && config->chatter.reinforce_negative_behaviors &&
              config->chatter.enable_cooldown && config->chatter.enable_action_suspend);
    cr_expect_not(config->chatter.native_multimodal ||
                  config->chatter.enable_stop_direct_message_wake || config->host.full_durability);
    cr_expect_eq(config->chatter.stop_direct_message_wake_probability, 0.5);
    cr_expect_eq(config->chatter.default_stop_minutes, 5);
    cr_expect_eq(config->host.log_level, LOG_LEVEL_INFO);
    cr_expect(config->reply.auto_publish && config->reply.send_plain_text);
    cr_expect_eq(config->reply.max_retries, 3);
    expect_json(config->reply.retry_delays, "[5, 15, 30]");
    cr_expect_eq(config->reply.catch_up_minutes, 10);
    cr_expect_eq(config->context.comment_replies, 5);
    cr_expect_str_eq(config_persona(config, config->bot.persona)->name, config->bot.name);
}

Test(settings, choices_in_any_case)
{
    const config *config = parse("[host]\ndurability = FULL\nlog-level = Debug\nkeepDays = ７\n");
    cr_expect(config->host.full_durability);
    cr_expect_eq(config->host.log_level, LOG_LEVEL_DEBUG);
    cr_expect_eq(config->host.keep_days, 7);
}

Test(settings, a_bad_value_is_refused_with_what_is_allowed)
{
    expect_refusal("[reply]\nmax_retries = 11",
                   "t.ini:2: [reply] max_retries must be a whole number from 0 to 10, not \"11\"");
    expect_refusal("[reply]\nmax_retries = 2.5", "a whole number");
    expect_refusal("[reply]\nmax_retries = 0x2", "a whole number");
    expect_refusal("[reply]\nmax_retries =", "not \"\"");
    expect_refusal("[host]\nkeep_days = nan", "a number from 0 to 36500");
    expect_refusal("[host]\nkeep_days = 0,5", "write decimals with a point");
    expect_refusal("[context]\nmax_tokens = 16,000", "write it with no comma");
    expect_refusal("[plugin]\nenabled = maybe", "must be true or false");
    expect_refusal("[bot]\nlanguage = english", "one of en, zh");
    expect_refusal("[bot]\nlanguage = “zh”", "curly quotes");
    expect_refusal("[reply]\nretry_delays = 5, soon", "list, each a number from 0 to 86400");
    expect_refusal("[reply]\nretry_delays =", "t.ini:2: [reply] retry_delays must not be empty");
    expect_refusal("[bot]\nname =", "t.ini:2: [bot] name must not be empty");
    expect_refusal("[plugin]\nactor_task_name = ''", "actor_task_name must not be empty");
    expect_refusal("[bot]\npersona = cat", "t.ini:2: [bot] persona must be the NAME of");
}

Test(settings, what_is_unknown_gets_the_nearest_name)
{
    expect_warning("[reply]\nmax_retrys = 1",
                   "t.ini:2: the unknown key max_retrys is ignored; the nearest is max_retries");
    expect_warning("[bot]\ncolour = red", "known are name, aliases, language");
    expect_warning("\n[replys]\nx = 1",
                   "t.ini:2: the host has no section [replys]; the nearest is reply");
    expect_warning("[models.actor]", "the nearest is model.actor");
    expect_warning("[model]", "the nearest is model.TASK");
    expect_warning("[plugins.alive]", "the nearest is plugin.alive");
    expect_warning("[plugin.theme_guides]", "the nearest is plugin.theme_guide");
    expect_warning("name = Neo", "t.ini:1: name stands under no [heading]");
}

Test(settings, an_error_does_not_hide_the_warnings_of_its_section)
{
    warnings = ndfc_list();
    cr_expect_null(
        config_parse("[reply]\nmax_retrys = 1\nmax_sends = 0", "", NULL, warnings, NULL));
    cr_expect_not_null(strstr(ndfc_as_text(ndfc_at(warnings, 0)), "the nearest is max_retries"));
}

Test(settings, personas_and_processes)
{
    const config *config = parse("[bot]\npersona = ÉVE\n[persona.Éve]\nwake_word = eve\n"
                                 "[persona.\"小回\"]\nname = Hui\n"
                                 "[process.Shout]\ncommand = python3 shout.py\nrequired = on\n");
    cr_expect_eq(config->persona_count, 2);
    cr_expect_str_eq(config->bot.persona, "Éve");
    cr_expect_str_eq(config_persona(config, "éve")->name, "Éve");
    cr_expect_str_eq(config_persona(config, "小回")->name, "Hui");
    cr_expect_null(config_persona(config, "default"));
    cr_expect_str_eq(config_process(config, "shout")->command, "python3 shout.py");
    cr_expect(config_process(config, "shout")->required);
}

Test(settings, an_absent_guide_is_the_phrase_and_an_empty_one_is_none)
{
    const config *config = parse("[plugin.theme_guide]\ngroup =\n");
    cr_expect_str_empty(config->chatter.group_guide);
    cr_expect_str_not_empty(config->chatter.private_guide);
    cr_expect_str_eq(config->chatter.private_guide,
                     ndfc_get_text(config->phrases, "theme_private"));
}

Test(settings, an_operator_overrides_phrases_key_by_key)
{
    const ndfc_value *shipped = keep(ndfc_share(parse("[bot]\nlanguage = zh")->phrases));
    scratch_file("prompts/zh/host.ini", "theme_group = \"一\\n二\"\ntheme_grup = x\n");
    const config *config = parse_as("[bot]\nlanguage = zh", scratch_file("ndfc.ini", NULL));
    cr_expect_str_eq(config->chatter.group_guide, "一\n二");
    cr_expect_str_eq(config->chatter.private_guide, ndfc_get_text(shipped, "theme_private"));
    cr_expect_eq(ndfc_count(config->phrases), ndfc_count(shipped));
    cr_expect_not_null(strstr(ndfc_as_text(ndfc_at(warnings, 0)),
                              "prompts/zh/host.ini:2: the unknown key theme_grup is ignored; the "
                              "nearest is theme_group"));
}
