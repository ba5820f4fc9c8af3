#include "tests/support/mock.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/base/file.h"

#define JSON_TYPE "Content-Type: application/json\r\n"

struct script {
    char *path; /* NULL in the queue */
    int status;
    struct buf headers, body, rest;
    size_t piece;
    bool drop;
    _Atomic bool released;
};

struct connection {
    struct mock *mock;
    pthread_t thread;
    int fd;
    struct mock_request request;
};

struct mock {
    int listener, dead;
    int stop[2]; /* a byte here wakes every thread */
    char *origin, *url, *dead_url;
    pthread_t acceptor;
    VEC(struct connection *) connections; /* the acceptor's own, until it is joined */

    pthread_mutex_t lock; /* for all below */
    VEC(struct script *) scripts, queue;
    VEC(const struct mock_request *) requests, chats;
};

/* Talking HTTP */

enum wake { READY, STOPPED, TIMED_OUT };

static enum wake await(const struct mock *mock, int fd, short events, int timeout_ms)
{
    struct pollfd fds[] = {{.fd = mock->stop[0], .events = POLLIN}, {.fd = fd, .events = events}};
    poll(fds, COUNT(fds), timeout_ms);
    if (fds[0].revents)
        return STOPPED;
    return fds[1].revents ? READY : TIMED_OUT;
}

static bool receive(const struct connection *connection, struct buf *into)
{
    char bytes[1 << 14];
    if (await(connection->mock, connection->fd, POLLIN, -1) == STOPPED)
        return false;
    ssize_t got = read(connection->fd, bytes, sizeof bytes);
    buf_add(into, bytes, (size_t)MAX(got, 0));
    return got > 0;
}

static bool transmit(const struct connection *connection, const char *bytes, size_t length)
{
    while (length && await(connection->mock, connection->fd, POLLOUT, -1) != STOPPED) {
        ssize_t put = send(connection->fd, bytes, length, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (put < 0)
            break;
        bytes += put;
        length -= (size_t)put;
    }
    return length == 0;
}

static bool transmit_chunks(const struct connection *connection, const struct buf *body,
                            size_t piece)
{
    for (size_t at = 0, size; at < body->length; at += size) {
        size = MIN(piece, body->length - at);
        AUTO_BUF struct buf chunk = {0};
        buf_format(&chunk, "%zx\r\n", size);
        buf_add(&chunk, body->data + at, size);
        buf_put(&chunk, "\r\n");
        if (!transmit(connection, chunk.data, chunk.length))
            return false;
    }
    return true;
}

static bool parse_head(struct mock_request *request, char *head)
{
    char *state = NULL;
    const char *method = strtok_r(head, " ", &state), *path = strtok_r(NULL, " ", &state);
    if (!method || !path || !strtok_r(NULL, "\r\n", &state))
        return false;
    request->method = xstrdup(method);
    request->path = xstrdup(path);
    request->headers = json_object();
    for (char *line; (line = strtok_r(NULL, "\r\n", &state));) {
        char *at = line;
        for (; *at && *at != ':'; at++)
            *at = (char)tolower((unsigned char)*at);
        if (*at)
            *at++ = '\0';
        json_set_text(request->headers, line, at + strspn(at, " "));
    }
    return true;
}

static bool read_request(struct connection *connection)
{
    struct mock_request *request = &connection->request;
    AUTO_BUF struct buf head = {0};
    const char *blank;
    while (!(blank = strstr(buf_text(&head), "\r\n\r\n")))
        if (!receive(connection, &head))
            return false;
    size_t end = (size_t)(blank - head.data);
    buf_add(&request->body, blank + 4, head.length - end - 4);
    buf_cut(&head, end);
    if (!parse_head(request, head.data))
        return false;

    static const char go_on[] = "HTTP/1.1 100 Continue\r\n\r\n";
    if (json_get(request->headers, "expect") && !transmit(connection, go_on, strlen(go_on)))
        return false;
    size_t length = strtoul(json_text_or(request->headers, "content-length", "0"), NULL, 10);
    while (request->body.length < length)
        if (!receive(connection, &request->body))
            return false;
    request->json = json_parse_bytes(request->body.data, request->body.length, NULL);
    return true;
}

static bool pause_until_released(struct connection *connection, const struct script *script)
{
    while (!script->released) {
        enum wake wake = await(connection->mock, connection->fd, POLLIN, 2);
        connection->request.abandoned = wake == READY;
        if (wake != TIMED_OUT)
            return false;
    }
    return true;
}

static void answer(struct connection *connection, const struct script *script)
{
    if (script->drop && !script->body.length && !script->rest.data)
        return;
    AUTO_FREE char *head =
        xformat("HTTP/1.1 %d Mock\r\n%sTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n",
                script->status, buf_text(&script->headers));
    bool open = transmit(connection, head, strlen(head)) &&
                transmit_chunks(connection, &script->body, script->piece);
    if (open && script->rest.data)
        open = pause_until_released(connection, script) &&
               transmit_chunks(connection, &script->rest, script->piece);
    if (open && !script->drop)
        transmit(connection, "0\r\n\r\n", 5);
}

/* Choosing the reply */

static bool is_for(const struct mock_request *request, const char *path)
{
    return !path ||
           (text_starts(request->path, path) && strchr("?", request->path[strlen(path)]) != NULL);
}

/* Needs the lock. */
static struct script *add_script(struct mock *mock, const char *path, struct mock_reply reply)
{
    struct script *script = xcalloc(1, sizeof *script);
    xreplace(&script->path, path);
    script->status = reply.status ? reply.status : 200;
    script->piece = reply.piece ? reply.piece : SIZE_MAX;
    script->drop = reply.drop;
    buf_put(&script->headers, reply.headers ? reply.headers : "");
    if (reply.body)
        buf_add(&script->body, reply.body, reply.length ? reply.length : strlen(reply.body));
    if (reply.rest)
        buf_put(&script->rest, reply.rest);
    VEC_PUSH(mock->scripts, script);
    return script;
}

/* Needs the lock. */
static const struct script *choose(struct mock *mock, const struct mock_request *request)
{
    VEC_PUSH(mock->requests, request);
    for (size_t i = mock->scripts.count; i--;)
        if (mock->scripts.at[i]->path && is_for(request, mock->scripts.at[i]->path))
            return mock->scripts.at[i];
    if (!text_same(request->method, "POST"))
        return add_script(mock, NULL, (struct mock_reply){404, .body = "404 page not found"});
    VEC_PUSH(mock->chats, request);
    if (mock->queue.count < mock->chats.count) {
        static const char none[] = "{\"error\":{\"message\":\"the mock has no reply queued\"}}";
        VEC_PUSH(mock->queue, add_script(mock, NULL, (struct mock_reply){400, JSON_TYPE, none}));
    }
    return mock->queue.at[mock->chats.count - 1];
}

static void *serve(void *argument)
{
    struct connection *connection = argument;
    if (read_request(connection)) {
        pthread_mutex_lock(&connection->mock->lock);
        const struct script *script = choose(connection->mock, &connection->request);
        pthread_mutex_unlock(&connection->mock->lock);
        answer(connection, script);
    }
    /* A child forked since the accept may hold a copy, so closing is not enough. */
    shutdown(connection->fd, SHUT_RDWR);
    close(connection->fd);
    return NULL;
}

static void *accept_connections(void *argument)
{
    struct mock *mock = argument;
    while (await(mock, mock->listener, POLLIN, -1) != STOPPED) {
        int fd = accept(mock->listener, NULL, NULL);
        if (fd < 0)
            continue;
        fcntl(fd, F_SETFD, FD_CLOEXEC);
        struct connection *connection = xcalloc(1, sizeof *connection);
        connection->mock = mock;
        connection->fd = fd;
        VEC_PUSH(mock->connections, connection);
        if (pthread_create(&connection->thread, NULL, serve, connection))
            die("the mock cannot start a thread");
    }
    return NULL;
}

/* Starting and stopping */

int mock_bind(int *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    check_system(fd >= 0, "socket");
    file_for_loop(fd);
    check_system(bind(fd, (struct sockaddr *)&address, size) == 0, "bind");
    check_system(getsockname(fd, (struct sockaddr *)&address, &size) == 0, "getsockname");
    *port = ntohs(address.sin_port);
    return fd;
}

struct mock *mock_start(void)
{
    struct mock *mock = xcalloc(1, sizeof *mock);
    int port, dead_port;
    mock->listener = mock_bind(&port);
    mock->dead = mock_bind(&dead_port);
    mock->origin = xformat("http://127.0.0.1:%d", port);
    mock->url = xformat("%s/v1", mock->origin);
    mock->dead_url = xformat("http://127.0.0.1:%d/v1", dead_port);
    pthread_mutex_init(&mock->lock, NULL);
    static const char models[] =
        "{\"object\":\"list\",\"data\":[{\"id\":\"mock\",\"object\":\"model\"}]}";
    mock_route(mock, "/v1/models", (struct mock_reply){200, JSON_TYPE, models});
    check_system(file_pipe(mock->stop, NULL), "pipe");
    check_system(listen(mock->listener, SOMAXCONN) == 0, "listen");
    check_system(!pthread_create(&mock->acceptor, NULL, accept_connections, mock), "thread");
    return mock;
}

static void free_connection(struct connection *connection)
{
    pthread_join(connection->thread, NULL);
    struct mock_request *request = &connection->request;
    free(request->method);
    free(request->path);
    cJSON_Delete(request->headers);
    cJSON_Delete(request->json);
    buf_free(&request->body);
    free(connection);
}

static void free_script(struct script *script)
{
    free(script->path);
    buf_free(&script->headers);
    buf_free(&script->body);
    buf_free(&script->rest);
    free(script);
}

void mock_stop(struct mock **slot)
{
    AUTO_FREE struct mock *mock = *slot;
    if (!mock)
        return;
    *slot = NULL;
    file_write_fd(mock->stop[1], "", 1);
    pthread_join(mock->acceptor, NULL);
    VEC_EACH (connection, mock->connections)
        free_connection(*connection);
    VEC_EACH (script, mock->scripts)
        free_script(*script);
    VEC_FREE(mock->connections);
    VEC_FREE(mock->scripts);
    VEC_FREE(mock->queue);
    VEC_FREE(mock->requests);
    VEC_FREE(mock->chats);
    close(mock->listener);
    close(mock->dead);
    close(mock->stop[0]);
    close(mock->stop[1]);
    free(mock->origin);
    free(mock->url);
    free(mock->dead_url);
    pthread_mutex_destroy(&mock->lock);
}

const char *mock_origin(const struct mock *mock)
{
    return mock->origin;
}

const char *mock_url(const struct mock *mock)
{
    return mock->url;
}

const char *mock_dead_url(const struct mock *mock)
{
    return mock->dead_url;
}

/* Scripting */

int mock_queue(struct mock *mock, struct mock_reply reply)
{
    pthread_mutex_lock(&mock->lock);
    VEC_PUSH(mock->queue, add_script(mock, NULL, reply));
    int chat = (int)mock->queue.count;
    pthread_mutex_unlock(&mock->lock);
    return chat;
}

void mock_route(struct mock *mock, const char *path, struct mock_reply reply)
{
    pthread_mutex_lock(&mock->lock);
    add_script(mock, path, reply);
    pthread_mutex_unlock(&mock->lock);
}

void mock_release(struct mock *mock, int chat)
{
    pthread_mutex_lock(&mock->lock);
    struct script *script =
        chat >= 1 && (size_t)chat <= mock->queue.count ? mock->queue.at[chat - 1] : NULL;
    pthread_mutex_unlock(&mock->lock);
    if (!script)
        check_fail("no reply is queued for chat %d", chat);
    script->released = true;
}

/* What was asked */

/* Counts the chats, or else the requests to `path`, and finds the one numbered `number`. */
static int survey(struct mock *mock, bool chats, const char *path, int number,
                  const struct mock_request **found)
{
    int count = 0;
    pthread_mutex_lock(&mock->lock);
    VEC_EACH (request, *(chats ? &mock->chats : &mock->requests))
        if (is_for(*request, path) && ++count == number)
            *found = *request;
    pthread_mutex_unlock(&mock->lock);
    return count;
}

static const struct mock_request *await_request(struct mock *mock, bool chats, const char *path,
                                                int number)
{
    const struct mock_request *found = NULL;
    for (int64_t since = 0;;) {
        int count = survey(mock, chats, path, number, &found);
        if (found)
            return found;
        if (!check_patient(&since))
            check_fail("expected %s %d, but only %d came", chats ? "chat" : "request", number,
                       count);
    }
}

const struct mock_request *(mock_chat)(struct mock *mock, int number)
{
    return await_request(mock, true, NULL, number);
}

const struct mock_request *(mock_request)(struct mock *mock, const char *path, int number)
{
    return await_request(mock, false, path, number);
}

void(expect_abandoned)(struct mock *mock, int chat)
{
    const struct mock_request *request = await_request(mock, true, NULL, chat);
    for (int64_t since = 0; !request->abandoned;)
        if (!check_patient(&since))
            check_fail("the client kept chat %d open", chat);
}

int mock_chats(struct mock *mock)
{
    const struct mock_request *unused;
    return survey(mock, true, NULL, 0, &unused);
}

int mock_requests(struct mock *mock, const char *path)
{
    const struct mock_request *unused;
    return survey(mock, false, path, 0, &unused);
}
