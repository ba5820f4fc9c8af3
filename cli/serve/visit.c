#include "cli/serve/visit.h"

void visit_set_header(struct visit *visit, const char *name, const char *value)
{
}

void visit_reply(struct visit *visit, int status, const char *type, const char *bytes,
                 size_t length)
{
}

void visit_json(struct visit *visit, int status, const cJSON *body)
{
}

void visit_fail(struct visit *visit, int status, const char *format, ...)
{
}

void visit_absent(struct visit *visit)
{
}

void visit_defer(struct visit *visit, loop_fn *left, void *state)
{
}

void visit_stream(struct visit *visit, loop_fn *room)
{
}

bool visit_has_room(const struct visit *visit)
{
    return 0;
}

void visit_event(struct visit *visit, const char *id, const char *name, const char *data)
{
}

void visit_end(struct visit *visit)
{
}
