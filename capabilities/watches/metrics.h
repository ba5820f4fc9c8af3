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

enum { METRIC_COUNT = 13 };
extern const struct metric metrics[METRIC_COUNT];

/* NULL for a name that watch.yaml does not list. */
const struct metric *metric_find(const char *name);
/* Appends what is behind it now, such as which bodies are dormant and why. It may be nothing. */
void metric_explain(struct buf *out, const char *metric);

/* From now on `moved` runs when any may have moved, and must change nothing. NULL ends that. */
void metrics_follow(void (*moved)(void));
