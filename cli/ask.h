/* One job, streamed to standard output: `levi ask`, `levi run` and `levi runs --resume`. */
#pragma once

#include "cli/command.h"

/* The words and standard input are the message. The rest is as in struct job_setup. */
enum status ask_in(const struct arguments *arguments, struct doc *project, struct doc *persona,
                   int64_t conversation);
enum status ask_resume(const struct arguments *arguments, int64_t run);
