#include "core/providers/reading.h"

#include "core/base/id.h"
#include "core/base/json_memory.h"
#include "core/base/text.h"
#include "core/formats/json_size.h"
#include "core/providers/dialect.h"
#include "core/providers/history.h"

#define THINK_OPEN "<think>"
#define THINK_CLOSE "</think>"
enum { RESPONSE_LIMIT = 256 << 20, MOST_CALLS = 512, LONGEST_LEAD = 64 };
/* Of what is kept from a response, which is weighed after each stretch of it and at its end. */
enum { TEXT_LIMIT = 16 << 20, ARGUMENTS_LIMIT = 4 << 20, NOTES_LIMIT = 64 << 20 };
enum { MOST_PARTS = 10000, STRETCH = 1 << 20 };

/* Where to describe a failure. Only the first is kept. */
static struct problem *failure(struct reading *reading)
{
    static _Thread_local struct problem later;
    bool first = !reading->failed;
    reading->failed = true;
    return first ? &reading->problem : &later;
}

static struct problem *fatal(struct reading *reading)
{
    reading->closed = true;
    return failure(reading);
}

struct part *reading_open(struct reading *reading, enum part_kind kind)
{
    struct message *reply = reading->reply;
    reading->additions++;
    if (reply->parts.count > reading->sealed && VEC_LAST(reply->parts).kind == kind)
        return &VEC_LAST(reply->parts);
    return message_add(reply, kind);
}

void reading_break(struct reading *reading)
{
    reading->sealed = reading->reply->parts.count;
}

cJSON *reading_notes(struct reading *reading, struct part *part)
{
    reading->additions++;
    if (!part->opaque)
        part->opaque = json_object();
    return part->opaque;
}

struct part *reading_seal(struct reading *reading, enum part_kind kind)
{
    struct part *part = NULL;
    for (size_t i = reading->reply->parts.count; !part && i--;)
        if (reading->reply->parts.at[i].kind == kind)
            part = &reading->reply->parts.at[i];
    if (!part || part->opaque)
        part = message_add(reading->reply, kind);
    if (part == &VEC_LAST(reading->reply->parts))
        reading_break(reading);
    reading_notes(reading, part);
    return part;
}

void reading_bind(const struct reading *reading, cJSON *notes)
{
    json_set_text(notes, HISTORY_BOUND, reading->binding);
}

static void append(struct reading *reading, enum part_kind kind, const char *text, size_t length)
{
    if (length)
        buf_add(&reading_open(reading, kind)->text, text, length);
}

void reading_add(struct reading *reading, enum part_kind kind, const char *text)
{
    append(reading, kind, text, text ? strlen(text) : 0);
}

static void release(struct reading *reading, enum part_kind kind, size_t length, size_t dropped)
{
    append(reading, kind, reading->undecided.data, length);
    buf_splice(&reading->undecided, 0, length + dropped, NULL, 0);
}

static void look_for_opening(struct reading *reading)
{
    const char *text = reading->undecided.data;
    size_t lead = strspn(text, " \r\n");
    if (text_starts(text + lead, THINK_OPEN)) {
        release(reading, PART_TEXT, 0, lead + strlen(THINK_OPEN));
        reading->think = THINK_INSIDE;
    } else if (!text_starts(THINK_OPEN, text + lead) || lead > LONGEST_LEAD) {
        reading->think = THINK_OVER;
    }
}

static void look_for_closing(struct reading *reading)
{
    const char *text = reading->undecided.data, *tag = strstr(text, THINK_CLOSE);
    if (tag) {
        release(reading, PART_REASONING, (size_t)(tag - text), strlen(THINK_CLOSE));
        reading->think = THINK_JUST_ENDED;
        return;
    }
    tag = strrchr(text, '<');
    bool partial = tag && text_starts(THINK_CLOSE, tag);
    release(reading, PART_REASONING, partial ? (size_t)(tag - text) : strlen(text), 0);
}

void reading_text(struct reading *reading, const char *text)
{
    struct buf *undecided = &reading->undecided;
    buf_put(undecided, text ? text : "");
    if (reading->think == THINK_UNKNOWN)
        look_for_opening(reading);
    if (reading->think == THINK_INSIDE)
        look_for_closing(reading);
    if (reading->think == THINK_JUST_ENDED) {
        release(reading, PART_TEXT, 0, strspn(undecided->data, "\r\n"));
        reading->think = undecided->length ? THINK_OVER : THINK_JUST_ENDED;
    }
    if (reading->think == THINK_OVER)
        release(reading, PART_TEXT, undecided->length, 0);
}

struct part *reading_add_call(struct reading *reading, long index)
{
    if (reading->calls.count == MOST_CALLS) {
        problem_set(fatal(reading), "the reply makes more than %d tool calls", MOST_CALLS);
        return NULL;
    }
    VEC_PUSH(reading->calls, (struct streamed_call){index, reading->reply->parts.count});
    reading->additions++;
    return message_add(reading->reply, PART_CALL);
}

struct part *reading_whole_call(struct reading *reading, long index, const char *id,
                                const char *name, const cJSON *arguments)
{
    struct part *call = reading_add_call(reading, index);
    if (!call)
        return NULL;
    xreplace(&call->call_id, id);
    xreplace(&call->tool, name);
    AUTO_FREE char *printed = cJSON_IsObject(arguments) ? json_print(arguments) : NULL;
    reading_arguments(reading, call, printed ? printed : cJSON_GetStringValue(arguments));
    return call;
}

struct part *reading_find_call(struct reading *reading, long index, const char *id)
{
    for (size_t i = reading->calls.count; i--;) {
        struct part *call = &reading->reply->parts.at[reading->calls.at[i].part];
        if ((index < 0 || reading->calls.at[i].index == index) &&
            (!id || text_same(call->call_id, id)))
            return call;
    }
    return NULL;
}

void reading_arguments(struct reading *reading, struct part *call, const char *text)
{
    if (!call)
        return;
    buf_put(&call->text, text ? text : "");
    reading->additions++;
}

void reading_stop(struct reading *reading, enum stop stop, const char *reason)
{
    bool failed_before = reading->failed;
    reading->finished = true;
    reading->paused = stop == STOP_PAUSED;
    if (stop == STOP_FULL) {
        struct problem *problem = failure(reading);
        problem_set(problem, "the reply was cut off: the conversation is too long for this model");
        problem->fault = FAULT_TOO_LONG;
    }
    if (stop == STOP_LENGTH)
        problem_set(failure(reading), "the reply was cut off at the token limit; raise max_tokens "
                                      "or shorten the conversation");
    else if (stop == STOP_FILTERED)
        problem_set(failure(reading), "a content filter stopped the reply");
    else if (stop == STOP_EARLY)
        problem_set(failure(reading), "the server stopped the reply early (%s)", reason);
    if (!failed_before && (stop == STOP_LENGTH || stop == STOP_FILTERED))
        reading->problem.fault = stop == STOP_LENGTH ? FAULT_LENGTH : FAULT_FILTERED;
}

void reading_stop_by(struct reading *reading, const struct stop_word *words, const char *reason)
{
    while (words->reason && !text_same(words->reason, reason))
        words++;
    reading_stop(reading, words->stop, reason);
}

void reading_error(struct reading *reading, const cJSON *error)
{
    problem_from_event(fatal(reading), error);
}

static bool is_error(const cJSON *event)
{
    const cJSON *error = json_get(event, "error");
    return json_first(error) || !text_blank(cJSON_GetStringValue(error)) ||
           text_same(json_text(event, "type"), "error") ||
           text_same(json_text(event, "object"), "error");
}

static void read_event(void *context, const char *name, const char *data, size_t length)
{
    struct reading *reading = context;
    if (reading->closed)
        return;
    if (text_starts(data, "[DONE]")) {
        reading->finished |= reading->dialect->ends_with_done;
        reading->closed = true;
        return;
    }
    struct error err;
    if (!json_size_check(data, length, &err)) {
        problem_set(fatal(reading), "an event is too large: %s", err.text);
        return;
    }
    AUTO_JSON cJSON *json = json_parse_event(data, length);
    const cJSON *event = cJSON_IsArray(json) ? json_first(json) : json;
    reading->understood |= cJSON_IsObject(event);
    if (text_same(name, "error") || is_error(event)) {
        AUTO_BUF struct buf text = {0};
        text_adopt(&text, data, length);
        AUTO_JSON cJSON *words = json_string(buf_text(&text));
        reading_error(reading, event ? event : words);
    } else if (event) {
        reading->dialect->event(reading, event);
        if (reading->reply->parts.count > MOST_PARTS)
            problem_set(fatal(reading), "the reply has more parts than the limit of %d",
                        MOST_PARTS);
    } else if (*data == '{') {
        /* Skipping it would leave a hole in the reply. The parser's quote might cut a key. */
        problem_set(fatal(reading), "part of the reply is not valid JSON");
    }
}

void reading_start(struct reading *reading, const struct dialect *dialect, struct message *reply)
{
    *reading = (struct reading){dialect, reply, .first_part = reply->parts.count,
                                .frames = {read_event, reading}};
}

static void weigh(struct reading *reading)
{
    size_t text = 0, notes = 0;
    VEC_EACH (part, reading->reply->parts) {
        text += part->text.length;
        notes += json_memory(part->opaque);
        if (part->kind == PART_CALL && part->text.length > ARGUMENTS_LIMIT)
            problem_set(fatal(reading),
                        "a tool call's arguments are larger than the limit of %d MiB",
                        ARGUMENTS_LIMIT >> 20);
    }
    if (text > TEXT_LIMIT)
        problem_set(fatal(reading), "the reply's text is larger than the limit of %d MiB",
                    TEXT_LIMIT >> 20);
    if (notes <= NOTES_LIMIT)
        return;
    problem_set(fatal(reading),
                "the reply's signatures and other data are larger than the limit of %d MiB",
                NOTES_LIMIT >> 20);
    /* They serve only to send a whole reply back. */
    VEC_EACH (part, reading->reply->parts) {
        cJSON_Delete(part->opaque);
        part->opaque = NULL;
    }
}

void reading_feed(struct reading *reading, const char *bytes, size_t length)
{
    struct error err;
    if (reading->closed)
        return;
    reading->bytes += length;
    if (reading->bytes > RESPONSE_LIMIT)
        problem_set(fatal(reading), "the reply is larger than the limit of %d MiB",
                    RESPONSE_LIMIT >> 20);
    else if (!frames_feed(&reading->frames, bytes, length, &err))
        problem_set(fatal(reading), "%s", err.text);
    else if (reading->bytes % STRETCH < length)
        weigh(reading);
}

static void complete_call(struct reading *reading, struct part *call)
{
    if (!call->tool)
        problem_set(failure(reading), "the reply has a tool call without a name");
    if (text_blank(call->text.data))
        buf_put(&call->text, "{}");
    if (!call->call_id || reading_find_call(reading, -1, call->call_id) != call) {
        char id[ID_SIZE];
        id_new(id);
        free(call->call_id);
        call->call_id = xformat("call_%s", id);
    }
}

bool reading_end(struct reading *reading, const struct problem *cause)
{
    frames_end(&reading->frames);
    release(reading, reading->think == THINK_INSIDE ? PART_REASONING : PART_TEXT,
            reading->undecided.length, 0);
    weigh(reading);
    if (!reading->finished && cause)
        *failure(reading) = *cause;
    else if (!reading->finished && reading->understood)
        problem_set(failure(reading), "the reply ended before it was finished");
    else if (!reading->finished)
        problem_set(failure(reading), "the answer is not a reply from a model; check the address");
    VEC_EACH (call, reading->calls)
        if (!reading->failed)
            complete_call(reading, &reading->reply->parts.at[call->part]);
    return !reading->failed;
}

void reading_free(struct reading *reading)
{
    frames_free(&reading->frames);
    VEC_FREE(reading->calls);
    free(reading->token);
    buf_free(&reading->undecided);
}
