/* Reading files and making private folders. */
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"

/* Appends a descriptor's bytes to its end. Refuses, without reading on, past `limit` bytes. */
bool file_read_fd(int fd, size_t limit, struct buf *out, struct error *err);
/* The same for a path. The message does not repeat the path. */
bool file_read(const char *path, size_t limit, struct buf *out, struct error *err);
/* Writes everything, waiting if it must. Leaves errno set on failure. */
bool file_write_fd(int fd, const char *bytes, size_t length);
/*
 * Writes beside `path` and renames over it, so that a reader sees the old bytes or the new. An
 * existing file keeps its mode, and a symbolic link stays a link.
 */
bool file_replace(const char *path, const char *bytes, size_t length, struct error *err);
/*
 * Between these, file_replace syncs a file only if it takes the place of another. The end syncs
 * the rest, which must be on the filesystem of `folder`, all at once.
 */
void file_batch_begin(void);
bool file_batch_end(const char *folder, struct error *err);
/* Makes a file's new name survive the power failing. Leaves errno set on failure. */
bool file_sync_name(const char *path);
/* Creates a folder and its parents with mode 0700. Leaves errno set on failure. */
bool file_make_folder(const char *path, struct error *err);
/* Makes a descriptor non-blocking and closed on exec. */
void file_for_loop(int fd);
/* A pipe whose ends are both closed on exec. */
bool file_pipe(int ends[2], struct error *err);
