/**
 * @file machine.h
 * @brief Runs kernels, a warp at a time. It knows nothing of checks: they observe it.
 *
 * Blocks run one after another, and a block's warps in turn from barrier to barrier. A warp that
 * keeps reading the same value from a flag steps aside, for other warps and then other blocks, so
 * that locks and blocks that wait for each other finish.
 */
#ifndef MACHINE_MACHINE_H
#define MACHINE_MACHINE_H

#include "warpsim/machine/guide.h"
#include "warpsim/machine/limits.h"
#include "warpsim/machine/observer.h"
#include "warpsim/texture.h"

/** @brief A launch that a kernel has asked for. Whoever ran that kernel runs this afterwards. */
typedef struct {
    size_t function; /**< In the same module. */
    uint32_t grid[3], block[3], shared_bytes;
    uint64_t parameters; /**< Where the kernel has put them, on the heap. */
    bool is_queued, is_tail;
    site *where;
} child_launch;

typedef LIST(child_launch) child_list;

#define FREQUENT_HOOKS(X) \
    X(executing) X(barrier_opening) X(lanes_meeting) X(diverged) X(block_ended)

/** @brief All zero but for the memory's capacities is a new machine. */
typedef struct machine {
    address_space memory;
    LIST(texture) textures; /**< An object's handle is one more than its place here. */
    child_list children;
    LIST(observer) observers;
    const launch_guide *guide; /**< NULL to run every block. */
    LIST(char) output;         /**< What kernels printed, until someone takes it. */
    bool runs_backwards;       /**< The last block, warp, or lane of an atomic goes first. */
    uint64_t stack_limit;      /**< See machine_stack_limit(); 0 for the default. */
    uint64_t clock;            /**< Warp instructions run by earlier launches. */
    void (*on_progress)(void *context, const char *kernel, uint64_t blocks_done, uint64_t blocks);
    void *progress_context;
    uint64_t printf_bytes; /**< The limit on `output` as the program has set it, or 0. */
    LIST(access_hook) access_hooks[ACCESS_SORTS]; /**< The running launch's. Each ends in NULL. */
    struct {
#define LISTENERS_OF(hook) LIST(const observer *) hook;
        FREQUENT_HOOKS(LISTENERS_OF)
    } listeners; /**< Likewise. */
} machine;

/** @pre No launch is running.
 * @return Which of a region's `notes` is this observer's. */
unsigned machine_attach(machine *m, observer watcher);

/** @brief Picks vector code for a program's instructions. Call it once, before a launch. */
void machine_prepare(program *code);

/** @brief Runs a launch to its end, and sets its `outcome`. Its shape must be within limits.h. */
void machine_run(machine *m, launch *l);

/** @brief Frees the machine's memory. Its observers must still exist. */
void machine_free(machine *m);

/** @brief How many bytes of stack each thread would have on a card. */
static inline uint64_t machine_stack_limit(const machine *m)
{
    return m->stack_limit ? m->stack_limit : DEFAULT_STACK_BYTES;
}

/** @brief An empty note for each observer, for a new region. */
static inline void **new_notes(const machine *m)
{
    return NEW_ARRAY(void *, m->observers.count);
}

/** @brief NOTIFY() for a hook that runs often. It passes over no observer, but needs a launch. */
#define NOTIFY_LISTENERS(m, hook, ...)                                              \
    for (const observer *const *each_ = (m)->listeners.hook.items; *each_; each_++) \
    (*each_)->hook((*each_)->self, __VA_ARGS__)

#define NOTIFY(m, hook, ...)                                                                       \
    for (const observer *watcher_ = (m)->observers.items, *end_ = watcher_ + (m)->observers.count; \
         watcher_ < end_; watcher_++)                                                              \
        if (watcher_->hook) watcher_->hook(watcher_->self, __VA_ARGS__)

#endif
