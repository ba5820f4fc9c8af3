#include "capabilities/watches/remedy.h"

#include "capabilities/job.h"
#include "capabilities/notice.h"
#include "capabilities/pool.h"
#include "capabilities/tools.h"
#include "capabilities/watches/levers.h"
#include "capabilities/watches/metrics.h"
#include "core/runs/timeline.h"

/* A planner gets this many tries while a watch stays red, and this many an hour if it flaps. */
enum { MOST_TRIES = 3, MOST_IN_HOUR = 6, HOUR_MS = 3600 * 1000, RETRY_S = 60 };

/* One for each watch that has ever been red here. */
struct remedy {
    struct doc *watch;
    int tries;
    int64_t begun[MOST_IN_HOUR]; /* the latest turns, as a ring */
    size_t turns;

    /* At most one of these is under way. */
    struct seat seat;
    struct job *job;
    struct timer settling, resting;

    char *origin;
    cJSON *levers;
    int64_t run;
    struct buf pulled; /* what was tried, for the next try */
};

static VEC(struct remedy *) remedies;

static void try_once(void *context);

static struct doc *planner_of(struct doc *watch)
{
    const cJSON *body = doc_exists(watch) && watch->approved ? doc_saved(watch) : NULL;
    const char *name = json_true(body, "stopped") ? NULL : json_text(body, "planner");
    return name ? doc_find(persona_type, name, NULL) : NULL;
}

static void put_reading(struct buf *out, struct doc *watch, struct watch_reading reading)
{
    const cJSON *body = doc_saved(watch);
    AUTO_FREE char *rule = watch_rule(body);
    buf_format(out, "watch \"%s\" (%s) is %s, at %g", watch->name, rule,
               reading.red ? "red" : "green", reading.value);
}

/* Whatever it is, it leads to the watch being read again. */
static bool is_under_way(const struct remedy *remedy)
{
    return remedy->seat.state != SEAT_NONE || remedy->settling.armed || remedy->resting.armed;
}

static void settled(void *context)
{
    struct remedy *remedy = context;
    if (!doc_exists(remedy->watch))
        return;
    struct watch_reading reading = watch_read(remedy->watch);
    AUTO_BUF struct buf words = {0};
    put_reading(&words, remedy->watch, reading);
    if (remedy->run)
        timeline_note(remedy->run, reading.red, "after the settle time, %s", words.data);
    bool again = reading.red && remedy->tries < MOST_TRIES;
    notice("after the settle time, %s%s", words.data,
           reading.red && !again ? "; its planner has had its last try" : "");
    if (again)
        try_once(remedy);
}

/* The longest settle time of the levers that the turn pulled, in seconds; or -1 for none. */
static double note_pulls(struct remedy *remedy)
{
    double seconds = -1;
    AUTO_JSON cJSON *pulls = levers_pulled();
    JSON_EACH (pull, pulls) {
        const struct tool *lever = tools_find_built_in(json_text(pull, "lever"));
        if (!lever || (int64_t)json_number(pull, "run", 0) != remedy->run)
            continue;
        buf_format(&remedy->pulled, "\n- %s %s", lever->name, json_text_or(pull, "subject", ""));
        seconds = MAX(seconds, json_number(tool_declaration(lever), "settles", 0));
    }
    return seconds;
}

static void end_turn(struct remedy *remedy)
{
    job_free(remedy->job);
    remedy->job = NULL;
    pool_leave(&remedy->seat);
}

/* The watch's own `settle` wins. */
static void read_again_after(struct remedy *remedy, double seconds)
{
    seconds = json_number(doc_saved(remedy->watch), "settle", seconds);
    timer_start(&remedy->settling, (int64_t)(seconds * 1000), settled, remedy);
}

static void could_not_start(struct remedy *remedy, const struct error *why)
{
    notice("the planner of watch \"%s\" could not start: %s", remedy->watch->name, why->text);
    remedy->run = 0;
    end_turn(remedy);
    read_again_after(remedy, RETRY_S);
}

static void planned(struct job *job)
{
    struct remedy *remedy = job->setup.context;
    remedy->run = job->run;
    double seconds = note_pulls(remedy);
    enum turn_outcome outcome = job->result.outcome;
    if (outcome != TURN_DONE)
        notice("the planner of watch \"%s\" failed: %s", remedy->watch->name,
               job->result.problem.text);
    else if (seconds < 0)
        notice("the planner of watch \"%s\" pulled no lever", remedy->watch->name);
    /* One that never reached its model has had no try, and only the hourly limit holds it back. */
    remedy->tries -= job->result.fruitless;
    end_turn(remedy);
    if (seconds >= 0 || (outcome != TURN_DONE && outcome != TURN_CANCELLED))
        read_again_after(remedy, seconds < 0 ? RETRY_S : seconds);
}

static struct message *briefing(const struct remedy *remedy, struct watch_reading reading)
{
    AUTO_BUF struct buf text = {0};
    buf_put(&text, "The ");
    put_reading(&text, remedy->watch, reading);
    buf_put(&text, ".\n\n");
    metric_explain(&text, json_text(doc_saved(remedy->watch), "metric"));
    if (remedy->pulled.length)
        buf_format(&text, "\n\nThese levers were pulled, and did not help:%s", remedy->pulled.data);
    buf_put(&text, "\n\nYour tools are the levers for this metric. Pull the one that will remedy "
                   "it, if any will, and then say briefly what you did. Nobody can answer a "
                   "question.");
    return message_saying(text.data);
}

/* The watch may have changed, in colour or otherwise, while this waited for a seat. */
static void seated(void *context)
{
    struct remedy *remedy = context;
    struct doc *watch = remedy->watch, *planner = planner_of(watch);
    struct watch_reading reading = planner ? watch_read(watch) : (struct watch_reading){0};
    if (!reading.red) {
        end_turn(remedy);
        return;
    }
    remedy->tries++;
    cJSON_Delete(remedy->levers);
    remedy->levers = levers_for(json_text(doc_saved(watch), "metric"));
    free(remedy->origin);
    remedy->origin = xformat(RUN_BY_WATCH "%s", watch->name);
    struct job_setup setup = {.persona = planner,
                              .origin = remedy->origin,
                              .consent = CONSENT_ASK,
                              .only = remedy->levers,
                              .seat = &remedy->seat,
                              .aside = true,
                              .ended = planned,
                              .context = remedy};
    struct error err;
    remedy->job = job_start(&setup, briefing(remedy, reading), &err);
    if (!remedy->job)
        could_not_start(remedy, &err);
}

static void try_once(void *context)
{
    struct remedy *remedy = context;
    int64_t rest = remedy->turns < MOST_IN_HOUR
                       ? 0
                       : remedy->begun[remedy->turns % MOST_IN_HOUR] + HOUR_MS - loop_now();
    struct error err;
    if (rest > 0) {
        notice("watch \"%s\" has asked its planner %d times in an hour, and will wait",
               remedy->watch->name, MOST_IN_HOUR);
        timer_start(&remedy->resting, rest, try_once, remedy);
        return;
    }
    remedy->begun[remedy->turns++ % MOST_IN_HOUR] = loop_now();
    if (!pool_enter(&remedy->seat, NULL, seated, remedy, &err))
        could_not_start(remedy, &err);
}

static struct remedy *remedy_of(struct doc *watch)
{
    VEC_EACH (remedy, remedies)
        if ((*remedy)->watch == watch)
            return *remedy;
    struct remedy *remedy = xmalloc(sizeof *remedy);
    *remedy = (struct remedy){watch};
    VEC_PUSH(remedies, remedy);
    return remedy;
}

void remedy_begin(struct doc *watch)
{
    if (!planner_of(watch))
        return;
    struct remedy *remedy = remedy_of(watch);
    if (is_under_way(remedy))
        return;
    remedy->tries = 0;
    buf_cut(&remedy->pulled, 0);
    try_once(remedy);
}

void remedies_review(void)
{
    VEC_EACH (each, remedies) {
        struct remedy *remedy = *each;
        if (remedy->job && remedy->job->setup.persona != planner_of(remedy->watch))
            end_turn(remedy);
    }
}

void remedies_stop(void)
{
    VEC_EACH (each, remedies) {
        AUTO_FREE struct remedy *remedy = *each;
        end_turn(remedy);
        timer_stop(&remedy->settling);
        timer_stop(&remedy->resting);
        free(remedy->origin);
        cJSON_Delete(remedy->levers);
        buf_free(&remedy->pulled);
    }
    VEC_FREE(remedies);
}
