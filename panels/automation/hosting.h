/* The HUD as a host of automations: it tells of its own events, and obeys directives. */
#pragma once

#include "core/docs/doctype.h"
#include "tui/shell/shell.h"

/* After the first frame, and again on a new store. Until then the rest do nothing. */
void hosting_start(void);
void hosting_poked(void);
void hosting_stop(void);

void hosting_panel_opened(const struct panel_ops *ops);
/* A key that nothing took. True if an automation has it. */
bool hosting_spare_key(int key);
void hosting_message_sent(const char *text);

/* Refuses a key trigger whose key types, or is bound anywhere in the HUD. */
doc_check_fn hosting_check_key;
