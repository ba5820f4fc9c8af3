#include "core/apps/key_shape.h"
#include "core/providers/secrets.h"
#include "tests/panels/desk.h"
#include "tests/support/dice.h"
#include "tests/support/served.h"

#define TOOLS "/api/adapters/tools"

static const char *hint_of(struct sandbox *box, const char *key)
{
    return sandbox_format(box, "%.13s", key);
}

Test(app_keys, one_command_makes_an_app_for_a_persona_and_changes_no_other)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_output(served->program, "no app has a key yet");
    expect_contains(levi(box, "key", "editor")->err, "--persona");
    expect_contains(levi(box, "key", "editor", "-p", "gide")->err, "no persona");
    served->key =
        sandbox_format(box, "%.*s", APP_KEY_LENGTH, levi_ok(box, "key", "editor", "-p", "guide"));
    expect_status(served_get(served, "/v1/models/guide"), 200);
    levi_ok(box, "key", "editor", "-p", "guide");
    expect_contains(levi(box, "key", "editor", "-p", "programmer")->err, "is not granted");
    expect_status(served_get(served, "/v1/models/programmer"), 404);
}

Test(app_keys, one_is_printed_once_and_never_stored)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box, "type: app\nname: shop\npermissions: ['adapters:text.*']\n");
    const char *line = levi_ok(box, "key", "shop");
    cr_assert_eq(strlen(line), APP_KEY_LENGTH + 1);
    const char *key = sandbox_format(box, "%.*s", APP_KEY_LENGTH, line);
    cr_assert_str_neq(levi_ok(box, "key", "shop"), line);
    const char *listed = levi_ok(box, "key", "shop", "--list");
    expect_contains(listed, hint_of(box, key));
    expect_lacks(listed, key);
    levi_ok(box, "export", "--all", "out");
    expect_failure(
        sandbox_shell(box, sandbox_format(box, "grep -ra %s \"$LEVI_HOME\" out", key + 13)), 1, "");
    expect_failure(sandbox_shell(box, "grep -rE 'levi_|approved' out"), 1, "");
}

Test(app_keys, a_running_server_hears_of_each_that_is_revoked)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    const char *other = served_app(served, "other", "adapters:time.now");
    const char *first = served_app(served, "shop", "adapters:time.now");
    AUTO_JSON cJSON *made = json_parse(levi_ok(box, "key", "shop", "--json"), NULL);
    const char *second = json_text(made, "key");
    expect_status(served_ask(served, TOOLS, .key = first), 200);
    expect_failure(levi(box, "key", "shop", "--revoke", hint_of(box, other)), 1, "has no key");
    levi_ok(box, "key", "shop", "--revoke", hint_of(box, first));
    expect_status(served_ask(served, TOOLS, .key = first), 401);
    expect_status(served_ask(served, TOOLS, .key = second), 200);
    expect_status(served_ask(served, TOOLS, .key = hint_of(box, second)), 401);
    levi_ok(box, "key", "shop", "--revoke");
    expect_status(served_ask(served, TOOLS, .key = second), 401);
    expect_status(served_ask(served, TOOLS, .key = other), 200);
}

Test(app_keys, a_restore_revives_none)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *revoked = sandbox_app(box, "shop", "adapters:time.now");
    const char *kept = sandbox_app(box, "shop", "adapters:time.now");
    levi_ok(box, "backup", "old.db");
    levi_ok(box, "key", "shop", "--revoke", revoked);
    for (int round = 0; round < 2; round++) {
        levi_ok(box, "restore", "old.db");
        AUTO_SERVED struct served *served = served_start(box, NULL);
        expect_status(served_ask(served, TOOLS, .key = revoked), 401);
        expect_status(served_ask(served, TOOLS, .key = kept), 200);
    }
    expect_lacks(levi_ok(box, "key", "shop", "--list"), hint_of(box, revoked));
}

static void expect_key(struct sandbox *box, const char *key, int status)
{
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_status(served_ask(served, TOOLS, .key = key), status);
}

Test(app_keys, a_restore_keeps_those_that_it_cannot_check_only_on_trust)
{
    static const char *const losses[] = {"rm \"$LEVI_HOME\"/levi.db*",
                                         "rm \"$LEVI_HOME\"/levi.db*; levi list apps",
                                         "cd \"$LEVI_HOME\"; rm levi.db*; seq 999 > levi.db"};
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *key = sandbox_app(box, "shop", "adapters:time.now");
    levi_ok(box, "backup", "old.db");
    for (size_t i = 0; i < COUNT(losses); i++) {
        expect_ok(sandbox_shell(box, losses[i]));
        expect_failure(levi(box, "restore", "old.db"), 0, "Left out 1 app key,");
        expect_key(box, key, 401);
        expect_lacks(levi(box, "restore", "--trust", "old.db")->err, "Left out");
        expect_key(box, key, 200);
    }
    levi_ok(box, "key", "shop", "--revoke");
    levi_ok(box, "restore", "--trust", "old.db");
    expect_key(box, key, 401);
}

Test(app_keys, one_newer_than_a_backup_returns_when_the_restore_is_undone)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_app(box, "shop", "adapters:time.now");
    levi_ok(box, "backup", "old.db");
    const char *newer = sandbox_app(box, "shop", "adapters:time.now");
    levi_ok(box, "restore", "old.db");
    expect_key(box, newer, 401);
    expect_ok(sandbox_shell(box, "levi restore \"$LEVI_HOME\"/before-restore-*.db"));
    expect_key(box, newer, 200);
}

Test(app_keys, they_are_refused_while_the_app_is_inert)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "adapters:time.now");
    expect_ok(levi_piped(box, "type: app\nname: shop\npermissions: ['db:maps']\n", "import",
                         "--replace", "-"));
    expect_status(served_get(served, TOOLS), 401);
    expect_contains(levi(box, "key", "shop")->err, "levi approve app shop");
    levi_ok(box, "approve", "--yes", "app", "shop");
    expect_json(expect_status(served_get(served, TOOLS), 200), "{\"tools\": []}");
}

Test(app_keys, mistakes_make_no_key)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box, "type: app\nname: shop\n");
    expect_failure(levi(box, "key", "shpo"), 1, "did you mean \"shop\"");
    expect_failure(levi(box, "key", "shop", "levi_00000000"), 2, "only with --revoke");
    expect_failure(levi(box, "key", "shop", "--list", "--revoke"), 2, "choose");
    expect_failure(sandbox_shell(box, "levi key shop > /dev/full"), 1, "so it is revoked");
    expect_same(sandbox_query(box, "SELECT count(app) FROM app_keys"), "0");
}

Test(app_keys, one_is_scrubbed_from_results_and_kept_out_of_memory)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *key = sandbox_app(box, "shop", "db:maps");
    sandbox_write(box, "note", key);
    desk_import(box, "type: functioncall\nname: note\nconsequence: routine\n"
                     "executor: {kind: command, config: {argv: [cat, note]}}\n");
    expect_contains(levi_ok(box, "call", "note"), "\"[key]\"");
    expect_failure(
        levi(box, "call", "acquire", sandbox_format(box, "{\"key\":\"k\",\"text\":\"%s\"}", key)),
        1, "never kept");
    expect_lacks(sandbox_query(box, "SELECT data FROM events"), key);
}

Test(app_keys, one_is_scrubbed_however_the_text_is_divided)
{
    static const char key[] = APP_KEY_PREFIX "0123456789abcdef0123456789abcdef0123456789abcdef";
    static const char *const parts[] = {key, "levi_", "l", " ", "\n", "levi_0123 ", "x"};
    struct dice dice = {9};
    for (int round = 0; round < 300; round++) {
        AUTO_BUF struct buf text = {0}, wanted = {0}, waiting = {0}, shown = {0};
        for (int i = 0; i < 8; i++) {
            const char *part = DICE_PICK(&dice, parts);
            buf_put(&text, part);
            buf_put(&wanted, part == key ? "[key]" : part);
        }
        for (size_t at = 0, length; at < text.length; at += length) {
            length = 1 + dice_roll(&dice, MIN(text.length - at, 40));
            buf_add(&waiting, text.data + at, length);
            size_t settled = at + length < text.length ? secrets_settled(&waiting) : waiting.length;
            AUTO_BUF struct buf piece = {0};
            buf_add(&piece, waiting.data, settled);
            buf_splice(&waiting, 0, settled, "", 0);
            secrets_scrub(&piece);
            buf_put(&shown, buf_text(&piece));
        }
        expect_same(shown.data, wanted.data);
    }
}
