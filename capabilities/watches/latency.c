#include "capabilities/watches/latency.h"

#include <math.h>

#include "core/base/text.h"

/* Visits leave the window together, so that it empties in a few wake-ups. */
enum { STEP_MS = 30 * 1000 };

struct timings {
    char *route;
    size_t noted;
    struct {
        int64_t until;
        double ms;
    } visits[LATENCY_VISITS];
};

static VEC(struct timings) routes;

static struct timings *timings_of(const char *route)
{
    VEC_EACH (known, routes)
        if (text_same(known->route, route))
            return known;
    VEC_PUSH(routes, (struct timings){xstrdup(route)});
    return &VEC_LAST(routes);
}

void latency_note(const char *route, double ms, int64_t now)
{
    struct timings *timings = timings_of(route);
    size_t at = timings->noted++ % LATENCY_VISITS;
    timings->visits[at].until = now - now % STEP_MS + LATENCY_WINDOW_MS;
    timings->visits[at].ms = ms;
}

static int ascending(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

void latency_measure(struct measure *out, int64_t now)
{
    VEC_EACH (timings, routes) {
        double recent[LATENCY_VISITS];
        size_t count = 0;
        for (size_t i = 0; i < MIN(timings->noted, (size_t)LATENCY_VISITS); i++) {
            int64_t left = timings->visits[i].until - now;
            if (left <= 0)
                continue;
            recent[count++] = timings->visits[i].ms;
            out->lasts_ms = out->lasts_ms ? MIN(out->lasts_ms, left) : left;
        }
        if (!count)
            continue;
        qsort(recent, count, sizeof *recent, ascending);
        double p95 = ceil(recent[(count * 95 + 99) / 100 - 1] * 10) / 10;
        if (p95 < out->value)
            continue;
        out->value = p95;
        buf_cut(&out->behind, 0);
        buf_format(&out->behind, "%s, over %zu visit%s\n", timings->route, count, plural(count));
    }
}
