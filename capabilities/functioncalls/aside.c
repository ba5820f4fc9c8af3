#include "capabilities/functioncalls/aside.h"

#include "core/loop/worker.h"

static void perform(void *context)
{
    struct aside *aside = context;
    aside->worked = aside->work(aside, &aside->failure);
    /* Freeing and printing grow with the input too. */
    cJSON_Delete(aside->arguments);
    AUTO_FREE char *printed = json_print(aside->result);
    cJSON_Delete(aside->result);
    aside->result = cJSON_CreateRaw(printed);
}

static void abandon(void *context)
{
    struct aside *aside = context;
    aside->cancelled = true;
}

static void performed(void *context)
{
    AUTO_FREE struct aside *aside = context;
    buf_free(&aside->bytes);
    if (aside->cancelled) {
        cJSON_Delete(aside->result);
        return;
    }
    cJSON_Delete(aside->call->result);
    aside->call->result = aside->result;
    call_finish(aside->call, aside->worked ? NULL : aside->failure.text);
}

static struct aside *prepare(struct call *call, aside_fn *work, cJSON *arguments)
{
    struct aside *aside = xmalloc(sizeof *aside);
    *aside = (struct aside){arguments, json_copy(call->result), .call = call, .work = work};
    call_defer(call, abandon, aside);
    return aside;
}

bool aside_run(struct call *call, aside_fn *work, const struct buf *bytes)
{
    struct aside *aside = prepare(call, work, json_copy(call->arguments));
    if (bytes)
        buf_add(&aside->bytes, buf_text(bytes), bytes->length);
    worker_run(perform, performed, aside);
    return true;
}

void aside_run_on(struct call *call, aside_fn *work, cJSON *input)
{
    worker_run(perform, performed, prepare(call, work, input));
}
