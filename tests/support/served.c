#include "tests/support/served.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <strings.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/net/frames.h"

struct reading {
    struct answer answer; /* first, so that one can be cast to the other */
    struct served *served;
    int fd;
    struct buf raw, body;
    struct frames frames;
};

struct served *served_by(struct program *program)
{
    static const char said[] = "listening on http://127.0.0.1:";
    program_expect_output(program, said);
    int port = (int)strtol(strstr(program->err, said) + strlen(said), NULL, 10);
    struct served *served = xmalloc(sizeof *served);
    *served = (struct served){program->box, program, port,
                              sandbox_format(program->box, "http://127.0.0.1:%d", port)};
    return served;
}

struct served *served_start(struct sandbox *box, const char *const *options)
{
    const char *words[16] = {"serve", "--listen", "127.0.0.1:0"};
    for (size_t i = 0; options && options[i] && i + 4 < COUNT(words); i++)
        words[i + 3] = options[i];
    return served_by(program_start(box, NULL, box->levi, words));
}

void served_close(struct served **slot)
{
    AUTO_FREE struct served *served = *slot;
    if (!served)
        return;
    *slot = NULL;
    if (!served->program->ended) {
        program_signal(served->program, SIGTERM);
        program_expect_end(served->program, 0, "");
    }
    VEC_EACH (answer, served->answers) {
        AUTO_FREE struct reading *reading = (struct reading *)*answer;
        answer_leave(*answer);
        cJSON_Delete(reading->answer.headers);
        cJSON_Delete(reading->answer.json);
        cJSON_Delete(reading->answer.events);
        buf_free(&reading->raw);
        buf_free(&reading->body);
        frames_free(&reading->frames);
    }
    VEC_FREE(served->answers);
}

const char *sandbox_app(struct sandbox *box, const char *name, const char *permissions)
{
    const char *yaml =
        sandbox_format(box, "type: app\nname: %s\npermissions: [%s]\n", name, permissions);
    levi_ok(box, "import", "--trust", "--replace", sandbox_write(box, "served-app.yaml", yaml));
    const char *printed = levi_ok(box, "key", name);
    return sandbox_format(box, "%.*s", (int)strcspn(printed, "\n"), printed);
}

const char *served_app(struct served *served, const char *name, const char *permissions)
{
    return served->key = sandbox_app(served->box, name, permissions);
}

static void add_event(void *context, const char *name, const char *data, size_t length)
{
    struct reading *reading = context;
    cJSON *event = json_push(reading->answer.events, json_object());
    json_set_text(event, "id", buf_text(&reading->frames.last_id));
    json_set_text(event, "name", name);
    json_set_text(event, "data", data);
    json_set(event, "json", json_parse(data, NULL));
}

struct answer *served_raw(struct served *served, const char *bytes, size_t length)
{
    struct reading *reading = xmalloc(sizeof *reading);
    *reading = (struct reading){
        .answer = {.headers = json_object(), .events = json_array(), .text = ""},
        .served = served,
        .fd = socket(AF_INET, SOCK_STREAM, 0),
        .frames = {add_event, reading},
    };
    VEC_PUSH(served->answers, &reading->answer);
    file_for_loop(reading->fd);
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)served->port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    check_system(!connect(reading->fd, (struct sockaddr *)&address, sizeof address) ||
                     errno == EINPROGRESS,
                 "connect");
    /* A server that refuses early stops reading, and its answer is what matters. */
    while (length && poll(&(struct pollfd){reading->fd, POLLOUT}, 1, PATIENCE_MS) > 0) {
        ssize_t sent = send(reading->fd, bytes, length, MSG_NOSIGNAL);
        if (sent < 0)
            break;
        bytes += sent;
        length -= (size_t)sent;
    }
    reading->answer.sent_whole = !length;
    return &reading->answer;
}

static void add_default(struct buf *out, const struct asking *asking, const char *name,
                        const char *value)
{
    for (const char *const *header = asking->headers; header && *header; header++)
        if (!strncasecmp(*header, name, strlen(name)))
            return;
    buf_format(out, "%s %s\r\n", name, value);
}

struct answer *served_begin(struct served *served, const struct asking *asking)
{
    const char *key = asking->key ? asking->key : served->key;
    const char *usual = asking->body ? "POST" : "GET";
    AUTO_BUF struct buf out = {0};
    buf_format(&out, "%s %s HTTP/1.1\r\n", asking->method ? asking->method : usual, asking->path);
    add_default(&out, asking, "Host:", served->url + strlen("http://"));
    if (key && *key)
        add_default(&out, asking, "Authorization:", sandbox_format(served->box, "Bearer %s", key));
    if (asking->body) {
        add_default(&out, asking, "Content-Type:", "application/json");
        add_default(&out, asking,
                    "Content-Length:", sandbox_format(served->box, "%zu", strlen(asking->body)));
    }
    for (const char *const *header = asking->headers; header && *header; header++)
        buf_format(&out, "%s\r\n", *header);
    buf_format(&out, "\r\n%s", asking->body ? asking->body : "");
    return served_raw(served, out.data, out.length);
}

void answer_leave(struct answer *answer)
{
    if (!answer->ended)
        close(((struct reading *)answer)->fd);
    answer->ended = true;
}

static void take_head(struct reading *reading)
{
    char *head = reading->raw.data, *end = strstr(head, "\r\n\r\n"), *rest;
    if (!end)
        return;
    *end = '\0';
    reading->answer.status = (int)strtol(strtok_r(head, "\r\n", &rest) + 9, NULL, 10);
    for (char *line; (line = strtok_r(NULL, "\r\n", &rest));) {
        char *at = line;
        for (; *at != ':'; at++)
            *at = (char)tolower(*at);
        *at = '\0';
        json_set_text(reading->answer.headers, line, at + 2);
    }
    buf_splice(&reading->raw, 0, (size_t)(end + 4 - head), "", 0);
}

/* Says whether that was the last of it. */
static bool take_body(struct reading *reading)
{
    struct answer *answer = &reading->answer;
    struct buf *raw = &reading->raw;
    if (!json_get(answer->headers, "transfer-encoding")) {
        buf_add(&reading->body, raw->data, raw->length);
        buf_cut(raw, 0);
        return answer->status == 304 ||
               reading->body.length >=
                   strtoul(json_text_or(answer->headers, "content-length", "0"), NULL, 10);
    }
    for (const char *end; (end = strstr(raw->data, "\r\n"));) {
        size_t size = strtoul(raw->data, NULL, 16), used = (size_t)(end - raw->data) + size + 4;
        if (!size || used > raw->length)
            return !size;
        buf_add(&reading->body, end + 2, size);
        frames_feed(&reading->frames, end + 2, size, NULL);
        buf_splice(raw, 0, used, "", 0);
    }
    return false;
}

static bool read_more(struct answer *answer, int wait_ms)
{
    struct reading *reading = (struct reading *)answer;
    if (answer->ended || poll(&(struct pollfd){reading->fd, POLLIN}, 1, wait_ms) <= 0)
        return false;
    char bytes[1 << 16];
    ssize_t got = read(reading->fd, bytes, sizeof bytes);
    if (got > 0) {
        buf_add(&reading->raw, bytes, (size_t)got);
        if (!answer->status)
            take_head(reading);
        answer->whole = answer->status && take_body(reading);
        answer->text = buf_text(&reading->body);
    }
    if (got <= 0 || answer->whole) {
        answer_leave(answer);
        answer->json = json_parse(answer->text, NULL);
    }
    return true;
}

static void await_more(struct answer *answer, const char *wanted)
{
    if (read_more(answer, PATIENCE_MS))
        return;
    struct program *server = ((struct reading *)answer)->served->program;
    program_poll(server);
    check_fail("expected %s, but the answer %s at status %d and\n%s\nThe server said\n%s", wanted,
               answer->ended ? "ended" : "stalled", answer->status, answer->text, server->err);
}

bool answer_poll(struct answer *answer)
{
    while (read_more(answer, 0))
        continue;
    return answer->ended;
}

struct answer *answer_wait(struct answer *answer)
{
    while (!answer->ended)
        await_more(answer, "the end");
    return answer;
}

struct answer *answer_head(struct answer *answer)
{
    while (!answer->status)
        await_more(answer, "headers");
    return answer;
}

struct answer *answer_until(struct answer *answer, const char *part)
{
    while (!strstr(answer->text, part))
        await_more(answer, part);
    return answer;
}

struct answer *answer_events(struct answer *answer, size_t count)
{
    while (json_count(answer->events) < count)
        await_more(answer, "more events");
    return answer;
}

const cJSON *answer_expect_status(struct answer *answer, int status)
{
    if (answer_head(answer)->status != status)
        check_fail("expected status %d, but got %d and\n%s", status, answer->status, answer->text);
    return answer->json;
}
