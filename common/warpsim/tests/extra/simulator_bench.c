// Times warpsim beside Oclgrind, each with every check on and one thread.
#include <stdio.h>

#include "testing/timing.h"

enum { SMALL = 1 << 20, BLOCK = 256 };

// Oclgrind is too slow for the large size, so `peer_seconds` is 0 there.
static void print_row(const char *kernel, int n, double floats, double peer_seconds)
{
    double seconds[ROUNDS], megabytes = 0;
    for (int i = 0; i < ROUNDS; i++) {
        const timing run = timed("build/bin/warpsim --run build/bench/on_warpsim %s %d", kernel, n);
        seconds[i] = run.printed;
        megabytes = run.largest_megabytes;
    }
    printf("%-6s %10d %14.0f ", kernel, n, n / median(seconds));
    if (peer_seconds > 0)
        printf("%14.0f %7.0f", n / peer_seconds, peer_seconds / median(seconds));
    else
        printf("%14s %7s", "-", "-");
    printf(" %22.1f\n", megabytes * (1 << 20) / (floats * sizeof(float)));
}

static void compare(const char *kernel, double floats_per_element)
{
    const timing peer = timed("oclgrind --data-races --uninitialized --num-threads 1 "
                              "build/bench/on_oclgrind %s %d",
                              kernel, SMALL);
    print_row(kernel, SMALL, floats_per_element * SMALL, peer.printed);
    print_row(kernel, 10 * SMALL, floats_per_element * 10 * SMALL, 0);
}

Test(bench, simulator)
{
    printf("The simulator, with every check on (launch to end of kernel)\n"
           "kernel   elements     warpsim /s    Oclgrind /s   ratio  bytes per device byte\n");
    compare("add", 3);
    compare("tree", 1 + 1.0 / BLOCK);
}
