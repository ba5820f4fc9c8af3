/* The folder `run`, where each process has files named ID.lock, ID.sock and ID.follows. */
#pragma once

#include <dirent.h>

#include "core/base/id.h"
#include "core/base/mem.h"

char *peers_path(const char *id, const char *suffix) ALLOCATES;
int peers_open_lock(const char *id, int flags);
/* NULL if there is none. */
DIR *peers_open_folder(void);
/* The id in the name of the next file that has this suffix and is another process's. */
bool peers_next(DIR *run, const char *suffix, char id[ID_SIZE]);

/* Tells other hosts that this process lives, even if one has taken it for dead. */
void peers_be_heard(void);
/* Removes this process's files. */
void peers_sign_off(void);
