/* Asking a model to summarise old turns, and cutting them off once it has. */
#pragma once

#include "core/chat/cut.h"
#include "core/chat/turn.h"

/* `failure` is NULL when the cut has been made. */
typedef void summary_fn(void *context, const char *failure);

/*
 * Takes the conversation, view, model and `may_move` from `setup`. The turn is an errand with a run
 * of its own; cancelling it also calls `done`.
 */
struct turn *summary_start(const struct turn_setup *setup, struct cut_plan plan, summary_fn *done,
                           void *context) ALLOCATES;
