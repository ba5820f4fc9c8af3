#include "core/automation/cron.h"

#include "capabilities/automation/triggers/schedule.h"

static bool read_props(const cJSON *props, struct cron *cron, struct error *err)
{
    return cron_parse(json_text_or(props, "schedule", ""), cron, err) ||
           fail_in(err, "trigger.props.schedule");
}

static bool check(const cJSON *props, struct error *err)
{
    return read_props(props, &(struct cron){0}, err);
}

static int64_t due(const struct doc *automation, const cJSON *props, int64_t after)
{
    struct cron cron;
    return read_props(props, &cron, NULL) ? cron_next(&cron, after / 1000) * 1000 : INT64_MAX;
}

static void arm(struct armed *armed)
{
    struct cron cron;
    schedule_arm(armed, read_props(armed->props, &cron, NULL) && cron_is_hourly(&cron));
}

const struct trigger cron_trigger = {"cron", check, .arm = arm, .disarm = schedule_disarm,
                                     .due = due};
