/* Shared by the tests of projects, `levi run` and resuming. */
#pragma once

#include "tests/cli/asking.h"

/* Saves the project "app", in ~/app. `fields` is flow YAML. Its commands run unconfined. */
void add_project(struct sandbox *box, const char *fields);
