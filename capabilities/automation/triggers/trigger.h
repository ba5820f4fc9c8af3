/* The C of a row of seeds/triggers.yaml. A new trigger is that row, one of these, and its name. */
#pragma once

#include "capabilities/automation/queue.h"

/* One automation's trigger, in a process of its runtime. */
struct armed {
    struct doc *automation;
    const struct trigger *trigger;
    cJSON *props;  /* may be NULL */
    void *state;   /* the trigger's own */
    char *problem; /* see armed_report */
};

/* All but the name are optional. */
struct trigger {
    const char *name;
    /* What the schema cannot. The message starts with the field. */
    bool (*check)(const cJSON *props, struct error *err);

    /* For one that is told of its events: see automations_tell. */
    bool (*matches)(const cJSON *props, const cJSON *data);
    bool local; /* they belong to the HUD in which they happen */

    /* For one that looks out for them, and calls armed_fire from the loop. */
    void (*arm)(struct armed *armed);
    void (*disarm)(struct armed *armed);

    /* For one that arms with schedule.h: its first time after `after`, on loop_wall's clock. */
    int64_t (*due)(const struct doc *automation, const cJSON *props, int64_t after);
};

/* NULL for one that this version does not know. */
const struct trigger *trigger_find(const char *name);
const struct trigger *trigger_of(const cJSON *body);
/* A `matches` for which each of the props must equal the same member of the data. */
bool trigger_props_fit(const cJSON *props, const cJSON *data);

/* Sets the event's `by` itself. */
void armed_fire(struct armed *armed, struct event event);
/* Says why it cannot see its events, or with NULL that it can again. */
void armed_report(struct armed *armed, const char *problem);
