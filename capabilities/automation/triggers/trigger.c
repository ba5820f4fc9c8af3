#include "capabilities/automation/triggers/trigger.h"

#include <strings.h>

#include "core/base/rows.h"
#include "core/base/text.h"

bool trigger_props_fit(const cJSON *props, const cJSON *data)
{
    JSON_EACH (prop, props)
        if (!json_equal(prop, json_get(data, prop->string)))
            return false;
    return true;
}

/* The HUD's names are in lower case, but for a shifted letter. People write "F9" too. */
static bool names_fit(const cJSON *props, const cJSON *data)
{
    const cJSON *prop = json_first(props);
    const char *name = prop ? json_text(data, prop->string) : NULL;
    if (!name || strcasecmp(name, prop->valuestring) != 0)
        return false;
    const char *plus = strrchr(name, '+');
    bool letter = plus && strlen(plus) == 2 && !text_starts(name, "ctrl+");
    return !letter || plus[1] == prop->valuestring[plus + 1 - name];
}

const struct trigger webhook_trigger = {"webhook"}; /* its route fires it by name */
const struct trigger watch_trigger = {"watch", .matches = trigger_props_fit};
const struct trigger marker_trigger = {"marker", .matches = trigger_props_fit};
const struct trigger panel_trigger = {"panel", .matches = names_fit, .local = true};
const struct trigger key_trigger = {"key", .matches = names_fit, .local = true};

#define TRIGGERS(ROW)                                                                              \
    ROW(interval_trigger)                                                                          \
    ROW(cron_trigger)                                                                              \
    ROW(file_trigger)                                                                              \
    ROW(webhook_trigger)                                                                           \
    ROW(run_trigger)                                                                               \
    ROW(watch_trigger)                                                                             \
    ROW(marker_trigger)                                                                            \
    ROW(panel_trigger)                                                                             \
    ROW(key_trigger)                                                                               \
    ROW(phrase_trigger)
ROWS(struct trigger, triggers, TRIGGERS);

const struct trigger *trigger_find(const char *name)
{
    for (size_t i = 0; triggers[i]; i++)
        if (text_same(triggers[i]->name, name))
            return triggers[i];
    return NULL;
}

const struct trigger *trigger_of(const cJSON *body)
{
    return trigger_find(automation_trigger(body));
}
