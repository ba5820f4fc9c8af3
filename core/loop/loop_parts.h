/* What loop_run asks of descriptors.c and timers.c. */
#pragma once

#include "core/loop/loop.h"

/* Waits this long at most, or with -1 for ever, and calls the watches that are ready. */
void descriptors_serve(int timeout_ms);
void descriptors_forget(void);

/* How long until the next is due, or -1. */
int timers_wait_ms(void);
void timers_fire(void);
void timers_forget(void);
