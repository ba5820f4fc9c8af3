/* Pieces that more than one dialect is made of. */
#pragma once

#include "core/providers/dialect.h"

/* Appends {key: value} to the list, and returns it. */
cJSON *wire_add(cJSON *list, const char *key, const char *value);
void wire_bearer(cJSON *headers, const struct endpoint *endpoint, const char *key);

/* A dialect's names for the sampling fields. */
struct sampling_names {
    const char *top_p, *max_tokens;
};
/* Copies the fields that are set and that the model takes. */
void wire_sampling(cJSON *to, const struct endpoint *endpoint, const struct request *request,
                   struct sampling_names names);
/* Gives `to` the tool's name, its description and, under `schema_key`, its parameters. */
cJSON *wire_tool(cJSON *to, const cJSON *tool, const char *schema_key);
/* The tools, in the shape that Chat Completions and Ollama share. */
void wire_functions(cJSON *body, const cJSON *tools);

cJSON *wire_arguments(const struct part *call) ALLOCATES;
char *wire_data_url(const struct part *image) ALLOCATES;
/* An estimate of the request's input that errs on the high side. */
long wire_tokens(const struct request *request);

/* Takes a count from a usage report, when the report has it. */
void wire_count(long *count, const cJSON *report, const char *key);
/* Takes the cost from a usage report, when the report has it. */
void wire_cost(struct usage *usage, const cJSON *report);
/* Records a model's limit, unless it is not above zero. */
void wire_limit(cJSON *model, const char *fact, long tokens);
