// Times warpsim beside Oclgrind, each with every check on and one thread.
#include <stdio.h>

#include "testing/timing.h"

// Oclgrind takes minutes for a million elements. Its rate is no lower on fewer, so it gets fewer.
enum { SMALL = 1 << 20, PEER_SIZE = 1 << 16, BLOCK = 256 };

// Other work on the machine can only slow a run down, so each side's quickest run counts.
enum { RUNS = 15, PEER_RUNS = 3 };

static timing quickest(int runs, const char *program, const char *kernel, int n)
{
    timing best = timed("%s %s %d", program, kernel, n);
    for (int i = 1; i < runs; i++) {
        const timing run = timed("%s %s %d", program, kernel, n);
        if (run.printed < best.printed) best = run;
    }
    return best;
}

static void print_row(const char *kernel, int n, double floats, double peer_rate)
{
    const timing run = quickest(RUNS, "build/bin/warpsim --run build/bench/on_warpsim", kernel, n);
    const double rate = n / run.printed;
    printf("%-6s %10d %14.0f %14.0f %7.0f %22.1f\n", kernel, n, rate, peer_rate, rate / peer_rate,
           run.largest_megabytes * (1 << 20) / (floats * sizeof(float)));
}

static void compare(const char *kernel, double floats_per_element)
{
    const char *oclgrind =
        "oclgrind --data-races --uninitialized --num-threads 1 build/bench/on_oclgrind";
    const double peer_rate = PEER_SIZE / quickest(PEER_RUNS, oclgrind, kernel, PEER_SIZE).printed;
    print_row(kernel, SMALL, floats_per_element * SMALL, peer_rate);
    print_row(kernel, 10 * SMALL, floats_per_element * 10 * SMALL, peer_rate);
}

Test(bench, simulator)
{
    // Neither side's compiler is timed. ptxas runs in the first run only.
    setenv("WARPSIM_CACHE", scratch_folder(), 1);
    printf("The simulator, with every check on (launch to end of kernel)\n"
           "kernel   elements     warpsim /s    Oclgrind /s   ratio  bytes per device byte\n");
    compare("add", 3);
    compare("tree", 1 + 1.0 / BLOCK);
}
