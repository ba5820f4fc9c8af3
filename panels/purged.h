/* What the HUD does when any process has purged a record. */
#pragma once

/* Call it on each poke. Shows and keeps only what the store now has. */
void purged_follow(void);
