#include "tests/interop/scenarios.h"

const char *interop_setting(const char *variable)
{
    const char *value = getenv(variable);
    if (!value)
        check_fail("%s is not set: run these tests with `make interop`", variable);
    return value;
}

static struct sandbox *sandbox_with(server_fn *start, const char *model)
{
    struct sandbox *box = sandbox_open();
    sandbox_no_provider(box);
    start(box, model);
    return box;
}

static void ask(struct sandbox *box)
{
    AUTO_FREE char *reply = text_trimmed(levi_ok(box, "ask", "hello"));
    expect_same(reply, interop_setting("INTEROP_SENTENCE"));
}

static struct hud *compose(struct sandbox *box)
{
    struct hud *hud = hud_start(box, 100, 30);
    type(hud, "hello");
    press(hud, "enter");
    expect_wrapped(hud, interop_setting("INTEROP_SENTENCE"));
    return hud;
}

/* The model speaks after any result, even a refusal, so look for one with a year in it. */
static void expect_stored_time(struct sandbox *box)
{
    expect_rows(box,
                "SELECT json_extract(part.value, '$.tool'), json_extract(part.value, '$.refused'), "
                "json_extract(part.value, '$.text') GLOB '*2[0-9][0-9][0-9]*' "
                "FROM messages, json_each(messages.body, '$.parts') AS part "
                "WHERE json_extract(part.value, '$.kind') = 'result'",
                "time_now||1");
}

void interop_ask(server_fn *start)
{
    AUTO_BOX struct sandbox *box = sandbox_with(start, "say");
    ask(box);
}

void interop_ask_with_tool(server_fn *start)
{
    AUTO_BOX struct sandbox *box = sandbox_with(start, "tool");
    ask(box);
    expect_stored_time(box);
}

void interop_hud(server_fn *start)
{
    AUTO_BOX struct sandbox *box = sandbox_with(start, "say");
    AUTO_HUD struct hud *hud = compose(box);
    expect_text(hud, "hello");
}

void interop_hud_with_tool(server_fn *start)
{
    AUTO_BOX struct sandbox *box = sandbox_with(start, "tool");
    AUTO_HUD struct hud *hud = compose(box);
    expect_text(hud, "time_now");
    expect_stored_time(box);
}

static struct sandbox *sandbox_speaking(origin_fn *serve, const char *kind, const char *model)
{
    struct sandbox *box = sandbox_open();
    sandbox_no_provider(box);
    const char *yaml = sandbox_format(box, "{type: provider, name: p, kind: %s, base_url: '%s/v1'}",
                                      kind, serve(box, model));
    expect_ok(levi_piped(box, yaml, "import", "--trust", "-"));
    return box;
}

void interop_text(origin_fn *serve, const char *kind)
{
    AUTO_BOX struct sandbox *box = sandbox_speaking(serve, kind, "say");
    ask(box);
    expect_rows(box,
                "SELECT json_extract(body, '$.provider'), json_extract(body, '$.usage.estimated'), "
                "json_extract(body, '$.usage.input') > 100 FROM messages ORDER BY id DESC LIMIT 1",
                "p||1");
}

void interop_tool(origin_fn *serve, const char *kind)
{
    AUTO_BOX struct sandbox *box = sandbox_speaking(serve, kind, "tool");
    ask(box);
    expect_stored_time(box);
}

void interop_cut(origin_fn *serve, const char *kind)
{
    AUTO_BOX struct sandbox *box = sandbox_speaking(serve, kind, "say");
    expect_ok(levi_piped(box, "{type: persona, name: terse, max_tokens: 2}", "import", "-"));
    expect_failure(levi(box, "ask", "-p", "terse", "hello"), 1, "cut off at the token limit");
}
