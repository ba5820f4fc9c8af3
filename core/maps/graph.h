/* A map's rules and links as a graph. It borrows from the body, so it lasts no longer. */
#pragma once

#include "core/base/index.h"
#include "core/base/json.h"

enum rule_kind { RULE_NEVER, RULE_MUST, RULE_PREFER, RULE_CONTEXT, RULE_KINDS };
enum link_kind { LINK_BEFORE, LINK_REQUIRES, LINK_OVERRIDES, LINK_KINDS };

extern const char *const rule_kind_names[RULE_KINDS];
/* The same in capitals, as the model and the cards show them. */
extern const char *const rule_kind_labels[RULE_KINDS];
extern const char *const link_kind_names[LINK_KINDS];
/* The same as seen from the other end, such as "required by". */
extern const char *const link_kind_reverses[LINK_KINDS];

struct graph_link {
    enum link_kind kind;
    size_t from, to;
    size_t first, second; /* the same two in reading order: what is required comes first */
    const cJSON *json;
};

struct rule {
    const cJSON *json;
    const char *id;
    enum rule_kind kind;
    struct {
        size_t *at, count;
    } links; /* those that touch it */
};

struct graph {
    VEC(struct rule) rules;
    VEC(struct graph_link) links; /* without any that name a missing rule */
    struct index by_id;
    size_t *ends; /* holds every rule's `links` */
};

struct graph graph_of(const cJSON *map);
void graph_free(struct graph *graph);
#define AUTO_GRAPH __attribute__((cleanup(graph_free)))

/*
 * The rules' positions in reading order: as listed, except that each is preceded by those that
 * its links put first. The caller frees it. If there is a cycle, returns NULL and spells the
 * cycle out in `cycle`, which may be NULL.
 */
size_t *graph_order(const struct graph *graph, struct buf *cycle);
