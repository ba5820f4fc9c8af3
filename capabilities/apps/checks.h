/* What a save must know about apps: names that would clash, and grants that would surprise. */
#pragma once

/* Registers the checks and the warnings. Reads nothing. */
void app_checks_connect(void);
