#include "capabilities/automation/runner.h"

#include "capabilities/automation/actions/action.h"
#include "capabilities/guards.h"
#include "capabilities/notice.h"
#include "core/base/text.h"
#include "core/chat/run.h"
#include "core/runs/timeline.h"
#include "core/store/backlog.h"
#include "core/store/db.h"
#include "core/store/peers.h"

enum {
    /* Their first steps all run in the next pass of the loop. */
    BEGUN_AT_ONCE = 8,
    WHY_BYTES = 400,
    /* A process that dies pokes nobody, so whoever waits behind its firing looks again. */
    RETRY_MS = 500,
    STALE_MS = 24 * 3600 * 1000,
};

struct firing {
    struct caller caller;
    enum consent consent; /* unless it is unattended */
    struct doc *automation;
    int64_t id, run;
    cJSON *guest, *body, *input;
    const cJSON *action; /* in `body` */
    size_t step;
    struct call *call;
    const char *cancelled; /* why */
};

static VEC(struct firing *) running;
static enum runtime served;
static enum consent usual_consent = CONSENT_ASK;
static struct timer looking;
static int64_t version_heard = -1; /* SQLite's count of other processes' writes */

static void firing_free(struct firing *firing)
{
    caller_forget(&firing->caller);
    cJSON_Delete(firing->guest);
    cJSON_Delete(firing->body);
    cJSON_Delete(firing->input);
    free(firing);
}

static void finish(struct firing *firing, const char *status, const char *why)
{
    VEC_DROP(running, firing);
    if (text_same(status, "cancelled"))
        timeline_note(firing->run, true, "cancelled: %s", why);
    queue_end(firing->id, status, why);
    firing_free(firing);
    runner_look();
}

/* One that fails every minute is told of once. */
static void report_failure(struct firing *firing, const char *answer)
{
    AUTO_FREE char *why =
        xformat("step %zu, %s: %.*s", firing->step, json_text(firing->action, "type"),
                (int)MIN(strcspn(answer, "\r\n"), text_fit(answer, WHY_BYTES)), answer);
    if (!db_run("SELECT status = 'failed' FROM firings WHERE automation = ? AND run < ?"
                " ORDER BY id DESC LIMIT 1",
                DB_TEXT(firing->automation->id), DB_INT(firing->run)))
        notice("automation \"%s\" failed at %s", firing->automation->name, why);
    finish(firing, "failed", why);
}

/* Authority that a save takes away is gone at the next step. What one adds needs a new firing. */
static void set_authority(struct firing *firing)
{
    const cJSON *now = doc_saved(firing->automation);
    bool unattended = json_true(firing->body, "unattended") && json_true(now, "unattended");
    firing->caller.consent = unattended ? CONSENT_GIVEN : firing->consent;
    firing->caller.allow = 0;
    JSON_EACH (word, json_get(firing->body, "allow"))
        if (json_find(json_get(now, "allow"), word->valuestring))
            guards_parse(word->valuestring, &firing->caller.allow, NULL);
}

static void answered(void *context, const char *answer, bool refused);

static void take_step(struct firing *firing, const cJSON *action)
{
    struct error why;
    if (!action) {
        finish(firing, "done", NULL);
    } else if (!automation_is_live(firing->automation, &why)) {
        finish(firing, "cancelled", why.text);
    } else {
        cJSON *step = json_object();
        json_set_number(step, "number", (double)++firing->step);
        json_set_text(step, "action", json_text(action, "type"));
        run_event(firing->run, "step", step);
        set_authority(firing);
        firing->action = action;
        firing->call =
            action_start(&firing->caller, firing->run, action, firing->input, answered, firing);
    }
}

static void answered(void *context, const char *answer, bool refused)
{
    struct firing *firing = context;
    if (firing->cancelled) {
        finish(firing, "cancelled", firing->cancelled);
    } else if (refused) {
        report_failure(firing, answer);
    } else {
        json_set(firing->input, "result", json_parse(answer, NULL));
        take_step(firing, firing->action->next);
    }
}

static void cancel(struct firing *firing, const char *why)
{
    firing->cancelled = why;
    call_finish(firing->call, why);
}

/* It is given the tools that its actions name, which is what the operator approved. */
static cJSON *guest_for(struct doc *automation)
{
    AUTO_FREE char *name = xformat(RUN_BY_AUTOMATION "%s", automation->name);
    cJSON *guest = json_object(), *tools = json_array_at(guest, "functioncalls");
    json_set_text(guest, "name", name);
    JSON_EACH (action, json_get(doc_saved(automation), "actions")) {
        const char *tool = json_text(json_get(action, "props"), "tool");
        if (tool)
            json_push(tools, json_string(tool));
    }
    return guest;
}

static bool begin(int64_t id, struct doc *automation)
{
    struct firing *firing = xmalloc(sizeof *firing);
    *firing = (struct firing){.consent = usual_consent,
                              .automation = automation,
                              .id = id,
                              .guest = guest_for(automation),
                              .body = json_copy(doc_saved(automation)),
                              .input = json_object()};
    firing->caller = (struct caller){.view = VIEW_SAVED, .guest = firing->guest};
    cJSON *event = NULL;
    firing->run = queue_take(id, automation, caller_name(&firing->caller), &event);
    json_set(firing->input, "event", event);
    json_set_text(firing->input, "automation", automation->name);
    if (!firing->run) {
        firing_free(firing);
        return false;
    }
    VEC_PUSH(running, firing);
    take_step(firing, json_first(json_get(firing->body, "actions")));
    return true;
}

static bool is_running_here(int64_t id)
{
    VEC_EACH (firing, running)
        if ((*firing)->id == id)
            return true;
    return false;
}

/* A firing that has not ended, as the store has it. */
struct open {
    int64_t id, time;
    struct doc *automation; /* NULL if this process has not heard of it */
    bool running, deleted;
    enum { ANYONES, OURS, ANOTHERS, ORPHANED } whose;
};

struct opens {
    struct open *at;
    size_t count, room;
};

/* By automation, and within one the running firing first. */
static struct opens read_open(void)
{
    struct opens opens = {0};
    AUTO_QUERY struct query query =
        db_query("SELECT id, time, automation, status = 'running', owner, automation NOT IN"
                 " (SELECT id FROM documents) FROM firings WHERE ended IS NULL"
                 " ORDER BY automation, 4 DESC, id");
    while (db_row(&query)) {
        const char *owner = db_text(&query, 4);
        VEC_PUSH(opens, (struct open){db_int(&query, 0), db_int(&query, 1),
                                      doc_by_id(automation_type, db_text(&query, 2), false),
                                      db_int(&query, 3), db_int(&query, 5),
                                      !owner                           ? ANYONES
                                      : text_same(owner, peers_name()) ? OURS
                                      : peers_alive(owner)             ? ANOTHERS
                                                                       : ORPHANED});
    }
    return opens;
}

/* Ends one that will never run, or finish. Its actions may have acted, so none is repeated. */
static bool clear_away(const struct open *open)
{
    if (open->whose == ORPHANED ||
        (open->running && open->whose == OURS && !is_running_here(open->id))) {
        queue_end(open->id, "interrupted",
                  open->whose == OURS ? "its end could not be recorded"
                                      : "its process ended first");
        return true;
    }
    struct error why;
    if (open->running || (!open->automation && !open->deleted) ||
        (automation_is_live(open->automation, &why) &&
         (open->time >= loop_wall() - STALE_MS || fail(&why, "it waited for more than a day"))))
        return false;
    queue_end(open->id, "cancelled", why.text);
    return true;
}

static bool is_ours_to_begin(const struct open *open)
{
    return !open->running &&
           (open->whose == OURS ||
            (open->whose == ANYONES && automation_runtime(doc_saved(open->automation)) == served));
}

static void look(void *context);

static void look_later(void)
{
    if (!looking.armed)
        timer_start(&looking, RETRY_MS, look, NULL);
}

/* A save that has not been heard of yet may have stopped one, or brought one to life. */
static void hear_of_saves(void)
{
    int64_t version = db_run("PRAGMA data_version");
    if (version != version_heard)
        docs_refresh();
    version_heard = version;
}

static void look(void *context)
{
    if (backlog_wait(look, &looking))
        return;
    hear_of_saves();
    struct error why;
    for (size_t i = running.count; i--;)
        if (i < running.count && !automation_is_live(running.at[i]->automation, &why))
            cancel(running.at[i], why.text);
    struct opens opens = read_open();
    const struct open *first = NULL;
    size_t begun = 0;
    VEC_EACH (open, opens) {
        if (clear_away(open) || !open->automation)
            continue;
        if (first && first->automation == open->automation) {
            if (first->whose == ANOTHERS && is_ours_to_begin(open))
                look_later();
        } else if (open->running) {
            first = open;
        } else if (is_ours_to_begin(open)) {
            first = open;
            if (!begin(open->id, open->automation))
                look_later();
            if (++begun == BEGUN_AT_ONCE) {
                runner_look();
                break;
            }
        }
    }
    VEC_FREE(opens);
}

void runner_look(void)
{
    timer_start(&looking, 0, look, NULL);
}

void runner_serve(enum runtime runtime)
{
    served = runtime;
}

void runner_consent(enum consent consent)
{
    usual_consent = consent;
}

void runner_stop(void)
{
    while (running.count)
        cancel(VEC_LAST(running), "its process was stopping");
    served = 0;
    version_heard = -1;
    timer_stop(&looking);
    backlog_leave(&looking);
    queue_flush();
}
