/* Writing saved documents for other programs. */
#pragma once

#include "core/formats/format.h"

struct rendering {
    struct buf bytes;
    const struct format *format; /* NULL for what is no document */
    cJSON *files;                /* a skill's, which go beside the bytes */
    cJSON *notes;                /* an array of what the format cannot express */
    bool drops_restriction;      /* the target would allow tools that the document does not */
    bool as_json;
    struct buf under, over; /* see export_fit */
};

/* `path` is where it will go, or NULL. */
bool export_render(struct doc *doc, const struct format *format, const char *path,
                   struct rendering *out, struct error *err);
/* The same in three steps, the second of which a worker may take. The third frees the job. */
struct export_job *export_begin(struct doc *doc, const struct format *format,
                                const char *path) ALLOCATES;
void export_work(struct export_job *job, struct rendering *out);
bool export_end(struct export_job *job, struct rendering *out, struct error *err);
void rendering_free(struct rendering *rendering);
#define AUTO_RENDERING __attribute__((cleanup(rendering_free)))

#define EXPORT_FOREIGN "has changed since we read or wrote it, or we never did"

/* From the best to the worst. */
enum target_state {
    TARGET_ABSENT,
    TARGET_CURRENT, /* it holds the rendering, or is what the document was made from */
    TARGET_OURS,    /* it is as we last read or wrote it */
    TARGET_FOREIGN, /* overwriting it would lose someone's work */
    TARGET_UNFIT,   /* a folder, a device, a picture or an unreadable file: never overwritten */
};

/* The file to write for a path that the user gave, which for a skill is its folder. */
char *export_place(const struct doc *doc, const struct format *format, const char *path) ALLOCATES;
/* `old`, if given, receives what the file holds, unless its format is sensitive. */
enum target_state export_target(struct doc *doc, const char *path, struct rendering *rendering,
                                struct buf *old);
/* Makes `over` what would replace a file that holds `old`, unless it is already. A worker may. */
void export_fit(struct rendering *rendering, const struct buf *old);
/* An array of sentences on what writing would do to the files beside it, the worst first. */
cJSON *export_changes(struct doc *doc, const char *path,
                      const struct rendering *rendering) ALLOCATES;
void export_make_parents(const char *path);
/* Writes beside the file and renames, making folders on the way, and remembers the file. */
bool export_write(struct doc *doc, const struct format *format, const char *path,
                  struct rendering *rendering, struct error *err);
/* Where a document usually goes in this format, with its name made safe for a file. */
char *export_file_name(const struct doc *doc, const struct format *format) ALLOCATES;

/*
 * Every document as TYPEs/NAME.yaml under a folder, removing the files that we wrote there for
 * documents that have since gone, whose paths go in `removed`. Without `force` a changed file is
 * left, and added to `problems`. Returns how many are there now.
 */
size_t export_all(const char *folder, bool force, cJSON *removed, cJSON *problems);
