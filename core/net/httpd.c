#include "core/net/httpd.h"

#include <errno.h>

#include "core/base/text.h"
#include "core/loop/loop.h"
#include "core/net/httpd_library.h"
#include "core/net/linger.h"

/* Connections past the limit are still accepted, up to this many, so that they can be told. */
enum { SPARE_CONNECTIONS = 32, BLOCK = 4096 };

struct client {
    int fd;
    bool heard_out;        /* all of its latest request was read */
    struct timer deadline; /* for its next request, however slowly that trickles in */
};

struct exchange {
    struct httpd_request request; /* first, so that one can be cast to the other */
    struct MHD_Connection *connection;
    struct client *client;
    struct MHD_Response *response; /* until it is queued */
    int status;                    /* 0 until it is answered */
    struct buf unsent;
    size_t taken; /* of `unsent` */
    bool whole, suspended, watched, ended, broken;
};

static struct MHD_Daemon *server;
static const struct httpd_events *tell;
static VEC(struct exchange *) exchanges;
static unsigned clients, capacity;
static size_t in_bodies;

static void resume(struct exchange *exchange)
{
    if (!exchange->suspended)
        return;
    exchange->suspended = false;
    mhd.resume_connection(exchange->connection);
    mhd_run_soon();
}

static void unwatch(struct exchange *exchange)
{
    if (exchange->watched)
        loop_unwatch(exchange->client->fd);
    exchange->watched = false;
}

void httpd_break(struct httpd_request *request)
{
    struct exchange *exchange = (struct exchange *)request;
    exchange->broken = true;
    unwatch(exchange);
    shutdown(exchange->client->fd, SHUT_RDWR);
    resume(exchange);
}

static void stirred(void *context, int fd, short events)
{
    char byte;
    ssize_t got = recv(fd, &byte, 1, MSG_PEEK);
    if (got > 0) /* its next request, which must wait */
        unwatch(context);
    else if (!got || errno != EAGAIN)
        httpd_break(context);
}

/* The library does not look at a suspended connection, so it would not see the client leave. */
static void suspend(struct exchange *exchange)
{
    if (!exchange->suspended)
        mhd.suspend_connection(exchange->connection);
    if (!exchange->watched || !mhd_has_epoll())
        loop_watch(exchange->client->fd, POLLIN, stirred, exchange);
    exchange->suspended = exchange->watched = true;
}

/* Requests */

const char *httpd_header(const struct httpd_request *request, const char *name)
{
    const struct exchange *exchange = (const struct exchange *)request;
    return mhd.lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

char *httpd_decoded(const char *part, size_t length)
{
    AUTO_FREE char *bytes = xstrndup(part, length);
    struct buf text = {0};
    text_adopt(&text, bytes, mhd.http_unescape(bytes));
    return buf_take(&text);
}

static enum MHD_Result add_to_query(void *query, enum MHD_ValueKind kind, const char *key,
                                    const char *value)
{
    AUTO_FREE char *name = httpd_decoded(key, strlen(key));
    AUTO_FREE char *text = value ? httpd_decoded(value, strlen(value)) : xstrdup("");
    json_set_text(query, name, text);
    return MHD_YES;
}

cJSON *httpd_query(const struct httpd_request *request)
{
    const struct exchange *exchange = (const struct exchange *)request;
    cJSON *query = json_object();
    mhd.get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, add_to_query, query);
    return query;
}

/* Decoding a whole path would turn a name's slash into a separator, and its NUL into the end. */
static size_t leave_encoded(void *context, struct MHD_Connection *connection, char *text)
{
    return strlen(text);
}

/* Answers */

static void respond(struct exchange *exchange, int status, const cJSON *headers,
                    struct MHD_Response *response)
{
    if (!response)
        die("out of memory");
    JSON_EACH (header, headers)
        mhd.add_response_header(response, header->string, header->valuestring);
    exchange->status = status;
    exchange->response = response;
    resume(exchange);
}

void httpd_answer(struct httpd_request *request, int status, const cJSON *headers,
                  const char *bytes, size_t length)
{
    respond((struct exchange *)request, status, headers,
            mhd.create_response_from_buffer(length, (void *)bytes, MHD_RESPMEM_MUST_COPY));
}

void httpd_answer_with(struct httpd_request *request, int status, const cJSON *headers, char *bytes,
                       size_t length)
{
    respond((struct exchange *)request, status, headers,
            mhd.create_response_from_buffer(length, bytes, MHD_RESPMEM_MUST_FREE));
}

bool httpd_has_room(const struct httpd_request *request)
{
    return ((const struct exchange *)request)->unsent.length < HTTPD_BACKLOG;
}

static ssize_t take_unsent(void *context, uint64_t position, char *into, size_t most)
{
    struct exchange *exchange = context;
    size_t length = MIN(most, exchange->unsent.length - exchange->taken);
    if (exchange->broken)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    if (!length && exchange->ended)
        return MHD_CONTENT_READER_END_OF_STREAM;
    if (!length) {
        suspend(exchange);
        return 0;
    }
    memcpy(into, exchange->unsent.data + exchange->taken, length);
    exchange->taken += length;
    if (exchange->taken == exchange->unsent.length) {
        bool was_full = !httpd_has_room(&exchange->request);
        exchange->taken = 0;
        buf_free(&exchange->unsent);
        if (was_full && !exchange->ended)
            tell->room(&exchange->request);
    }
    return (ssize_t)length;
}

void httpd_stream(struct httpd_request *request, const cJSON *headers)
{
    respond((struct exchange *)request, MHD_HTTP_OK, headers,
            mhd.create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK, take_unsent, request, NULL));
}

void httpd_write(struct httpd_request *request, const char *bytes, size_t length)
{
    struct exchange *exchange = (struct exchange *)request;
    buf_add(&exchange->unsent, bytes, length);
    resume(exchange);
}

void httpd_end(struct httpd_request *request)
{
    struct exchange *exchange = (struct exchange *)request;
    exchange->ended = true;
    resume(exchange);
}

/* The library's callbacks */

static void hang_up(void *context)
{
    shutdown(((struct client *)context)->fd, SHUT_RDWR);
}

static void await_request(struct client *client)
{
    timer_start(&client->deadline, (int64_t)HTTPD_PATIENCE_S * 1000, hang_up, client);
}

static void connection_changed(void *context, struct MHD_Connection *connection, void **slot,
                               enum MHD_ConnectionNotificationCode change)
{
    struct client *client = *slot;
    if (change == MHD_CONNECTION_NOTIFY_STARTED) {
        *slot = client = xcalloc(1, sizeof *client);
        client->fd =
            mhd.get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        await_request(client);
        clients++;
    } else {
        if (!client->heard_out && server)
            linger(client->fd);
        timer_stop(&client->deadline);
        free(client);
        clients--;
    }
}

static struct exchange *begin(struct MHD_Connection *connection, const char *method,
                              const char *path)
{
    struct exchange *exchange = xcalloc(1, sizeof *exchange);
    struct httpd_request *request = &exchange->request;
    *request = (struct httpd_request){method, path};
    exchange->connection = connection;
    exchange->client =
        mhd.get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    exchange->client->heard_out = false;
    VEC_PUSH(exchanges, exchange);
    tell->head(request);
    const char *declared = httpd_header(request, "content-length");
    unsigned long long length = declared ? strtoull(declared, NULL, 10) : 0;
    if (exchange->status)
        return exchange;
    if (clients > capacity)
        tell->excess(request, MHD_HTTP_SERVICE_UNAVAILABLE, "too many connections are open");
    else if (length > HTTPD_BODY_LIMIT)
        tell->excess(request, MHD_HTTP_CONTENT_TOO_LARGE, "the body is larger than 32 MiB");
    else if (in_bodies + length > HTTPD_BODIES_LIMIT)
        tell->excess(request, MHD_HTTP_SERVICE_UNAVAILABLE, "too many large requests are open");
    return exchange;
}

static enum MHD_Result take_body(struct exchange *exchange, const char *bytes, size_t *length)
{
    /* The library cannot answer in the middle of a body, and this one may never end. */
    bool large = exchange->request.body.length + *length > HTTPD_BODY_LIMIT;
    if (large || in_bodies + *length > HTTPD_BODIES_LIMIT) {
        AUTO_FREE char *refusal =
            xformat("HTTP/1.1 %s\r\nConnection: close\r\nContent-Length: 0\r\n\r\n",
                    large ? "413 Content Too Large" : "503 Service Unavailable");
        send(exchange->client->fd, refusal, strlen(refusal), 0);
        return MHD_NO;
    }
    buf_add(&exchange->request.body, bytes, *length);
    in_bodies += *length;
    *length = 0;
    return MHD_YES;
}

/* Comes once for the head, once for each piece of the body, and then whenever it is resumed. */
static enum MHD_Result advance(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *bytes,
                               size_t *length, void **slot)
{
    struct exchange *exchange = *slot;
    if (!exchange) {
        *slot = exchange = begin(connection, method, path);
    } else if (*length && !exchange->broken) {
        return take_body(exchange, bytes, length);
    } else if (!exchange->whole && !exchange->broken) {
        exchange->whole = exchange->client->heard_out = true;
        timer_stop(&exchange->client->deadline);
        tell->whole(&exchange->request);
    }
    if (exchange->broken)
        return MHD_NO;
    if (!exchange->response) {
        if (exchange->whole)
            suspend(exchange);
        return MHD_YES;
    }
    struct MHD_Response *response = exchange->response;
    exchange->response = NULL;
    enum MHD_Result queued = mhd.queue_response(connection, (unsigned)exchange->status, response);
    mhd.destroy_response(response);
    return queued;
}

static void completed(void *context, struct MHD_Connection *connection, void **slot,
                      enum MHD_RequestTerminationCode reason)
{
    AUTO_FREE struct exchange *exchange = *slot;
    if (!exchange)
        return;
    *slot = NULL;
    tell->over(&exchange->request);
    unwatch(exchange);
    await_request(exchange->client);
    if (exchange->response)
        mhd.destroy_response(exchange->response);
    in_bodies -= exchange->request.body.length;
    buf_free(&exchange->request.body);
    buf_free(&exchange->unsent);
    VEC_EACH (each, exchanges)
        if (*each == exchange)
            *each = exchanges.at[--exchanges.count];
}

bool httpd_available(struct error *err)
{
    return mhd_load(err);
}

bool httpd_start(const char *host, long *port, const struct httpd_events *events, struct error *err)
{
    int fd = mhd_load(err) ? mhd_listen(host, port, err) : -1;
    if (fd < 0)
        return false;
    tell = events;
    capacity = mhd_capacity(HTTPD_CONNECTIONS);
    /* clang-format off */
    server = mhd.start_daemon(mhd_flags(), 0, NULL, NULL, advance, NULL,
        MHD_OPTION_LISTEN_SOCKET, fd,
        MHD_OPTION_CONNECTION_LIMIT, capacity + SPARE_CONNECTIONS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HTTPD_HEAD_LIMIT,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)HTTPD_PATIENCE_S,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_encoded, NULL,
        MHD_OPTION_NOTIFY_CONNECTION, connection_changed, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, completed, NULL,
        MHD_OPTION_END);
    /* clang-format on */
    if (!server)
        return fail(err, "cannot start libmicrohttpd");
    mhd_drive(server);
    return true;
}

void httpd_stop(void)
{
    mhd_drive(NULL);
    /* Without epoll, one pass queues an answer and the next sends it. */
    mhd.run(server);
    mhd.run(server);
    /* The library will not stop while a connection is suspended. */
    VEC_EACH (exchange, exchanges)
        httpd_break(&(*exchange)->request);
    struct MHD_Daemon *stopping = server;
    server = NULL;
    mhd.stop_daemon(stopping);
}
