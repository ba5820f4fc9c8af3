/* /api/coding: an app's coding runs and their conversations. */
#include "cli/serve/coding.h"

#include "capabilities/coding/undo.h"
#include "cli/serve/routes.h"
#include "cli/serve/turns.h"
#include "core/base/text.h"
#include "core/runs/timeline.h"
#include "core/store/backlog.h"
#include "core/store/db.h"

enum { LISTED = 50, MOST_LISTED = 200 };

static int64_t path_id(const struct visit *visit)
{
    return text_whole(json_text(visit->path, "id"), INT64_MAX);
}

/* Or it answers the visit. */
static bool find_run(struct visit *visit, struct run_row *row)
{
    int64_t id = db_run("SELECT id FROM runs WHERE id = ? AND app = ?", DB_INT(path_id(visit)),
                        DB_TEXT(visit->app->id));
    if (id && runs_get(id, row, NULL) && row->kind == RUN_CODING)
        return true;
    visit_absent(visit);
    return false;
}

cJSON *coding_run_json(const struct run_row *row)
{
    cJSON *json = run_row_json(row);
    json_set(json, "files", undo_files(row->id));
    AUTO_FREE char *last =
        timeline_last(row->id, row->status == RUN_FAILED ? TIMELINE_NOTE : TIMELINE_REPLY);
    json_set_text(json, row->status == RUN_FAILED ? "problem" : "reply", last);
    json_set_bool(json, "held",
                  row->status == RUN_RUNNING &&
                      db_run("SELECT kind = 'hold' FROM events WHERE run = ? AND kind IN"
                             " ('hold', 'answer') ORDER BY id DESC LIMIT 1",
                             DB_INT(row->id)));
    return json;
}

static void answer_with(struct visit *visit, int status, int64_t run)
{
    AUTO_RUN_ROW struct run_row row = {0};
    struct error err;
    cJSON *json = runs_get(run, &row, &err) ? coding_run_json(&row) : NULL;
    if (json)
        visit_json(visit, status, json);
    else
        visit_fail(visit, 500, "%s", err.text);
}

/* It has a record once its key, its fuel and its model have passed, and not before. */
static void changed(struct job *job)
{
    struct app_turn *turn = job->setup.context;
    if (!turn->visit || !job->run)
        return;
    AUTO_FREE char *location = xformat("/api/coding/runs/%lld", (long long)job->run);
    visit_set_header(turn->visit, "Location", location);
    answer_with(turns_take_visit(turn), 202, job->run);
}

static void ended(struct job *job)
{
    struct app_turn *turn = job->setup.context;
    if (turn->visit && !job->result.fruitless)
        visit_fail(turns_take_visit(turn), 503, "it ran, but the store could not record it");
    turns_explain(turn);
    turns_close(turn);
}

static void start(struct visit *visit)
{
    struct job_setup setup = {.changed = changed, .ended = ended};
    struct error err;
    if (!turns_choose(visit, &setup, true))
        return;
    /* Without a record there would be no id to answer with. */
    if (!db_writable(&err)) {
        visit_fail(visit, 503, "%s", err.text);
        return;
    }
    struct app_turn *turn = xmalloc(sizeof *turn);
    *turn = (struct app_turn){setup};
    turns_open(turn, visit);
}

static void show(struct visit *visit)
{
    AUTO_RUN_ROW struct run_row row = {0};
    if (find_run(visit, &row))
        answer_with(visit, 200, row.id);
}

static void stream(struct visit *visit)
{
    AUTO_RUN_ROW struct run_row row = {0};
    if (find_run(visit, &row))
        coding_stream(visit, row.id);
}

static struct app_turn *turn_of(int64_t run)
{
    struct jobs jobs = jobs_all();
    VEC_EACH (job, jobs)
        if ((*job)->run == run && (*job)->setup.ended == ended)
            return (*job)->setup.context;
    return NULL;
}

/* The end of a run is stored behind its last reply, which may be large. */
static void answer_once_stored(void *visit)
{
    if (backlog_wait(answer_once_stored, visit))
        visit_defer(visit, backlog_leave, visit);
    else
        answer_with(visit, 200, path_id(visit));
}

static void cancel(struct visit *visit)
{
    AUTO_RUN_ROW struct run_row row = {0};
    if (!find_run(visit, &row))
        return;
    struct app_turn *turn = turn_of(row.id);
    if (turn)
        turns_stop(turn, "the app cancelled it");
    if (turn || row.status != RUN_RUNNING)
        answer_once_stored(visit);
    else
        visit_fail(visit, 409, "another process is running it; cancel it there");
}

struct paging {
    int64_t limit, before;
};

/* Or it answers the visit. */
static bool read_paging(struct visit *visit, struct paging *paging)
{
    return (paging->limit = visit_number(visit, "limit", LISTED, 1, MOST_LISTED)) >= 0 &&
           (paging->before = visit_number(visit, "before", INT64_MAX, 0, INT64_MAX)) >= 0;
}

struct listing {
    struct visit *visit;
    struct runs_filter filter;
    struct runs_page page;
    size_t limit;
    struct timer slice;
};

static void listing_free(void *context)
{
    AUTO_FREE struct listing *listing = context;
    timer_stop(&listing->slice);
    runs_page_free(&listing->page);
}

/* Its runs may lie behind any number of other apps'. */
static void read_runs(void *context)
{
    struct listing *listing = context;
    if (runs_read(&listing->page, &listing->filter, listing->limit)) {
        timer_start(&listing->slice, 0, read_runs, listing);
        return;
    }
    cJSON *list = json_array();
    VEC_EACH (row, listing->page.rows)
        json_push(list, run_row_json(row));
    visit_json(listing->visit, 200, list);
    listing_free(listing);
}

static void list_runs(struct visit *visit)
{
    struct runs_filter filter = {.status = json_text(visit->query, "status"),
                                 .kind = run_kind_names[RUN_CODING],
                                 .project = json_text(visit->query, "project"),
                                 .app = visit->app->id};
    struct paging paging;
    struct error err;
    if (!read_paging(visit, &paging))
        return;
    if (!runs_filter_check(&filter, &err)) {
        visit_fail(visit, 400, "%s", err.text);
        return;
    }
    struct listing *listing = xmalloc(sizeof *listing);
    *listing =
        (struct listing){visit, filter, {.before = MAX(paging.before, 1)}, (size_t)paging.limit};
    visit_defer(visit, listing_free, listing);
    read_runs(listing);
}

/* NULL unless it is one of the app's coding conversations. */
static struct conversation *open_conversation(const struct visit *visit, int64_t id)
{
    struct conversation *conversation = turns_conversation(visit->app, id);
    if (conversation && conversation->project)
        return conversation;
    conversation_free(conversation);
    return NULL;
}

static cJSON *conversation_json(const struct conversation *conversation)
{
    cJSON *json = json_object();
    json_set_number(json, "id", (double)conversation->id);
    json_set_text(json, "title", conversation->title);
    json_set_text(json, "persona", conversation->persona->name);
    json_set_text(json, "project", conversation->project->name);
    json_set_number(json, "length", (double)conversation->length);
    json_set(json, "usage", usage_to_json(conversation->usage));
    return json;
}

static void list_conversations(struct visit *visit)
{
    struct paging paging;
    if (!read_paging(visit, &paging))
        return;
    cJSON *list = json_array();
    while (paging.limit &&
           (paging.before = db_run("SELECT id FROM conversations WHERE app = ? AND project NOT NULL"
                                   " AND id < ? ORDER BY id DESC LIMIT 1",
                                   DB_TEXT(visit->app->id), DB_INT(paging.before)))) {
        struct conversation *conversation = open_conversation(visit, paging.before);
        if (conversation) {
            json_push(list, conversation_json(conversation));
            paging.limit--;
        }
        conversation_free(conversation);
    }
    visit_json(visit, 200, list);
}

static cJSON *message_json(struct conversation *conversation, size_t position)
{
    cJSON *json = message_to_json(conversation_at(conversation, position));
    json_set_number(json, "position", (double)position);
    json_set(json, "request", NULL);
    JSON_EACH (part, json_get(json, "parts"))
        json_set(part, "opaque", NULL);
    return json;
}

static void show_conversation(struct visit *visit)
{
    struct paging paging;
    if (!read_paging(visit, &paging))
        return;
    struct conversation *conversation = open_conversation(visit, path_id(visit));
    if (!conversation) {
        visit_absent(visit);
        return;
    }
    cJSON *json = conversation_json(conversation);
    cJSON *messages = json_array_at(json, "messages");
    size_t end = MIN(conversation->length, (size_t)paging.before);
    for (size_t at = end - MIN(end, (size_t)paging.limit); at < end; at++)
        json_push(messages, message_json(conversation, at));
    conversation_free(conversation);
    visit_json(visit, 200, json);
}

#define WRITES "db:projects"
#define READS "db:projects:read"

const struct api_route coding_routes[] = {
    {"POST", "/api/coding/runs", start, "Start a coding run", "coding_run", WRITES, .status = 202,
     .digest = turns_read, .drop = turns_drop},
    {"GET", "/api/coding/runs", list_runs, "List the app's coding runs, newest first", NULL, READS,
     " limit before status project "},
    {"GET", "/api/coding/runs/{id}", show, "Read a coding run", NULL, READS},
    {"GET", "/api/coding/runs/{id}/stream", stream, "Follow a coding run's events", NULL, READS,
     " after ", .streams = true},
    {"POST", "/api/coding/runs/{id}/cancel", cancel, "Cancel a coding run", NULL, WRITES},
    {"GET", "/api/coding/conversations", list_conversations,
     "List the app's coding conversations, newest first", NULL, READS, " limit before "},
    {"GET", "/api/coding/conversations/{id}", show_conversation,
     "Read a coding conversation's latest messages", NULL, READS, " limit before "},
    {0},
};
