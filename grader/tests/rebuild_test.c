// A build that is cut short leaves nothing that make takes as finished.
#include "support/memory.h"
#include "testing/checkout.h"

// Stands in for a compiler, a linker or an archiver: it begins each of its outputs, and then ends.
static const char cut_short[] = "#!/bin/bash\n"
                                "for word; do\n"
                                "  [[ $last =~ ^(-o|-MF|qcs)$ ]] && printf 'half of a' >\"$word\"\n"
                                "  last=$word\n"
                                "done\n"
                                "eval \"$ENDING\"\n";

Test(rebuild, a_kill_or_a_full_disk_at_any_step_is_made_good_by_a_rerun)
{
    copy_checkout();
    shell("chmod +x %s", scratch_file("tool", cut_short));
    const char *const outputs[] = {"obj/common/support/table.o", "lib/libsupport.a", "bin/grade"};
    // The first ends the whole process group, so that neither make nor its shell can tidy up.
    const char *const endings[] = {"kill -KILL 0", "exit 1"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        assert_status(shell(IN_COPY "rm build/%s", outputs[i]), 0);
        for (size_t j = 0; j < COUNT_OF(endings); j++) {
            const shell_result cut = shell(IN_COPY "ENDING='%s' setsid --wait make build/%s "
                                                   "CC=$SCRATCH/tool AR=$SCRATCH/tool",
                                           endings[j], outputs[i]);
            cr_assert_neq(cut.status, 0);
            assert_status(shell(IN_COPY "test -e build/%s", outputs[i]), 1);
        }
        assert_status(shell(IN_COPY "make build/%s", outputs[i]), 0);
    }
    assert_contains(shell(IN_COPY "make grade LAB=1").output, "not-started");
}

Test(rebuild, an_empty_program_and_a_header_that_has_moved_do_no_harm)
{
    copy_checkout();
    const shell_result run = shell(
        IN_COPY
        "mv grader/commands/{process,moved}.h && "
        "sed -i s,commands/process.h,commands/moved.h, $(grep -rl commands/process.h grader) && "
        "echo 'half of a' >build/obj/grader/old.d && : >build/bin/grade && "
        "make -j4 lab1 grade LAB=1");
    assert_status(run, 0);
    const char *graded = strstr(run.output, "not-started"), *ran = strstr(run.output, "to do");
    cr_assert(ran && graded > ran, "%s", run.output);
}
