/* A prompt written out for the inspector. */
#pragma once

#include "core/chat/prompt.h"
#include "tui/canvas/styled.h"

/* A stretch of the text that came from a field. */
struct origin {
    size_t start, end;
    struct doc *doc;
    char *path;
};

struct origins {
    struct origin *at;
    size_t count, room;
};

/* Up to the messages, part by part. `persona` is where its tools and sampling come from. */
void request_text_head(struct styled *out, struct origins *origins, const struct prompt *prompt,
                       struct doc *persona);
/* The worker may call these two: the messages, and the JSON body as it goes over the wire. */
void request_text_messages(struct styled *out, const struct endpoint *endpoint,
                           const struct request *request);
void request_text_body(struct styled *out, const struct endpoint *endpoint,
                       const struct request *request);
void origins_free(struct origins *origins);
