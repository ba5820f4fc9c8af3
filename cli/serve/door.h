/* The way in: checks each request's Host, Origin, key and body, and hands it to its route. */
#pragma once

#include "core/loop/loop.h"
#include "core/net/url.h"

/*
 * Sets the address's port, if it was 0. `public_name` is a proxy's host name, or NULL. `replaced`
 * runs before a request that finds another store in the place of ours.
 */
bool door_open(struct url *address, const char *public_name, loop_fn *replaced, struct error *err);
/* Ends the visits whose keys no longer stand. */
void door_review(void);
/* Ends every visit, and tells the clients why where it still can. */
void door_clear(const char *reason);
void door_close(void);
