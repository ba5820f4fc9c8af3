#define _GNU_SOURCE /* NOLINT: a thread's affinity */
#include "core/loop/worker.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include "core/base/file.h"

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

void worker_run(loop_fn *work, loop_fn *done, void *context)
{
    struct job *job = xmalloc(sizeof *job);
    *job = (struct job){.work = work, .done = done, .context = context};
    struct error err;
    if (!file_pipe(job->ends, &err))
        die("%s", err.text);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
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
