/* The HUD's side of `levi mcp --live`: outside agents that join over its socket. */
#pragma once

/* Lets them join from now on. Opens nothing of its own. */
void live_welcome(void);
/* Cancels their calls, and closes their connections. */
void live_dismiss(void);
