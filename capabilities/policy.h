/* Who may call what. The offer, the gate and the capabilities view all ask here. */
#pragma once

#include "capabilities/caller.h"
#include "capabilities/tools.h"
#include "core/base/index.h"
#include "core/docs/refs.h"

struct grant {
    const char *name;
    const char *toolbank; /* NULL for one among its functioncalls */
};

/* A caller's authority at one moment. Valid until a document changes. */
struct policy {
    const struct caller *caller;
    const cJSON *persona;
    cJSON *pages; /* as from scopes_live; empty for a caller that sees none */
    struct users maps;
    VEC(struct grant) grants;
    bool reaches_out; /* some grant is not of a built-in */

    /* Private: the names in `grants`, in any policy or block, and in blocks that are on. */
    struct index granted, mentioned, blocked;
    VEC(const char *) patterns; /* those of `mentioned` that have a star */
};

struct policy policy_of(const struct caller *caller);
void policy_free(struct policy *policy);
#define AUTO_POLICY __attribute__((cleanup(policy_free)))

/* The tools worth asking about, which are only the built-ins unless it names others. */
struct tools policy_candidates(const struct policy *policy);
/* Whether the tool is live and allowed. If not, the message says why and what to do. */
bool policy_allows(const struct policy *policy, const struct tool *tool, struct error *err);
/*
 * The tool of that name, if it is allowed: ours, or else a lent one. To an app, one that it was not
 * granted is unknown.
 */
const struct tool *policy_find(const struct policy *policy, const char *name, struct error *err);
/* False if the caller's app was granted nothing that this name, or NAME.*, could mean. */
bool policy_shows(const struct policy *policy, const char *name);
size_t policy_count(const struct policy *policy);
/* Whether its toolbanks or functioncalls have the tool, whatever narrows them. */
bool policy_grants(const struct policy *policy, const struct tool *tool);
/* The persona's toolbank that has the tool, or NULL. */
const char *policy_toolbank(const struct policy *policy, const struct tool *tool);

/* Only the narrowing: whether the persona's policy and its maps would let the tool through. */
bool policy_keeps(const struct policy *policy, const struct tool *tool);
/* The same for one map's policy and blocks. */
bool policy_map_keeps(struct doc *map, struct view view, const struct tool *tool);
