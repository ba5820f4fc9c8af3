#include "core/apps/key_shape.h"
#include "tests/panels/desk.h"
#include "tests/support/served.h"

#define STOCK "actions: [{name: stock, executor: {kind: adapter, ref: time.now}}]\n"

static struct hud *open_apps(struct sandbox *box)
{
    struct hud *hud = hud_start(box, 80, 24);
    command(hud, "Apps");
    return hud;
}

static void rename_one(struct hud *hud, const char *tab, const char *from, const char *to)
{
    command(hud, tab);
    press(hud, "/");
    submit(hud, from);
    press(hud, "r ctrl+u");
    submit(hud, to);
    press(hud, "ctrl+s");
}

Test(apps_tab, an_app_is_made_granted_and_given_a_key_that_is_then_revoked)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    AUTO_HUD struct hud *hud = open_apps(box);
    expect_wrapped(hud, "An app is a program");
    press(hud, "n");
    submit(hud, "shop");
    press(hud, "a");
    expect_text(hud, "Save it first");
    press(hud, "p");
    expect_text(hud, "[ ] personas:ada");
    press(hud, "/");
    submit(hud, "adapters:time.now");
    press(hud, "esc esc ctrl+s");
    expect_revision(box, "shop", 1);

    press(hud, "a");
    expect_text(hud, "it cannot be shown again");
    const char *dialog = strstr(hud_screen(hud), "New key");
    served->key = sandbox_format(box, "%.*s", APP_KEY_LENGTH, strstr(dialog, APP_KEY_PREFIX));
    expect_status(served_post(served, "/api/adapters/time/now", "{}"), 200);
    press(hud, "d");
    expect_no_text(hud, served->key);
    expect_text(hud, sandbox_format(box, "1 key: %.13s", served->key));

    press(hud, "X enter");
    expect_text(hud, "cannot be undone");
    press(hud, "y");
    expect_text(hud, "Revoked 1 key");
    expect_status(served_post(served, "/api/adapters/time/now", "{}"), 401);
}

Test(apps_tab, an_import_is_approved_after_seeing_what_it_asks_for)
{
    AUTO_BOX struct sandbox *box = desk_open();
    expect_ok(levi_piped(box, "type: app\nname: shop\npermissions: ['db:maps']\n", "import", "-"));
    AUTO_HUD struct hud *hud = open_apps(box);
    press(hud, "A");
    expect_text(hud, "Approve app \"shop\"?");
    choose(hud, "y", "Approve");
    expect_rows(box, "SELECT approved FROM documents WHERE type = 'app'", "1");
}

Test(apps_tab, an_action_is_typed_in_and_then_offered_to_toolbanks)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "type: app\nname: shop\n");
    AUTO_HUD struct hud *hud = open_apps(box);
    press(hud, "e up enter");
    type(hud, "- {name: say, executor: {kind: command, argv: [echo, open]}}");
    press(hud, "esc");
    save_once(hud, box, "shop");
    expect_contains(levi_ok(box, "call", "--yes", "shop.say"), "open");
    command(hud, "Toolbanks");
    press(hud, "e down down enter /");
    type(hud, "shop.");
    expect_text(hud, "[ ] shop.say");
    expect_text(hud, "[ ] shop.*");
}

Test(apps_tab, grants_follow_renames)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box,
                "type: service\nname: files\ncommand: [cat]\n---\n"
                "type: functioncall\nname: zclock\nexecutor: {kind: adapter, ref: time.now}\n"
                "---\ntype: toolbank\nname: till\ntools: [shop.stock]\n---\n"
                "type: app\nname: files\n---\n"
                "type: app\nname: shop\n" STOCK
                "permissions: ['personas:bob', 'adapters:zclock', 'adapters:files.*',"
                " 'adapters:shop.stock']\n---\n"
                "type: automation\nname: hook\ntrigger: {type: webhook, props: {app: shop}}\n");
    AUTO_HUD struct hud *hud = desk_hud(box);
    pick_persona(hud, "bob");
    press(hud, "r ctrl+u");
    submit(hud, "rob");
    save_once(hud, box, "rob");
    rename_one(hud, "Tools", "zclock", "watch");
    expect_revision(box, "watch", 2);
    rename_one(hud, "Apps", "files", "namesake");
    expect_revision(box, "namesake", 2);
    rename_one(hud, "Services", "files", "disk");
    expect_revision(box, "disk", 2);
    rename_one(hud, "Apps", "shop", "store");
    expect_revision(box, "store", 5);
    AUTO_JSON cJSON *app = json_parse(levi_ok(box, "show", "app", "store", "--json"), NULL);
    expect_json(json_get(app, "permissions"), "[\"personas:rob\", \"adapters:watch\","
                                              " \"adapters:disk.*\", \"adapters:store.stock\"]");
    expect_contains(saved(box, "toolbank", "till"), "store.stock");
    expect_contains(saved(box, "automation", "hook"), "app: store");
    expect_no_text(hud, "1 draft");
}

Test(apps_tab, keys_and_actions_go_with_a_deleted_app)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "type: app\nname: shop\npermissions: ['adapters:shop.*']\n" STOCK);
    levi_ok(box, "key", "shop");
    AUTO_HUD struct hud *hud = open_apps(box);
    press(hud, "x");
    choose(hud, "y", "Delete");
    expect_rows(box, "SELECT count(app) FROM app_keys", "0");
    expect_failure(levi(box, "call", "shop.stock"), 1, "there is no tool");
}

Test(apps_tab, an_agent_cannot_widen_a_grant_with_any_option)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "type: app\nname: shop\n");
    levi_ok(box, "call", "--as", "ada", "--page", "app/shop", "set_app_field",
            "{\"field\": \"permissions\", \"value\": [\"db:personas\"]}");
    expect_failure(levi(box, "call", "--as", "ada", "--page", "app/shop", "--yes", "--allow",
                        "authority", "save_app"),
                   1, "Not done");
    expect_lacks(saved(box, "app", "shop"), "db:personas");
}
