#include "tests/support/relay.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/loop/loop.h"
#include "tests/support/mock.h"

enum { PACKET = 512, LANES = 16, TICK_MS = 2 };

/* An empty one is the end of the stream. */
struct packet {
    double due;
    size_t length;
    char bytes[PACKET];
};

/* One direction of a connection. Lanes come in pairs: to the server, then from it. */
struct lane {
    int from, to;
    bool ended;
    double busy_until;
    size_t queued;
    VEC(struct packet) packets;
};

struct relay {
    int listener, port, server_port, bytes_per_second, delay_ms;
    struct lane lanes[LANES];
    size_t count;
    pthread_t thread;
    atomic_bool stopping;
    atomic_size_t peak;
};

static void add_lane(struct relay *relay, int from, int to)
{
    setsockopt(to, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    relay->lanes[relay->count++] = (struct lane){from, to};
}

static void admit(struct relay *relay)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)relay->server_port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int client = accept(relay->listener, NULL, NULL), server = socket(AF_INET, SOCK_STREAM, 0);
    if (client < 0 || server < 0 || relay->count == LANES ||
        connect(server, (struct sockaddr *)&address, sizeof address) != 0)
        die("the relay cannot take a connection");
    add_lane(relay, client, server);
    add_lane(relay, server, client);
}

static void take(const struct relay *relay, struct lane *lane)
{
    struct packet packet;
    ssize_t got = read(lane->from, packet.bytes, PACKET);
    lane->ended = got <= 0;
    packet.length = (size_t)MAX(got, 0);
    double now = (double)loop_now();
    lane->busy_until =
        MAX(lane->busy_until, now) + 1000.0 * (double)packet.length / relay->bytes_per_second;
    packet.due = lane->busy_until + relay->delay_ms;
    lane->queued += packet.length;
    VEC_PUSH(lane->packets, packet);
}

static void deliver(struct lane *lane)
{
    while (lane->packets.count && lane->packets.at[0].due <= (double)loop_now()) {
        const struct packet *packet = lane->packets.at;
        if (packet->length)
            send(lane->to, packet->bytes, packet->length, MSG_NOSIGNAL);
        else
            shutdown(lane->to, SHUT_WR);
        lane->queued -= packet->length;
        VEC_REMOVE(lane->packets, 0);
    }
}

static void *serve(void *context)
{
    struct relay *relay = context;
    while (!relay->stopping) {
        size_t count = relay->count;
        struct pollfd fds[LANES + 1];
        for (size_t i = 0; i < count; i++)
            fds[i] = (struct pollfd){relay->lanes[i].ended ? -1 : relay->lanes[i].from, POLLIN};
        fds[count] = (struct pollfd){relay->listener, POLLIN};
        poll(fds, count + 1, TICK_MS);
        for (size_t i = 0; i < count; i++) {
            if (fds[i].revents)
                take(relay, &relay->lanes[i]);
            if (i % 2 && relay->lanes[i].queued > relay->peak)
                relay->peak = relay->lanes[i].queued;
            deliver(&relay->lanes[i]);
        }
        if (fds[count].revents)
            admit(relay);
    }
    return NULL;
}

struct relay *relay_start(int server_port, int bytes_per_second, int delay_ms)
{
    struct relay *relay = xcalloc(1, sizeof *relay);
    relay->server_port = server_port;
    relay->bytes_per_second = bytes_per_second;
    relay->delay_ms = delay_ms;
    relay->listener = mock_bind(&relay->port);
    check_system(listen(relay->listener, LANES) == 0, "listen");
    check_system(pthread_create(&relay->thread, NULL, serve, relay) == 0, "start the relay");
    return relay;
}

void relay_stop(struct relay **slot)
{
    AUTO_FREE struct relay *relay = *slot;
    if (!relay)
        return;
    *slot = NULL;
    relay->stopping = true;
    pthread_join(relay->thread, NULL);
    for (size_t i = 0; i < relay->count; i++) {
        close(relay->lanes[i].from);
        VEC_FREE(relay->lanes[i].packets);
    }
    close(relay->listener);
}

int relay_port(const struct relay *relay)
{
    return relay->port;
}

size_t relay_peak(struct relay *relay)
{
    return atomic_exchange(&relay->peak, 0);
}
