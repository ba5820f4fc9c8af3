#include "capabilities/functioncalls/aside.h"

#include "core/loop/worker.h"

static void perform(void *context)
{
    struct aside *aside = context;
    aside->worked = aside->work(aside, &aside->failure);
}

static void abandon(void *context)
{
    struct aside *aside = context;
    aside->cancelled = true;
}

static void performed(void *context)
{
    AUTO_FREE struct aside *aside = context;
    cJSON_Delete(aside->arguments);
    buf_free(&aside->bytes);
    if (aside->cancelled) {
        cJSON_Delete(aside->result);
        return;
    }
    cJSON_Delete(aside->call->result);
    aside->call->result = aside->result;
    call_finish(aside->call, aside->worked ? NULL : aside->failure.text);
}

bool aside_run(struct call *call, bool (*work)(struct aside *aside, struct error *err),
               const struct buf *bytes)
{
    struct aside *aside = xmalloc(sizeof *aside);
    *aside = (struct aside){json_copy(call->arguments), json_copy(call->result), .call = call,
                            .work = work};
    if (bytes)
        buf_add(&aside->bytes, buf_text(bytes), bytes->length);
    call_defer(call, abandon, aside);
    worker_run(perform, performed, aside);
    return true;
}
