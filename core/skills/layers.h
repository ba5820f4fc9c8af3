/*
 * The skills that there are. Of those with one name, the first layer's counts. The first is the
 * folder of the view's project, or else the working folder.
 */
#pragma once

#include "core/docs/doc.h"

/* Starts the name of every built-in skill. */
#define BUILT_IN_PREFIX "levi-"

enum layer { LAYER_PROJECT, LAYER_USER, LAYER_BUILT_IN, LAYERS };
extern const char *const layer_names[LAYERS];

/* Borrowed throughout: valid until a document changes, or skills_list or skills_refresh runs. */
struct skill {
    const char *name;
    enum layer layer;
    const cJSON *body; /* a project's lacks its files: see skill_whole */
    /* The user's document of this name, if any, even where it is hidden or only a switch. */
    struct doc *doc;
    const char *path; /* the folder of a project's */
    bool off;         /* that document switches the name off, in every layer */
    bool overrides;   /* a lower layer has one of this name */
};

struct skills {
    struct skill *at;
    size_t count, room;
};

void skills_free(struct skills *skills);
#define AUTO_SKILLS __attribute__((cleanup(skills_free)))

/* One for each name, by name, with those that are off. None from a folder that is not trusted. */
struct skills skills_list(struct view view);
/* One of those. The message suggests a near name, or says that the folder is not trusted. */
bool skills_find(struct view view, const char *name, struct skill *out, struct error *err);
/* Those that a persona (a body) names and can load, in its order. Reads nothing if it names none.
 */
struct skills skills_bound(struct view view, const cJSON *persona);
/* Whether drafts change any skill that it names. */
bool skills_drafted(const cJSON *persona);
/* Looks for changes to the folder's skills and to its trust. */
void skills_refresh(struct view view);
/* Whether the name would still mean a skill without the user's document. */
bool skills_outlive_document(const char *name);
/* Whether personas follow that document to a new name: only if it is what they were loading. */
bool skills_follow_rename(const char *from, const char *to);

/* Its body with its files. The caller owns it. NULL if a project's folder cannot be read. */
cJSON *skill_whole(const struct skill *skill, struct error *err);

/*
 * Makes `body` ready to save as the user's skill of its name: without `files`, it is given those
 * of the skill that counts now. refs_warn says if the project's will still hide it.
 */
bool skills_keep_files(struct view view, cJSON *body, struct error *err);

/* What only the layer above knows. Without it there are no built-in skills, and no index. */
struct skills_host {
    const char *loader;                                      /* the tool that loads a skill */
    const cJSON *(*built_in)(void);                          /* an array of bodies, kept for good */
    bool (*may_load)(struct doc *persona, struct view view); /* no policy removes the tool */
    void (*notify)(const char *text);
};
void skills_host_with(const struct skills_host *given);
/* May be NULL. */
const struct skills_host *skills_host(void);
