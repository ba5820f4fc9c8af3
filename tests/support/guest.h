/*
 * An MCP client of the real `levi mcp`.
 *
 *     AUTO_GUEST struct guest *guest = guest_join(box, MODERN, "clock");
 *     expect_contains(guest_call(guest, "time_now", "{}"), "utc");
 *
 * Everything that these functions return lasts until the guest is freed.
 */
#pragma once

#include "tests/support/sandbox.h"

enum era { LEGACY, MODERN, ERAS };

struct guest {
    struct program *program;

    /* The rest is for guest.c. */
    enum era era;
    int input, last_id;
    cJSON *heard;
    size_t parsed;
};

/* `words` is the rest of a shell line, after `levi mcp`. Sends nothing. */
struct guest *guest_start(struct sandbox *box, enum era era, const char *words) ALLOCATES;
/* The same, then opens as its era does, and asks to hear of changes to every list. */
#define guest_join(...) HERE(guest_join(__VA_ARGS__))
struct guest *(guest_join)(struct sandbox *box, enum era era, const char *words)ALLOCATES;
/* Ends its input. */
void guest_leave(struct guest *guest);
/* Leaves, and waits for the program's end. */
void guest_free(struct guest **slot);
#define AUTO_GUEST __attribute__((cleanup(guest_free)))

/* Sends a line as it is. */
void guest_say(struct guest *guest, const char *line);
/* These send a request and give its id. JSON is given as text. */
int guest_send(struct guest *guest, const char *method, const char *params);
int guest_send_call(struct guest *guest, const char *tool, const char *arguments);
void guest_cancel(struct guest *guest, int id);

/* Every message so far. A line that is not one fails the test. */
const cJSON *guest_heard(struct guest *guest);
/* The response, or NULL while there is none. */
const cJSON *guest_peek(struct guest *guest, int id);

/* These wait. */
const cJSON *guest_response(struct guest *guest, int id);
/* An error fails the test. */
const cJSON *guest_result(struct guest *guest, int id);
/* The text of a call's result, in which isError must agree with "Not done:" or "Failed:". */
const char *guest_answer(struct guest *guest, int id);
/* The params of a notification, counted from 1 among those of its method. */
const cJSON *guest_notified(struct guest *guest, const char *method, int number);
/* Gives the whole error. */
const cJSON *guest_expect_error(struct guest *guest, int id, int code, const char *part);
#define guest_response(...) HERE(guest_response(__VA_ARGS__))
#define guest_result(...) HERE(guest_result(__VA_ARGS__))
#define guest_answer(...) HERE(guest_answer(__VA_ARGS__))
#define guest_notified(...) HERE(guest_notified(__VA_ARGS__))
#define expect_rpc_error(...) HERE(guest_expect_error(__VA_ARGS__))

#define guest_ask(guest, ...) guest_result(guest, guest_send(guest, __VA_ARGS__))
#define guest_call(guest, ...) guest_answer(guest, guest_send_call(guest, __VA_ARGS__))
/* The names on the first page of "tools", "prompts" or "resources", with spaces between. */
const char *guest_names(struct guest *guest, const char *list);

/* Waits until this many processes can be reached, which is a moment after each starts. */
void expect_sockets(struct sandbox *box, size_t count);
