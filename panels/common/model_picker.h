/* Choosing a model: a fuzzy list from the server, with context and price, that takes any id. */
#pragma once

#include "core/providers/endpoint.h"

/* Everything is copied. Only `title` and `done` are required. */
struct model_picker {
    const char *title;
    const struct endpoint *endpoint; /* the server to ask; without one an id can only be typed */
    const cJSON *provider;           /* its document, where that is not the saved one */
    const char *current;             /* the id that the cursor starts on */
    const char *note;                /* under the list; without an endpoint, why there is none */
    const char *none;                /* the label of a first row that chooses no model */
    const char *retreat;             /* the same, for a row that appears if the server fails */
    /* Called once. `id` is NULL when cancelled, and "" for either of the two rows above. */
    void (*done)(void *context, const char *id);
    void *context;
};

/* Shows the stored list at once, and asks the server for a fresh one, which it stores. */
void model_picker_open(const struct model_picker *request);
