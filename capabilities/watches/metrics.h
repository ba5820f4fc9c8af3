/* What a watch can read. The hooks cost little, and nothing until watches_start. */
#pragma once

#include "core/base/buf.h"
#include "core/loop/loop.h"

/* A route has begun its answer after this long, not counting a wait for a model or a person. */
void metrics_note_route(const char *route, double ms);
/* An ask has been received (1), or answered or given up (-1). */
void metrics_note_ask(int change);

/* A metric as this process finds it now. Start with all zeros. */
struct measure {
    double value;      /* NAN while it cannot be told */
    struct buf behind; /* what makes it up, a line for each part */
    int64_t lasts_ms;  /* until time alone moves it; 0 for never */
};

struct metric {
    const char *name, *about;
    void (*measure)(struct measure *out);
    bool spiky; /* it comes and goes between readings, and costs nothing to measure */
};

/* A row is a struct metric, whose function is in metrics.c. It puts its name in the seeds. */
#define METRICS(ROW)                                                                               \
    ROW("asks_received", "Asks received and not yet answered", asks_received, .spiky = true)       \
    ROW("outbox_pending", "Firings and holds that wait", outbox_pending)                           \
    ROW("oldest_outbox_age_s", "Seconds that the oldest of them has waited", oldest_outbox_age_s)  \
    ROW("bodies_alive", "MCP servers that are running", bodies_alive)                              \
    ROW("bodies_dormant", "MCP servers that are parked, or failed to start", bodies_dormant)       \
    ROW("door_p95_ms", "The slowest route's 95th percentile, over five minutes", door_p95_ms)      \
    ROW("pool_busy", "Turns running", seats_taken, .spiky = true)                                  \
    ROW("pool_waiting", "Turns queued behind the limit", seats_awaited, .spiky = true)             \
    ROW("minds_standing", "Providers that are usable and healthy", minds_standing)                 \
    ROW("minds_unhealthy", "Providers whose last request or check failed", minds_unhealthy)        \
    ROW("route_failures_1h", "Requests to models that failed in the past hour", route_failures_1h) \
    ROW("spend", "Dollars spent today", spend)                                                     \
    ROW("spend_tokens", "Tokens used today", spend_tokens)

#define METRIC_PLACE(...) 0,
enum { METRIC_COUNT = sizeof((char[]){METRICS(METRIC_PLACE)}) };
extern const struct metric metrics[METRIC_COUNT];

/* NULL for a name that is no metric's. */
const struct metric *metric_find(const char *name);
/* Appends what is behind it now, such as which bodies are dormant and why. It may be nothing. */
void metric_explain(struct buf *out, const char *metric);

/* From now on `moved` runs when any may have moved, and must change nothing. NULL ends that. */
void metrics_follow(void (*moved)(void));
