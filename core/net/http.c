#include "core/net/http.h"

#include <ctype.h>
#include <fcntl.h>

#include "core/base/text.h"
#include "core/loop/loop.h"
#include "core/net/libcurl_loop.h"
#include "core/net/private.h"
#include "core/net/url.h"

enum { CONNECT_MS = 15 * 1000, STALL_SECONDS = 5 * 60, DAY_SECONDS = 86400 };
enum { MOST_HEADERS = 200, READ_SIZE = 4096 };

struct http {
    char *url, *own_body, *method;
    const char *body;
    cJSON *headers;
    int64_t limit_ms;
    size_t enough, taken;
    bool loopback, patient, over;
    long guarded_port; /* 0 unless it is for public addresses only */
    bool turned_away;
    struct private_lookup *lookup;
    const struct http_events *events;
    void *context;

    CURL *easy;
    struct curl_slist *lines;
    char detail[CURL_ERROR_SIZE];
    struct http_response response;
    struct buf arrived; /* libcurl cannot be re-entered, so its callbacks only collect */
    struct timer delivery, stall;
    int64_t heard; /* when anything last arrived; cheaper than restarting `stall` for each token */
};

static enum { UNLOADED, LOADING, LOADED } library;
static struct error load_failure;
static CURLM *multi;              /* NULL when loading failed */
static VEC(struct http *) queued; /* until the library has loaded */

static void detach(struct http *http)
{
    timer_stop(&http->stall);
    if (!http->easy)
        return;
    curl.multi_remove_handle(multi, http->easy);
    curl.easy_cleanup(http->easy);
    curl.slist_free_all(http->lines);
    http->easy = NULL;
}

void http_cancel(struct http *http)
{
    if (!http)
        return;
    VEC_DROP(queued, http);
    private_lookup_cancel(http->lookup);
    detach(http);
    timer_stop(&http->delivery);
    free(http->url);
    free(http->own_body);
    free(http->method);
    cJSON_Delete(http->headers);
    cJSON_Delete(http->response.headers);
    buf_free(&http->arrived);
    free(http);
}

static void deliver(void *context)
{
    struct http *http = context;
    if (!http->arrived.length) {
        http->events->ended(http->context, &http->response);
        http_cancel(http);
        return;
    }
    AUTO_BUF struct buf bytes = http->arrived;
    http->arrived = (struct buf){0};
    if (http->over)
        timer_start(&http->delivery, 0, deliver, http);
    http->events->body(http->context, &http->response, bytes.data, bytes.length);
}

static void conclude(struct http *http, enum http_fault fault)
{
    detach(http);
    http->over = true;
    http->response.fault = fault;
    timer_start(&http->delivery, 0, deliver, http);
}

static long stall_seconds(void)
{
    const char *text = getenv("LEVI_STALL_SECONDS");
    long seconds = text ? strtol(text, NULL, 10) : 0;
    return seconds > 0 ? MIN(seconds, DAY_SECONDS) : STALL_SECONDS;
}

static void stalled(void *context)
{
    struct http *http = context;
    long seconds = stall_seconds();
    int64_t left = http->heard + seconds * 1000 - loop_now();
    if (left > 0) {
        timer_start(&http->stall, left, stalled, http);
        return;
    }
    error_set(&http->response.failure,
              "nothing arrived for %ld second%s (LEVI_STALL_SECONDS sets this limit)", seconds,
              plural((size_t)seconds));
    conclude(http, HTTP_FAILED);
}

static void expect_more(struct http *http)
{
    http->heard = loop_now();
    if (!http->patient && !http->stall.armed)
        timer_start(&http->stall, stall_seconds() * 1000, stalled, http);
}

static size_t take_body(const char *bytes, size_t size, size_t length, void *context)
{
    struct http *http = context;
    expect_more(http);
    if (http->enough && http->taken >= http->enough)
        return 0;
    http->taken += length;
    buf_add(&http->arrived, bytes, length);
    libcurl_note_received(length);
    /* Restarting the timer would put the delivery off for as long as a flood lasts. */
    if (length && !http->delivery.armed)
        timer_start(&http->delivery, 0, deliver, http);
    return length;
}

static size_t take_header(const char *bytes, size_t size, size_t length, void *context)
{
    struct http *http = context;
    expect_more(http);
    curl.easy_getinfo(http->easy, CURLINFO_RESPONSE_CODE, &http->response.status);
    AUTO_BUF struct buf line = {0};
    text_adopt(&line, bytes, length);
    char *colon = strchr(buf_text(&line), ':');
    if (colon && json_count(http->response.headers) < MOST_HEADERS) {
        *colon = '\0';
        for (char *at = line.data; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        AUTO_FREE char *value = text_trimmed(colon + 1);
        json_set_text(http->response.headers, line.data, value);
    }
    return length;
}

static enum http_fault refuse_private(struct http *http)
{
    error_set(&http->response.failure, "it is at a private address");
    return HTTP_PRIVATE;
}

static enum http_fault explain(struct http *http, CURLcode code)
{
    struct error *failure = &http->response.failure;
    const char *detail = *http->detail ? http->detail : curl.easy_strerror(code);
    long cause = 0;
    curl_off_t connected = 0;
    curl.easy_getinfo(http->easy, CURLINFO_OS_ERRNO, &cause);
    curl.easy_getinfo(http->easy, CURLINFO_PRETRANSFER_TIME_T, &connected);
    if (http->turned_away && !connected && code == CURLE_COULDNT_CONNECT)
        return refuse_private(http);
    switch (code) {
    case CURLE_OK:
        return HTTP_OK;
    case CURLE_COULDNT_RESOLVE_HOST:
        error_set(failure, "unknown host");
        return HTTP_UNREACHABLE;
    case CURLE_COULDNT_CONNECT:
        /* Elsewhere libcurl's words are kept, since the host that they name may be a proxy. */
        error_set(failure, "%s", http->loopback && cause ? strerror((int)cause) : detail);
        failure->text[0] = (char)tolower((unsigned char)failure->text[0]);
        return HTTP_UNREACHABLE;
    case CURLE_OPERATION_TIMEDOUT:
        error_set(failure, "no answer in time");
        return connected ? HTTP_FAILED : HTTP_UNREACHABLE;
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        error_set(failure, "the connection was lost");
        curl.easy_getinfo(http->easy, CURLINFO_HTTP_CONNECTCODE, &cause);
        if (cause < 300)
            return HTTP_BROKEN;
        error_set(failure, "the proxy refused the connection (HTTP %ld)", cause);
        return HTTP_FAILED;
    case CURLE_PEER_FAILED_VERIFICATION:
        error_set(failure, "its certificate is not trusted (%s); SSL_CERT_FILE names a private CA",
                  detail);
        return HTTP_FAILED;
    default:
        error_set(failure, "%s", detail);
        return HTTP_FAILED;
    }
}

static void transfer_ended(CURL *easy, CURLcode code)
{
    void *http;
    curl.easy_getinfo(easy, CURLINFO_PRIVATE, &http);
    conclude(http, explain(http, code));
}

static int keep_from_children(void *context, curl_socket_t fd, curlsocktype purpose)
{
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    return CURL_SOCKOPT_OK;
}

/*
 * Judges the very address that is about to be used, so a name cannot change its answer after the
 * check. A connection to another port is to the operator's proxy, which may well be private.
 */
static curl_socket_t open_if_public(void *context, curlsocktype purpose, struct curl_sockaddr *to)
{
    struct http *http = context;
    if (!private_socket(&to->addr, http->guarded_port))
        return socket(to->family, to->socktype, to->protocol);
    http->turned_away = true;
    return CURL_SOCKET_BAD;
}

/* The curl program reads these variables, but the library does not. A later row wins. */
static void trust_authorities(CURL *easy)
{
    static const struct {
        const char *variable;
        CURLoption server, proxy;
    } sources[] = {
        {"SSL_CERT_DIR", CURLOPT_CAPATH, CURLOPT_PROXY_CAPATH},
        {"SSL_CERT_FILE", CURLOPT_CAINFO, CURLOPT_PROXY_CAINFO},
        {"CURL_CA_BUNDLE", CURLOPT_CAINFO, CURLOPT_PROXY_CAINFO},
    };
    for (size_t i = 0; i < COUNT(sources); i++) {
        const char *path = getenv(sources[i].variable);
        if (!text_blank(path)) {
            curl.easy_setopt(easy, sources[i].server, path);
            curl.easy_setopt(easy, sources[i].proxy, path);
        }
    }
}

static void launch(struct http *http)
{
    if (!multi) {
        http->response.failure = load_failure;
        conclude(http, HTTP_FAILED);
        return;
    }
    CURL *easy = http->easy = curl.easy_init();
    if (!easy)
        die("out of memory");
    http->lines = curl.slist_append(NULL, "Expect:");
    JSON_EACH (header, http->headers) {
        /* A semicolon is how libcurl is asked for an empty header; it drops "Name: ". */
        AUTO_FREE char *line = text_blank(header->valuestring)
                                   ? xformat("%s;", header->string)
                                   : xformat("%s: %s", header->string, header->valuestring);
        http->lines = curl.slist_append(http->lines, line);
    }
    curl.easy_setopt(easy, CURLOPT_URL, http->url);
    curl.easy_setopt(easy, CURLOPT_HTTPHEADER, http->lines);
    curl.easy_setopt(easy, CURLOPT_USERAGENT, "levi");
    if (http->method)
        curl.easy_setopt(easy, CURLOPT_CUSTOMREQUEST, http->method);
    curl.easy_setopt(easy, CURLOPT_NOBODY, (long)text_same(http->method, "HEAD"));
    if (http->body)
        curl.easy_setopt(easy, CURLOPT_POSTFIELDS, http->body);
    if (http->enough)
        curl.easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
    if (http->guarded_port) {
        /* A connection that was kept from another request was never judged. */
        curl.easy_setopt(easy, CURLOPT_FRESH_CONNECT, 1L);
        curl.easy_setopt(easy, CURLOPT_FORBID_REUSE, 1L);
        curl.easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_if_public);
        curl.easy_setopt(easy, CURLOPT_OPENSOCKETDATA, http);
    }
    if (http->loopback)
        curl.easy_setopt(easy, CURLOPT_PROXY, "");
    trust_authorities(easy);
    curl.easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
#if LIBCURL_VERSION_NUM >= 0x075700
    /* Without this, cancelling waits for a name lookup to return. */
    curl.easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
#endif
    /* libcurl makes up to a hundred reads before it returns to the loop. */
    curl.easy_setopt(easy, CURLOPT_BUFFERSIZE, (long)READ_SIZE);
    curl.easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
    curl.easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_MS);
    curl.easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)http->limit_ms);
    curl.easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl.easy_setopt(easy, CURLOPT_SOCKOPTFUNCTION, keep_from_children);
    curl.easy_setopt(easy, CURLOPT_HEADERFUNCTION, take_header);
    curl.easy_setopt(easy, CURLOPT_HEADERDATA, http);
    curl.easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_body);
    curl.easy_setopt(easy, CURLOPT_WRITEDATA, http);
    curl.easy_setopt(easy, CURLOPT_ERRORBUFFER, http->detail);
    curl.easy_setopt(easy, CURLOPT_PRIVATE, http);
    expect_more(http);
    curl.multi_add_handle(multi, easy);
}

static void loaded(const struct error *failure)
{
    library = LOADED;
    if (failure)
        load_failure = *failure;
    else
        multi = libcurl_drive(transfer_ended);
    VEC_EACH (http, queued)
        launch(*http);
    VEC_FREE(queued);
}

void http_preload(void)
{
    if (library == UNLOADED) {
        library = LOADING;
        libcurl_load(loaded);
    }
}

static bool has_control(const char *text)
{
    for (const char *at = text; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7f)
            return true;
    return strstr(text, TEXT_NUL);
}

static bool check_headers(const cJSON *headers, struct error *err)
{
    JSON_EACH (header, headers) {
        if (!*header->string || has_control(header->string) || strpbrk(header->string, ": "))
            return fail(err, "a header's name must be one word");
        if (!cJSON_IsString(header) || has_control(header->valuestring))
            return fail(err, "the %s header must be text without control characters",
                        header->string);
    }
    return true;
}

static void proceed(void *context, bool private)
{
    struct http *http = context;
    http->lookup = NULL;
    if (private)
        conclude(http, refuse_private(http));
    else if (library == LOADED)
        launch(http);
    else
        VEC_PUSH(queued, http);
}

static bool may_use_proxy(void)
{
    static const char *const variables[] = {"http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy",
                                            "ALL_PROXY"};
    for (size_t i = 0; i < COUNT(variables); i++)
        if (!text_blank(getenv(variables[i])))
            return true;
    return false;
}

struct http *http_start(const struct http_request *request, const struct http_events *events,
                        void *context)
{
    struct http *http = xmalloc(sizeof *http);
    *http = (struct http){
        .url = xstrdup(request->url),
        .headers = json_copy(request->headers),
        .limit_ms = request->limit_ms,
        .enough = request->enough,
        .patient = request->patient,
        .events = events,
        .context = context,
        .response.headers = json_object(),
    };
    xreplace(&http->own_body, request->body_lasts ? NULL : request->body);
    http->body = request->body_lasts ? request->body : http->own_body;
    xreplace(&http->method, request->method);
    struct url url;
    struct error *failure = &http->response.failure;
    if (!url_parse(http->url, &url, failure) || !check_headers(http->headers, failure)) {
        conclude(http, HTTP_FAILED);
        return http;
    }
    http->loopback = url_is_loopback(&url);
    http->guarded_port = request->public_only ? url.port : 0;
    http_preload();
    /* A proxy resolves the name out of our sight, so the best that we can do is to ask first. */
    if (request->public_only && may_use_proxy())
        http->lookup = private_lookup(url.host, proceed, http);
    else
        proceed(http, false);
    return http;
}
