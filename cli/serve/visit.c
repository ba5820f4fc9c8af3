#include "cli/serve/routes.h"
#include "cli/serve/visit_state.h"
#include "core/base/json_memory.h"
#include "core/base/text.h"
#include "core/loop/worker.h"
#include "core/providers/secrets.h"

/* Two of these are well inside the minute after which proxies give up on a silent stream. */
enum { HEARTBEAT_MS = 10 * 1000 };

enum { LARGE_BYTES = 1 << 20 };

struct printing {
    struct visit_state *own; /* NULL once it has ended */
    int status;
    cJSON *body;
    char *text;
    size_t length;
};

static VEC(struct visit_state *) visits;
static struct timer heartbeat;

static struct visit_state *state_of(const struct visit *visit)
{
    return (struct visit_state *)visit;
}

struct visit_state *visit_open(struct httpd_request *request)
{
    struct visit_state *own = request->context = xcalloc(1, sizeof *own);
    own->request = request;
    own->asked_headers = json_object();
    own->headers = json_object();
    json_set_text(own->headers, "Cache-Control", "no-store");
    json_set_text(own->headers, "X-Content-Type-Options", "nosniff");
    VEC_PUSH(visits, own);
    return own;
}

void visit_close(struct httpd_request *request)
{
    AUTO_FREE struct visit_state *own = request->context;
    bool unfinished = !own->answered;
    own->answered = true;
    if (own->printing)
        own->printing->own = NULL;
    if (unfinished && own->left)
        own->left(own->state);
    VEC_EACH (each, visits)
        if (*each == own)
            *each = visits.at[--visits.count];
    if (!visits.count)
        timer_stop(&heartbeat);
    if (own->visit.digest)
        own->visit.route->drop(own->visit.digest);
    cJSON *const owned[] = {own->path, own->query, own->body, own->asked_headers, own->headers};
    for (size_t i = 0; i < COUNT(owned); i++)
        cJSON_Delete(owned[i]);
}

void visits_dismiss(bool (*ends)(const struct visit_state *visit), int status, const char *reason)
{
    VEC_EACH (each, visits) {
        struct visit_state *own = *each;
        if (own->answered || !ends(own))
            continue;
        if (own->streaming || !own->left)
            httpd_break(own->request);
        else
            visit_fail(&own->visit, status, "%s", reason);
        own->answered = true;
        if (own->left)
            own->left(own->state);
    }
}

const char *visit_header(const struct visit *visit, const char *name)
{
    struct visit_state *own = state_of(visit);
    const char *bytes = httpd_header(own->request, name);
    if (!bytes || text_valid(bytes, strlen(bytes)) == strlen(bytes))
        return bytes;
    if (!json_get(own->asked_headers, name)) {
        AUTO_BUF struct buf text = {0};
        text_adopt(&text, bytes, strlen(bytes));
        json_set_text(own->asked_headers, name, buf_text(&text));
    }
    return json_text(own->asked_headers, name);
}

int64_t visit_number(struct visit *visit, const char *name, int64_t usual, int64_t least,
                     int64_t most)
{
    const char *given = json_text(visit->query, name);
    int64_t number = given ? text_whole(given, most) : usual;
    if (number >= least)
        return number;
    if (most == INT64_MAX)
        visit_fail(visit, 400, "%s takes a whole number", name);
    else
        visit_fail(visit, 400, "%s takes a number from %lld to %lld", name, (long long)least,
                   (long long)most);
    return -1;
}

void visit_set_header(struct visit *visit, const char *name, const char *value)
{
    json_set_text(state_of(visit)->headers, name, value);
}

void visit_reply(struct visit *visit, int status, const char *type, const char *bytes,
                 size_t length)
{
    struct visit_state *own = state_of(visit);
    if (own->answered)
        return;
    own->answered = true;
    visit_set_header(visit, "Content-Type", type);
    if (own->streaming)
        httpd_break(own->request);
    else
        httpd_answer(own->request, status, own->headers, bytes, length);
}

void visit_put_text(cJSON *object, const char *key, struct buf *text)
{
    cJSON *string = json_set(object, key, json_string(""));
    free(string->valuestring);
    string->valuestring = buf_take(text);
}

static void print(void *context)
{
    struct printing *printing = context;
    printing->text = json_print(printing->body);
    printing->length = strlen(printing->text);
    cJSON_Delete(printing->body);
}

static void printed(void *context)
{
    AUTO_FREE struct printing *printing = context;
    struct visit_state *own = printing->own;
    if (!own) {
        free(printing->text);
        return;
    }
    own->printing = NULL;
    visit_set_header(&own->visit, "Content-Type", "application/json");
    httpd_answer_with(own->request, printing->status, own->headers, printing->text,
                      printing->length);
}

void visit_json(struct visit *visit, int status, cJSON *body)
{
    struct visit_state *own = state_of(visit);
    if (!own->answered && !own->streaming && json_memory(body) > LARGE_BYTES) {
        own->answered = true;
        own->printing = xmalloc(sizeof *own->printing);
        *own->printing = (struct printing){own, status, body};
        worker_run(print, printed, own->printing);
        return;
    }
    AUTO_FREE char *text = json_print(body);
    cJSON_Delete(body);
    visit_reply(visit, status, "application/json", text, strlen(text));
}

static const char *error_code(int status)
{
    static const struct {
        int status;
        const char *code;
    } codes[] = {
        {401, "invalid_api_key"},     {402, "payment_required"},   {403, "forbidden"},
        {404, "not_found"},           {405, "method_not_allowed"}, {409, "conflict"},
        {412, "precondition_failed"}, {413, "too_large"},          {428, "precondition_required"},
        {429, "too_many_requests"},   {502, "provider_failed"},    {503, "unavailable"},
    };
    for (size_t i = 0; i < COUNT(codes); i++)
        if (codes[i].status == status)
            return codes[i].code;
    return status < 500 ? "invalid_request" : "failed";
}

void visit_fail(struct visit *visit, int status, const char *format, ...)
{
    AUTO_BUF struct buf message = {0};
    BUF_ARGUMENTS(&message, format);
    secrets_scrub(&message);
    cJSON *body = json_object();
    cJSON *error = json_object_at(body, "error");
    json_set_text(error, "message", buf_text(&message));
    json_set_text(error, "type", status < 500 ? "invalid_request_error" : "server_error");
    json_set_text(error, "code", error_code(status));
    if (!state_of(visit)->streaming) {
        visit_json(visit, status, body);
        return;
    }
    AUTO_FREE char *data = json_print(body);
    cJSON_Delete(body);
    visit_event(visit, NULL, NULL, data);
    visit_end(visit);
}

void visit_absent(struct visit *visit)
{
    visit_fail(visit, 404, "there is no such thing, or this app was not granted it");
}

void visit_defer(struct visit *visit, loop_fn *left, void *state)
{
    state_of(visit)->left = left;
    state_of(visit)->state = state;
}

static void beat(void *context)
{
    VEC_EACH (each, visits) {
        struct visit_state *own = *each;
        if (!own->streaming || own->answered)
            continue;
        if (!own->spoke && httpd_has_room(own->request))
            httpd_write(own->request, ":\n\n", 3);
        own->spoke = false;
        timer_start(&heartbeat, HEARTBEAT_MS, beat, NULL);
    }
}

void visit_stream(struct visit *visit, loop_fn *room)
{
    struct visit_state *own = state_of(visit);
    own->room = room;
    if (own->streaming || own->answered)
        return;
    own->streaming = true;
    visit_set_header(visit, "Content-Type", "text/event-stream");
    visit_set_header(visit, "X-Accel-Buffering", "no");
    httpd_stream(own->request, own->headers);
    if (!heartbeat.armed)
        timer_start(&heartbeat, HEARTBEAT_MS, beat, NULL);
}

bool visit_has_room(const struct visit *visit)
{
    return httpd_has_room(state_of(visit)->request);
}

/* Each line gets the field's name, so that no text can begin a field of its own. */
static void write_field(struct httpd_request *request, const char *field, const char *text)
{
    while (text) {
        size_t length = strcspn(text, "\r\n");
        httpd_write(request, field, strlen(field));
        httpd_write(request, text, length);
        httpd_write(request, "\n", 1);
        text += length;
        text = *text ? text + (text_starts(text, "\r\n") ? 2 : 1) : NULL;
    }
}

void visit_event(struct visit *visit, const char *id, const char *name, const char *data)
{
    struct visit_state *own = state_of(visit);
    if (own->answered)
        return;
    own->spoke = true;
    write_field(own->request, "id: ", id);
    write_field(own->request, "event: ", name);
    write_field(own->request, "data: ", data);
    httpd_write(own->request, "\n", 1);
}

void visit_end(struct visit *visit)
{
    struct visit_state *own = state_of(visit);
    if (!own->streaming)
        visit_reply(visit, 204, NULL, NULL, 0);
    else if (!own->answered)
        httpd_end(own->request);
    own->answered = true;
}
