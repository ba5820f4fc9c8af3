/* What the Watches tab and the monitor both show. */
#pragma once

#include "core/base/json.h"
#include "tui/canvas/styled.h"

/* watches_report, for a draw; a change to it brings another draw. Valid until the next call. */
const cJSON *figures_now(void);
/* Grows whenever that has been read afresh. */
unsigned long figures_version(void);

/* How a watch's colour is shown, with a sign that tells it without colour. */
struct colour_look {
    const char *colour, *sign;
    enum style style;
};
/* For a row of the report's watches. NULL is unknown. */
const struct colour_look *figures_look(const cJSON *watch);
