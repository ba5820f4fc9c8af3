/* The other processes on this store: who is alive, and telling them about a commit. */
#pragma once

#include "core/base/error.h"
#include "core/loop/loop.h"

/* This process's id. From the first call it holds a lock that proves it alive. */
const char *peers_self(void);
/* The same id, without the proof: for comparing, and never for storing. */
const char *peers_name(void);
bool peers_alive(const char *id);
/* A host that uses this store without our seeing its locks, or NULL. Writing would corrupt it. */
const char *peers_out_of_reach(void);

/* Waits for the lock called `name`, and holds it until the process ends. */
bool peers_take_turn(const char *name, struct error *err);

/*
 * Opens this process's owner-only socket. `poked` runs after another process commits; and every
 * two seconds, if the folder is shared with other hosts or holds no socket.
 */
void peers_listen(loop_fn *poked, void *context);
/* Whether this is such a process, and so a long-lived one that others wait on. */
bool peers_listening(void);
/* In the first moments, while the socket is not yet open, runs `poked` now. */
void peers_catch_up(void);
/* Has `poked` run soon, if this process listens. */
void peers_poke_self(void);
/* Never waits for a listener. */
void peers_poke(void);

/*
 * Asks for the pokes of peers_poke_followers too, which are frequent. `heard` runs after any poke,
 * beside `poked`. NULL stops that.
 */
void peers_follow(void (*heard)(void));
void peers_poke_followers(void);
/* While following, counts it as a poke when that process ends, however it does. */
void peers_await_end(const char *id);

/* Hands over each connection that this user makes to our socket, pokes too. NULL stops that. */
void peers_receive_with(void (*arrived)(int fd));
/* Hands over a non-blocking connection to each of this user's other processes that listens. */
void peers_connect_each(void (*connected)(void *context, int fd), void *context);

/* Removes this process's lock and socket. */
void peers_leave(void);
