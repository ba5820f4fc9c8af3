/* Reading an Agent Skills folder: SKILL.md, and the files bundled with it. */
#pragma once

#include <sys/stat.h>

#include "core/formats/format.h"

#define SKILL_FILE "SKILL.md"
/* The key, in a skill's `extras`, of the front matter that has no field. */
#define SKILL_EXTRAS "skill"

enum {
    SKILL_TEXT_LIMIT = 1 << 20,   /* bytes in SKILL.md */
    SKILL_BUNDLE_LIMIT = 8 << 20, /* bytes in all of the other files */
    SKILL_ENTRY_LIMIT = 1000,     /* files and folders */
    SKILL_DEPTH_LIMIT = 16,
};

enum skill_reading {
    SKILL_HEADING, /* opens only SKILL.md, and leaves out `body` and `files` */
    SKILL_TEXT,    /* the same, with `body` */
    SKILL_WHOLE,
};

/*
 * A `skill` body, which the caller owns and doctype_accept has yet to check; or NULL, with a
 * message that does not repeat the folder. The name is the front matter's, or else the folder's.
 * Files come in a fixed order, as `text` or `base64`, and an empty one has neither.
 *
 * `folder` may be a link, but nothing outside it is read. Links that lead out, devices, FIFOs,
 * `.env` files and folders such as `.git` are left out, each with a line in the array `notes`,
 * which may be NULL.
 */
cJSON *skill_folder_read(const char *folder, enum skill_reading reading, cJSON *notes,
                         struct error *err);

/* The same for a SKILL.md that has no folder. Messages start with "LINE: ". */
cJSON *skill_text_read(const char *text, const char *fallback_name, cJSON *notes,
                       struct error *err);

/* False for a path such as .git/config or .env, which is neither read nor written. */
bool skill_bundles(const char *path);
/* Opens a regular file inside `root`, which is resolved and ends in a slash; or gives -1. */
int skill_file_open(const char *root, const char *path, struct stat *status, struct error *why);
/* Appends the bytes of one item of `files`. False if its base64 is not valid. */
bool skill_file_bytes(const cJSON *file, struct buf *out);
