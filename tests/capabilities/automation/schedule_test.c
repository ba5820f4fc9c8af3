#include "capabilities/automation/triggers/schedule.h"

#include "capabilities/automation/automations.h"

#include "tests/core/docs/scratch.h"

#define HOUR INT64_C(3600000)

static struct doc *armed_with(const char *trigger)
{
    AUTO_FREE char *body = xformat("{'trigger': %s}", trigger);
    struct doc *automation = scratch_saved(automation_type, "a", body);
    automations_start(RUNTIME_SERVER);
    return automation;
}

static size_t fired_by(int64_t now)
{
    while (schedule_reach(now) <= now)
        continue;
    return firings_waiting(NULL).count;
}

Test(schedule, an_interval_fires_once_for_a_jump_forward_and_goes_on_after_one_back)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    armed_with("{'type': 'interval', 'props': {'every': '1h'}}");
    int64_t now = loop_wall();
    cr_assert_eq(fired_by(now + HOUR / 2), 0);
    cr_assert_eq(fired_by(now + 9 * HOUR), 1);
    cr_assert_eq(fired_by(now + 9 * HOUR), 1);
    cr_assert_eq(fired_by(now - HOUR / 2), 1);
    cr_assert_eq(fired_by(now), 2);
    cr_assert_eq(fired_by(now + HOUR), 3);
    automations_stop();
}

Test(schedule, a_set_time_does_not_fire_again_when_the_clock_is_set_back)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    setenv("TZ", "UTC0", 1);
    armed_with("{'type': 'cron', 'props': {'schedule': '@yearly'}}");
    int64_t due = schedule_reach(loop_wall());
    cr_assert_eq(fired_by(due), 1);
    cr_assert_eq(fired_by(due - HOUR), 1);
    cr_assert_eq(fired_by(due), 1);
    cr_assert_eq(fired_by(due + HOUR * 24 * 366), 2);
    automations_stop();
}

Test(schedule, saves_and_rearming_keep_it_unless_its_trigger_changes)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *automation = armed_with("{'type': 'interval', 'props': {'every': '1h 30m'}}");
    int64_t now = loop_wall(), due = schedule_reach(now);
    scratch_set(automation, "name", "'renamed'", BY_OPERATOR);
    scratch_save(automation);
    cr_assert_eq(automations_rearm(), 1);
    cr_assert_eq(schedule_reach(now), due);
    scratch_set(automation, "trigger", "{'type': 'interval', 'props': {'every': 7200}}",
                BY_OPERATOR);
    scratch_save(automation);
    automations_poked();
    cr_assert_eq(schedule_reach(now), due + HOUR / 2);
    automations_stop();
}
