#include "capabilities/automation/triggers/schedule.h"

#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/timerfd.h>
#endif

/* If nothing tells of jumps, the clock is read this often. A smaller step back is waited out. */
enum { GLANCE_MS = 60 * 1000, WORK_MS = 8 };

struct schedule {
    struct armed *armed;
    bool repeats;
    int64_t from, due; /* `due` is the first time after `from` */
};

static VEC(struct schedule) schedules;
static struct timer alarm_clock;
static int jumps = -1;

static void ring(void *context);

#ifdef __linux__
static void jumped(void *context, int fd, short events)
{
    ring(NULL);
}

/* The loop's clock stops in sleep, and ignores the date. This timer hears of both. */
static void listen_for_jumps(int64_t due)
{
    if (jumps < 0 && (jumps = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC)) >= 0)
        loop_watch(jumps, POLLIN, jumped, NULL);
    /* Setting it also clears what it has heard, once that is read. */
    uint64_t heard;
    while (read(jumps, &heard, sizeof heard) > 0)
        continue;
    struct itimerspec when = {.it_value.tv_sec = (time_t)(due / 1000 + 2)};
    timerfd_settime(jumps, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &when, NULL);
}
#else
static void listen_for_jumps(int64_t due)
{
}
#endif

static void plan(struct schedule *schedule, int64_t from)
{
    const struct armed *armed = schedule->armed;
    schedule->from = from;
    schedule->due = armed->trigger->due(armed->automation, armed->props, from);
}

static void fire(const struct schedule *schedule)
{
    struct tm local;
    char written[sizeof "-2147483648-01-04T09:00:00+0000"];
    localtime_r(&(time_t){(time_t)(schedule->due / 1000)}, &local);
    int hours_end = (int)strftime(written, sizeof written, "%Y-%m-%dT%H:%M:%S%z", &local) - 2;
    AUTO_FREE char *time = xformat("%.*s:%s", hours_end, written, written + hours_end);
    AUTO_FREE char *key = xformat("at %lld", (long long)schedule->due);
    AUTO_JSON cJSON *data = json_object();
    json_set_text(data, "time", time);
    armed_fire(schedule->armed, (struct event){.key = key, .data = data, .paced = true});
}

int64_t schedule_reach(int64_t now)
{
    int64_t next = INT64_MAX, until = loop_now() + WORK_MS;
    VEC_EACH (schedule, schedules) {
        if (schedule->due <= now && loop_now() <= until) {
            fire(schedule);
            plan(schedule, now);
        } else if (now < schedule->from - GLANCE_MS) {
            if (schedule->repeats)
                queue_forget_future(schedule->armed->automation, now);
            plan(schedule, now);
        }
        next = MIN(next, schedule->due);
    }
    return next;
}

static void ring(void *context)
{
    int64_t next = schedule_reach(loop_wall());
    listen_for_jumps(next);
    int64_t wait = MAX(next - loop_wall(), 0);
    timer_start(&alarm_clock, MIN(wait, jumps < 0 ? GLANCE_MS : INT32_MAX), ring, NULL);
}

void schedule_arm(struct armed *armed, bool repeats)
{
    VEC_PUSH(schedules, (struct schedule){armed, repeats});
    plan(&VEC_LAST(schedules), loop_wall());
    timer_start(&alarm_clock, 0, ring, NULL);
}

void schedule_disarm(struct armed *armed)
{
    for (size_t i = 0; i < schedules.count; i++)
        if (schedules.at[i].armed == armed)
            VEC_REMOVE(schedules, i);
    if (schedules.count)
        return;
    VEC_FREE(schedules);
    timer_stop(&alarm_clock);
    if (jumps >= 0) {
        loop_unwatch(jumps);
        close(jumps);
        jumps = -1;
    }
}
