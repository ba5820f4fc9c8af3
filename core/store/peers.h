/* The other processes on this store: who is alive, and telling them about a commit. */
#pragma once

#include "core/base/error.h"
#include "core/loop/loop.h"

/* This process's id. From the first call it holds a lock that proves it alive. */
const char *peers_self(void);
bool peers_alive(const char *id);

/* Waits for the lock called `name`, and holds it until the process ends. */
bool peers_take_turn(const char *name, struct error *err);

/* Opens this process's owner-only socket. `poked` runs after another process commits. */
bool peers_listen(loop_fn *poked, void *context, struct error *err);
/* Never waits for a listener. */
void peers_poke(void);
/* Removes this process's lock and socket. */
void peers_leave(void);
