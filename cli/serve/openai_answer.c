#include "cli/serve/openai_answer.h"

#include "capabilities/watches/metrics.h"
#include "cli/serve/chat_capabilities.h"
#include "cli/serve/openai_text.h"
#include "cli/serve/openai_tools.h"
#include "cli/serve/turns.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/runs/runs.h"

/* A stream begins late, so that an early failure has its status; but not so late as to time out. */
enum { LATEST_START_MS = 10 * 1000, CHUNK_BYTES = 8 << 10 };

struct answer {
    struct visit *visit;
    struct doc *app, *persona;
    struct messages earlier;
    struct message *message; /* until the job takes it */
    struct tools tools;      /* the client's */
    cJSON *sampling;
    cJSON *frame; /* the members that the whole answer, or each chunk, starts with */
    bool streams, reports_usage;

    struct seat seat;
    struct job *job;
    struct timer timer;
    struct openai_text text;
    char *opening; /* of a chunk, up to its delta; NULL until the stream has begun */
    size_t sent;

    /* Once the turn is over, which a slow reader may learn much later. */
    int status;
    const char *finish;
    cJSON *calls; /* that it left to the client */
    char *problem;
    struct usage usage;
};

static void end_turn(struct answer *answer)
{
    timer_stop(&answer->timer);
    job_free(answer->job);
    answer->job = NULL;
    pool_leave(&answer->seat);
    messages_free(&answer->earlier);
}

static void discard(void *context)
{
    struct answer *answer = context;
    end_turn(answer);
    message_free(answer->message);
    capabilities_free(&answer->tools);
    cJSON_Delete(answer->calls);
    cJSON_Delete(answer->sampling);
    cJSON_Delete(answer->frame);
    openai_text_free(&answer->text);
    free(answer->opening);
    free(answer->problem);
    free(answer);
    metrics_note_ask(-1);
}

static void add_usage(cJSON *body, struct usage usage)
{
    cJSON *json = json_object_at(body, "usage");
    json_set_number(json, "prompt_tokens", (double)usage.input);
    json_set_number(json, "completion_tokens", (double)usage.output);
    json_set_number(json, "total_tokens", (double)(usage.input + usage.output));
    json_set_number(json_object_at(json, "prompt_tokens_details"), "cached_tokens",
                    (double)usage.cached);
}

static void send_whole(struct answer *answer)
{
    cJSON *choice = json_push(json_array_at(answer->frame, "choices"), json_object());
    json_set_number(choice, "index", 0);
    cJSON *message = json_object_at(choice, "message");
    json_set_text(message, "role", "assistant");
    visit_put_text(message, "content", &answer->text.said);
    json_set(message, "tool_calls", json_copy(answer->calls));
    json_set_text(choice, "finish_reason", answer->finish);
    add_usage(answer->frame, answer->usage);
    visit_json(answer->visit, 200, answer->frame);
    answer->frame = NULL;
}

/* The pieces are JSON text, since building a tree for each token would be most of the work. */
static void send_chunk(struct answer *answer, const char *delta, const char *finish)
{
    AUTO_BUF struct buf data = {0};
    buf_put(&data, answer->opening);
    buf_put(&data, delta);
    buf_put(&data, ",\"finish_reason\":");
    buf_put(&data, finish);
    buf_put(&data, "}]}");
    visit_event(answer->visit, NULL, NULL, data.data);
}

static void send_delta(struct answer *answer, const char *key, cJSON *value)
{
    AUTO_JSON cJSON *delta = json_object();
    json_set(delta, key, value);
    AUTO_FREE char *printed = json_print(delta);
    send_chunk(answer, printed, "null");
}

static void send_text(struct answer *answer, size_t end)
{
    while (answer->sent < end && visit_has_room(answer->visit)) {
        const char *rest = answer->text.said.data + answer->sent;
        AUTO_FREE char *piece =
            xstrndup(rest, text_fit(rest, MIN(end - answer->sent, CHUNK_BYTES)));
        send_delta(answer, "content", json_string(piece));
        answer->sent += strlen(piece);
    }
}

static void end_stream(struct answer *answer)
{
    if (answer->problem) {
        visit_fail(answer->visit, answer->status, "%s", answer->problem);
        return;
    }
    double index = 0;
    JSON_EACH (call, answer->calls) {
        cJSON *one = json_array();
        json_set_number(json_push(one, json_copy(call)), "index", index++);
        send_delta(answer, "tool_calls", one);
    }
    AUTO_FREE char *finish = xformat("\"%s\"", answer->finish);
    send_chunk(answer, "{}", finish);
    if (answer->reports_usage) {
        json_array_at(answer->frame, "choices");
        add_usage(answer->frame, answer->usage);
        AUTO_FREE char *data = json_print(answer->frame);
        visit_event(answer->visit, NULL, NULL, data);
    }
    visit_event(answer->visit, NULL, NULL, "[DONE]");
    visit_end(answer->visit);
}

static void flow(void *context)
{
    struct answer *answer = context;
    size_t end = answer->status ? answer->text.said.length : openai_text_sure(&answer->text);
    send_text(answer, end);
    if (answer->status && answer->sent == end) {
        end_stream(answer);
        discard(answer);
    }
}

static void begin_stream(void *context)
{
    struct answer *answer = context;
    if (answer->opening)
        return;
    timer_stop(&answer->timer);
    AUTO_FREE char *frame = json_print(answer->frame);
    answer->opening =
        xformat("%.*s,\"choices\":[{\"index\":0,\"delta\":", (int)strlen(frame) - 1, frame);
    visit_stream(answer->visit, flow);
    send_chunk(answer, "{\"role\":\"assistant\",\"content\":\"\"}", "null");
}

/* `problem` is NULL with 200. */
static void conclude(struct answer *answer, int status, const char *problem)
{
    answer->status = status;
    xreplace(&answer->problem, problem);
    end_turn(answer);
    if (answer->opening || (answer->streams && status == 200)) {
        begin_stream(answer);
        flow(answer);
        return;
    }
    if (answer->problem) {
        /* We have already tried again where that helps, and a client's retry would repeat calls. */
        visit_set_header(answer->visit, "x-should-retry", "false");
        visit_fail(answer->visit, status, "%s", answer->problem);
    } else {
        send_whole(answer);
    }
    discard(answer);
}

/* NULL for a turn that failed. */
static const char *finish_reason(const struct answer *answer, const struct turn_result *result)
{
    if (answer->calls)
        return "tool_calls";
    if (answer->text.stopped || result->outcome == TURN_DONE)
        return "stop";
    if (result->fault == FAULT_LENGTH)
        return "length";
    return result->fault == FAULT_FILTERED ? "content_filter" : NULL;
}

static void job_ended(struct job *job)
{
    struct answer *answer = job->setup.context;
    openai_text_follow(&answer->text, job->conversation);
    if (job->result.outcome == TURN_DONE && !answer->text.stopped)
        answer->calls = openai_tools_called(job->conversation);
    answer->usage = job->result.usage;
    answer->finish = finish_reason(answer, &job->result);
    if (answer->finish)
        conclude(answer, 200, NULL);
    else
        conclude(answer, turns_status(job->result.outcome), job->result.problem.text);
}

static void stop_job(void *context)
{
    const struct job *job = context;
    turn_end_now(job->turn, "the reply reached a stop sequence");
}

static void job_changed(struct job *job)
{
    struct answer *answer = job->setup.context;
    openai_text_follow(&answer->text, job->conversation);
    /* A call may be held for minutes, and only a stream can be kept alive. */
    bool calls = conversation_head(job->conversation)->role == ROLE_TOOL;
    if (answer->streams && (answer->text.said.length || calls)) {
        begin_stream(answer);
        send_text(answer, openai_text_sure(&answer->text));
    }
    if (answer->text.stopped)
        timer_start(&answer->timer, 0, stop_job, job);
}

static void seated(void *context)
{
    struct answer *answer = context;
    if (!turns_granted(answer->app, answer->persona)) {
        conclude(answer, 404, OPENAI_NO_MODEL);
        return;
    }
    struct job_setup setup = {.persona = answer->persona,
                              .origin = RUN_BY_SERVE,
                              .consent = CONSENT_ASK,
                              .app = answer->app,
                              .lent = &answer->tools,
                              .seat = &answer->seat,
                              .earlier = &answer->earlier,
                              .sampling = answer->sampling,
                              .changed = job_changed,
                              .ended = job_ended,
                              .context = answer};
    struct error err;
    answer->job = job_start(&setup, answer->message, &err);
    answer->message = NULL;
    if (!answer->job)
        conclude(answer, 500, err.text);
}

static cJSON *sampling_of(const cJSON *body)
{
    cJSON *sampling = json_object();
    for (const char *const *field = route_sampling_fields; *field; field++)
        json_set(sampling, *field, json_copy(json_get(body, *field)));
    if (json_is_number(json_get(body, "max_completion_tokens")))
        json_set(sampling, "max_tokens", json_copy(json_get(body, "max_completion_tokens")));
    return sampling;
}

static cJSON *stops_of(const cJSON *body)
{
    cJSON *stops = json_array();
    if (*json_text_or(body, "stop", ""))
        json_push(stops, json_copy(json_get(body, "stop")));
    JSON_EACH (stop, json_get(body, "stop"))
        if (*stop->valuestring)
            json_push(stops, json_copy(stop));
    return stops;
}

static cJSON *frame_for(const struct doc *persona, bool streams)
{
    char id[ID_SIZE];
    id_new(id);
    AUTO_FREE char *name = xformat("chatcmpl-%s", id);
    int64_t seconds = loop_wall() / 1000;
    cJSON *frame = json_object();
    json_set_text(frame, "id", name);
    json_set_text(frame, "object", streams ? "chat.completion.chunk" : "chat.completion");
    json_set_number(frame, "created", (double)seconds);
    json_set_text(frame, "model", persona->name);
    return frame;
}

void openai_answer(struct visit *visit, struct doc *persona, struct messages messages,
                   struct tools tools)
{
    struct message *last = messages.at[--messages.count];
    bool streams = json_true(visit->body, "stream");
    struct answer *answer = xmalloc(sizeof *answer);
    *answer = (struct answer){
        .visit = visit,
        .app = visit->app,
        .persona = persona,
        .earlier = messages,
        .message = last,
        .tools = tools,
        .sampling = sampling_of(visit->body),
        .frame = frame_for(persona, streams),
        .streams = streams,
        .reports_usage = json_true(json_get(visit->body, "stream_options"), "include_usage"),
        .text = {stops_of(visit->body), .position = last->role == ROLE_TOOL},
    };
    metrics_note_ask(1);
    if (!turns_enter(visit, &answer->seat, seated, answer)) {
        discard(answer);
        return;
    }
    visit_defer(visit, discard, answer);
    if (streams)
        timer_start(&answer->timer, LATEST_START_MS, begin_stream, answer);
}
