/* /api/coding/runs: an app's coding runs. */
#include "cli/serve/coding.h"

#include "capabilities/coding/undo.h"
#include "cli/serve/routes.h"
#include "cli/serve/turns.h"
#include "core/base/text.h"
#include "core/runs/timeline.h"
#include "core/store/backlog.h"
#include "core/store/db.h"

enum { LISTED = 50, MOST_LISTED = 200 };

int64_t coding_path_id(const struct visit *visit)
{
    return text_whole(json_text(visit->path, "id"), INT64_MAX);
}

/* Or it answers the visit. */
static bool find_run(struct visit *visit, struct run_row *row)
{
    int64_t id = db_run("SELECT id FROM runs WHERE id = ? AND app = ?",
                        DB_INT(coding_path_id(visit)), DB_TEXT(visit->app->id));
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
        answer_with(visit, 200, coding_path_id(visit));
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

bool coding_paging(struct visit *visit, struct paging *paging)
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
    if (!coding_paging(visit, &paging))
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

const struct api_route coding_routes[] = {
    {"POST", "/api/coding/runs", start, "Start a coding run", "coding_run", CODING_WRITES,
     .status = 202, .digest = turns_read, .drop = turns_drop},
    {"GET", "/api/coding/runs", list_runs, "List the app's coding runs, newest first", NULL,
     CODING_READS, " limit before status project "},
    {"GET", "/api/coding/runs/{id}", show, "Read a coding run", NULL, CODING_READS},
    {"GET", "/api/coding/runs/{id}/stream", stream, "Follow a coding run's events", NULL,
     CODING_READS, " after ", .streams = true},
    {"POST", "/api/coding/runs/{id}/cancel", cancel, "Cancel a coding run", NULL, CODING_WRITES},
    {0},
};
