#include <time.h>

#include "capabilities/adapters/adapters.h"
#include "capabilities/call.h"

static void add_time(cJSON *result, const char *key, const char *text, size_t length)
{
    json_set_text(result, key, length ? text : "");
}

static bool time_now(struct call *call, struct error *err)
{
    time_t now = (time_t)(loop_wall() / 1000);
    struct tm utc, local;
    tzset();
    if (!gmtime_r(&now, &utc) || !localtime_r(&now, &local))
        return fail(err, "the system clock cannot be read");
    char text[64];
    add_time(call->result, "utc", text, strftime(text, sizeof text, "%FT%TZ", &utc));
    add_time(call->result, "local", text, strftime(text, sizeof text, "%FT%T%z", &local));
    add_time(call->result, "weekday", text, strftime(text, sizeof text, "%A", &local));
    add_time(call->result, "zone", text, strftime(text, sizeof text, "%Z", &local));
    json_set_number(call->result, "unix", (double)now);
    return true;
}

static void waited(void *context)
{
    struct call *call = context;
    call_say(call, "Waited %g s.", json_number(call->arguments, "seconds", 0));
    call_finish(call, NULL);
}

static bool time_wait(struct call *call, struct error *err)
{
    call_defer(call, NULL, NULL);
    timer_start(&call->timer, (int64_t)(json_number(call->arguments, "seconds", 0) * 1000), waited,
                call);
    return true;
}

const struct toolset time_tools = {
    "seeds/tools/time",
    (const struct executor[]){{"time.now", time_now}, {"time.wait", time_wait}, {0}},
};
