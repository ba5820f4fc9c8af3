/* Lines from an MCP server, to a session that lists its tools and calls one. Each is answered once.
 */
#include "capabilities/mcp/client/content.h"
#include "capabilities/mcp/client/link.h"
#include "capabilities/mcp/client/listing.h"
#include "capabilities/mcp/client/mirror.h"
#include "core/loop/loop.h"
#include "tests/fuzz/fuzz.h"

static struct link *wire;
static struct listing listing;
static struct client_session *session;
static struct request *calling;

static void take(struct link *link, const cJSON *message, const cJSON *schema)
{
    fuzz_tree(message);
}

static void hang_up(struct link *link)
{
    wire = wire == link ? NULL : wire;
    free(link);
}

/* In place of the library's, so that no program is started. */
struct link *link_open_stdio(const cJSON *service, struct error *err)
{
    static const struct link_ops ops = {take, hang_up};
    wire = xcalloc(1, sizeof *wire);
    wire->ops = &ops;
    return wire;
}

static void called(void *context, const struct rpc_outcome *outcome)
{
    REQUIRE(calling && (outcome->result || outcome->failure));
    calling = NULL;
    AUTO_JSON cJSON *read = json_object();
    if (outcome->result)
        content_read(outcome->result, true, read);
    fuzz_tree(read);
    fuzz_text(outcome->failure);
}

static void listed(void *context, cJSON *tools, const char *failure)
{
    REQUIRE(tools || failure);
    fuzz_tree(tools);
    fuzz_text(failure);
    JSON_EACH (tool, tools) {
        struct error err;
        REQUIRE(!text_blank(json_text(tool, "name")));
        fuzz_text(mirror_check(json_get(tool, "parameters"), &err) ? NULL : err.text);
    }
    cJSON_Delete(tools);
}

static void changed(void *context)
{
    if (!listing_is_running(&listing)) {
        listing = (struct listing){session, listed, .due = loop_now() + 60000};
        listing_start(&listing);
    }
    if (!calling)
        calling = session_ask(session, (struct question){"tools/call", .answered = called});
}

static void ended(void *context, const char *why, bool died)
{
    fuzz_text(why);
    listing_stop(&listing);
    session_close(session, why);
    session = NULL;
}

void fuzz_input(const char *bytes, size_t length)
{
    static const struct session_events events = {changed, ended};
    AUTO_JSON cJSON *service = json_parse("{\"name\":\"a\",\"command\":[\"a\"]}", NULL);
    session = session_open(service, *bytes == ' ' ? ERA_LEGACY : ERA_MODERN, &events, NULL, NULL);
    for (const char *at = bytes, *end = bytes + length; at < end && session && wire;) {
        AUTO_FREE char *line = fuzz_line(&at, end);
        struct error err;
        cJSON *parsed = link_parse(line, strlen(line), &err);
        fuzz_text(link_deliver(wire, parsed, &err) ? NULL : err.text);
        fuzz_settle();
    }
    ended(NULL, "the input ended", false);
    fuzz_settle();
    REQUIRE(!calling);
}
