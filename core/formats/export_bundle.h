/* The files that go beside a SKILL.md. Nothing is ever written or removed through a link. */
#pragma once

#include "core/formats/export.h"

/*
 * `path` is that of the SKILL.md, and `doc` may be NULL. Gives the worst state of any of the
 * files, with TARGET_OURS for those that are new. `changes`, an array or NULL, gets a sentence
 * for each that is not current.
 */
enum target_state bundle_target(const struct doc *doc, const char *path, const cJSON *files,
                                cJSON *changes);
/* Also removes the files that the skill no longer has, if they are as we read or wrote them. */
bool bundle_write(const struct doc *doc, const char *path, const cJSON *files, struct error *err);
/* Notes that the files are now there, as those of this document. */
void bundle_remember(const char *id, const char *path, const cJSON *files);
