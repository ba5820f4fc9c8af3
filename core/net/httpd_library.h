/* libmicrohttpd, loaded on first use, and the socket that it is given. For httpd.c. */
#pragma once

#include <microhttpd.h>

#include "core/base/error.h"

/* clang-format off */
#define LIBMICROHTTPD_FUNCTIONS(X) \
    X(start_daemon) X(stop_daemon) X(run) X(get_timeout) X(get_fdset) \
    X(is_feature_supported) X(get_connection_info) X(get_connection_values) \
    X(lookup_connection_value) X(http_unescape) X(suspend_connection) X(resume_connection) \
    X(create_response_from_buffer) X(create_response_from_callback) X(add_response_header) \
    X(queue_response) X(destroy_response)
/* clang-format on */

extern struct libmicrohttpd {
#define DECLARE(name) __typeof__(MHD_##name) *(name);
    LIBMICROHTTPD_FUNCTIONS(DECLARE)
#undef DECLARE
} mhd;

bool mhd_load(struct error *err);
/* A listening socket, or -1. Sets *port, if it was 0. */
int mhd_listen(const char *host, long *port, struct error *err);

/* Without it, the loop watches each connection for the library, in place of any other watch. */
bool mhd_has_epoll(void);
/* The flags for a daemon that mhd_drive can drive. */
unsigned mhd_flags(void);
/* How many connections there are descriptors for, up to `wanted`, once their limit is raised. */
unsigned mhd_capacity(unsigned wanted);
/* From now on the loop runs this daemon. NULL stops that. */
void mhd_drive(struct MHD_Daemon *daemon);
/* Runs it at the end of this pass of the loop. */
void mhd_run_soon(void);
