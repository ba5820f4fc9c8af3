/* What the HUD does when `levi restore` has replaced the store under it. */
#pragma once

/* Stops what is running, and shows what the store now holds. Drafts and unsent text stay. */
void restored_follow(void);
