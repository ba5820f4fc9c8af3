/* The official SDK's clients against `levi mcp` and `levi serve`. See mcp_driver.cjs. */
#include "tests/interop/scenarios.h"
#include "tests/support/guest.h"
#include "tests/support/served.h"

/* More than a page. */
enum { PERSONAS = 300 };

static const char *const clients[] = {"v1", "legacy", "modern"};

static struct program *drive(struct sandbox *box, const char *client, const char *word)
{
    char *driver = realpath("tests/interop/mcp_driver.cjs", NULL);
    check_system(driver != NULL, "mcp_driver.cjs");
    sandbox_set(box, "NODE_PATH",
                sandbox_format(box, "%s/node_modules", interop_setting("INTEROP_MCP")));
    struct program *program =
        program_start(box, NULL, interop_setting("INTEROP_NODE"), WORDS(driver, client, word));
    free(driver);
    return program;
}

/* `place` is a toolbank or a URL. */
static void drive_alone(struct sandbox *box, const char *client, const char *place)
{
    AUTO_BUF struct buf personas = {0};
    for (int i = 0; i < PERSONAS; i++)
        buf_format(&personas, "---\n{type: persona, name: p%d}\n", i);
    expect_ok(levi_piped(box, personas.data, "import", "-"));
    struct program *driver = drive(box, client, place);
    expect_output(driver, "import a persona");
    expect_ok(levi_piped(box, "{type: persona, name: a-newcomer}", "import", "-"));
    expect_ok(driver);
    expect_rows(box, "SELECT count(*) FROM events WHERE instr(data, 'Not done: the client')", "1");
}

Test(sdk_client, it_drives_levi_mcp)
{
    for (size_t i = 0; i < COUNT(clients); i++) {
        AUTO_BOX struct sandbox *box = sandbox_open();
        drive_alone(box, clients[i], "clock");
    }
}

Test(sdk_client, it_drives_a_hosted_toolbank)
{
    for (size_t i = 0; i < COUNT(clients); i++) {
        AUTO_BOX struct sandbox *box = sandbox_open();
        expect_ok(levi_piped(
            box, "{type: toolbank, name: kit, published: true, tools: [time.now, time.wait]}",
            "import", "--trust", "-"));
        AUTO_SERVED struct served *served = served_start(box, NULL);
        AUTO_BUF struct buf grants = {0};
        buf_put(&grants, "adapters:time.*, db:maps, personas:guide, personas:a-newcomer");
        for (int persona = 0; persona < PERSONAS; persona++)
            buf_format(&grants, ", personas:p%d", persona);
        sandbox_set(box, "KEY", served_app(served, "sdk", grants.data));
        drive_alone(box, clients[i], sandbox_format(box, "%s/mcp/hosted/kit", served->url));
    }
}

Test(sdk_client, it_drives_levi_mcp_live)
{
    for (size_t i = 0; i < COUNT(clients); i++) {
        AUTO_BOX struct sandbox *box = sandbox_open();
        AUTO_HUD struct hud *hud = hud_start(box, 100, 30, "--persona", "guide");
        expect_sockets(box, 1);
        struct program *driver = drive(box, clients[i], "--live");
        expect_output(driver, "Waiting for the operator");
        expect_text(hud, sandbox_format(box, "mcp:sdk-%s wants to save", clients[i]));
        expect_text(hud, "y yes");
        press(hud, "y");
        expect_output(driver, "open the map editor");
        press(hud, "f3");
        expect_ok(driver);
        expect_text(hud, "An outside agent left");
        expect_contains(levi_ok(box, "show", "persona", "guide"), "limericks");
    }
}
