/* The official conformance suite against /mcp/hosted. Left out: what needs its own fixtures. */
#include "capabilities/mcp/rpc.h"
#include "tests/interop/scenarios.h"
#include "tests/support/served.h"

/* These call tools that only the suite's own server has. */
static const char baseline[] =
    "server:\n"
    "- server-stateless:sep-2575-server-rejects-undeclared-capability\n"
    "- server-stateless:sep-2575-missing-capability-http-400\n"
    "- server-stateless:sep-2575-http-server-no-independent-requests-on-stream\n"
    "- server-stateless:sep-2575-server-no-log-without-loglevel\n"
    "- server-stateless:sep-2575-server-sends-prompts-list-changed-on-subscription\n"
    "- server-stateless:sep-2575-server-sends-tools-list-changed-on-subscription\n";

static void conform(const char *revision, const char *const *scenarios)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box, "{type: toolbank, name: kit, published: true, tools: [time.now]}",
                         "import", "--trust", "-"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    const char *key = served_app(served, "suite", "adapters:time.now, personas:guide, db:maps");
    const char *node = interop_setting("INTEROP_NODE");
    AUTO_FREE char *script = realpath("tests/interop/mcp_hosted_relay.cjs", NULL);
    check_system(script != NULL, "mcp_hosted_relay.cjs");
    struct program *relay =
        program_start(box, NULL, node, WORDS(script, sandbox_format(box, "%d", served->port), key));
    expect_output(relay, "relays");
    const char *url =
        sandbox_format(box, "http://127.0.0.1:%ld/mcp/hosted/kit", strtol(relay->out, NULL, 10));
    const char *suite =
        sandbox_format(box, "%s/node_modules/.bin/conformance", interop_setting("INTEROP_MCP"));
    const char *expected = sandbox_write(box, "baseline.yaml", baseline);
    for (; *scenarios; scenarios++) {
        struct program *run = program_wait(
            program_start(box, NULL, node,
                          WORDS(suite, "server", "--url", url, "--scenario", *scenarios,
                                "--spec-version", revision, "--expected-failures", expected)));
        if (run->status || !strstr(run->out, "Passed: ") || strstr(run->out, "Passed: 0/"))
            check_fail("%s:\n%s%s", *scenarios, run->out, run->err);
    }
}

#define IN_BOTH_ERAS                                                                               \
    "tools-list", "prompts-list", "resources-list", "dns-rebinding-protection",                    \
        "server-sse-multiple-streams"

/* clang-format off */
#define CONFORMS(name, revision, ...) Test(hosted_conformance, name) { conform(revision, WORDS(__VA_ARGS__)); }
/* clang-format on */
CONFORMS(legacy_basics, MCP_LEGACY, IN_BOTH_ERAS)
CONFORMS(legacy_sessions, MCP_LEGACY, "server-initialize", "ping", "logging-set-level",
         "resources-subscribe", "resources-unsubscribe", "server-session-lifecycle")
CONFORMS(modern_basics, MCP_MODERN, IN_BOTH_ERAS)
CONFORMS(modern_requests, MCP_MODERN, "server-stateless", "caching", "sep-2164-resource-not-found",
         "http-header-validation", "input-required-result-unsupported-methods")
