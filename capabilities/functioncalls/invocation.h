/* A call of an http, integration or command functioncall, as those kinds see it. */
#pragma once

#include "capabilities/call.h"
#include "core/tools/template.h"

struct invocation {
    const char *kind;
    const cJSON *config, *parameters; /* borrowed from the call's tool */
    cJSON *values;                    /* the arguments, over their defaults */
    int64_t limit_ms;
    size_t max_bytes;
    enum template_syntax syntax; /* of the config */
};

struct invocation invocation_of(const struct call *call);
void invocation_free(struct invocation *invocation);
#define AUTO_INVOCATION __attribute__((cleanup(invocation_free)))

/* Each kind's half of an executor. */
bool http_kind_weigh(struct call *call, struct error *err);
bool http_kind_run(struct call *call, struct error *err);
bool command_kind_weigh(struct call *call, struct error *err);
bool command_kind_run(struct call *call, struct error *err);
