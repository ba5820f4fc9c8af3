#include "capabilities/watches/metrics.h"

#include <math.h>

#include "capabilities/automation/firings.h"
#include "capabilities/holds/waiting.h"
#include "capabilities/mcp/services.h"
#include "capabilities/pool.h"
#include "capabilities/tools.h"
#include "capabilities/watches/latency.h"
#include "core/base/text.h"
#include "core/chat/health.h"
#include "core/chat/route.h"
#include "core/runs/follow.h"
#include "core/store/db.h"

enum { SECOND_MS = 1000, MINUTE_MS = 60 * SECOND_MS };

static void (*on_move)(void);
static long asks;

static void note_move(void *context)
{
    if (on_move)
        on_move();
}

void metrics_note_route(const char *route, double ms)
{
    if (on_move)
        latency_note(route, ms, loop_now());
    note_move(NULL);
}

void metrics_note_ask(int change)
{
    asks += change;
    note_move(NULL);
}

void metrics_follow(void (*moved)(void))
{
    /* Spend and the health of minds move with runs, in any process. */
    static struct follower runs = {note_move};
    on_move = moved;
    if (!moved) {
        follow_stop(&runs);
        return;
    }
    follow_start(&runs);
    static bool observing;
    if (observing)
        return;
    observing = true;
    pool_observe(note_move, NULL);
    tools_observe(note_move, NULL);
    docs_observe(note_move, NULL);
    holds_observe(note_move, NULL);
    firings_observe(note_move, NULL);
}

static void asks_received(struct measure *out)
{
    out->value = (double)asks;
}

static void door_p95_ms(struct measure *out)
{
    latency_measure(out, loop_now());
}

static void seats_taken(struct measure *out)
{
    out->value = (double)pool_busy();
}

static void seats_awaited(struct measure *out)
{
    out->value = (double)pool_waiting();
}

/* The outbox */

/* Counts those of one kind, and returns the age of the oldest in milliseconds. */
static int64_t count_waiting(struct measure *out, const char *kind, size_t count, int64_t oldest)
{
    out->value += (double)count;
    if (count)
        buf_format(&out->behind, "%zu %s%s waiting\n", count, kind, plural(count));
    return count ? MAX(loop_wall() - oldest, 0) : 0;
}

static int64_t count_outbox(struct measure *out)
{
    struct holds_tally holds = holds_tally();
    struct backlog firings = firings_waiting(NULL);
    int64_t of_holds = count_waiting(out, "hold", holds.count, holds.oldest);
    int64_t of_firings = count_waiting(out, "firing", firings.count, firings.oldest);
    return MAX(of_holds, of_firings);
}

static void outbox_pending(struct measure *out)
{
    count_outbox(out);
}

static void oldest_outbox_age_s(struct measure *out)
{
    int64_t age = count_outbox(out), step = age < MINUTE_MS ? SECOND_MS : 10 * SECOND_MS;
    out->lasts_ms = out->value > 0 ? step - age % step : 0;
    out->value = floor((double)age / SECOND_MS);
}

/* Bodies */

static void bodies_alive(struct measure *out)
{
    struct docs services = docs_of(service_type);
    VEC_EACH (service, services) {
        enum service_state state = service_state(*service, VIEW_SAVED, NULL);
        out->value += state == SERVICE_READY;
        /* Or a watch for too few would go red at every start. */
        if (service_is_being_born(*service))
            out->value = NAN;
        buf_format(&out->behind, "%s: %s\n", (*service)->name, service_state_names[state]);
    }
}

static void bodies_dormant(struct measure *out)
{
    struct docs services = docs_of(service_type);
    VEC_EACH (service, services) {
        struct error why;
        if (service_is_dormant(*service, &why)) {
            out->value++;
            buf_format(&out->behind, "%s: %s\n", (*service)->name, why.text);
        }
    }
}

/* Minds */

enum standing { STANDING, UNHEALTHY, UNUSABLE };

static void count_mind(struct measure *out, const char *name, enum standing counted)
{
    AUTO_ROUTE struct route route = route_of_provider(name);
    enum standing standing = !route.endpoint                                  ? UNUSABLE
                             : health_is_good(route.endpoint, &route.problem) ? STANDING
                                                                              : UNHEALTHY;
    out->value += standing == counted;
    if (standing == counted || counted == STANDING)
        buf_format(&out->behind, "%s: %s\n", name,
                   standing == STANDING ? "standing" : route.problem.text);
}

/* The saved providers, and the one from the environment if that is what `auto` means. */
static void count_minds(struct measure *out, enum standing counted)
{
    struct docs providers = docs_of(provider_type);
    VEC_EACH (provider, providers)
        if ((*provider)->revision)
            count_mind(out, (*provider)->name, counted);
    AUTO_ROUTE struct route chosen = route_of_provider("auto");
    if (chosen.endpoint && !doc_find(provider_type, chosen.endpoint->name, NULL))
        count_mind(out, "auto", counted);
}

static void minds_standing(struct measure *out)
{
    count_minds(out, STANDING);
}

static void minds_unhealthy(struct measure *out)
{
    count_minds(out, UNHEALTHY);
}

static void route_failures_1h(struct measure *out)
{
    AUTO_JSON cJSON *tallies = health_failures(), *totals = json_object();
    JSON_EACH (tally, tallies) {
        const char *provider = json_text_or(tally, "provider", "");
        json_set_number(totals, provider,
                        json_number(totals, provider, 0) + json_number(tally, "count", 0));
    }
    JSON_EACH (total, totals) {
        out->value += total->valuedouble;
        buf_format(&out->behind, "%s: %.0f\n", total->string, total->valuedouble);
    }
    if (json_first(tallies))
        out->lasts_ms = MAX(json_long(json_first(tallies), "until", 0) - loop_wall(), 1);
}

/* Spend */

static void count_spend(struct measure *out, bool in_tokens)
{
    enum { MOST_NAMED = 5 };
    AUTO_QUERY struct query query = db_query(
        "SELECT ifnull((SELECT name FROM documents WHERE id = persona), '(deleted)'),"
        " sum(iif(?, tokens, microdollars)) n, strftime('%s', day, '+1 day', 'utc') FROM spend_days"
        " WHERE day = date(? / 1000, 'unixepoch', 'localtime') GROUP BY persona HAVING n"
        " ORDER BY n DESC",
        DB_INT(in_tokens), DB_INT(loop_wall()));
    double unit = in_tokens ? 1 : 1e6;
    for (int named = 0; db_row(&query); named++) {
        out->value += (double)db_int(&query, 1);
        out->lasts_ms = MAX(db_int(&query, 2) * SECOND_MS - loop_wall(), SECOND_MS);
        if (named < MOST_NAMED)
            buf_format(&out->behind, "%s: %.12g\n", db_text(&query, 0),
                       (double)db_int(&query, 1) / unit);
    }
    out->value /= unit;
}

static void spend(struct measure *out)
{
    count_spend(out, false);
}

static void spend_tokens(struct measure *out)
{
    count_spend(out, true);
}

#define METRIC(...) {__VA_ARGS__},
const struct metric metrics[METRIC_COUNT] = {METRICS(METRIC)};

const struct metric *metric_find(const char *name)
{
    for (size_t i = 0; i < METRIC_COUNT; i++)
        if (text_same(metrics[i].name, name))
            return &metrics[i];
    return NULL;
}

void metric_explain(struct buf *out, const char *metric)
{
    struct measure measure = {0};
    metric_find(metric)->measure(&measure);
    buf_put(out, buf_text(&measure.behind));
    buf_free(&measure.behind);
}
