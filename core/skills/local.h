/* The skills that a folder carries, and whether the operator trusts it. */
#pragma once

#include <sys/stat.h>

#include "core/base/json.h"
#include "core/loop/loop.h"

enum { PROJECT_SKILLS = 1000, PROJECT_FOLDERS = 5000, PROJECT_TEXT = 16 << 20 };

struct local_skill {
    char *path;    /* of its folder */
    char *name;    /* for one that is broken, its folder's */
    cJSON *body;   /* without its files; NULL when it is broken */
    char *problem; /* why it is broken, or NULL */

    /* Private. */
    size_t rank;       /* in the order of the scan */
    struct stat stamp; /* of SKILL.md */
};

struct local_skills {
    char *folder; /* with no symbolic link in it */
    bool trusted;
    bool overfull;                  /* the scan stopped at a limit */
    VEC(struct local_skill) skills; /* by name; of those with one name, the first counts */
    int64_t scanned_at;
    bool partial; /* private: its first scan is not over */
};

/*
 * NULL stands for the working folder. Scans it the first time; after that only local_skills_refresh
 * does. It lasts as long as the process. A folder that is not there has no skills, but its
 * trust can be revoked.
 */
struct local_skills *local_skills_of(const char *folder) ALLOCATES;
/* Makes the working folder's first scan in slices, so that nobody need wait for all of it. */
void local_skills_read_ahead(void);
/* Once, after that: calls `then` when the slices are done, which may be at once. */
void local_skills_when_read(loop_fn *then, void *context);
/* Reads its trust again, and each SKILL.md that changed. Invalidates pointers into `skills`. */
void local_skills_refresh(struct local_skills *project);
/* The same, at most once a second: for those who ask at each frame. */
void local_skills_freshen(struct local_skills *project);
/* The one that counts, trusted or not, unless it is broken. May be NULL. */
const struct local_skill *local_skills_find(const struct local_skills *project, const char *name);
/* A path as seen from the folder. */
const char *local_skills_relative(const struct local_skills *project, const char *path);

/* Appends what the operator should read before trusting it: each skill, and what trust means. */
void local_skills_describe(const struct local_skills *project, struct buf *out);
/* Whether some of its skills are kept from loading, by distrust or a limit. Appends why. */
bool local_skills_trouble(const struct local_skills *project, struct buf *out);

/* Durable at once. */
bool local_skills_trust(struct local_skills *project, bool trusted, struct error *err);
/* Grows when any project's skills or trust change. */
unsigned long local_skills_version(void);
