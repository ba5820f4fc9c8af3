/* Our MCP client against the official reference server and the official conformance suite. */
#include <unistd.h>

#include "capabilities/mcp/rpc.h"
#include "tests/interop/scenarios.h"

static const char *package_program(struct sandbox *box, const char *name)
{
    return sandbox_format(box, "%s/node_modules/.bin/%s", interop_setting("INTEROP_MCP"), name);
}

static const char *on_stdio(struct sandbox *box)
{
    return sandbox_format(box, "command: ['%s', '%s', stdio]", interop_setting("INTEROP_NODE"),
                          package_program(box, "mcp-server-everything"));
}

static const char *on_http(struct sandbox *box)
{
    int port;
    close(mock_bind(&port));
    sandbox_set(box, "PORT", sandbox_format(box, "%d", port));
    const char *const *words =
        WORDS(package_program(box, "mcp-server-everything"), "streamableHttp");
    expect_output(program_start(box, NULL, interop_setting("INTEROP_NODE"), words), "listening");
    return sandbox_format(box, "url: http://127.0.0.1:%d/mcp", port);
}

static void use_everything(const char *(*serve)(struct sandbox *box), bool legacy)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *yaml = sandbox_format(box,
                                      "type: service\nname: all\nroutine: ['*']\n%s\n%s\n---\n"
                                      "{type: persona, name: p, functioncalls: ['all.*']}",
                                      serve(box), legacy ? "protocol: legacy" : "");
    levi_ok(box, "import", "--trust", sandbox_write(box, "all.yaml", yaml));
    expect_same(levi_ok(box, "call", "all.echo", "{\"message\":\"café\"}"), "Echo: café\n");
    expect_rows(box, "SELECT json_extract(value, '$.era') FROM state WHERE key LIKE '% health'",
                legacy ? "2" : "1");

    AUTO_HUD struct hud *hud = hud_start(box, 120, 50, "--persona", "p");
    mock_call(box->mock, "all_get-sum", "{\"a\":2,\"b\":3}");
    mock_call(box->mock, "all_get-tiny-image", "{}");
    mock_call(box->mock, "all_get-structured-content", "{\"location\":\"Chicago\"}");
    mock_call(box->mock, "all_trigger-long-running-operation", "{\"duration\":600,\"steps\":600}");
    type(hud, "Go\r");
    expect_contains(mock_tool_result(mock_chat(box->mock, 2)), "is 5");
    expect_contains(mock_tool_result(mock_chat(box->mock, 3)), "[image, image/png");
    expect_contains(mock_tool_result(mock_chat(box->mock, 4)), "humidity");
    expect_text(hud, "/600");
    press(hud, "ctrl+c");
    expect_no_text(hud, "/600");
    type(hud, "/all.echo {\"message\":\"again\"}\r");
    expect_text(hud, "Echo: again");
}

/* clang-format off */
Test(mcp_everything, modern_on_stdio) { use_everything(on_stdio, false); }
Test(mcp_everything, legacy_on_stdio) { use_everything(on_stdio, true); }
Test(mcp_everything, modern_on_http) { use_everything(on_http, false); }
Test(mcp_everything, legacy_on_http) { use_everything(on_http, true); }
/* clang-format on */

/* The suite's servers listen on every interface, so they get a network of their own. */
static void conform(const char *scenario, const char *revision)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_FREE char *driver = realpath("tests/interop/mcp_driver.mjs", NULL);
    cr_assert_not_null(driver);
    const char *node = interop_setting("INTEROP_NODE");
    const char *client =
        sandbox_script(box, "client", sandbox_format(box, "exec '%s' '%s' \"$@\"", node, driver));
    const char *suite = sandbox_script(
        box, "suite",
        sandbox_format(box,
                       "PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && exec '%s' '%s' client "
                       "--command %s --scenario %s --spec-version %s 2>&1",
                       node, package_program(box, "conformance"), client, scenario, revision));
    const char *report =
        expect_ok(sandbox_shell(box, sandbox_format(box, "unshare -rn %s", suite)));
    expect_contains(report, "0 failed, 0 warnings");
    expect_contains(report, "OVERALL: PASSED");
    expect_lacks(report, "Passed: 0/");
}

/* clang-format off */
#define CONFORMS(name, scenario, revision) Test(mcp_conformance, name) { conform(scenario, revision); }
/* clang-format on */
CONFORMS(legacy_initialize, "initialize", MCP_LEGACY)
CONFORMS(legacy_call, "tools_call", MCP_LEGACY)
CONFORMS(legacy_retry, "sse-retry", MCP_LEGACY)
CONFORMS(legacy_schema, "json-schema-2020-12-preservation", MCP_LEGACY)
CONFORMS(modern_call, "tools_call", MCP_MODERN)
CONFORMS(modern_metadata, "request-metadata", MCP_MODERN)
CONFORMS(modern_state, "sep-2322-client-request-state", MCP_MODERN)
CONFORMS(modern_standard_headers, "http-standard-headers", MCP_MODERN)
CONFORMS(modern_custom_headers, "http-custom-headers", MCP_MODERN)
CONFORMS(modern_invalid_headers, "http-invalid-tool-headers", MCP_MODERN)
CONFORMS(modern_no_deref, "json-schema-ref-no-deref", MCP_MODERN)
CONFORMS(modern_schema, "json-schema-2020-12-preservation", MCP_MODERN)
