#include "cli/serve/body.h"

#include "cli/serve/routes.h"
#include "core/docs/schema.h"
#include "core/formats/json_size.h"
#include "core/loop/worker.h"

enum { LARGE_BYTES = 256 << 10 };

struct reading {
    struct visit_state *own; /* NULL once it has ended */
    loop_fn *then;
    const struct api_route *route;
    const cJSON *schema;
    struct buf bytes;

    cJSON *body; /* NULL if it is refused */
    void *digest;
    struct error err;
};

/* Only the first is at work, since a body takes several times its size while it is read. */
static VEC(struct reading *) queue;

static cJSON *parse(const struct buf *bytes, const cJSON *schema, struct error *err)
{
    if (!json_size_check(buf_text(bytes), bytes->length, err)) {
        error_prefix(err, "the body");
        return NULL;
    }
    cJSON *body = bytes->length ? json_parse_bytes(bytes->data, bytes->length, err) : json_object();
    if (!body)
        error_prefix(err, "the body is not JSON");
    else if (schema_check(schema, body, "", NULL, err))
        return body;
    cJSON_Delete(body);
    return NULL;
}

static void work(void *context)
{
    struct reading *reading = context;
    if (reading->route->read)
        reading->digest = reading->route->read(buf_text(&reading->bytes), reading->bytes.length);
    else
        reading->body = parse(&reading->bytes, reading->schema, &reading->err);
    buf_free(&reading->bytes);
    if (reading->body && reading->route->digest)
        reading->digest = reading->route->digest(reading->body);
}

static void discard(struct reading *reading)
{
    if (reading->digest)
        reading->route->drop(reading->digest);
    cJSON_Delete(reading->body);
    buf_free(&reading->bytes);
    free(reading);
}

static void deliver(struct reading *reading)
{
    struct visit_state *own = reading->own;
    visit_defer(&own->visit, NULL, NULL);
    own->visit.body = own->body = reading->body;
    own->visit.digest = reading->digest;
    if (!own->body && !reading->route->read)
        visit_fail(&own->visit, 400, "%s", reading->err.text);
    reading->then(own);
    free(reading);
}

static void worked(void *context)
{
    struct reading *reading = context;
    VEC_REMOVE(queue, 0);
    if (queue.count)
        worker_run(work, worked, queue.at[0]);
    if (reading->own)
        deliver(reading);
    else
        discard(reading);
}

static void left(void *context)
{
    struct reading *reading = context;
    reading->own = NULL;
    for (size_t i = 1; i < queue.count; i++) {
        if (queue.at[i] == reading) {
            VEC_REMOVE(queue, i);
            discard(reading);
            return;
        }
    }
}

void body_read(struct visit_state *own, loop_fn *then)
{
    const struct api_route *route = own->visit.route;
    own->visit.size = own->request->body.length;
    if (!route->body && !route->read) {
        own->visit.bytes = &own->request->body;
        then(own);
        return;
    }
    struct reading *reading = xmalloc(sizeof *reading);
    *reading = (struct reading){own, then, route, route_schema(route), own->request->body};
    /* The worker may outlast the request. */
    own->request->body.data = NULL;
    if (reading->bytes.length < LARGE_BYTES) {
        work(reading);
        deliver(reading);
        return;
    }
    visit_defer(&own->visit, left, reading);
    VEC_PUSH(queue, reading);
    if (queue.count == 1)
        worker_run(work, worked, reading);
}
