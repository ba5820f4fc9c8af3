/*
 * The process's one HTTP server: libmicrohttpd, loaded on first use and driven by the loop. With no
 * connection open, it never wakes. Callbacks never come from inside a call made here, except
 * httpd_stop.
 */
#pragma once

#include "core/base/json.h"

enum {
    HTTPD_HEAD_LIMIT = 32 << 10,
    HTTPD_BODY_LIMIT = 32 << 20,
    HTTPD_BODIES_LIMIT = 512 << 20, /* of all the requests that are open */
    HTTPD_BACKLOG = 32 << 10,       /* unsent bytes, past which a stream has no room */
    HTTPD_CONNECTIONS = 4096,
    HTTPD_PATIENCE_S = 60, /* for a whole request to arrive, or for a reader to take anything */
};

struct httpd_request {
    const char *method;
    const char *path; /* still percent-encoded */
    struct buf body;  /* once whole, the owner may take `data`, but must leave `length` */
    void *context;    /* the owner's */
};

struct httpd_events {
    /* Its headers have come. An answer given now leaves the body unread. */
    void (*head)(struct httpd_request *request);
    /* It is past a limit. Answer at once. */
    void (*excess)(struct httpd_request *request, int status, const char *reason);
    /* All of it has come. Answer now or later. */
    void (*whole)(struct httpd_request *request);
    /* A stream that had no room has some again. */
    void (*room)(struct httpd_request *request);
    /* The last callback for each that had `head`, answered or not. */
    void (*over)(struct httpd_request *request);
};

/* Whether the library can be loaded. */
bool httpd_available(struct error *err);
/* Sets *port, if it was 0. Raises the limit on open files, as far as connections need. */
bool httpd_start(const char *host, long *port, const struct httpd_events *events,
                 struct error *err);
/* Sends what can be sent without waiting, and closes every connection. */
void httpd_stop(void);

/* As it came, or NULL. */
const char *httpd_header(const struct httpd_request *request, const char *name);
/* Decoded texts by name. */
cJSON *httpd_query(const struct httpd_request *request) ALLOCATES;
/* Part of a path, as text. */
char *httpd_decoded(const char *part, size_t length) ALLOCATES;

/* `headers` is an object of strings. */
void httpd_answer(struct httpd_request *request, int status, const cJSON *headers,
                  const char *bytes, size_t length);
/* The same, but it takes the bytes. */
void httpd_answer_with(struct httpd_request *request, int status, const cJSON *headers, char *bytes,
                       size_t length);

/* Begins an answer of unknown length. What is written in one pass of the loop is sent together. */
void httpd_stream(struct httpd_request *request, const cJSON *headers);
void httpd_write(struct httpd_request *request, const char *bytes, size_t length);
bool httpd_has_room(const struct httpd_request *request);
void httpd_end(struct httpd_request *request);

/* Breaks its connection, so that the client can tell that the answer is not whole. */
void httpd_break(struct httpd_request *request);
