#include "capabilities/automation/triggers/trigger.h"

#include <strings.h>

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

static const struct trigger *const triggers[] = {
    &interval_trigger,
    &cron_trigger,
    &file_trigger,
    &(const struct trigger){"webhook"}, /* its route fires it by name */
    &run_trigger,
    &(const struct trigger){"watch", .matches = trigger_props_fit},
    &(const struct trigger){"marker", .matches = trigger_props_fit},
    &(const struct trigger){"panel", .matches = names_fit, .local = true},
    &(const struct trigger){"key", .matches = names_fit, .local = true},
    &phrase_trigger,
};

const struct trigger *trigger_find(const char *name)
{
    for (size_t i = 0; i < COUNT(triggers); i++)
        if (text_same(triggers[i]->name, name))
            return triggers[i];
    return NULL;
}

const struct trigger *trigger_of(const cJSON *body)
{
    return trigger_find(automation_trigger(body));
}
