/* The skills that a folder carries, and whether the operator trusts it. */
#pragma once

#include <sys/stat.h>

#include "core/base/json.h"

enum { PROJECT_SKILLS = 1000, PROJECT_FOLDERS = 5000, PROJECT_TEXT = 16 << 20 };

struct project_skill {
    char *path;    /* of its folder */
    char *name;    /* for one that is broken, its folder's */
    cJSON *body;   /* without its files; NULL when it is broken */
    char *problem; /* why it is broken, or NULL */

    /* Private. */
    size_t rank;       /* in the order of the scan */
    struct stat stamp; /* of SKILL.md */
};

struct project {
    char *folder; /* with no symbolic link in it */
    bool trusted;
    bool overfull;                    /* the scan stopped at a limit */
    VEC(struct project_skill) skills; /* by name; of those with one name, the first counts */
    int64_t scanned_at;
};

/*
 * NULL stands for the working folder. Scans it the first time; after that only project_refresh
 * does. It lasts as long as the process. A folder that is not there has no skills, but its
 * trust can be revoked.
 */
struct project *project_of(const char *folder) ALLOCATES;
/* Reads its trust again, and each SKILL.md that changed. Invalidates pointers into `skills`. */
void project_refresh(struct project *project);
/* The same, at most once a second: for those who ask at each frame. */
void project_freshen(struct project *project);
/* The one that counts, trusted or not, unless it is broken. May be NULL. */
const struct project_skill *project_find(const struct project *project, const char *name);
/* A path as seen from the folder. */
const char *project_relative(const struct project *project, const char *path);

/* Appends what the operator should read before trusting it: each skill, and what trust means. */
void project_describe(const struct project *project, struct buf *out);
/* Whether some of its skills are kept from loading, by distrust or a limit. Appends why. */
bool project_trouble(const struct project *project, struct buf *out);

/* Durable at once. */
bool project_trust(struct project *project, bool trusted, struct error *err);
/* Grows when any project's skills or trust change. */
unsigned long projects_version(void);
