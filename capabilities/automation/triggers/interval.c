#include "capabilities/automation/triggers/schedule.h"
#include "core/base/text.h"
#include "core/store/db.h"

#define DAY_MS 864e5
#define SHORTEST_MS 100.0
#define LONGEST_MS (366 * DAY_MS)

static const struct {
    const char *name;
    double ms;
} units[] = {{"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"h", 36e5}, {"d", DAY_MS}, {"w", 7 * DAY_MS}};

/* 0 for what is no length of time. */
static double every_ms(const cJSON *props)
{
    const char *at = json_text(props, "every");
    if (!at)
        return json_number(props, "every", 0) * 1000;
    double total = 0;
    while (*at) {
        size_t digits = strspn(at, "0123456789."), unit = 0;
        AUTO_JSON cJSON *number = json_parse_bytes(at, digits, NULL);
        if (!cJSON_IsNumber(number))
            return 0;
        at += digits;
        if (!*at)
            return total > 0 ? 0 : number->valuedouble * 1000;
        while (!text_starts(at, units[unit].name))
            if (++unit == COUNT(units))
                return 0;
        total += number->valuedouble * units[unit].ms;
        at += strlen(units[unit].name);
        at += strspn(at, " ");
    }
    return total;
}

static bool check(const cJSON *props, struct error *err)
{
    double every = every_ms(props);
    return (every >= SHORTEST_MS && every <= LONGEST_MS) ||
           fail(err, "trigger.props.every: give a time from 100ms to 366d, such as 30s, 5m or "
                     "1h30m, or a number of seconds");
}

/* Counting from the first save, every process agrees on the times, and no restart puts them off. */
static int64_t due(const struct doc *automation, const cJSON *props, int64_t after)
{
    int64_t every = (int64_t)CLAMP(every_ms(props), SHORTEST_MS, LONGEST_MS);
    int64_t first =
        db_run("SELECT time FROM revisions WHERE document = ? ORDER BY revision LIMIT 1",
               DB_TEXT(automation->id));
    return after + every - ((after - first) % every + every) % every;
}

static void arm(struct armed *armed)
{
    schedule_arm(armed, true);
}

const struct trigger interval_trigger = {"interval", check, .arm = arm, .disarm = schedule_disarm,
                                         .due = due};
