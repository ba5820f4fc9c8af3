/* A server whose app, shop, calls tools over MCP: what the tests of holds and hosting share. */
#pragma once

#include "tests/support/served.h"

#define KIT "/mcp/hosted/kit"
/* As mcp:client (for app:shop), it writes its argument to the file "deeds", after a yes. */
#define DEED "deed"

/* Publishes the toolbank kit, with time.now, time.wait and the deed, and grants all three. */
struct served *kit_serve(struct sandbox *box, const char *const *options) ALLOCATES;
/* Saves the deed again, with these members in place of its consequence. */
void kit_change_deed(struct sandbox *box, const char *members);

/* Sends a request of the modern era. `params` are members of JSON, or "". */
struct answer *kit_send(struct served *served, const char *method, const char *name,
                        const char *params);
#define kit_ask(...) answer_wait(kit_send(__VA_ARGS__))
/* Calls the deed, and waits until that is offered as the hold with this id. */
struct answer *kit_hold(struct served *served, int id, const char *what);
/* Waits for the end, and gives the last message, whether or not it was streamed. */
const cJSON *kit_message(struct answer *answer);
/* The text of a call's result, or of the error. */
const char *kit_text(struct answer *answer);
