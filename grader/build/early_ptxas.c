#include "grader/build/early_ptxas.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "grader/build/toolkit.h"
#include "support/text.h"

// How a fatbin with one entry starts. The entry's text follows its header.
typedef struct {
    char file_header[16];
    uint32_t kind_and_version, entry_header_bytes;
} fatbin_start;

static void assemble_fatbin(const char *path)
{
    size_t size = 0;
    AUTO_FREE char *bytes = file_read(path, SIZE_MAX, &size);
    fatbin_start start;
    if (!bytes || size < sizeof start) return;
    memcpy(&start, bytes, sizeof start);
    const size_t offset = sizeof start.file_header + start.entry_header_bytes;
    const assembler ptxas = toolkit_assembler();
    if (offset < size && strstr(bytes + offset, ".entry "))
        free(assemble(&ptxas, bytes + offset, 0, NULL));
}

int ptxas_start_early(const char *fatbin, pid_t *process)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) give_up("cannot make a pipe: %s", strerror(errno));
    if ((*process = quiet_child_start()) > 0) {
        close(ends[0]);
        return ends[1];
    }
    dup2(ends[0], STDIN_FILENO);
    closefrom(STDERR_FILENO + 1); // Or it would hold its parent's locks.
    char go;
    if (read(STDIN_FILENO, &go, 1) == 1) assemble_fatbin(fatbin);
    _exit(EXIT_SUCCESS);
}
