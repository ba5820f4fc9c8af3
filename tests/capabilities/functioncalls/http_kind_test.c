/* The kinds http and integration, against mocks. */

#include "capabilities/functioncalls/request.h"
#include "core/net/url.h"
#include "tests/capabilities/functioncalls/calling.h"
#include "tests/cli/asking.h"
#include "tests/core/docs/scratch.h"
#include "tests/support/dice.h"
#include "tests/support/hud.h"

#define KEY "s3cret/key+0123"
#define KEYED "executor: {kind: integration, key_env: SHOP_KEY, "

static struct sandbox *with_shop(void)
{
    struct sandbox *box = sandbox_open();
    mock_route(box->mock, "/shop", (struct mock_reply){.body = "{\"n\": 12345678901234567890}"});
    sandbox_set(box, "SHOP_KEY", KEY);
    return box;
}

static const struct mock_request *last(struct mock *mock)
{
    return mock_request(mock, NULL, mock_requests(mock, NULL));
}

Test(http_kind, arguments_stay_data_in_the_path_query_headers_and_body)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    routine_tool(box, "parameters: {properties: {s: {type: string}, n: {}, more: {}, absent: {}}}\n"
                      "executor: {kind: http, ref: 'ORIGIN/a/{s}?x={s}&y={absent}&z=%20',"
                      " query: {q: '<{{s}}>', list: '{n}'}, headers: {X-S: '{s}', X-A: '{absent}'},"
                      " body: {text: '{s}!', n: '{n}', a: '{absent}', kept: '\\{s}'}}");
    mock_queue(box->mock, (struct mock_reply){201, .body = "[1]"});
    struct program *call = call_tool(box, "t", "{'s':'a/b?c&d#\\'{n}','n':[1,2],'more':true}");
    expect_member(call, "json", "[1]");
    expect_member(call, "status", "201");

#define S "a%2Fb%3Fc%26d%23%22%7Bn%7D"
    expect_same(last(box->mock)->path, "/a/" S "?x=" S "&z=%20&q=%3C" S "%3E&list=1&list=2");
    expect_same(json_text(last(box->mock)->headers, "x-s"), "a/b?c&d#\"{n}");
    cr_assert_null(json_get(last(box->mock)->headers, "x-a"));
    expect_json(last(box->mock)->json, arguments_of(box, "{'text':'a/b?c&d#\\'{n}!','n':[1,2],"
                                                         "'kept':'{s}','more':true}"));

    for (const char *const *s = WORDS("..", ".", "", "../x", "x/../y", "..;", "..\\\\x"); *s; s++)
        expect_failure(call_tool(box, "t", sandbox_format(box, "{'s':'%s'}", *s)), 1,
                       "in the path");
    expect_failure(call_tool(box, "t", "{'s':'a\\r\\nX: y'}"), 1, "line break");
    expect_failure(call_tool(box, "t", "{}"), 1, "\"s\" is missing");
    expect_failure(call_tool(box, "t", "{'s':'a','admin':1}"), 1, "not one of its parameters");
    cr_assert_eq(mock_requests(box->mock, NULL), 1);
}

Test(http_kind, no_text_changes_the_shape_of_a_request)
{
    AUTO_JSON cJSON *config =
        scratch_json("{'url':'http://h.test/a/{s}/b?q={s}','body':{'s':'<{s}'}}");
    struct dice dice = {11};
    for (int round = 0; round < 2000; round++) {
        AUTO_FREE char *text = dice_text(&dice, 6);
        AUTO_INVOCATION struct invocation invocation = {"http", config, .values = json_object()};
        json_set_text(invocation.values, "s", text);
        AUTO_OUTGOING struct outgoing request = {0};
        if (!request_build(&invocation, NULL, &request, NULL)) {
            cr_assert(!*text || strchr(text, '.'));
            continue;
        }
        AUTO_FREE char *escaped = url_escaped("", text);
        AUTO_FREE char *url = xformat("http://h.test/a/%s/b?q=%s", escaped, escaped);
        cr_assert_null(strpbrk(escaped, "/?#&=@\\ "));
        expect_same(request.url, url);
        AUTO_JSON cJSON *body = json_parse(request.body, NULL);
        cr_assert(json_count(body) == 1 && text_same(json_text(body, "s") + 1, text));
    }
}

Test(http_kind, a_body_is_written_for_its_type)
{
    static const char *const cases[][2] = {
        {"method: post", "{\"s\":\"a&<b\"}"},
        {"body: 'Say {s}'", "Say a&<b"},
        {"body: {x: '{s}'}, headers: {content-type: application/x-www-form-urlencoded}",
         "x=a%26%3Cb"},
        {"body: '<x>{s}</x>', headers: {Content-Type: text/xml}", "<x>a&#38;&#60;b</x>"},
    };
    AUTO_BOX struct sandbox *box = with_shop();
    for (size_t i = 0; i < COUNT(cases); i++) {
        expect_ok(import_tool(box, sandbox_format(box,
                                                  "parameters: {properties: {s: {}}}\nexecutor: "
                                                  "{kind: http, ref: ORIGIN/shop, %s}",
                                                  cases[i][0])));
        expect_contains(levi_ok(box, "call", "--yes", "t", "{\"s\":\"a&<b\"}"),
                        "12345678901234567890");
        expect_same(last(box->mock)->body.data, cases[i][1]);
    }
    routine_tool(box, "executor: {kind: http, ref: HEAD ORIGIN/shop}");
    expect_member(call_tool(box, "t", "{}"), "status", "200");
}

#define UNITS "parameters: {properties: {units: {}, lang: {}, page: {default: 1}, size: {}}}\n"
#define FIXED "ref: 'ORIGIN/shop?lang=en', query: {units: metric}, defaults: {size: 5}}"

Test(http_kind, the_caller_wins_over_config_only_in_an_integration)
{
    AUTO_BOX struct sandbox *box = with_shop();
    const char *arguments = "{'units':'feet','lang':'cy','size':9}";
    routine_tool(box, UNITS "executor: {kind: http, " FIXED);
    expect_ok(call_tool(box, "t", arguments));
    expect_same(last(box->mock)->path, "/shop?lang=en&units=metric&size=9&page=1");

    routine_tool(box, UNITS KEYED FIXED);
    expect_ok(call_tool(box, "t", arguments));
    expect_same(last(box->mock)->path, "/shop?lang=cy&units=feet&size=9&page=1");
    expect_ok(call_tool(box, "t", "{}"));
    expect_same(last(box->mock)->path, "/shop?lang=en&units=metric&size=5&page=1");
    expect_same(json_text(last(box->mock)->headers, "authorization"), "Bearer " KEY);
}

Test(http_kind, the_caller_chooses_neither_key_nor_host_and_never_sees_the_key)
{
    AUTO_BOX struct sandbox *box = with_shop();
    routine_tool(box,
                 "parameters: {type: object}\n" KEYED "ref: ORIGIN/shop, query: {token: '{key}'}}");
    mock_route(box->mock, "/shop", (struct mock_reply){403, .body = KEY " s3cret%2Fkey%2B0123?"});
    expect_failure(call_tool(box, "t", "{'key':'a','token':'b','url':'c','key_env':'HOME'}"), 1,
                   "127.0.0.1 answered HTTP 403: [key] [key]?");
    expect_same(last(box->mock)->path, "/shop?token=s3cret%2Fkey%2B0123&url=c&key_env=HOME");
    cr_assert_null(json_get(last(box->mock)->headers, "authorization"));

    mock_route(box->mock, "/shop", (struct mock_reply){401, .body = "[ \"s3cret\\/key+0123\" ]"});
    expect_failure(call_tool(box, "t", "{}"), 1, "HTTP 401: [\"[key]\"]");

    sandbox_set(box, "SHOP_KEY", NULL);
    expect_failure(call_tool(box, "t", "{}"), 1, "SHOP_KEY is not set");
}

Test(http_kind, it_holds_showing_the_request_and_runs_the_key_command_only_after_a_yes)
{
    AUTO_BOX struct sandbox *box = with_shop();
    sandbox_script(box, "key", "echo ran >>ran; echo printed-key-1; echo notes");
    expect_ok(import_tool(box, "executor: {kind: integration, key_command: [./key],"
                               " ref: 'ORIGIN/shop?q={q}', headers: {X-Api-Key: '{key}'}}"));
    expect_failure(call_tool(box, "t", "{'q':'a b'}"), 1, "to call t, a GET to 127.0.0.1 needs");

    AUTO_HUD struct hud *hud = levi_on_tty(box, 100, 24, "call", "t", "{\"q\":\"a b\"}");
    expect_text(hud, "/shop?q=a%20b\nX-Api-Key: THE-KEY\n\nTHE-KEY is printed by [\"./key\"]");
    expect_text(hud, "Allow it?");
    cr_assert(!sandbox_read(box, "ran") && !mock_requests(box->mock, NULL));
    type(hud, "y\r");
    expect_exit(hud, 0);
    expect_same(json_text(last(box->mock)->headers, "x-api-key"), "printed-key-1");
    expect_lacks(sandbox_query(box, "SELECT * FROM holds"), "printed-key");

    sandbox_script(box, "key", "echo locked >&2; exit 1");
    expect_failure(levi(box, "call", "--yes", "t", "{\"q\":\"a\"}"), 1, "status 1: locked");
}

Test(http_kind, a_redirect_to_a_private_address_holds_and_no_key_leaves_its_origin)
{
    AUTO_BOX struct sandbox *box = with_shop();
    AUTO_MOCK struct mock *other = mock_start();
    routine_tool(box, KEYED "ref: ORIGIN/old, headers: {X-Api-Key: '{key}', Accept: a/b}}");
    const char *models = sandbox_format(box, "%s/models", mock_url(other));
    mock_redirect(box->mock, "/old", 302, models);
    expect_failure(levi(box, "call", "--yes", "t"), 1, "--yes does not cover a private address");
    cr_assert_eq(mock_requests(other, NULL), 0);

    expect_contains(levi_ok(box, "call", "--allow", "private", "t"), "mock");
    cr_assert_null(json_get(last(other)->headers, "x-api-key"));
    expect_same(json_text(last(other)->headers, "accept"), "a/b");

    mock_redirect(box->mock, "/old", 302, sandbox_format(box, "%s?k=" KEY, models));
    expect_failure(levi(box, "call", "--allow", "private", "t"), 1, "with the key in the address");
    mock_redirect(box->mock, "/old", 301, "shop");
    levi_ok(box, "call", "--allow", "private", "t");
    expect_same(json_text(last(box->mock)->headers, "x-api-key"), KEY);
    mock_redirect(box->mock, "/old", 301, "/old");
    expect_failure(levi(box, "call", "--allow", "private", "t"), 1, "more than 10 times");
    mock_redirect(box->mock, "/old", 301, "file:///nothing");
    expect_failure(levi(box, "call", "--allow", "private", "t"), 1, "must start with http");

    routine_tool(box, KEYED "ref: ORIGIN/old, body: {token: '{key}'}}");
    mock_redirect(box->mock, "/old", 307, models);
    expect_failure(levi(box, "call", "--allow", "private", "t"), 1, "a POST to another origin");
    cr_assert_eq(mock_requests(other, NULL), 1);
    mock_redirect(box->mock, "/old", 303, models);
    levi_ok(box, "call", "--allow", "private", "t");
    cr_assert(text_same(last(other)->method, "GET") && !last(other)->body.length);
}

Test(http_kind, time_and_size_are_limited)
{
    AUTO_BOX struct sandbox *box = with_shop();
    mock_route(box->mock, "/shop", (struct mock_reply){.body = "[1,2,3]", .rest = "never"});
    routine_tool(box, "executor: {kind: http, ref: ORIGIN/shop, max_bytes: 4}");
    struct program *call = call_tool(box, "t", "{}");
    expect_member(call, "text", "'[1,2'");
    expect_member(call, "truncated", "true");
    static const char thousand_a[] = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x4b\x4c\x1c\x05\xa3"
                                     "\x60\x14\x0c\x77\x00\x00\x03\xda\x38\x9a\xe8\x03\x00\x00";
    mock_route(
        box->mock, "/packed",
        (struct mock_reply){200, "Content-Encoding: gzip\r\n", thousand_a, sizeof thousand_a - 1});
    routine_tool(box, "executor: {kind: http, ref: ORIGIN/packed, max_bytes: 4}");
    expect_member(call_tool(box, "t", "{}"), "text", "'aaaa'");
    routine_tool(box, "executor: {kind: http, ref: ORIGIN/shop, timeout: 0.1}");
    expect_failure(call_tool(box, "t", "{}"), 1, "within 0.1 seconds");
    expect_ok(import_tool(
        box, sandbox_format(box, "executor: {kind: http, ref: '%s'}", mock_dead_url(box->mock))));
    expect_failure(levi(box, "call", "--yes", "t"), 1, "127.0.0.1 failed: connection refused");
}

Test(http_kind, routine_calls_run_side_by_side_and_a_cancel_ends_them)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    routine_tool(box, "executor: {kind: http, ref: POST ORIGIN/slow}");
    add_persona(box, "functioncalls: [t]");
    mock_call(box->mock, "t", "{}", "t", "{}");
    for (int i = 0; i < 2; i++)
        mock_queue(box->mock, (struct mock_reply){.body = "a", .rest = "b"});
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--persona", "p");
    type(hud, "Go\r");
    expect_same(mock_chat(box->mock, 3)->path, "/slow");
    press(hud, "ctrl+c");
    expect_abandoned(box->mock, 2);
    expect_abandoned(box->mock, 3);
}

Test(http_kind, only_a_request_that_can_have_changed_nothing_is_not_done)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_route(box->mock, "/x", (struct mock_reply){500, .body = "Half way"});
    routine_tool(box, "executor: {kind: http, url: ORIGIN/x}");
    expect_failure(call_tool(box, "t", "{}"), 1, "Not done: 127.0.0.1 answered HTTP 500: Half way");
    routine_tool(box, "executor: {kind: http, method: POST, url: ORIGIN/x}");
    expect_failure(call_tool(box, "t", "{}"), 1, "Failed: 127.0.0.1 answered HTTP 500: Half way");

    mock_redirect(box->mock, "/x", 303, "/y");
    expect_failure(call_tool(box, "t", "{}"), 1, "Failed: to follow a redirect");
    expect_ok(import_tool(box, sandbox_format(box, "executor: {kind: http, method: PUT, url: '%s'}",
                                              mock_dead_url(box->mock))));
    expect_failure(levi(box, "call", "--yes", "t"), 1, "Not done: the request to 127.0.0.1 failed");
}

Test(http_kind, a_caller_replaces_only_what_the_contract_offers)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "K", "the-secret-key");
    mock_route(box->mock, "/x", (struct mock_reply){0});
    routine_tool(box, "executor: {kind: integration, url: 'ORIGIN/x?team=a', key_env: K,\n"
                      "  query: {dry: yes}, headers: {Cookie: 'who={text}'},\n"
                      "  body: {channel: bots, text: '{text}'}}");
    expect_failure(call_tool(box, "t", "{'text':'x','channel':'all'}"), 1, "not one of its");
    expect_failure(call_tool(box, "t", "{'text':'x','dry':'no'}"), 1, "not one of its");
    expect_failure(call_tool(box, "t", "{'text':'x','team':'b'}"), 1, "not one of its");
    expect_failure(call_tool(box, "t", "{'text':'x; admin=1'}"), 1, "another cookie");
    expect_ok(call_tool(box, "t", "{'text':'x'}"));
    expect_same(json_text(mock_request(box->mock, "/x", 1)->headers, "cookie"), "who=x");
}

Test(http_kind, a_cut_never_leaves_half_of_a_key)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "K", "the-secret-key");
    mock_route(box->mock, "/x", (struct mock_reply){.body = "is the-secret-key yours?"});
    routine_tool(box, "executor: {kind: integration, url: ORIGIN/x, key_env: K, max_bytes: 14}");
    expect_member(call_tool(box, "t", "{}"), "text", "'is '");
}
