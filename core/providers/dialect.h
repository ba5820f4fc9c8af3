/*
 * A dialect is a provider's request and its events, and nothing else. Keys, framing, error bodies,
 * retries, history repair and the checks on a finished reply are shared.
 */
#pragma once

#include "core/providers/exchange.h"
#include "core/providers/reading.h"

struct dialect {
    /* The request's messages have been through history_repair. */
    cJSON *(*body)(const struct endpoint *endpoint, const struct request *request);
    /* Appends what follows the base address in the address of a chat. */
    void (*path)(struct buf *path, const char *model);
    /* Adds the key, which is NULL when there is none, and any other header it needs. */
    void (*headers)(cJSON *headers, const struct endpoint *endpoint, const char *key);
    /* Reads one event of the reply. Events that report an error never get here. */
    void (*event)(struct reading *reading, const cJSON *event);
    /* As endpoint_ignores, with a model that is never NULL. */
    const char *(*ignores)(const char *model, const char *field);

    const char *models_path;
    /* Adds {id, context?, owner?, retiring?} to `models` for each one. False if it is no list. */
    bool (*models)(const cJSON *list, cJSON *models);

    /* In place of a server: appends the response to `body`, which is NULL for the model list. */
    void (*answer)(const char *body, struct buf *response);
};

extern const struct dialect completions_dialect, echo_dialect;
