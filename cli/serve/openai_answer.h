/* One answer to /v1/chat/completions: a job, and its text as a whole or as a stream of chunks. */
#pragma once

#include "capabilities/tools.h"
#include "cli/serve/visit.h"

/* The same for a persona that does not exist and for one that was not granted. */
#define OPENAI_NO_MODEL                                                                            \
    "there is no such model; /v1/models lists the personas that this app may use"

/* Answers the visit, now or later, on the terms of its body. Takes the messages and the tools. */
void openai_answer(struct visit *visit, struct doc *persona, struct messages messages,
                   struct tools tools);
