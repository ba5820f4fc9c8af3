/* How a run looks in a table, whose columns give way as it narrows. */
#pragma once

#include "panels/runs/listing.h"

/* Draws the headings and the rows in view. */
struct scroll columns_draw(struct runs_listing *listing, struct canvas canvas, bool focused);

/* A sign and a word, such as "✓ done". */
void columns_put_status(struct styled *out, const struct run_row *row);
/* Such as "$0.0042"; "$0.12+" if part of it is unknown; or "unknown". */
void columns_put_cost(struct styled *out, struct usage usage);
/* Has the HUD drawn again in a second, for a duration that is counting up. */
void columns_tick(void);
