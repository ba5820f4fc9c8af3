/* The route table, which drives dispatch and the OpenAPI description. A new route is one row. */
#pragma once

#include "cli/serve/visit.h"

struct api_route {
    const char *method;
    const char *path; /* such as "/db/{collection}/{name}" */
    void (*handle)(struct visit *visit);
    const char *summary;
    const char *body;       /* its schema in seeds/bodies, or NULL to leave the bytes unread */
    const char *permission; /* that an app needs, where that does not depend on the request */
    const char *query;      /* the names that it reads, as in " q limit " */
    int status;             /* on success, if not 200 */
    bool streams;           /* it may answer with events */
    const char *headers;    /* those of its own that it reads, written as `query` is */
    /* Optional slow work on the checked body, which may run on a worker. `drop` frees it. */
    void *(*digest)(const cJSON *body);
    loop_fn *drop;
    /* In place of `digest` where there is no schema. The handler then gets no `bytes`. */
    void *(*read)(const char *bytes, size_t length);
};

/* Each list is ended by an empty row, and the list of them by NULL. */
extern const struct api_route openai_routes[], chat_routes[], coding_routes[], document_routes[];
extern const struct api_route catalogue_routes[], adapter_routes[], automation_routes[];
extern const struct api_route conversation_routes[], webhook_routes[], hosted_routes[];
extern const struct api_route *const routes[];

/* The schema of its body, or NULL. */
const cJSON *route_schema(const struct api_route *route);
