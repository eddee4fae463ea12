#include "grader/build/card.h"

#include <string.h>
#include <unistd.h>

#include "grader/build/toolkit.h"
#include "support/text.h"

// make builds it only where there is a driver. In a process of its own, it leaves the card free.
static const char probe[] = BUILD_FOLDER "/card/find_gpu";

static gpu_card card;

static char *output_of(const char *program, const char *argument)
{
    words command = {0};
    words_add(&command, "%s", program);
    if (argument) words_add(&command, "%s", argument);
    char *output = command_output(&command, "", 0);
    words_free(&command);
    return output;
}

// A card that nvcc does not know gets the newest PTX that it can run, which its driver compiles.
static char *architecture_for(int capability)
{
    char *known = output_of(toolkit_nvcc(), "--list-gpu-code");
    long best = 0;
    for (const char *at = known; at && (at = strstr(at, "sm_")); at++) {
        const long each = strtol(at + strlen("sm_"), NULL, 10);
        if (each <= capability) best = MAX(best, each);
    }
    free(known);
    return text_format("%s_%ld", best == capability ? "sm" : "compute", best);
}

void card_look(backend_wish wish)
{
    char *line = wish != WANT_SIM && access(probe, X_OK) == 0 ? output_of(probe, NULL) : NULL;
    int major = 0, minor = 0;
    if (line &&
        sscanf(line, "GPU of compute capability %d.%d: %m[^\n]", &major, &minor, &card.name) == 3) {
        card.capability = major * 10 + minor;
        card.architecture = architecture_for(card.capability);
    }
    free(line);
    if (!card.name && wish == WANT_GPU)
        give_up("BACKEND=gpu, but no GPU works here. Try BACKEND=sim.");
}

const gpu_card *card_in_use(void)
{
    return card.name ? &card : NULL;
}
