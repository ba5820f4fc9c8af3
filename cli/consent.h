/* Answering holds on the command line. */
#pragma once

#include "capabilities/caller.h"
#include "cli/command.h"

/* Sets the caller's terms from --yes and --allow alone. */
void consent_by_options(struct caller *caller, const struct arguments *arguments);
/* The same; but without --yes, and on a terminal, its holds are asked there. */
void consent_for(struct caller *caller, const struct arguments *arguments);
