#include "capabilities/watches/watches.h"

#include <math.h>

#include "capabilities/automation/automations.h"
#include "capabilities/mcp/services.h"
#include "capabilities/notice.h"
#include "capabilities/watches/board.h"
#include "capabilities/watches/remedy.h"
#include "core/base/text.h"
#include "core/store/backlog.h"
#include "core/store/db.h"
#include "core/store/peers.h"

/* However busy the server is, it reads no more often than this. */
enum { PAUSE_MS = 200 };

static bool started;
static struct timer soon, later;
static double peaks[METRIC_COUNT];
static cJSON *red; /* as last posted: see board.h */

char *watch_rule(const cJSON *watch)
{
    return xformat("%s %s %.12g", json_text_or(watch, "metric", "bodies_dormant"),
                   json_text_or(watch, "op", ">"), json_number(watch, "threshold", 0));
}

const char *watch_metric(struct doc *watch)
{
    return json_text_or(doc_saved(watch), "metric", "bodies_dormant");
}

static bool is_red(struct doc *watch, double value)
{
    const char *op = json_text_or(doc_saved(watch), "op", ">");
    double threshold = json_number(doc_saved(watch), "threshold", 0);
    if (isnan(value))
        return json_get(red, watch->id);
    return strchr(op, value < threshold ? '<' : value > threshold ? '>' : '=');
}

struct watch_reading watch_read(struct doc *watch)
{
    struct measure measure = {0};
    metric_find(watch_metric(watch))->measure(&measure);
    buf_free(&measure.behind);
    watches_poked();
    return (struct watch_reading){measure.value, is_red(watch, measure.value)};
}

/* Measures every metric into a new post, and arranges to do so again when time has moved one. */
static cJSON *measure_all(loop_fn *again)
{
    cJSON *post = json_object();
    int64_t wait = INT64_MAX;
    for (const struct metric *metric = metrics; metric < metrics + METRIC_COUNT; metric++) {
        struct measure measure = {0};
        metric->measure(&measure);
        if (!isnan(measure.value))
            json_set_number(json_object_at(post, "values"), metric->name, measure.value);
        json_set_text(json_object_at(post, "behind"), metric->name,
                      measure.behind.length ? measure.behind.data : NULL);
        wait = measure.lasts_ms ? MIN(wait, measure.lasts_ms) : wait;
        buf_free(&measure.behind);
    }
    if (wait < INT64_MAX)
        timer_start(&later, wait, again, NULL);
    else
        timer_stop(&later);
    return post;
}

/* What a red watch is owed: each only once, however many servers find it red. */
struct news {
    struct doc *watch;
    double value;
    bool turned, needs_remedy;
};

struct bulletin {
    struct news *at;
    size_t count, room;
};

/* Leaves out of the news what an alarm that has been raised already covers. */
static void heed(const cJSON *known, cJSON *alarm, struct news *news)
{
    if (!text_same(json_text(known, "rule"), json_text(alarm, "rule")))
        return;
    json_set(alarm, "since", json_copy(json_get(known, "since")));
    news->turned = false;
    news->needs_remedy &= !text_same(json_text(known, "planner"), json_text(alarm, "planner"));
}

/* The planner is part of it, so that one who is named or approved later is still asked. */
static cJSON *alarm_for(struct doc *watch, const struct board *board, struct news *news)
{
    const cJSON *body = doc_saved(watch);
    AUTO_FREE char *rule = watch_rule(body);
    cJSON *alarm = json_object();
    json_set_text(alarm, "rule", rule);
    json_set_number(alarm, "since", (double)loop_wall());
    if (watch->approved && !json_true(body, "stopped"))
        json_set_text(alarm, "planner", json_text(body, "planner"));
    news->turned = true;
    news->needs_remedy = json_text(alarm, "planner");
    JSON_EACH (post, board->posts)
        heed(board_alarm(post, watch->id, rule), alarm, news);
    /* This process remembers what it has told, even if the store could not. */
    heed(json_get(red, watch->id), alarm, news);
    return alarm;
}

static void tell(const struct news *news)
{
    struct doc *watch = news->watch;
    if (news->turned) {
        const cJSON *alarm = json_get(red, watch->id);
        notice("watch \"%s\" is red: %s, at %.12g", watch->name, json_text(alarm, "rule"),
               news->value);
        AUTO_FREE char *key = xformat("%s:%ld", watch->id, json_long(alarm, "since", 0));
        cJSON *data = json_object();
        json_set_text(data, "watch", watch->name);
        json_set_text(data, "metric", watch_metric(watch));
        json_set_number(data, "value", news->value);
        automations_tell("watch", key, data);
    }
    if (news->needs_remedy)
        remedy_begin(watch);
}

static bool bodies_are_watched(void)
{
    struct docs watches = docs_of(watch_type);
    VEC_EACH (watch, watches)
        if ((*watch)->revision && text_starts(watch_metric(*watch), "bodies_"))
            return true;
    return false;
}

static void publish(struct board *board, const cJSON *post)
{
    bool changed = board_post(board, post, peaks);
    if (db_commit(NULL) && changed)
        peers_poke_followers();
}

/* Gives the post its red watches, and lists what each is owed. */
static void judge(cJSON *post, const struct board *board, struct bulletin *bulletin)
{
    cJSON *alarms = json_set(post, "red", json_object());
    struct docs watches = docs_of(watch_type);
    bulletin->count = 0;
    VEC_EACH (each, watches) {
        struct doc *watch = *each;
        struct news news = {watch, json_number(json_get(post, "values"), watch_metric(watch), NAN)};
        if (!watch->revision || !is_red(watch, news.value))
            continue;
        json_set(alarms, watch->id,
                 isnan(news.value) ? json_copy(json_get(red, watch->id))
                                   : alarm_for(watch, board, &news));
        VEC_PUSH(*bulletin, news);
    }
}

/* Most readings find nothing new, and need not wait for the store's lock. */
static bool is_posted(cJSON *post, struct bulletin *bulletin)
{
    AUTO_BOARD struct board board = board_read();
    judge(post, &board, bulletin);
    for (size_t i = 0; i < METRIC_COUNT; i++)
        if (peaks[i] > board_value(&board, metrics[i].name))
            return false;
    return json_equal(json_get(board.posts, peers_self()), post);
}

static void look(void *context)
{
    if (backlog_wait(look, &soon))
        return;
    remedies_review();
    services_supervise(bodies_are_watched());
    AUTO_JSON cJSON *post = measure_all(look);
    struct bulletin bulletin = {0};
    if (!is_posted(post, &bulletin)) {
        db_begin(DB_QUICK);
        AUTO_BOARD struct board board = board_read();
        judge(post, &board, &bulletin);
        publish(&board, post);
    }
    memset(peaks, 0, sizeof peaks);
    struct docs watches = docs_of(watch_type);
    VEC_EACH (watch, watches)
        if (json_get(red, (*watch)->id) && !json_get(json_get(post, "red"), (*watch)->id))
            notice("watch \"%s\" is green", (*watch)->name);
    cJSON_Delete(red);
    red = json_copy(json_get(post, "red"));
    VEC_EACH (news, bulletin)
        tell(news);
    VEC_FREE(bulletin);
}

static void moved(void)
{
    for (size_t i = 0; i < METRIC_COUNT; i++) {
        struct measure measure = {0};
        if (metrics[i].spiky)
            metrics[i].measure(&measure);
        peaks[i] = MAX(peaks[i], measure.value);
    }
    watches_poked();
}

void watches_start(void)
{
    started = true;
    metrics_follow(moved);
    timer_start(&soon, 0, look, NULL);
}

void watches_poked(void)
{
    if (started && !soon.armed)
        timer_start(&soon, PAUSE_MS, look, NULL);
}

void watches_stop(void)
{
    if (!started)
        return;
    started = false;
    metrics_follow(NULL);
    timer_stop(&soon);
    timer_stop(&later);
    backlog_leave(&soon);
    remedies_stop();
    cJSON_Delete(red);
    red = NULL;
    db_begin(DB_QUICK);
    AUTO_BOARD struct board board = board_read();
    publish(&board, NULL);
}
