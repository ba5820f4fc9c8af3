#include "core/net/http.h"

#include <sys/socket.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/loop/loop.h"
#include "core/loop/loop_parts.h"
#include "tests/core/providers/talk.h"
#include "tests/support/sandbox.h"

TestSuite(http, .init = forget_environment);

static struct {
    bool over;
    struct http_response response;
    struct buf body;
    size_t largest_piece;
} seen;

static void collect(void *context, const struct http_response *response, const char *bytes,
                    size_t length)
{
    buf_add(&seen.body, bytes, length);
    seen.largest_piece = MAX(seen.largest_piece, length);
}

static void ended(void *context, const struct http_response *response)
{
    seen.response = *response;
    seen.over = true;
}

static const struct http_events events = {collect, ended};

static enum http_fault transfer(struct http_request request)
{
    seen.over = false;
    buf_cut(&seen.body, 0);
    http_start(&request, &events, NULL);
    cr_assert_not(seen.over);
    loop_run(&seen.over);
    return seen.response.fault;
}

Test(http, large_bodies_go_at_once_and_come_in_pieces)
{
    AUTO_MOCK struct mock *mock = mock_start();
    AUTO_FREE char *large = xformat("%*s", 8 << 20, "end");
    mock_queue(mock, (struct mock_reply){.body = large});

    cr_assert_eq(transfer((struct http_request){mock_url(mock), .body = large}), HTTP_OK);

    cr_assert_null(json_get(mock_chat(mock, 1)->headers, "expect"));
    cr_assert(text_same(mock_chat(mock, 1)->body.data, large) && text_same(seen.body.data, large));
    cr_assert_lt(seen.largest_piece, 1 << 20, "the loop must get a turn during a flood");
}

Test(http, a_redirect_is_not_followed)
{
    AUTO_MOCK struct mock *mock = mock_start();
    mock_route(mock, "/v1", (struct mock_reply){307, "Location: /v1/models\r\n"});

    cr_assert_eq(transfer((struct http_request){mock_url(mock)}), HTTP_OK);

    cr_assert_eq(seen.response.status, 307);
    cr_assert_eq(mock_requests(mock, NULL), 1);
}

Test(http, other_schemes_are_refused)
{
    cr_assert_eq(transfer((struct http_request){"file:///dev/null"}), HTTP_FAILED);
    expect_contains(seen.response.failure.text, "must start with http");
}

Test(http, a_proxy_is_used_for_all_but_loopback)
{
    AUTO_MOCK struct mock *proxy = mock_start();
    AUTO_MOCK struct mock *mock = mock_start();
    setenv("http_proxy", mock_origin(proxy), true);

    transfer((struct http_request){mock_url(mock)});
    cr_assert(mock_requests(mock, NULL) == 1 && mock_requests(proxy, NULL) == 0);

    transfer((struct http_request){"http://models.invalid/v1"});
    cr_assert_eq(mock_requests(proxy, "http://models.invalid/v1"), 1);
}

Test(http, a_transfer_cancelled_while_the_library_loads_is_never_sent)
{
    AUTO_MOCK struct mock *mock = mock_start();
    http_cancel(http_start(&(struct http_request){mock_url(mock)}, &events, NULL));

    cr_assert_eq(transfer((struct http_request){mock_url(mock)}), HTTP_OK);
    cr_assert_eq(mock_requests(mock, NULL), 1);
}

Test(http, the_time_limit_ends_a_transfer)
{
    AUTO_MOCK struct mock *mock = mock_start();
    mock_route(mock, "/v1", (struct mock_reply){.body = "a", .rest = "b"});

    cr_assert_neq(transfer((struct http_request){mock_url(mock), .limit_ms = 50}), HTTP_OK);
    expect_same(seen.response.failure.text, "no answer in time");
}

Test(http, a_certificate_must_be_trusted_and_for_this_host)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(sandbox_shell(box,
                            "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out ca.pem "
                            "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 && "
                            "mkdir cas && cp ca.pem cas && openssl rehash cas"));
    struct program *server = program_start(
        box, NULL, "/bin/sh",
        WORDS("-c", "exec openssl s_server -www -accept 127.0.0.1:0 -key key -cert ca.pem"));
    expect_output(server, "ACCEPT 127.0.0.1:");
    long port = strtol(strrchr(server->out, ':') + 1, NULL, 10);
    struct http_request request = {sandbox_format(box, "https://127.0.0.1:%ld/", port)};

    static const char *const trusts[][2] = {
        {"SSL_CERT_DIR", "cas"}, {"SSL_CERT_FILE", "ca.pem"}, {"CURL_CA_BUNDLE", "ca.pem"}};
    for (size_t i = 0; i < COUNT(trusts); i++) {
        forget_environment();
        cr_assert_eq(transfer(request), HTTP_FAILED);
        expect_contains(seen.response.failure.text, "certificate is not trusted");
        setenv(trusts[i][0], sandbox_format(box, "%s/%s", box->home, trusts[i][1]), true);
        transfer(request);
        cr_assert_eq(seen.response.status, 200, "%s: %s", trusts[i][0], seen.response.failure.text);
    }
    request.url = sandbox_format(box, "https://localhost:%ld/", port);
    transfer(request);
    expect_contains(seen.response.failure.text, "certificate is not trusted");
}

/* The mock closes every connection, so this server, on the loop, keeps its own open. */
static void answer(void *context, int fd, short ready)
{
    static const char reply[] = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";
    char request[4096];
    cr_assert_gt(read(fd, request, sizeof request), 0);
    file_write_fd(fd, reply, strlen(reply));
}

static void admit(void *connections, int fd, short ready)
{
    ++*(int *)connections;
    loop_watch(accept(fd, NULL, NULL), POLLIN, answer, NULL);
}

Test(http, a_connection_is_reused_and_no_timer_is_left)
{
    int port, connections = 0, listener = mock_bind(&port);
    check_system(listen(listener, 4) == 0, "listen");
    loop_watch(listener, POLLIN, admit, &connections);
    AUTO_FREE char *url = xformat("http://127.0.0.1:%d/", port);

    for (int i = 0; i < 3; i++)
        cr_assert_eq(transfer((struct http_request){url}), HTTP_OK);

    cr_assert_eq(connections, 1);
    cr_assert_eq(timers_wait_ms(), -1);
}

Test(http, public_only_judges_the_address_that_a_name_resolves_to)
{
    AUTO_MOCK struct mock *mock = mock_start();
    AUTO_FREE char *named = xformat("http://localhost%s", strrchr(mock_origin(mock), ':'));
    cr_assert_eq(transfer((struct http_request){named}), HTTP_OK);
    cr_assert_eq(transfer((struct http_request){named, .public_only = true}), HTTP_PRIVATE);
    cr_assert_eq(transfer((struct http_request){mock_url(mock), .public_only = true}),
                 HTTP_PRIVATE);
    setenv("http_proxy", mock_origin(mock), true);
    cr_assert_eq(transfer((struct http_request){named, .public_only = true}), HTTP_PRIVATE);
    cr_assert_eq(mock_requests(mock, NULL), 1);
}

Test(http, an_empty_header_is_sent)
{
    AUTO_MOCK struct mock *mock = mock_start();
    AUTO_JSON cJSON *headers = json_parse("{\"X-Empty\":\"\"}", NULL);
    cr_assert_eq(transfer((struct http_request){mock_url(mock), headers}), HTTP_OK);
    expect_same(json_text(mock_request(mock, NULL, 1)->headers, "x-empty"), "");
}
