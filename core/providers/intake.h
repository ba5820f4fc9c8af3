/* Feeding a response to its reading, which for a very large event is work for the worker. */
#pragma once

#include "core/loop/loop.h"
#include "core/providers/reading.h"

struct intake;

/*
 * `fed` runs when the reading has caught up, perhaps from inside the calls below, and `over` says
 * that reading_end has been called. It may free the intake. In between, look only at the reply.
 */
struct intake *intake_new(const struct dialect *dialect, struct message *reply,
                          void (*fed)(void *context, bool over), void *context) ALLOCATES;
struct reading *intake_reading(struct intake *intake);
/* Gives the reading a copy of the request's binding, unless that is empty. */
void intake_bind(struct intake *intake, const char *binding);
void intake_feed(struct intake *intake, const char *bytes, size_t length);
/* As reading_end. */
void intake_end(struct intake *intake, const struct problem *cause);
/* Accepts NULL. */
void intake_free(struct intake *intake);
