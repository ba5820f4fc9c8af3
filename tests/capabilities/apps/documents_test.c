#include "tests/panels/desk.h"
#include "tests/support/guest.h"

#define SHOP "type: app\nname: shop\n"
#define STOCK                                                                                      \
    "actions:\n"                                                                                   \
    "  - name: stock\n"                                                                            \
    "    consequence: routine\n"                                                                   \
    "    executor: {kind: command, argv: [echo, 007, \"{item}\"]}\n"
#define ALIAS(name, ref)                                                                           \
    "type: functioncall\nname: " name "\nexecutor: {kind: adapter, ref: " ref "}\n"

static struct program *import(struct sandbox *box, const char *yaml)
{
    return levi_piped(box, yaml, "import", "--trust", "--replace", "-");
}

Test(app_documents, a_malformed_permission_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"persona:ada", "did you mean \"personas:ada\"?"},
        {"text.count", "write adapters:TOOL"},
        {"adapters:", "name a tool"},
        {"adapters:*", "as in adapters:text.*"},
        {"adapters:text.c*", "as in adapters:text.*"},
        {"personas:*", "each persona by name"},
        {"personas: ada", "space"},
        {"db:mpas", "the types are"},
        {"db:maps:write", "only :read"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct program *program =
            import(box, sandbox_format(box, SHOP "permissions:\n  - '%s'\n", cases[i][0]));
        expect_failure(program, 1, cases[i][1]);
        expect_contains(program->err, "4: app \"shop\": permissions");
    }
}

Test(app_documents, a_grant_that_would_surprise_is_saved_with_a_warning)
{
    AUTO_BOX struct sandbox *box = desk_open();
    struct program *program =
        import(box, SHOP "permissions: ['personas:zed', 'adapters:nope.*', 'adapters:text_count',"
                         " 'adapters:save_map', 'adapters:minds']\n");
    expect_ok(program);
    expect_contains(program->err, "there is no persona \"zed\"");
    expect_contains(program->err, "there is no tool \"nope.*\"");
    expect_contains(program->err, "text_count is only how models spell");
    expect_contains(program->err, "save_map is live only on a page");
    expect_contains(program->err, "also needs db:providers:read, db:personas:read");
    program = import(box, SHOP "permissions: ['personas:ada', 'adapters:text.*', 'db:maps:read',"
                               " 'adapters:shop.*']\n" STOCK);
    expect_ok(program);
    expect_lacks(program->err, "permissions");
}

Test(app_documents, whatever_takes_a_granted_name_later_says_so)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box, SHOP "permissions: ['personas:zed', 'adapters:clock']\n");
    expect_contains(import(box, "type: persona\nname: zed\n")->err, "app \"shop\" was granted");
    expect_lacks(import(box, "type: persona\nname: zed\nprompt: Hi.\n")->err, "was granted");
    expect_ok(levi_piped(box, ALIAS("clock", "config_overview"), "import", "-"));
    expect_failure(levi(box, "call", "clock"), 1, "inert");
    expect_ok(levi_piped(box, ALIAS("watch", "time.now"), "import", "-"));
    levi_ok(box, "call", "watch");
}

Test(app_documents, a_granted_persona_is_not_deleted_from_under_its_grant)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, SHOP "permissions: ['personas:bob']\n");
    expect_failure(levi(box, "call", "--yes", "config_delete_agent", "{\"name\": \"bob\"}"), 1,
                   "is used by app \"shop\"");
}

Test(app_documents, an_action_is_inert_until_approved_and_then_a_tool_everywhere)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box, SHOP STOCK, "import", "-"));
    expect_failure(levi(box, "call", "shop.stock", "{\"item\": \"tea\"}"), 1,
                   "levi approve app shop");
    levi_ok(box, "approve", "--yes", "app", "shop");
    expect_contains(levi_ok(box, "call", "shop.stock", "{\"item\": \"tea\"}"), "007 tea");
    expect_failure(levi(box, "call", "shop.stock"), 1, "item");

    expect_lacks(import(box, "type: toolbank\nname: till\ntools: ['shop.*']\n---\n"
                             "type: persona\nname: p\nfunctioncalls: [shop.stock]\n")
                     ->err,
                 "there is no");
    mock_call(box->mock, "shop_stock", "{\"item\": \"jam\"}");
    mock_say(box->mock, "Yes.");
    levi_ok(box, "ask", "-p", "p", "Any jam?");
    expect_contains(tool_result(box, 2), "007 jam");

    AUTO_GUEST struct guest *guest = guest_join(box, MODERN, "till");
    expect_same(guest_names(guest, "tools"), "shop_stock");
    expect_contains(guest_call(guest, "shop_stock", "{\"item\": \"rye\"}"), "007 rye");
    desk_import(box, SHOP);
    guest_notified(guest, "notifications/tools/list_changed", 1);
    expect_same(guest_names(guest, "tools"), "");
}

Test(app_documents, an_action_sends_its_own_key_and_hides_it_from_other_children)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "TILL", "open-sesame-1234");
    mock_route(box->mock, "/orders", (struct mock_reply){.body = "none"});
    desk_import(box, sandbox_format(box,
                                    SHOP "actions:\n"
                                         "  - {name: env, executor: {kind: command, argv: [env]}}\n"
                                         "  - name: orders\n"
                                         "    executor: {kind: integration, key_env: TILL,"
                                         " url: '%s/orders'}\n",
                                    mock_origin(box->mock)));
    expect_failure(levi(box, "call", "shop.orders"), 1, "--yes");
    expect_contains(levi_ok(box, "call", "--yes", "shop.orders"), "none");
    expect_same(json_text(mock_request(box->mock, "/orders", 1)->headers, "authorization"),
                "Bearer open-sesame-1234");
    expect_lacks(levi_ok(box, "call", "--yes", "shop.env"), "TILL");
}

Test(app_documents, an_action_that_cannot_bind_or_whose_name_is_taken_is_refused)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_failure(
        import(box, SHOP "actions: [{name: a, executor: {kind: adapter, ref: time.nw}}]\n"), 1,
        "action \"a\": executor.ref: there is no adapter \"time.nw\"");
    expect_failure(import(box, SHOP "actions: [a, [b]]\n"), 1, "actions");
    expect_failure(import(box, SHOP "actions: {name: a}\n"), 1, "actions");
    expect_failure(import(box, "type: app\nname: text\n" STOCK), 1, "already called text.*");
    expect_failure(import(box, "type: app\nname: a.b\n" STOCK), 1, "cannot have a dot");
    desk_import(box, SHOP STOCK);
    expect_failure(import(box, "type: service\nname: shop\ncommand: [cat]\n"), 1, "actions of app");
    expect_failure(import(box, ALIAS("shop.stock", "time.now")), 1, "an action of app");
}

Test(app_documents, an_export_reads_back_the_same_and_inert)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_BOX struct sandbox *elsewhere = sandbox_open();
    desk_import(box, SHOP "permissions: ['adapters:text.*']\n" STOCK);
    const char *yaml = saved(box, "app", "shop");
    expect_ok(levi_piped(elsewhere, yaml, "import", "-"));
    expect_same(saved(elsewhere, "app", "shop"), yaml);
    expect_same(sandbox_query(elsewhere, "SELECT approved FROM documents WHERE type = 'app'"), "0");
}
