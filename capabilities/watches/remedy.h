/* A watch's standing remedy: its planner is offered the levers for its metric. */
#pragma once

#include "capabilities/watches/watches.h"

/* The watch has turned red, or was found so at the start. Does nothing without a planner. */
void remedy_begin(struct doc *watch);
/* Cancels the turn of a planner whose watch is stopped, deleted or has another now. */
void remedies_review(void);
/* Cancels every planner's turn, and every wait for a lever to settle. */
void remedies_stop(void);
