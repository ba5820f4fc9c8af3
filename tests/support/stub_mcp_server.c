/* The server that stub_mcp.h describes. Its state is in files, so that it can fork freely. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

#include "capabilities/mcp/rpc.h"
#include "core/base/file.h"
#include "tests/support/mock.h"

#define CHANGED "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/tools/list_changed\"}"

static const char *manner;
static bool modern, over_http;
static int out = STDOUT_FILENO;

static void note(const char *kind, const char *text)
{
    AUTO_FREE char *line = xformat("%s%s\n", kind, text);
    int fd = open("stub.log", O_WRONLY | O_APPEND | O_CREAT, 0600);
    file_write_fd(fd, line, strlen(line));
    close(fd);
}

static void put(const char *text)
{
    file_write_fd(out, text, strlen(text));
}

static void say(const char *line)
{
    put(over_http ? "data: " : "");
    put(line);
    put(over_http ? "\n\n" : "\n");
}

static void say_json(cJSON *message)
{
    AUTO_FREE char *line = json_print(message);
    cJSON_Delete(message);
    say(line);
}

static cJSON *text_result(const char *text)
{
    cJSON *result = json_object(),
          *block = json_push(json_array_at(result, "content"), json_object());
    json_set_text(block, "type", "text");
    json_set_text(block, "text", text);
    return result;
}

/* The second page's cursor is the empty string, which is a valid one. */
static cJSON *list_page(const char *cursor)
{
    static const char *const pages[] = {
        "{\"nextCursor\":\"\",\"tools\":[{\"name\":\"echo\",\"description\":\"Repeats.\","
        "\"inputSchema\":{\"type\":\"object\",\"required\":[\"text\"],\"properties\":{\"text\":"
        "{\"type\":\"string\",\"x-mcp-header\":\"Text\"}}}},{\"name\":\"env\"},{\"name\":\"hang\"},"
        "{\"name\":\"die\"}]}",
        "{\"nextCursor\":\"more\",\"tools\":[{\"name\":\"change\"},{\"name\":\"reply\"},"
        "{\"name\":\"ask\"}]}"};
    if (!text_same(cursor, "more"))
        return json_parse(pages[cursor != NULL], NULL);
    AUTO_BUF struct buf more = {0};
    file_read("tools.json", 1 << 26, &more, NULL);
    if (*buf_text(&more) == '{')
        return json_parse(more.data, NULL);
    cJSON *page = json_object();
    json_set(page, "tools", more.length ? json_parse(more.data, NULL) : json_array());
    return page;
}

static cJSON *scripted_reply(const cJSON *id, const cJSON *arguments)
{
    if (json_text(arguments, "first"))
        say(json_text(arguments, "first"));
    if (json_true(arguments, "later")) {
        AUTO_JSON cJSON *reply = rpc_result(id, text_result("later"));
        AUTO_FREE char *line = json_print(reply);
        file_replace("later", line, strlen(line), NULL);
        if (over_http)
            _exit(0);
        return NULL;
    }
    if (json_text(arguments, "error"))
        return rpc_error(id, RPC_INTERNAL_ERROR, json_text(arguments, "error"), NULL);
    if (json_get(arguments, "result"))
        return rpc_result(id, json_copy(json_get(arguments, "result")));
    AUTO_FREE char *text = xformat("%0*d", (int)json_long(arguments, "bytes", 1), 0);
    return rpc_result(id, text_result(text));
}

static cJSON *call_tool(const cJSON *id, const cJSON *params)
{
    const char *name = json_text(params, "name");
    const cJSON *arguments = json_get(params, "arguments");
    if (text_same(name, "reply"))
        return scripted_reply(id, arguments);
    if (text_same(name, "env")) {
        const char *value = getenv(json_text(arguments, "name"));
        return rpc_result(id, text_result(value ? value : "unset"));
    }
    if (text_same(name, "hang")) {
        cJSON *progress = json_parse("{\"progress\":1,\"total\":3,\"message\":\"digging\"}", NULL);
        json_set(progress, "progressToken",
                 json_copy(json_get(json_get(params, "_meta"), "progressToken")));
        say_json(rpc_notification("notifications/progress", progress));
        return NULL;
    }
    if (text_same(name, "die")) {
        fprintf(stderr, "out of\nluck %s\n", getenv("TOKEN") ? getenv("TOKEN") : "");
        _exit(3);
    }
    if (text_same(name, "ask") && !json_get(params, "requestState"))
        return rpc_result(id,
                          json_parse("{\"resultType\":\"input_required\",\"requestState\":\"s1\","
                                     "\"inputRequests\":{\"sure\":{\"method\":"
                                     "\"elicitation/create\"}}}",
                                     NULL));
    if (text_same(name, "change") && rename("next.json", "tools.json") == 0)
        say(CHANGED);
    return rpc_result(id, text_result(json_text_or(arguments, "text", name)));
}

static cJSON *greeting(const cJSON *id)
{
    return rpc_result(id, json_parse("{\"supportedVersions\":[\"" MCP_MODERN "\"],"
                                     "\"protocolVersion\":\"2025-06-18\","
                                     "\"capabilities\":{\"tools\":{\"listChanged\":true}}}",
                                     NULL));
}

/* NULL for no answer. */
static cJSON *answer(const cJSON *message)
{
    const cJSON *id = json_get(message, "id"), *params = json_get(message, "params");
    const char *method = json_text(message, "method");
    bool marked = json_get(json_get(params, "_meta"), MCP_META_VERSION);
    if (text_same(method, "notifications/initialized"))
        close(creat("initialized", 0600));
    if (!id || !method || text_same(manner, "hung") || (marked && text_same(manner, "mute")))
        return NULL;
    if (marked && text_same(manner, "shy"))
        _exit(1);
    if (marked != modern)
        return rpc_error(id, RPC_METHOD_NOT_FOUND, "Not in my era", NULL);
    if (text_same(method, "initialize"))
        unlink("initialized");
    if (text_same(method, modern ? "server/discover" : "initialize"))
        return greeting(id);
    if (!modern && access("initialized", F_OK) != 0)
        return rpc_error(id, RPC_INVALID_REQUEST, "Too early", NULL);
    if (text_same(method, "tools/list"))
        return rpc_result(id, list_page(json_text(params, "cursor")));
    return text_same(method, "tools/call") ? call_tool(id, params) : NULL;
}

static void serve_stdio(void)
{
    AUTO_FREE char *pid = xformat("%d", getpid());
    note("started ", pid);
    put("A banner, which does not belong here\n");
    AUTO_FREE char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
        note("", line);
        AUTO_JSON cJSON *message = json_parse(line, NULL);
        cJSON *reply = answer(message);
        if (reply)
            say_json(reply);
    }
    note("ended", "");
    if (text_same(manner, "stubborn"))
        sleep(60);
}

/* Until the client hangs up. A stream of notifications tells of HOME/announce, and removes it. */
static void hold_open(bool listens)
{
    while (poll(&(struct pollfd){out, POLLIN}, 1, 10) == 0)
        if (listens && unlink("announce") == 0)
            say(CHANGED);
    note("hung up", listens ? " listening" : " calling");
}

/* Each has its own id, by which a client tells a late refusal of the old one from the new one's. */
ALLOCATES static char *session_header(bool fresh)
{
    int fd = open("sessions", O_WRONLY | O_APPEND | O_CREAT, 0600);
    file_write_fd(fd, "+", fresh);
    char *header = xformat("Mcp-Session-Id: s-%ld\r\n", (long)lseek(fd, 0, SEEK_END));
    close(fd);
    return header;
}

/* A legacy session lasts until HOME/initialized is removed. */
static void serve_connection(void)
{
    FILE *in = fdopen(out, "r");
    AUTO_BUF struct buf head = {0};
    size_t length = 0;
    for (char line[4096]; fgets(line, sizeof line, in) && *line != '\r'; buf_put(&head, line))
        if (strncasecmp(line, "Content-Length:", 15) == 0)
            length = strtoul(line + 15, NULL, 10);
    AUTO_FREE char *body = xcalloc(length + 1, 1);
    if (fread(body, 1, length, in) != length)
        return;
    note(buf_text(&head), body);
    AUTO_JSON cJSON *message = json_parse(body, NULL);
    bool streams = text_starts(buf_text(&head), "GET") || rpc_kind_of(message) == RPC_REQUEST;
    AUTO_FREE char *session = session_header(text_same(json_text(message, "method"), "initialize"));
    if (streams && strstr(buf_text(&head), "Mcp-Session-Id") &&
        (access("initialized", F_OK) != 0 || !strstr(buf_text(&head), session))) {
        put("HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n");
        return;
    }
    if (streams) {
        put("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n");
        put(modern ? "" : session);
        put(modern ? "\r\n: a comment\n\n" : "\r\ndata:\n\n");
    }
    cJSON *reply = answer(message);
    AUTO_BUF struct buf later = {0};
    if (reply)
        say_json(reply);
    else if (strstr(buf_text(&head), "Last-Event-ID") && file_read("later", 4096, &later, NULL))
        say(later.data);
    else if (streams)
        hold_open(!strstr(body, "tools/call"));
    else
        put("HTTP/1.1 202 Accepted\r\nConnection: close\r\n\r\n");
}

static void serve_http(void)
{
    int port, listener = mock_bind(&port);
    signal(SIGCHLD, SIG_IGN);
    fcntl(listener, F_SETFL, 0);
    listen(listener, SOMAXCONN);
    dprintf(STDOUT_FILENO, "http://127.0.0.1:%d/mcp\n", port);
    for (; (out = accept(listener, NULL, NULL)) >= 0; close(out)) {
        if (fork() == 0) {
            close(listener);
            serve_connection();
            return;
        }
    }
}

__attribute__((constructor)) static void serve_if_asked(void)
{
    manner = getenv("STUB_MCP");
    const char *home = getenv("HOME");
    if (!manner || !home || chdir(home) != 0)
        return;
    modern = text_same(manner, "modern") || text_same(manner, "stubborn");
    over_http = getenv("STUB_HTTP");
    if (text_same(manner, "stubborn"))
        signal(SIGTERM, SIG_IGN);
    if (over_http)
        serve_http();
    else
        serve_stdio();
    _exit(0);
}
