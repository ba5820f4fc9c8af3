#include "core/net/libcurl.h"

#include <pthread.h>

#include "core/base/library.h"
#include "core/loop/worker.h"
#include "core/net/http.h"

struct libcurl curl;

static void (*when_done)(const struct error *failure);
static struct error failure;
static int (*start_openssl)(uint64_t options, const void *settings);

static void load_openssl(void)
{
    library_bind("libssl.so.3", "OPENSSL_init_ssl", &start_openssl, NULL);
}

static void await_openssl(void *context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_openssl);
}

static bool bind_all(struct error *err)
{
#define BIND(name) &&library_bind(LIBRARY_FILE("curl", 4), "curl_" #name, &curl.name, err)
    return true LIBCURL_FUNCTIONS(BIND);
}

static void load(void *context)
{
    await_openssl(NULL);
    bind_all(&failure);
}

/* Initialising is left to the loop, since an exit would clean OpenSSL up under a worker's feet. */
static void loaded(void *context)
{
    unsetenv(HTTP_LOADING_VARIABLE);
    if (!*failure.text && curl.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        error_set(&failure, "cannot start libcurl");
    when_done(*failure.text ? &failure : NULL);
}

/* libcurl would start OpenSSL anyway. Doing so while the rest loads saves a tenth of `levi ask`. */
static void openssl_loaded(void *context)
{
    if (start_openssl)
        start_openssl(0, NULL);
}

void libcurl_load(void (*done)(const struct error *failure))
{
    when_done = done;
    setenv(HTTP_LOADING_VARIABLE, "1", true);
    worker_run(load, loaded, NULL);
    worker_run(await_openssl, openssl_loaded, NULL);
}
