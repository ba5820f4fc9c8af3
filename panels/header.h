/* What levi puts in the shell's header. */
#pragma once

#include "tui/canvas/styled.h"

void header_breadcrumb(struct styled *out);
void header_status(struct styled *out);
