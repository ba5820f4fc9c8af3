#include "capabilities/holds/lineage.h"

#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"

enum { STAT_LIMIT = 4096, FURTHEST = 256 };

/* Gives its parent, or 0. The file reads "PID (NAME) STATE PARENT", and a name may hold anything.
 */
static long read_process(long pid, struct buf *name)
{
    AUTO_FREE char *path = xformat("/proc/%ld/stat", pid);
    AUTO_BUF struct buf line = {0};
    file_read(path, STAT_LIMIT, &line, NULL);
    const char *start = strchr(buf_text(&line), '('), *end = strrchr(buf_text(&line), ')');
    if (!start || !end || strlen(end) < sizeof ") S ")
        return 0;
    buf_add(name, start, (size_t)(end - start));
    return strtol(end + strlen(") S "), NULL, 10);
}

/* A command can drop the variable, or leave its parent, so each covers for the other. */
bool lineage_has_levi(void)
{
    if (getenv("LEVI_DEPTH"))
        return true;
    AUTO_BUF struct buf ours = {0};
    long pid = read_process(getpid(), &ours);
    for (int steps = 0; pid > 0 && steps < FURTHEST; steps++) {
        AUTO_BUF struct buf name = {0};
        pid = read_process(pid, &name);
        if (text_same(name.data, ours.data) || text_same(name.data, "(levi"))
            return true;
    }
    return false;
}
