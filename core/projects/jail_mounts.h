/* What a confined command sees of the file system. Private to the jail. */
#pragma once

#include "core/projects/jail.h"

/* Where a path is given twice, the later of these wins. */
enum mount_kind {
    MOUNT_SYSTEM, /* read-only, if it exists */
    MOUNT_EMPTY,  /* a new folder, which goes with the command */
    MOUNT_WRITABLE,
    MOUNT_READ_ONLY,
    MOUNT_HIDDEN, /* a folder with nothing in it, or a file that cannot be opened */
};

struct mount {
    char *path;
    enum mount_kind kind;
};
typedef VEC(struct mount) mount_list;

/* Fills an empty list, with parents before their children and no path twice. */
bool jail_mounts(struct jail *jail, mount_list *mounts, struct error *err);
void jail_mounts_free(mount_list *mounts);
