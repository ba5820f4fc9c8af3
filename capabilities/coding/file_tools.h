/* What read_file shares with the two tools that write. */
#pragma once

#include "capabilities/call.h"
#include "core/projects/place.h"

/* The file that a call's `path` names. */
struct target {
    struct confine root;
    struct place place;
};

/* Start from all zeros, and free it even after a failure. */
bool target_find(struct target *target, const struct call *call, enum confine_use use,
                 struct error *err);
void target_free(struct target *target);
#define AUTO_TARGET __attribute__((cleanup(target_free)))

/* A stamp tells one content from another. It is never 0, and a JSON number holds it. */
long target_stamp(const struct buf *bytes);
/* That of the file as the caller last knew it, or 0. */
long target_known(const struct target *target, const struct caller *caller);
void target_note(const struct target *target, struct caller *caller, long stamp);

bool file_tools_weigh_read(struct call *call, struct error *err);
bool file_tools_read(struct call *call, struct error *err);
