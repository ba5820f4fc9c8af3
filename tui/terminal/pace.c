#include "tui/terminal/pace.h"

enum {
    SLOWEST = 4,        /* bytes a millisecond that any link is trusted to carry: 32 kbit/s */
    ECHO = 96,          /* a frame up to this size is typing, which is never asked about */
    FIRST_BURST = 2048, /* about a screenful, after which a terminal is first asked */
    BURST = 512,        /* the same for one that is known to answer */
    LEAST_WINDOW = 1024,
    QUEUE_MS = 100,    /* how long paint may wait behind other paint */
    SILENCE_MS = 1500, /* past the time for carrying it, after which an answer counts as lost */
    LONGEST_SILENCE_MS = 10 * 1000,
};

void pace_forget(struct pace *pace)
{
    VEC_FREE(pace->requests);
    pace->in_flight = pace->loose = pace->overdraft = 0;
}

static bool full(const struct pace *pace)
{
    return pace->in_flight > MAX(pace->window, LEAST_WINDOW);
}

/* Patience doubles, so that a link that has stalled is given few frames to choke on. */
static int64_t deadline(const struct pace *pace)
{
    const struct pace_request *oldest = pace->requests.at;
    int64_t patience = (SILENCE_MS + (int64_t)oldest->covers / SLOWEST) << MIN(pace->silences, 3);
    return MAX(oldest->at, pace->last_news) + MIN(patience, LONGEST_SILENCE_MS);
}

int64_t pace_delay(struct pace *pace, int64_t now, bool for_key)
{
    if (pace->requests.count && now >= deadline(pace)) {
        pace_forget(pace);
        pace->window = 0;
        pace->silences++;
    }
    if (!full(pace) || (for_key && pace->overdraft <= BURST))
        return 0;
    return deadline(pace) - now;
}

static bool ask(struct pace *pace, int64_t now)
{
    pace->in_flight += pace->loose;
    VEC_PUSH(pace->requests, (struct pace_request){now, pace->loose, pace->in_flight});
    pace->loose = 0;
    pace->asked = true;
    return true;
}

bool pace_sent(struct pace *pace, int64_t now, size_t bytes)
{
    size_t carried = (size_t)(now - pace->last_sent) * SLOWEST;
    pace->loose = pace->loose - MIN(pace->loose, carried) + bytes;
    pace->last_sent = now;
    pace->overdraft = full(pace) ? pace->overdraft + bytes : 0;
    if (bytes <= ECHO)
        return false;
    bool due = pace->answered ? pace->loose >= BURST : !pace->asked && pace->loose >= FIRST_BURST;
    return due && ask(pace, now);
}

/*
 * The window is what the link carried in its quickest round trip plus QUEUE_MS. A prompt answer
 * shows only that the link can carry at least that much, so it never narrows the window.
 */
static void learn(struct pace *pace, struct pace_request request, int64_t trip)
{
    pace->quickest = pace->quickest ? MIN(pace->quickest, trip) : trip;
    int64_t allowed = pace->quickest + QUEUE_MS;
    /* On a link that was empty, only the time past the bare round trip went on carrying. */
    int64_t carrying = request.behind == request.covers ? MAX(trip - pace->quickest, 1) : trip;
    size_t fits = MIN(request.behind * (size_t)allowed / (size_t)carrying, 2 * request.behind);
    pace->window = trip <= allowed ? MAX(pace->window, fits) : fits;
}

bool pace_answered(struct pace *pace, int64_t now)
{
    bool first = !pace->answered;
    pace->answered = true;
    pace->last_news = now;
    pace->silences = 0;
    if (pace->requests.count) {
        struct pace_request request = pace->requests.at[0];
        VEC_REMOVE(pace->requests, 0);
        pace->in_flight -= request.covers;
        if (!first)
            learn(pace, request, MAX(now - request.at, 1));
    }
    /* The first trip was behind a screenful. One on the emptied link tells delay from slowness. */
    return first && ask(pace, now);
}
