/*
 * The real `levi serve` in a sandbox, on a port of its own, and a client for it.
 *
 *     AUTO_BOX struct sandbox *box = sandbox_open();
 *     AUTO_SERVED struct served *served = served_start(box, NULL);
 *     served_app(served, "shop", "personas:guide, db:maps");
 *     expect_status(served_get(served, "/db/maps"), 200);
 *
 * Answers belong to the server, and last until it is closed.
 */
#pragma once

#include "tests/support/sandbox.h"

struct served {
    struct sandbox *box;
    struct program *program;
    int port;
    const char *url; /* http://127.0.0.1:PORT */
    const char *key; /* that requests show: the latest from served_app. NULL shows none */
    VEC(struct answer *) answers;
};

/* `options` is WORDS("--jobs", "2"), or NULL. Waits until it listens. */
struct served *served_start(struct sandbox *box, const char *const *options) ALLOCATES;
/* The same for a server that the test has started itself. */
struct served *served_by(struct program *program) ALLOCATES;
/* Unless it has ended, sends SIGTERM and expects a clean exit. */
void served_close(struct served **slot);
#define AUTO_SERVED __attribute__((cleanup(served_close)))

/* Saves an approved app with these comma-separated permissions, and gives a new key for it. */
const char *sandbox_app(struct sandbox *box, const char *name, const char *permissions);
/* The same, and later requests show that key. */
const char *served_app(struct served *served, const char *name, const char *permissions);

struct asking {
    const char *path;
    const char *body;
    const char *method;         /* by default POST with a body, and otherwise GET */
    const char *key;            /* in place of the server's; "" shows none */
    const char *const *headers; /* WORDS("If-Match: \"1\""); these replace those sent by default */
};

/* Nothing is read but by the calls below, so one that is left alone is a slow reader. */
struct answer {
    int status;
    cJSON *headers;   /* by name, in lower case */
    const char *text; /* the body so far, until the next read */
    cJSON *json;      /* the body, once it has ended, if it is JSON */
    cJSON *events;    /* of a stream, so far: [{id, name, data, json}] */
    bool sent_whole;  /* the server took all of the request */
    bool ended;
    bool whole; /* it ended as it should, and was not broken off */
};

/* Sends a request and returns at once: served_open(served, .path = "/x", .body = "{}"). */
#define served_open(served, ...) HERE(served_begin(served, &(struct asking){__VA_ARGS__}))
struct answer *served_begin(struct served *served, const struct asking *asking) ALLOCATES;
/* Sends exactly these bytes. */
struct answer *served_raw(struct served *served, const char *bytes, size_t length);

/* The same, and waits for the end. */
#define served_ask(served, ...) answer_wait(served_open(served, __VA_ARGS__))
#define served_get(served, where) served_ask(served, .path = (where))
#define served_post(served, where, text) served_ask(served, .path = (where), .body = (text))

/* Each reads on until: its end, its headers, a body that contains `part`, or this many events. */
struct answer *answer_wait(struct answer *answer);
struct answer *answer_head(struct answer *answer);
struct answer *answer_until(struct answer *answer, const char *part);
struct answer *answer_events(struct answer *answer, size_t count);
/* Reads what has come, without waiting, and says whether it has ended. */
bool answer_poll(struct answer *answer);
/* The client hangs up. */
void answer_leave(struct answer *answer);

/* Gives its JSON. A failure shows the body. */
#define expect_status(...) HERE(answer_expect_status(__VA_ARGS__))
const cJSON *answer_expect_status(struct answer *answer, int status);
