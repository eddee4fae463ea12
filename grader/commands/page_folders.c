// Tells make whose examples it must run before `make docs`, `make handouts` or `make check-lab`.
#include "grader/build/source.h"
#include "grader/commands/commands.h"
#include "grader/options.h"
#include "support/text.h"

int command_page_folders(char **arguments)
{
    const bool is_check = text_equal(arguments[0], "check-lab");
    if (is_check && !options()->lab) return EXIT_SUCCESS; // check-lab itself says what is missing.
    if (!text_equal(arguments[0], "handouts")) puts("docs/site docs/site/findings");
    LIST_EACH (each, all_labs()) {
        if (options()->lab && each != options()->lab) continue;
        printf("labs/%s\n", each->name);
        if (is_check || options()->for_instructor) printf("solutions/%s\n", each->name);
    }
    return EXIT_SUCCESS;
}
