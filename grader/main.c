// The one program behind make. `make grade LAB=3` builds it, and runs `build/bin/grade grade` in
// the checkout's root, with LAB in the environment.
//
// To add a command, declare its function in commands/commands.h, give it a row here, and add a rule
// to grader/make/commands.mk.
#include <locale.h>
#include <string.h>

#include "grader/build/card.h"
#include "grader/commands/commands.h"
#include "grader/commands/process.h"
#include "grader/options.h"
#include "support/text.h"

#define JUDGING "LAB SEED SHOW SHOW_SEED "

static const struct {
    const char *name;
    int (*run)(char **arguments);
    int arguments;       // How many words must follow the name.
    const char *options; // The variables for which a bad value is an error. BACKEND allows a card.
} commands[] = {
    {"lab", command_lab, 3, "BACKEND"},
    {"confine", command_confine, 2, ""},
    {"grade", command_grade, 0, JUDGING "BACKEND MIN_SCORE CASE FOR"},
    {"profile", command_profile, 0, JUDGING "BACKEND N"},
    {"debug", command_debug, 0, JUDGING "CASE BLOCK LAUNCH"},
    {"hint", command_hint, 0, JUDGING "BACKEND"},
    {"submit", command_submit, 0, JUDGING "BACKEND"},
    {"watch", command_watch, 0, "LAB"},
    {"editor", command_editor, 0, ""},
    {"try-compiler", command_try_compiler, 0, ""},

    {"grade-class", command_grade_class, 0, JUDGING "BACKEND JOBS SLURM"},
    {"grade-term", command_grade_term, 0, ""},
    {"slurm-task", command_slurm_task, 0, JUDGING "BACKEND JOBS"},
    {"pick", command_pick, 1, "LAB"},

    {"docs", command_docs, 1, "LAB EDITION"},
    {"handouts", command_handouts, 1, "LAB EDITION"},
    {"read", command_read, 1, "LAB"},
    {"release-examples", command_release_examples, 0, "LABS"},
    {"release", command_release, 0, "LABS"},
    {"gradescope", command_gradescope, 0, "LAB SEED SHOW_SEED"},
    {"page-folders", command_page_folders, 1, "LAB EDITION"},
    {"run-example", command_run_example, 2, ""},
    {"step-example", command_step_example, 2, ""},

    {"new-lab", command_new_lab, 0, "LIKE"},
    {"renumber-lab", command_renumber_lab, 0, ""},
    {"check-lab", command_check_lab, 1, "LAB SEED"},
    {"link-harness", command_link_harness, 3, ""},
    {"tables", command_tables, 0, ""},
};

// Criterion starts libgit2 in each of its processes, which then reads all the machine's TLS
// certificates. That is only for the diffs of assertions that we do not use, so this replaces it.
int git_libgit2_init(void);
int git_libgit2_init(void)
{
    return 1;
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "C.UTF-8"); // For students' names, and for libarchive.
    for (size_t i = 0; argc > 1 && i < COUNT_OF(commands); i++) {
        if (!text_equal(argv[1], commands[i].name) || argc - 2 < commands[i].arguments) continue;
        if (!commands[i].run) give_up("`%s` needs the instructor's checkout.", argv[1]);
        options_read(commands[i].options);
        use_own_temporary_folder();
        // A class is timed on a card only when the instructor asks for that.
        const bool must_be_asked = strstr(commands[i].options, "JOBS");
        if (strstr(commands[i].options, "BACKEND") && (options()->backend || !must_be_asked))
            card_look(options()->backend);
        return commands[i].run(argv + 2);
    }
    give_up("This program is run by make; see `make help`.");
}
