/*
 * `levi mcp --live`: outside agents that join a HUD over its socket.
 *
 * The joiner sends one line, {toolbanks, persona}. The HUD answers with one, {pid, folder,
 * terminal, started}, which has an `error` if it refuses. All that follows is MCP.
 */
#pragma once

#include "core/base/json.h"

/* Lets them join this HUD from now on. Opens nothing of its own. */
void live_welcome(void);
/* Cancels their calls, and closes their connections. */
void live_dismiss(void);
/* How many have joined. A notice comes with each change. */
size_t live_guests(void);

/*
 * Joins the HUD that was started in this folder, or else the latest, and says which in a notice.
 * Gives the socket, or -1.
 */
int live_join(const cJSON *choice, struct error *err);
/* Passes messages between a client and that socket until either leaves. Takes all three. */
bool live_relay(int in, int out, int hud, struct error *err);

/* For both sides: sends an opening line, which a new socket always has room for. */
bool live_say(int fd, const cJSON *line);
/* Reads more of one. True once there is no more to wait for, with *line NULL if it never came. */
bool live_hear(int fd, struct buf *so_far, cJSON **line);
