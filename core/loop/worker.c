#define _GNU_SOURCE /* NOLINT: a thread's affinity */
#include "core/loop/worker.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include "core/base/file.h"

enum { MOST_THREADS = 8 };

struct job {
    loop_fn *work, *done;
    void *context;
    pthread_t thread;
    int ends[2]; /* the thread closes the writing end when it has finished */
};

static void *run_job(void *argument)
{
    struct job *job = argument;
    job->work(job->context);
    close(job->ends[1]);
    return NULL;
}

static void collect(void *context, int fd, short events)
{
    AUTO_FREE struct job *job = context;
    loop_unwatch(fd);
    close(fd);
    pthread_join(job->thread, NULL);
    job->done(job->context);
}

/* Linux may leave a new thread waiting behind its creator while another core idles. */
static void keep_off_this_core(pthread_attr_t *attributes)
{
#ifdef __GLIBC__
    cpu_set_t cores;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) < 2)
        return;
    CPU_CLR((size_t)own, &cores);
    pthread_attr_setaffinity_np(attributes, sizeof cores, &cores);
#endif
}

static void start(loop_fn *work, loop_fn *done, void *context, bool elsewhere)
{
    struct job *job = xmalloc(sizeof *job);
    *job = (struct job){.work = work, .done = done, .context = context};
    struct error err;
    if (!file_pipe(job->ends, &err))
        die("%s", err.text);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (elsewhere)
        keep_off_this_core(&attributes);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&job->thread, &attributes, run_job, job);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure)
        die("cannot start a thread: %s", strerror(failure));
    loop_watch(job->ends[0], POLLIN, collect, job);
}

void worker_run(loop_fn *work, loop_fn *done, void *context)
{
    start(work, done, context, true);
}

struct crew {
    loop_fn *work, *done;
    void *context;
    long working;
};

static void crew_work(void *context)
{
    struct crew *crew = context;
    crew->work(crew->context);
}

static void crew_done(void *context)
{
    struct crew *crew = context;
    if (--crew->working)
        return;
    crew->done(crew->context);
    free(crew);
}

static long count_cores(void)
{
#ifdef __GLIBC__
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return CPU_COUNT(&cores);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

static long spared;

void worker_spare_a_core(void)
{
    spared = 1;
}

void worker_spread(loop_fn *work, loop_fn *done, void *context)
{
    long cores = count_cores(), threads = CLAMP(cores - spared, 1, MOST_THREADS);
    struct crew *crew = xmalloc(sizeof *crew);
    *crew = (struct crew){work, done, context, threads};
    for (long i = 1; i <= threads; i++)
        start(crew_work, crew_done, crew, i < cores);
}
