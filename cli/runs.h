/* What `levi runs` prints. */
#pragma once

#include "cli/command.h"
#include "core/runs/runs.h"

void runs_print_list(const struct runs_page *page, bool json);
/* With --live, goes on until the run ends. */
enum status runs_print_one(int64_t id, const struct arguments *arguments);
void runs_print_spend(const struct arguments *arguments);
