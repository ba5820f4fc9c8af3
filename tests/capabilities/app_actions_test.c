/* What names an app's action follows its rename. */
#include "tests/support/sandbox.h"

static void import_app(struct sandbox *box, const char *action, const char *tool)
{
    const char *yaml =
        sandbox_format(box,
                       "{type: app, name: shop, permissions: ['adapters:shop.stock'],"
                       " actions: [{name: %s, executor: {kind: adapter, ref: %s}}]}",
                       action, tool);
    expect_ok(levi_piped(box, yaml, "import", "--trust", "--replace", "-"));
}

Test(app_actions, a_rename_is_followed_and_a_replacement_is_not)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    import_app(box, "stock", "time.now");
    expect_ok(levi_piped(box,
                         "{type: persona, name: p, functioncalls: ['shop.*'],"
                         " capabilities: {mode: deny, tools: [shop.stock]}}",
                         "import", "-"));
    import_app(box, "count", "time.now");
    expect_failure(levi(box, "call", "--as", "p", "shop.count"), 1, "does not allow shop.count");
    expect_contains(levi_ok(box, "show", "app", "shop"), "adapters:shop.count");

    import_app(box, "sum", "math.eval");
    expect_contains(levi_ok(box, "show", "persona", "p"), "shop.count");
}
