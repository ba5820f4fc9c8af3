/*
 * HTTP requests on the loop. TLS is always verified, redirects are never followed, and loopback
 * never goes through a proxy. Connections are kept for reuse, at no cost while idle.
 */
#pragma once

#include <stdint.h>

#include "core/base/json.h"

struct http_request {
    const char *url;
    const cJSON *headers; /* an object of strings, or NULL */
    const char *body;     /* makes it a POST; NULL for a GET */
    int64_t limit_ms;     /* for the whole transfer; 0 leaves only the connect and stall limits */
    const char *method;   /* in place of GET or POST, or NULL */
    bool public_only;     /* never connects to a private address, whatever the name resolves to */
    bool patient;         /* no stall limit, for a stream that may be silent */
    size_t enough;   /* unless 0, it fails after this much body, and so can accept compression */
    bool body_lasts; /* until the transfer ends or is cancelled, and so needs no copy */
};

enum http_fault {
    HTTP_OK,          /* a whole response came, whatever its status */
    HTTP_UNREACHABLE, /* nothing answers at that address */
    HTTP_BROKEN,      /* the connection was made and then lost */
    HTTP_FAILED,      /* anything else: a bad request, a bad certificate, a stall */
    HTTP_PRIVATE,     /* `public_only` stopped it before anything was sent */
};

struct http_response {
    long status;    /* 0 until the server gives one */
    cJSON *headers; /* an object, with names in lower case */
    enum http_fault fault;
    struct error failure; /* unless the fault is HTTP_OK */
};

/* Callbacks come from the loop, never from inside http_start. Either may cancel any transfer. */
struct http_events {
    /* More of the body. Cancelling this transfer frees `response`, but not `bytes`. */
    void (*body)(void *context, const struct http_response *response, const char *bytes,
                 size_t length);
    /* The last callback; the transfer is already gone. */
    void (*ended)(void *context, const struct http_response *response);
};

/*
 * While libcurl loads, this variable tells GnuTLS, which it may pull in only for other protocols,
 * to start on first use. No child should inherit it.
 */
#define HTTP_LOADING_VARIABLE "GNUTLS_NO_IMPLICIT_INIT"

struct http;

/* Starts loading libcurl in the background, for a caller that knows a request is coming. */
void http_preload(void);
/* The request is needed only during this call. */
struct http *http_start(const struct http_request *request, const struct http_events *events,
                        void *context);
/* Ends it without a further callback. Accepts NULL. */
void http_cancel(struct http *http);
