/* Reading http and https addresses, without the cost of loading libcurl. */
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"

struct url {
    bool secure;
    char host[256]; /* in lower case; an IPv6 address has no brackets */
    long port;
    const char *rest; /* the path and what follows it, borrowed from the text */
};

/* Refuses other schemes and credentials. The message never quotes the text, which may hold them. */
bool url_parse(const char *text, struct url *url, struct error *err);
/* Whether the host is `domain` or a name under it. */
bool url_within(const struct url *url, const char *domain);
/* Whether the host can only mean this machine. Resolves nothing. */
bool url_is_loopback(const struct url *url);
/* `before`, and then `text` percent-encoded so that it stays one path segment or query value. */
char *url_escaped(const char *before, const char *text) ALLOCATES;
/* Appends text in that form. */
void url_escape(struct buf *out, const char *text);
bool url_same_origin(const struct url *a, const struct url *b);
/* As a browser sends it: without a fragment, and with spaces and the like in its path encoded. */
char *url_tidy(const char *typed) ALLOCATES;
/* The tidy address that a link or a redirect means, on a page whose address passed url_parse. */
char *url_resolve(const char *base, const char *reference) ALLOCATES;
