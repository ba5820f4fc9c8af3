/* Shared by the tests of `levi ask`. */
#pragma once

#include "tests/support/hud.h"

#define EVENT_STREAM "Content-Type: text/event-stream\r\n"

/* Save the persona "p", and the provider "v" on the sandbox's mock. `fields` is flow YAML. */
void add_persona(struct sandbox *box, const char *fields);
void add_provider(struct sandbox *box, const char *fields);

/* The roles of a request's messages after the system's, with spaces between them. */
const char *roles_sent(struct sandbox *box, const struct mock_request *request);
/* Kills the program outright, and waits for it. */
void crash(struct program *program);
