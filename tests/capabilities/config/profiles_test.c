/* Nothing here is contacted: the addresses are only saved, or refused. */
#include "tests/capabilities/config/office.h"

#define SAVE "config_save_profile"
#define HOME "base_url: 'http://127.0.0.1:1/home'"
#define AWAY "base_url: 'http://127.0.0.1:1/away'"
#define MOVED "only the operator can send an existing key to a new address"
#define COMMANDED "only the operator can set a command"

Test(config_profiles, a_missing_key_is_a_warning)
{
    AUTO_BOX struct sandbox *box = office_open();
    const char *yaml = "{name: v, " HOME ", key_env: NEW_KEY}";
    expect_failure(boss_saves(box, SAVE, yaml), 1, NEEDS_AUTHORITY);
    expect_answer(expect_ok(boss_may_save(box, SAVE, yaml)),
                  "'warnings':['the key's variable NEW_KEY is not set']");
    expect_ok(boss_saves(box, SAVE, "{name: v, " HOME ", key_env: NEW_KEY, context: 9000}"));
    expect_failure(boss_may_save(box, SAVE, "{name: w, kind: compatible}"), 1, "needs an address");
    expect_contains(expect_ok(boss_may_save(box, SAVE, "{name: a, kind: openai}")),
                    "OPENAI_API_KEY is not set");
}

Test(config_profiles, no_existing_key_goes_to_a_new_address)
{
    static const char *const refused[] = {
        "{name: v, " AWAY ", key_env: V_KEY}",
        "{name: w, " AWAY ", key_env: V_KEY}",
        "{name: w, " AWAY ", key_env: OPENAI_API_KEY}",
        "{name: w, kind: anthropic, " AWAY ", key_env: ANTHROPIC_API_KEY}",
        "{name: w, " AWAY ", key_env: GROQ_API_KEY}",
        /* OPENAI_BASE_URL says where this one belongs. */
        "{name: w, kind: openai}",
        /* And the provider "gateway", this one. */
        "{name: gateway, kind: anthropic}",
        "{name: w, " AWAY ", key_env: S_TOKEN}",
        "{name: w, " AWAY ", key_env: INERT_KEY}",
    };
    AUTO_BOX struct sandbox *box = office_open();
    sandbox_set(box, "OPENAI_API_KEY", "made-up-key-one");
    sandbox_set(box, "ANTHROPIC_API_KEY", "made-up-key-two");
    desk_import(box, "{type: provider, name: v, " HOME ", key_env: V_KEY}\n---\n"
                     "{type: provider, name: gateway, " HOME ", key_env: ANTHROPIC_API_KEY}\n---\n"
                     "{type: service, name: s, command: [x], env: {TOKEN: '${S_TOKEN}'}}");
    expect_ok(
        levi_piped(box, "{type: provider, name: i, " AWAY ", key_env: INERT_KEY}", "import", "-"));
    for (size_t i = 0; i < COUNT(refused); i++)
        expect_failure(boss_may_save(box, SAVE, refused[i]), 1, MOVED);

    expect_ok(boss_may_save(box, SAVE, "{name: twin, " HOME ", key_env: V_KEY, model: m}"));
    expect_ok(boss_may_save(box, SAVE, "{name: near, " AWAY ", key_env: V_KEY_2}"));
    expect_ok(boss_may_save(box, SAVE, "{name: twin, " HOME "}"));
    expect_ok(boss_may_save(box, SAVE, "{name: v, " AWAY "}"));
    expect_failure(boss_may_save(box, SAVE, refused[0]), 1, MOVED);
}

Test(config_profiles, a_variable_that_is_set_leaves_only_on_a_yes_in_person)
{
    AUTO_BOX struct sandbox *box = office_open();
    sandbox_set(box, "CLOUD_SECRET", "made-up-for-this-test");
    expect_failure(boss_may_save(box, SAVE, "{name: v, " AWAY ", key_env: CLOUD_SECRET}"), 1,
                   NEEDS_PERSON);
    AUTO_HUD struct hud *tty = boss_asks(
        box, SAVE, "{'yaml':'name: v\\nbase_url: http://127.0.0.1:1/v1\\nkey_env: CLOUD_SECRET'}");
    expect_text(tty, "Address: http://127.0.0.1:1/v1\nKey:     CLOUD_SECRET");
    office_agree(tty);
    expect_lacks(boss_reads(box, "config_read_profile", "{'name':'v'}"), "made-up");
}

Test(config_profiles, a_key_command_is_never_set_moved_or_shown)
{
    AUTO_BOX struct sandbox *box = office_open();
    desk_import(box, "{type: provider, name: v, " HOME ", key_command: [echo, hush-hush]}");
    static const char *const refused[] = {
        "{name: w, " HOME ", key_command: [echo, hush-hush]}",
        "{name: w, " HOME ", key_command: [(hidden)]}",
        "{name: v, " HOME ", key_command: [touch, x]}",
        "{name: v, " AWAY ", key_command: [(hidden)]}",
    };
    for (size_t i = 0; i < COUNT(refused); i++)
        expect_failure(boss_may_save(box, SAVE, refused[i]), 1, COMMANDED);

    const char *read = boss_reads(box, "config_read_profile", "{'name':'v'}");
    expect_contains(read, "key_command: [(hidden)]");
    expect_lacks(read, "hush");
    expect_lacks(boss_reads(box, "config_overview", "{}"), "hush");
    expect_ok(boss_saves(box, SAVE, "{name: v, " HOME ", key_command: [(hidden)], model: m}"));
    expect_contains(saved(box, "provider", "v"), "key_command: [echo, hush-hush]\nmodel: m");
}

Test(config_profiles, a_save_leaves_an_import_inert)
{
    AUTO_BOX struct sandbox *box = office_open();
    expect_ok(
        levi_piped(box, "{type: provider, name: i, " HOME ", key_command: [x]}", "import", "-"));
    expect_contains(
        expect_ok(boss_may_save(box, SAVE, "{name: i, " HOME ", key_command: [x], model: m}")),
        "levi approve provider i");
    expect_ok(boss_may(box, "minds", "{'action':'retire','name':'i'}"));
    expect_ok(boss_may(box, "minds", "{'action':'restore','name':'i'}"));
    expect_rows(box, "SELECT revision, approved FROM documents WHERE name = 'i'", "4|0");
}
