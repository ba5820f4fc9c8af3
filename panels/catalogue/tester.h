/* Testing a tool in place: its arguments in a form, and one call through the gate as the operator.
 */
#pragma once

#include "tui/shell/panel.h"

/* Its `open` argument is the tool's name. */
extern const struct panel_ops tester_panel;

/* After the holds changed, and the interlock has followed. */
void tester_follow_holds(void);
/* Cancels its call. False when there is none. */
bool tester_cancel(void);
