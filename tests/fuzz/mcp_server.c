/* Lines from an MCP client. All that it is sent is JSON-RPC on one line, and nothing is answered
 * twice. */
#include "capabilities/mcp/serve.h"
#include "core/docs/save.h"
#include "tests/fuzz/fuzz.h"

static void provide(const struct doctype *type, const char *id, const char *json)
{
    if (doc_find(type, "a", NULL))
        return;
    AUTO_JSON cJSON *body = json_parse(json, NULL);
    REQUIRE(doctype_accept(type, body, NULL, NULL));
    save_begin();
    save_body(type, id, body, "operator", true);
    REQUIRE(save_end(true, NULL));
}

static void sent(void *context, const char *line, const cJSON *about)
{
    size_t *unanswered = context;
    AUTO_JSON cJSON *message = json_parse(line, NULL);
    REQUIRE(text_valid(line, strlen(line)) == strlen(line) && !strchr(line, '\n'));
    REQUIRE(text_same(json_text(message, "jsonrpc"), "2.0"));
    REQUIRE(json_text(message, "method") || (*unanswered)--);
}

void fuzz_input(const char *bytes, size_t length)
{
    fuzz_store("mcp_server");
    provide(toolbank_type, "bank",
            "{\"type\":\"toolbank\",\"name\":\"a\",\"tools\":[\"math.eval\"]}");
    provide(persona_type, "persona", "{\"type\":\"persona\",\"name\":\"a\",\"prompt\":\"Hi\"}");
    provide(map_type, "map", "{\"type\":\"map\",\"name\":\"a\"}");
    AUTO_JSON cJSON *choice = json_parse("{\"toolbanks\":[\"a\"]}", NULL);
    struct session *session = serve_open((struct caller){0}, choice, NULL);
    REQUIRE(session);
    size_t unanswered = 0;
    serve_attach(session, &(struct serve_events){sent}, &unanswered);
    for (const char *at = bytes, *end = bytes + length; at < end;) {
        const char *stop = memchr(at, '\n', (size_t)(end - at));
        AUTO_BUF struct buf line = {0};
        buf_add(&line, at, (size_t)((stop ? stop : end) - at));
        unanswered++;
        serve_receive(session, serve_read(buf_text(&line), line.length));
        if (fuzz_piece(2) == 1)
            fuzz_settle();
        at = stop ? stop + 1 : end;
    }
    serve_close(session, "the input ended");
    fuzz_settle();
}
