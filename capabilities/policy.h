/* Who may call what. The offer, the gate and the capabilities view all ask here. */
#pragma once

#include "capabilities/caller.h"
#include "capabilities/tool.h"
#include "core/docs/refs.h"

/* A caller's authority at one moment. Valid until a document changes. */
struct policy {
    const struct caller *caller;
    const cJSON *persona;
    cJSON *pages; /* as from scopes_live; empty for a caller that sees none */
    struct users maps;
};

struct policy policy_of(const struct caller *caller);
void policy_free(struct policy *policy);
#define AUTO_POLICY __attribute__((cleanup(policy_free)))

/* Whether the tool is live and allowed. If not, the message says why and what to do. */
bool policy_allows(const struct policy *policy, const struct tool *tool, struct error *err);
size_t policy_count(const struct policy *policy);
/* The persona's toolbank that has the tool, or NULL. */
const char *policy_toolbank(const struct policy *policy, const struct tool *tool);

/* Only the narrowing: whether the persona's policy and its maps would let the tool through. */
bool policy_keeps(const struct policy *policy, const struct tool *tool, struct error *err);
/* The same for one map's policy and blocks. */
bool policy_map_keeps(struct doc *map, struct view view, const struct tool *tool,
                      struct error *err);
