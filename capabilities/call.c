/* The gate ends a call, and holds it; the rest of call.h is here. */
#include "capabilities/call.h"

#include "core/providers/secrets.h"

bool call_is_long(const struct call *call)
{
    enum { LONG_BYTES = 256 << 10 };
    return strnlen(call->argument_text, LONG_BYTES) == LONG_BYTES;
}

bool call_say(struct call *call, const char *format, ...)
{
    AUTO_BUF struct buf message = {0};
    if (json_text(call->result, "message"))
        buf_format(&message, "%s ", json_text(call->result, "message"));
    BUF_ARGUMENTS(&message, format);
    json_set_text(call->result, "message", message.data);
    return true;
}

void call_defer(struct call *call, loop_fn *release_state, void *state)
{
    call->deferred = true;
    call->release = release_state;
    call->state = state;
}

void call_progress(struct call *call, const char *format, ...)
{
    struct buf text = {0};
    BUF_ARGUMENTS(&text, format);
    secrets_scrub(&text);
    free(call->progress);
    call->progress = buf_take(&text);
    if (call->caller->progressed)
        call->caller->progressed(call);
}

void hold_free(struct hold *hold)
{
    buf_free(&hold->summary);
    buf_free(&hold->diff);
    buf_free(&hold->authority);
    buf_free(&hold->detail);
    *hold = (struct hold){0};
}
