/* A run's events are read from the store as the client takes them, so none waits in memory. */
#include "cli/serve/coding.h"
#include "core/base/text.h"
#include "core/runs/follow.h"
#include "core/runs/timeline.h"
#include "core/store/db.h"
#include "core/store/errand.h"

/* The name and the id of the last event. */
#define END "end"

struct reader {
    struct visit *visit;
    int64_t run, after;
    struct follower follower;
    struct timer timer;
    struct fetching *fetching;
};

/* A long entry, which an errand reads. */
struct fetching {
    struct reader *reader; /* NULL once it is freed */
    struct timeline_entry entry;
    char *text;
};

static void reader_free(void *context)
{
    struct reader *reader = context;
    if (reader->fetching)
        reader->fetching->reader = NULL;
    follow_stop(&reader->follower);
    timer_stop(&reader->timer);
    free(reader);
}

/* The system prompt, the provider's address and what a hold shows are for the operator alone. */
static cJSON *entry_json(const struct timeline_entry *entry)
{
    bool private = entry->kind == TIMELINE_REQUEST || entry->kind == TIMELINE_HOLD ||
                   entry->kind == TIMELINE_ANSWER;
    if (!private)
        return timeline_entry_json(entry);
    cJSON *json = timeline_entry_outline(entry);
    json_set_text(json, "tool", json_text(entry->facts, "tool"));
    json_set_text(json, "answer", json_text(entry->facts, "answer"));
    if (entry->kind == TIMELINE_ANSWER)
        json_set_text(json, "summary", json_text(entry->facts, "answer"));
    return json;
}

/* Takes the data. */
static void send_event(const struct reader *reader, const char *id, const char *name, cJSON *data)
{
    AUTO_FREE char *text = json_print(data);
    visit_event(reader->visit, id, name, text);
    cJSON_Delete(data);
}

static void fetch(void *context)
{
    struct fetching *fetching = context;
    AUTO_JSON cJSON *data = entry_json(&fetching->entry);
    fetching->text = json_print(data);
}

static void pump(void *context);

static void fetched(void *context)
{
    AUTO_FREE struct fetching *fetching = context;
    AUTO_FREE char *text = fetching->text;
    struct reader *reader = fetching->reader;
    free(fetching->entry.summary);
    cJSON_Delete(fetching->entry.facts);
    if (!reader)
        return;
    AUTO_FREE char *id = xformat("%lld", (long long)fetching->entry.id);
    visit_event(reader->visit, id, timeline_kind_names[fetching->entry.kind], text);
    reader->after = fetching->entry.id;
    reader->fetching = NULL;
    timer_start(&reader->timer, 0, pump, reader);
}

/* Takes what the entry holds. */
static void start_fetching(struct reader *reader, struct timeline_entry *entry)
{
    reader->fetching = xmalloc(sizeof *reader->fetching);
    *reader->fetching = (struct fetching){reader, *entry};
    *entry = (struct timeline_entry){0};
    errand_run(fetch, fetched, reader->fetching);
}

static void pump(void *context)
{
    struct reader *reader = context;
    if (reader->fetching || !visit_has_room(reader->visit))
        return;
    /* The row comes first, so that nothing falls between the last event and the end. */
    AUTO_RUN_ROW struct run_row row = {0};
    bool found = runs_get(reader->run, &row, NULL);
    AUTO_TIMELINE struct run_timeline timeline = {reader->run, .after = reader->after};
    bool more = timeline_read(&timeline);
    VEC_EACH (entry, timeline.entries) {
        if (entry->is_long && db_writable(NULL)) {
            start_fetching(reader, entry);
            return;
        }
        AUTO_FREE char *id = xformat("%lld", (long long)entry->id);
        send_event(reader, id, timeline_kind_names[entry->kind], entry_json(entry));
        reader->after = entry->id;
        if (!visit_has_room(reader->visit))
            return;
    }
    reader->after = timeline.after;
    if (more) {
        timer_start(&reader->timer, 0, pump, reader);
    } else if (!found || row.status != RUN_RUNNING) {
        if (found)
            send_event(reader, END, END, coding_run_json(&row));
        visit_end(reader->visit);
        reader_free(reader);
    }
}

void coding_stream(struct visit *visit, int64_t run)
{
    /* A client that reconnects keeps its first URL, so the header wins. */
    const char *last = visit_header(visit, "last-event-id");
    last = last && *last ? last : json_text_or(visit->query, "after", "0");
    int64_t after = text_whole(last, INT64_MAX);
    if (text_same(last, END)) {
        /* The one answer that stops an EventSource from trying again. */
        visit_reply(visit, 204, NULL, NULL, 0);
    } else if (after < 0) {
        visit_fail(visit, 400, "Last-Event-ID and after take the id of an event");
    } else {
        struct reader *reader = xmalloc(sizeof *reader);
        *reader = (struct reader){visit, run, after, {pump, reader}};
        visit_defer(visit, reader_free, reader);
        visit_stream(visit, pump);
        follow_start(&reader->follower);
        timer_start(&reader->timer, 0, pump, reader);
    }
}
