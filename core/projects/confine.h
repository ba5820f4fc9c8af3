/*
 * Finding a model's path beneath a project. Each step is taken from a descriptor and links are
 * followed by hand, so nothing that is swapped in between a check and a use can lead outside.
 * All of it may be used on a worker.
 */
#pragma once

#include <sys/stat.h>

#include "core/base/error.h"

struct confine {
    char *folder; /* NULL unless it is open */
    int fd;
    struct fence {
        char *path; /* with no link in it; it need not exist */
        struct stat info;
    } fences[2]; /* our own data and config folders */
};

/* `folder` is as from project_folder. Refuses one that is ours, unless it is a sandbox's. */
bool confine_open(struct confine *root, const char *folder, struct error *err);
/* Accepts all zeros. */
void confine_close(struct confine *root);
#define AUTO_CONFINE __attribute__((cleanup(confine_close)))

/* Whether a folder is levi's own. A walk must ask this of each that it enters. */
bool confine_is_fenced(const struct confine *root, const struct stat *folder);
/* By what is in it, since `.git` may be a link, or a file, that points to a folder of any name. */
bool confine_is_repository(int folder);
/* Whether a file at this path, relative to the project, is likely to hold a secret. */
bool confine_is_secret(const char *path);

/* Where a path led. */
struct place {
    char *path;       /* from the root, without links or dots; "" for the root itself */
    int parent;       /* the deepest folder above it that exists; for the root, the root */
    const char *rest; /* the end of `path`, from `parent`; with a slash if folders are missing */
    bool exists;
    struct stat info; /* if it exists: a regular file's or a folder's */
    bool secret;      /* by its own name, or that of a link on the way */
};

enum confine_use {
    CONFINE_READ,
    CONFINE_WRITE, /* also refuses what is in a git folder, and a file with several hard links */
};

/*
 * `path` is relative to the root, or absolute and inside it, and need not exist. Refuses a way out,
 * our own folders, and anything but a regular file or a folder. Messages name the path.
 */
bool confine_find(const struct confine *root, const char *path, enum confine_use use,
                  struct place *place, struct error *err);
/* Opens the very file or folder that was found, for reading. -1 if it is missing or was swapped. */
int place_open(const struct place *place, struct error *err);
/* Accepts all zeros. */
void place_free(struct place *place);
#define AUTO_PLACE __attribute__((cleanup(place_free)))
