#include <signal.h>

#include "cli/serve/routes.h"
#include "core/net/httpd.h"
#include "tests/support/dice.h"
#include "tests/support/served.h"

#define EVERYTHING "db:projects, db:providers, db:skills, db:maps, db:automations, personas:guide"
#define STREAMED                                                                                   \
    "{\"model\":\"guide\",\"stream\":true,\"messages\":[{\"role\":\"user\",\"content\":\"Hi\"}]}"

static const char *path_for(struct sandbox *box, const struct api_route *route)
{
    AUTO_BUF struct buf path = {0};
    for (const char *at = route->path; *at; at++) {
        if (*at == '{') {
            buf_put(&path, "maps");
            at = strchr(at, '}');
        } else {
            buf_char(&path, *at);
        }
    }
    return sandbox_format(box, "%s", path.data);
}

static struct answer *open_stream(struct served *served)
{
    mock_say_paused(served->box->mock, "First", " and last.");
    return answer_until(served_open(served, .path = "/v1/chat/completions", .body = STREAMED),
                        "First");
}

Test(door, every_route_refuses_a_missing_wrong_or_revoked_key)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    const char *revoked = served_app(served, "shop", EVERYTHING);
    expect_status(served_get(served, "/db/maps"), 200);
    levi_ok(box, "key", "shop", "--revoke");
    const char *good = served_app(served, "shop", EVERYTHING);
    AUTO_FREE char *wrong = xstrdup(good);
    wrong[strlen(wrong) - 1] = wrong[strlen(wrong) - 1] == '0' ? '1' : '0';

    const char *refusal = served_ask(served, .path = "/nowhere", .key = "")->text;
    size_t count = 0;
    for (const struct api_route *const *list = routes; *list; list++) {
        for (const struct api_route *route = *list; route->path; route++, count++) {
            struct asking asking = {path_for(box, route), route->body ? "{}" : NULL, route->method};
            for (const char *const *key = WORDS("", wrong, revoked); *key; key++) {
                asking.key = *key;
                struct answer *answer = answer_wait(served_begin(served, &asking));
                cr_assert_eq(answer->status, 401, "%s %s", route->method, route->path);
                expect_same(answer->text, refusal);
                expect_contains(json_text(answer->headers, "www-authenticate"), "Bearer");
            }
            asking.key = good;
            struct answer *answer = answer_head(served_begin(served, &asking));
            cr_assert(answer->status != 401 && answer->status < 500, "%s %s gave %d", route->method,
                      route->path, answer->status);
            answer_leave(answer);
        }
    }
    cr_assert_gt(count, 20);
}

Test(door, the_key_comes_before_the_body_the_path_and_the_method)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    const char *const *unsent = WORDS("Content-Length: 1000");
    expect_status(served_ask(served, .method = "POST", .path = "/db/maps", .headers = unsent), 401);
    expect_status(served_ask(served, .method = "PATCH", .path = "/db/maps"), 401);

    const char *key = served_app(served, "shop", "db:maps");
    expect_status(
        served_ask(served, .path = sandbox_format(box, "/db/maps?key=%s", key), .key = ""), 401);
    struct answer *answer = served_ask(served, .method = "PATCH", .path = "/db/maps");
    expect_status(answer, 405);
    expect_same(json_text(answer->headers, "allow"), "GET, POST");

    const char *absent = served_get(served, "/nowhere")->text;
    expect_same(served_get(served, "/api/providers")->text, absent);
    expect_same(served_ask(served, .method = "PATCH", .path = "/api/providers")->text, absent);
    expect_contains(served_post(served, "/db/maps", "{oops")->text, "the body is not JSON");
    expect_status(served_post(served, "/db/maps", "[]"), 400);
}

Test(door, host_and_origin_must_be_its_own)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, WORDS("--public-host", "Levi.example"));
    served_app(served, "shop", "db:maps");
    static const struct {
        const char *headers[3];
        int status;
    } cases[] = {
        {{"Host: localhost:9000"}, 200},
        {{"Host: [::1]:9000"}, 200},
        {{"Host: levi.example", "Origin: https://levi.example"}, 200},
        {{"Host: localhost:9000", "Origin: http://localhost:9000"}, 200},
        {{"Host: localhost:9000", "Origin: http://localhost:3000"}, 403},
        {{"Host: other.example"}, 403},
        {{"Host: localhost.other.example"}, 403},
        {{"Host: 127.0.0.1.other.example"}, 403},
        {{"Host: localhost/x"}, 403},
        {{"Host: "}, 403},
        {{"Origin: https://other.example"}, 403},
        {{"Origin: null"}, 403},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        cr_assert_eq(served_ask(served, .path = "/db/maps", .headers = cases[i].headers)->status,
                     cases[i].status, "case %zu", i);
}

Test(door, what_is_past_a_limit_is_refused_without_waiting_for_it)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    const char *key = served_app(served, "shop", "db:maps");
    const char *length = sandbox_format(box, "Content-Length: %d", HTTPD_BODY_LIMIT + 1);
    expect_status(
        served_ask(served, .method = "POST", .path = "/db/maps", .headers = WORDS(length)), 413);
    const char *header = sandbox_format(box, "Filler: %0*d", HTTPD_HEAD_LIMIT, 0);
    expect_status(served_ask(served, .path = "/db/maps", .headers = WORDS(header)), 431);

    AUTO_FREE char *endless =
        xformat("POST /db/maps HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"
                "Transfer-Encoding: chunked\r\n\r\n%x\r\n%0*d",
                key, 2 * HTTPD_BODY_LIMIT, HTTPD_BODY_LIMIT + 1, 0);
    expect_status(served_raw(served, endless, strlen(endless)), 413);
    expect_status(served_get(served, "/db/maps"), 200);
}

/* As Python's clients do, it reads nothing until it has sent everything. */
Test(door, a_client_that_is_refused_early_can_finish_sending_and_read_why)
{
    enum { SIZE = 24 << 20 };
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    AUTO_FREE char *request =
        xformat("POST /db/maps HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%0*d", SIZE,
                SIZE, 0);
    struct answer *answer = served_raw(served, request, strlen(request));
    cr_assert(answer->sent_whole);
    expect_status(answer_wait(answer), 401);
}

Test(door, one_connection_too_many_is_told_so)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_by(program_start(
        box, NULL, "/bin/sh", WORDS("-c", "ulimit -n 128; exec levi serve --listen 127.0.0.1:0")));
    served_app(served, "shop", "db:maps");
    struct answer *idle[24];
    for (size_t i = 0; i < COUNT(idle); i++)
        idle[i] = served_raw(served, "GET /", 5);
    expect_contains(served_get(served, "/db/maps")->text, "too many connections");
    for (size_t i = 0; i < COUNT(idle); i++)
        answer_leave(idle[i]);
    for (int64_t since = 0; served_get(served, "/db/maps")->status != 200;)
        cr_assert(check_patient(&since));
}

Test(door, any_path_gets_a_refusal_in_json)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "db:maps");
    static const char *const pieces[] = {"/",   "/db", "/maps", "%00", "%2F", "%",
                                         "%ff", "..",  "?",     "{",   "\xc0"};
    struct dice dice = {4};
    for (int i = 0; i < 200; i++) {
        AUTO_BUF struct buf path = {0};
        buf_put(&path, i % 2 ? "/db/maps/x" : "/x");
        for (size_t left = dice_roll(&dice, 6); left; left--)
            buf_put(&path, DICE_PICK(&dice, pieces));
        cr_assert(json_get(expect_status(served_get(served, path.data), 404), "error"));
    }
    expect_status(served_get(served, "/db/maps%00"), 404);
}

Test(door, revoking_a_key_ends_its_streams_and_no_others)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "personas:guide");
    struct answer *revoked = open_stream(served);
    served_app(served, "mill", "personas:guide");
    struct answer *other = open_stream(served);

    levi_ok(box, "key", "shop", "--revoke");
    cr_assert_not(answer_wait(revoked)->whole);
    expect_abandoned(box->mock, 1);
    mock_release(box->mock, 2);
    cr_assert(answer_wait(other)->whole);
    expect_contains(other->text, "and last.");
}

Test(door, a_client_that_leaves_a_silent_stream_is_noticed)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "personas:guide");
    answer_leave(open_stream(served));
    expect_abandoned(box->mock, 1);
}

Test(door, sigterm_ends_what_is_open_and_exits_cleanly)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "personas:guide");
    struct answer *stream = open_stream(served);
    mock_say_paused(box->mock, "First", " and last.");
    struct answer *waiting = served_open(served, .path = "/leviathan/chat",
                                         .body = "{\"persona\":\"guide\",\"message\":\"Hi\"}");
    mock_chat(box->mock, 2);
    served_raw(served, "GET /", 5);

    program_signal(served->program, SIGTERM);
    expect_ok(served->program);
    cr_assert_not(answer_wait(stream)->whole);
    expect_status(waiting, 503);
    expect_same(sandbox_query(box, "SELECT DISTINCT status FROM runs"), "cancelled");
}

Test(door, it_follows_a_restored_store)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *old = sandbox_app(box, "shop", "db:maps");
    levi_ok(box, "backup", "before.db");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "mill", "db:maps");
    expect_status(served_post(served, "/db/maps", "{\"name\":\"later\"}"), 201);

    levi_ok(box, "restore", "before.db");
    expect_status(served_get(served, "/db/maps"), 401);
    served->key = old;
    expect_status(served_post(served, "/db/maps", "{\"name\":\"later\"}"), 201);
}

Test(door, bad_options_and_a_taken_port_are_explained)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (const char *const *address = WORDS("7707", "127.0.0.1:", "127.0.0.1:65536", "::1");
         *address; address++)
        expect_failure(levi(box, "serve", "--listen", *address), 2, "HOST:PORT");
    expect_failure(levi(box, "serve", "--listen", "127.0.0.1:0", "--jobs", "0"), 2, "--jobs takes");
    AUTO_SERVED struct served *served = served_start(box, NULL);
    expect_failure(levi(box, "serve", "--listen", served->url + strlen("http://")), 1, "in use");
}

Test(door, the_description_has_every_route_and_needs_no_server)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_JSON cJSON *printed = json_parse(levi_ok(box, "help", "openapi"), NULL);
    for (const struct api_route *const *list = routes; *list; list++) {
        for (const struct api_route *route = *list; route->path; route++) {
            AUTO_FREE char *method = text_folded(route->method);
            const cJSON *operation =
                json_get(json_get(json_get(printed, "paths"), route->path), method);
            expect_same(json_text(operation, "summary"), route->summary);
            cr_assert(!route->body || json_get(operation, "requestBody"));
        }
    }
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "shop", "db:maps");
    cr_assert(json_equal(expect_status(served_get(served, "/openapi.json"), 200), printed));
}
