// The one program behind make. `make grade LAB=3` builds it, and runs `build/bin/grade grade` in
// the checkout's root, with LAB in the environment.
//
// To add a command, declare its function in commands/commands.h, give it a row here, and add a rule
// to grader/make/commands.mk.
#include <locale.h>

#include "grader/commands/commands.h"
#include "grader/options.h"
#include "support/text.h"

#define JUDGING "LAB SEED BACKEND SHOW SHOW_SEED "

static const struct {
    const char *name;
    int (*run)(char **arguments);
    int arguments;       // How many words must follow the name.
    const char *options; // The variables for which a bad value is an error.
} commands[] = {
    {"lab", command_lab, 1, "BACKEND"},
    {"confine", command_confine, 1, ""},
    {"grade", command_grade, 0, JUDGING "MIN_SCORE CASE FOR"},
    {"hint", command_hint, 0, JUDGING},
    {"submit", command_submit, 0, JUDGING},
    {"try-compiler", command_try_compiler, 0, ""},

    {"grade-class", command_grade_class, 0, JUDGING "JOBS SLURM"},
    {"slurm-task", command_slurm_task, 0, JUDGING "JOBS"},
    {"pick", command_pick, 1, "LAB"},

    {"docs", command_docs, 1, "LAB EDITION"},
    {"handouts", command_handouts, 1, "LAB EDITION"},
    {"release", command_release, 0, "LABS"},
    {"gradescope", command_gradescope, 0, "LAB SEED SHOW_SEED"},
    {"vet", command_vet, 0, JUDGING},
};

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "C.UTF-8"); // For students' names, and for libarchive.
    for (size_t i = 0; argc > 1 && i < COUNT_OF(commands); i++) {
        if (!text_equal(argv[1], commands[i].name) || argc - 2 < commands[i].arguments) continue;
        if (!commands[i].run) give_up("`%s` needs the instructor's checkout.", argv[1]);
        options_read(commands[i].options);
        return commands[i].run(argv + 2);
    }
    give_up("This program is run by make; see `make help`.");
}
