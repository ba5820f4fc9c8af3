/*
 * A scriptable HTTP server on loopback, run by threads of the test process.
 *
 * A path with a route always gets that route's reply; /v1/models starts with one that lists the
 * model "mock". Any other POST is a chat: it takes the next queued reply, or gets a 400 when
 * there is none. Everything else gets a 404.
 */
#pragma once

#include "tests/support/check.h"

struct mock;

struct mock *mock_start(void) ALLOCATES;
void mock_stop(struct mock **slot);
#define AUTO_MOCK __attribute__((cleanup(mock_stop)))

/* "http://127.0.0.1:PORT", and the same with "/v1". */
const char *mock_origin(const struct mock *mock);
const char *mock_url(const struct mock *mock);
/* "http://127.0.0.1:PORT/v1" on a port that the mock holds and that refuses connections. */
const char *mock_dead_url(const struct mock *mock);

/* A socket bound to a free loopback port. */
int mock_bind(int *port);

/* Everything is copied. All zeros is an empty 200. */
struct mock_reply {
    int status;
    const char *headers; /* whole lines, each ending in \r\n */
    const char *body;
    size_t length;    /* of a body that holds NULs */
    size_t piece;     /* at most this many bytes to an HTTP chunk */
    const char *rest; /* pause after the body, and send this on mock_release */
    bool drop;        /* close without ending the reply; with no body, before even the status */
};

/* Queues a reply and returns the number, from 1, of the chat that it will answer. */
int mock_queue(struct mock *mock, struct mock_reply reply);
/* Sets or replaces the fixed reply for a path. The query string does not count. */
void mock_route(struct mock *mock, const char *path, struct mock_reply reply);
/* Lets a paused reply go on. May be called before it pauses. */
void mock_release(struct mock *mock, int chat);

/* These queue streamed Chat Completions replies, and return as mock_queue does. */
int mock_say(struct mock *mock, const char *text);
int mock_say_paused(struct mock *mock, const char *first, const char *rest);
int mock_say_dropped(struct mock *mock, const char *text);
/* mock_call(mock, "tool", "{}", "another", "{}"): one reply. Every call gets a new id. */
#define mock_call(mock, ...) mock_calls(mock, WORDS(__VA_ARGS__))
int mock_calls(struct mock *mock, const char *const *names_and_arguments);
/* The same, but the calls come only on mock_release. */
#define mock_call_paused(mock, ...) mock_calls_paused(mock, WORDS(__VA_ARGS__))
int mock_calls_paused(struct mock *mock, const char *const *names_and_arguments);

/* Borrowed until mock_stop. */
struct mock_request {
    char *method, *path;
    cJSON *headers; /* an object, with names in lower case */
    struct buf body;
    cJSON *json; /* NULL when the body is not JSON */
    _Atomic bool abandoned;
};

/* These wait for a request, counted from 1, and fail the test if it never comes. */
const struct mock_request *mock_chat(struct mock *mock, int number);
const struct mock_request *mock_request(struct mock *mock, const char *path, int number);
/* Waits until the client has closed the connection of a paused reply. */
void expect_abandoned(struct mock *mock, int chat);
#define mock_chat(...) HERE(mock_chat(__VA_ARGS__))
#define mock_request(...) HERE(mock_request(__VA_ARGS__))
#define expect_abandoned(...) HERE(expect_abandoned(__VA_ARGS__))

/* How many have come so far. A NULL path counts every request. */
int mock_chats(struct mock *mock);
int mock_requests(struct mock *mock, const char *path);

/* Questions about a Chat Completions request. Text is the last of its role, or "". */
bool mock_offered(const struct mock_request *request, const char *tool);
const char *mock_system(const struct mock_request *request);
const char *mock_user_text(const struct mock_request *request);
const char *mock_tool_result(const struct mock_request *request);
