#include "core/skills/local.h"

#include <dirent.h>
#include <unistd.h>

#include "core/base/filepath.h"
#include "core/base/index.h"
#include "core/base/text.h"
#include "core/formats/skill_folder.h"
#include "core/store/db.h"
#include "core/store/peers.h"

/* Skills may be grouped, as in skills/writing/memo. */
enum { GROUP_DEPTH = 3 };
enum { GLIMPSE_BYTES = 58, FRESH_MS = 1000, SLICE_SKILLS = 125 };

static const char *const places[] = {".agents/skills",   ".claude/skills", ".github/skills",
                                     ".opencode/skills", ".cursor/skills", ".gemini/skills"};

static VEC(struct local_skills *) projects;
static unsigned long version;

struct scan {
    struct local_skills *project;
    struct local_skills before;
    struct index known; /* `before`'s skills, by path */
    size_t folders, bytes;
    size_t quota; /* how many more it may read */
    bool changed;
};

static void read_skill(struct local_skill *skill)
{
    struct error err;
    cJSON *body = skill_folder_read(skill->path, SKILL_TEXT, NULL, &err);
    if (body && doctype_accept(skill_type, body, NULL, &err)) {
        skill->body = body;
    } else {
        cJSON_Delete(body);
        skill->problem = xstrdup(err.text);
    }
    const char *name = json_text_or(skill->body, "name", filepath_name(skill->path));
    struct buf valid = {0};
    text_adopt(&valid, name, strlen(name));
    skill->name = buf_take(&valid);
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

static void add_skill(struct scan *scan, const char *path, const struct stat *stamp)
{
    struct local_skill skill = {xstrdup(path), .stamp = *stamp};
    ssize_t at = index_find(&scan->known, path);
    struct local_skill *old = at < 0 ? NULL : &scan->before.skills.at[at];
    if (old && same_file(&old->stamp, stamp)) {
        free(skill.path);
        skill = *old;
        old->name = NULL;
    } else {
        read_skill(&skill);
        scan->project->partial = !--scan->quota;
        scan->changed = true;
    }
    skill.rank = scan->project->skills.count;
    VEC_PUSH(scan->project->skills, skill);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static void scan_group(struct scan *scan, const char *folder, int depth)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort);
    for (int i = 0; i < count; i++) {
        AUTO_FREE struct dirent *entry = entries[i];
        if (scan->project->partial)
            continue;
        scan->project->overfull |= ++scan->folders > PROJECT_FOLDERS;
        if (scan->project->overfull)
            continue;
        AUTO_FREE char *path = xformat("%s/%s", folder, entry->d_name);
        AUTO_FREE char *file = xformat("%s/" SKILL_FILE, path);
        struct stat status;
        if (stat(file, &status) == 0 || lstat(file, &status) == 0) {
            scan->bytes += MIN((size_t)status.st_size, SKILL_TEXT_LIMIT);
            scan->project->overfull =
                scan->project->skills.count == PROJECT_SKILLS || scan->bytes > PROJECT_TEXT;
            if (!scan->project->overfull)
                add_skill(scan, path, &status);
        } else if (depth < GROUP_DEPTH && lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            scan_group(scan, path, depth + 1);
        }
    }
    free(entries);
}

/* A sound skill comes before a broken one of its name. */
static int in_order(const void *a, const void *b)
{
    const struct local_skill *x = a, *y = b;
    int order = strcmp(x->name, y->name);
    order = order ? order : !x->body - !y->body;
    return order ? order : (x->rank > y->rank) - (x->rank < y->rank);
}

static char *trust_key(const struct local_skills *project)
{
    return xformat("trust %s", project->folder);
}

static void scan_up_to(struct local_skills *project, size_t quota)
{
    struct scan scan = {project, *project, .quota = quota};
    VEC_EACH (skill, scan.before.skills)
        index_add(&scan.known, skill->path, (size_t)(skill - scan.before.skills.at));
    AUTO_FREE char *key = trust_key(project);
    *project = (struct local_skills){project->folder, db_state(key), .scanned_at = loop_now()};
    for (size_t i = 0; *project->folder == '/' && i < COUNT(places); i++) {
        AUTO_FREE char *place = xformat("%s/%s", project->folder, places[i]);
        scan_group(&scan, place, 1);
    }
    VEC_SORT(project->skills, in_order);
    version += scan.changed || project->trusted != scan.before.trusted ||
               project->skills.count != scan.before.skills.count;

    index_free(&scan.known);
    VEC_EACH (old, scan.before.skills) {
        if (!old->name)
            continue; /* it was carried over */
        free(old->path);
        free(old->name);
        free(old->problem);
        cJSON_Delete(old->body);
    }
    VEC_FREE(scan.before.skills);
}

void local_skills_refresh(struct local_skills *project)
{
    scan_up_to(project, SIZE_MAX);
}

void local_skills_freshen(struct local_skills *project)
{
    if (loop_now() - project->scanned_at > FRESH_MS)
        local_skills_refresh(project);
}

static struct local_skills *open_project(const char *folder)
{
    AUTO_FREE char *real = realpath(folder, NULL);
    folder = real ? real : folder;
    VEC_EACH (known, projects)
        if (text_same((*known)->folder, folder))
            return *known;
    struct local_skills *project = xcalloc(1, sizeof *project);
    project->folder = xstrdup(folder);
    project->partial = true;
    VEC_PUSH(projects, project);
    return project;
}

struct local_skills *local_skills_of(const char *folder)
{
    static struct local_skills *working;
    if (!folder && !working)
        working = open_project(".");
    struct local_skills *project = folder ? open_project(folder) : working;
    if (project->partial)
        local_skills_refresh(project);
    return project;
}

static struct {
    struct timer next;
    loop_fn *then;
    void *context;
} ahead;

static void read_slice(void *context)
{
    struct local_skills *project = context;
    if (project->partial)
        scan_up_to(project, SLICE_SKILLS);
    if (project->partial)
        timer_start(&ahead.next, 1, read_slice, project);
    else if (ahead.then)
        timer_start(&ahead.next, 1, ahead.then, ahead.context);
}

void local_skills_read_ahead(void)
{
    for (size_t i = 0; i < COUNT(places); i++) {
        if (access(places[i], F_OK) == 0) {
            read_slice(open_project("."));
            return;
        }
    }
}

void local_skills_when_read(loop_fn *then, void *context)
{
    ahead.then = then;
    ahead.context = context;
    if (!ahead.next.armed)
        then(context);
}

const struct local_skill *local_skills_find(const struct local_skills *project, const char *name)
{
    size_t low = 0, high = project->skills.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(project->skills.at[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    const struct local_skill *found = low < project->skills.count ? &project->skills.at[low] : NULL;
    return found && found->body && text_same(found->name, name) ? found : NULL;
}

const char *local_skills_relative(const struct local_skills *project, const char *path)
{
    return path + strlen(project->folder) + 1;
}

void local_skills_describe(const struct local_skills *project, struct buf *out)
{
    buf_put(out, "A persona that names one of its skills will follow it, in place of yours.\n"
                 "That covers later changes to the folder too.\n");
    VEC_EACH (skill, project->skills) {
        const char *text = skill->body ? json_text_or(skill->body, "description", "") : "(broken)";
        size_t room = GLIMPSE_BYTES - MIN(strlen(skill->name), GLIMPSE_BYTES);
        size_t length = MIN(strcspn(text, "\n"), text_fit(text, room));
        if (!skill->body || skill == local_skills_find(project, skill->name))
            buf_format(out, "\n  %s: %.*s%s", skill->name, (int)length, text,
                       text[length] ? "…" : "");
    }
    buf_put(out, project->skills.count ? "" : "\nIt has no skills yet.");
}

bool local_skills_trouble(const struct local_skills *project, struct buf *out)
{
    if (!project->trusted && project->skills.count)
        buf_put(out, "this folder has skills of its own, which load only after: levi trust");
    else if (project->overfull)
        buf_format(out,
                   "some of this folder's skills are left out: the limits are %d skills, %d "
                   "subfolders and %d MiB of " SKILL_FILE,
                   PROJECT_SKILLS, PROJECT_FOLDERS, PROJECT_TEXT >> 20);
    else
        return false;
    return true;
}

bool local_skills_trust(struct local_skills *project, bool trusted, struct error *err)
{
    if (*project->folder != '/')
        return fail(err, "that folder is not there");
    AUTO_FREE char *key = trust_key(project);
    db_begin(DB_DURABLE);
    if (trusted)
        db_run("INSERT OR REPLACE INTO state VALUES(?, 1)", DB_TEXT(key));
    else
        db_run("DELETE FROM state WHERE key = ?", DB_TEXT(key));
    if (!db_commit(err))
        return false;
    local_skills_refresh(project);
    peers_poke();
    return true;
}

unsigned long local_skills_version(void)
{
    return version;
}
