/* Answering holds without the HUD. */
#pragma once

#include "capabilities/caller.h"
#include "cli/command.h"

/* Works out who answers holds. If that is the person at the terminal, arranges to ask them. */
enum consent consent_for(const struct arguments *arguments);
