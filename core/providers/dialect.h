/*
 * A dialect is a provider's request and its events, and nothing else. Keys, framing, error bodies,
 * retries, history repair and the checks on a finished reply are shared.
 */
#pragma once

#include "core/providers/exchange.h"
#include "core/providers/reading.h"

struct dialect {
    /* The request has a model and a system text, and its messages have been repaired. */
    cJSON *(*body)(const struct endpoint *endpoint, const struct request *request);
    /* What follows the base address in the address of a chat. {model} stands for the model. */
    const char *path;
    /* Adds the key, which is NULL when there is none, and any other header it needs. */
    void (*headers)(cJSON *headers, const struct endpoint *endpoint, const char *key);
    /* Reads one event of the reply. Events that report an error never get here. */
    void (*event)(struct reading *reading, const cJSON *event);
    /*
     * Optional, after a reading that paused or was refused as too long. `body` is what was sent.
     * True when it has been changed into the request that should follow.
     */
    bool (*follow)(cJSON *body, const struct request *request, const struct reading *reading);
    /* Optional. Why this server takes no temperature or top_p for any model, or NULL. */
    const char *(*fixed_sampling)(const struct endpoint *endpoint);

    bool ends_with_done;  /* `data: [DONE]` is a proper end */
    bool binds_thinking;  /* signed thinking is good only after the very prefix that led to it */
    bool user_at_ends;    /* a history may neither start nor end with the model's turn */
    bool takes_any_calls; /* a history may have calls when no tools are offered */

    const char *models_path;
    /* Adds each one as models.h describes, with any `owner` and `retiring`. False if no list. */
    bool (*models)(const cJSON *list, cJSON *models);
    /* Optional. What to put after `models_path` for the next page; NULL after the last. */
    char *(*next_page)(const cJSON *list);

    /* In place of a server: appends the response to `body`, which is NULL for the model list. */
    void (*answer)(const char *body, struct buf *response);
};

extern const struct dialect anthropic_dialect, completions_dialect, echo_dialect, gemini_dialect,
    ollama_dialect, responses_dialect;
