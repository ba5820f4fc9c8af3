/* Asking servers which models they have. Callbacks come from the loop, exactly once. */
#pragma once

#include "core/providers/endpoint.h"

struct lookup;

/*
 * On success `endpoint` is the server that answered and `models` is its list, in its own order
 * with chat models first; both are borrowed. On failure both are NULL.
 *
 * Each model has an `id`, and whichever of these the server gives: `context` and `output` in
 * tokens; `tools` and `sampling` as booleans; and `price`, an object of `input`, `output`,
 * `cache_read` and `cache_write` in dollars for a million tokens.
 */
typedef void lookup_fn(void *context, const struct endpoint *endpoint, const cJSON *models,
                       const struct error *failure);

struct lookup *models_list(const struct endpoint *endpoint, lookup_fn *done, void *context);
/* Looks for Ollama and then llama.cpp on this machine; only at OLLAMA_HOST when that is set. */
struct lookup *models_find_local(lookup_fn *done, void *context);
/* Ends a lookup that has not called back. */
void models_cancel(struct lookup *lookup);
