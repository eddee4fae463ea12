// Each export comes back the same to the byte, but for the scores.
#include "grader/course/class/tests/download.h"

static const char *assert_filled(const char *before, const char *arguments, const char *after)
{
    setenv("ROSTER", scratch_file("roster.csv", before), 1);
    const shell_result run = grade_class("in", arguments);
    assert_status(run, 0);
    cr_assert_str_eq(class_file("import.csv"), after);
    return run.output;
}

#define CANVAS(ann, bob)                                                         \
    "Student,ID,SIS Login ID,Section,Lab 10 (7),Lab 1 (8),Lab 1 Current Score\n" \
    ",,,,,Manual Posting,\n"                                                     \
    "    Points Possible,,,,100.00,100.00,(read only)\n"                         \
    "\"Lee, Ann\",1,007,\"A \"\"1\"\"\n2\",5," ann ",=1\n"                       \
    "\"Lee, Ann\",2,bob,A,," bob ",\n"                                           \
    "Missing,3,c,A,,12,\nExcused,4,d,A,,EX,\nAbsent,5,e,A,,,"

#define CANVAS_IN_EUROPE(ann)                                                           \
    "\xef\xbb\xbfStudent;ID;SIS Login ID;Section;Kernels (8)\r\n    Punkte;;;;2,50\r\n" \
    "Lee, Ann;1.0;a;M\xfc;" ann "\r\n"

Test(roster, canvas)
{
    hand_in("answer leeann_1_1_lab1.cu; put leeann_2_2_lab1.cu c_3_3_x.pdf d_4_4_lab1.cu "
            "new_9_9_lab1.cu");
    const char *said = assert_filled(CANVAS("", "\"77\""), "", CANVAS("100", "0"));
    assert_contains(said, "new (9) matches no row");
    assert_contains(said, "Absent 5 has no submission");
    assert_filled(CANVAS_IN_EUROPE(""), "COLUMN=kernels", CANVAS_IN_EUROPE("2,5"));
}

#define WORKSHEET(grade)                                                                          \
    "ID,\"Vollständiger Name\",Status,Bewertung,Bestwertung,\"Zuletzt geändert (Bewertung)\"\n" \
    "Teilnehmer/in11,\"Zoë Roy\",Abgegeben," grade                                                \
    ",\"20,00\",-\nTeilnehmer/in12,\"A B\",,,\"20,00\",-\n"

#define GRADEBOOK(grade)                                                            \
    "\"First name\",\"Last name\",\"Email address\",\"Assignment: Lab 1 (Real)\"\n" \
    "Zoë,Roy,z@example.invalid," grade "\nA,B,a@example.invalid,-\nA,B,b@example.invalid,-\n"

Test(roster, moodle)
{
    hand_in("put {'Zoë Roy_11','A B_13'}_assignsubmission_file/lab1.cu");
    assert_filled(WORKSHEET(""), "", WORKSHEET("0"));
    assert_contains(assert_filled(GRADEBOOK("-"), "", GRADEBOOK("0")),
                    "A B (13) matches more than one row");
}

Test(roster, one_that_cannot_be_filled_in_is_refused_before_grading)
{
    hand_in("put a_1_1_lab1.cu");
    const char *const cases[][2] = {
        {"Student,ID,Section,Quiz (1)\nA,1,,\n", "no column that is plainly"},
        {"Student,ID,Section,Lab 1 quiz (1),Kernels (2)\nA,1,,3.00,\n",
         "no column that is plainly"},
        {"Student,ID,Pre-lab 1 (1),Kernels (2)\nA,1,3.00,\n", "no column that is plainly"},
        {"Student,ID,Lab 1 - Quiz (1),Kernels (2)\nA,1,,\n", "no column that is plainly"},
        {"Name,Quiz: Lab 1 (Real),Kernels (Real)\nA,3.00,-\n", "no column that is plainly"},
        {"login,name,year,section,Kernels\ns101,A,3,2,\ns102,B,4,2,\n",
         "no column that is plainly"},
        {"Student,ID,Section,Lab 1 part A (1),Lab 1 part B (2)\nA,1,,,\n", "more than one column"},
        {"Student,ID,Lab 1 Sums (1),Lab 1 Again (2)\nA,1,3.00,\n", "more than one column"},
        {"Name,Prelab1,Lab1Quiz,Lab 2,Grade\nA,,,,\n", "no column that is plainly"},
        {"Student,ID,Section,Lab 1\n\"A,1,,\n", "never closed"},
        {"Student,ID,Section,Lab 1\nA,1\n", "has 2 cells"},
        {"Student,ID,Section,Lab 1\nA,\"4,001\",,\n", "`4,001` is not a Canvas id"},
        {"Student,ID,Section,Lab 1\nPoints Possible,,,ten\nA,1,,\n", "worth `ten`"},
        {"", "no row of headings"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        scratch_file("roster.csv", cases[i][0]);
        const shell_result run = grade_class("in", "ROSTER=\"$SCRATCH/roster.csv\"");
        assert_status(run, 2);
        assert_contains(run.output, cases[i][1]);
        cr_assert_str_empty(class_file("class.json"));
    }
}

Test(roster, a_groups_number_is_not_a_participants)
{
    hand_in("put {'Team Red_12','Team Blue_11'}_assignsubmission_file/lab1.cu");
    const char *const book =
        "Identifier,Full name,Group,Grade,Maximum Grade\n"
        "Participant 11,Ann,Team Red,,10.00\nParticipant 12,Bob,Team Blue,,10.00\n";
    assert_filled(book, "", book);
}

Test(roster, two_columns_of_your_own_and_an_edit_that_is_kept)
{
    hand_in("put ann/lab1.cu bob/lab1.cu");
    assert_filled("login;Lab 1: sum\nAnn;4\n", "", "login;Lab 1: sum\nAnn;0\n");
    scratch_file("out/import.csv", "typed in");
    assert_filled("login,Lab 1\nBob,\n", "", "login,Lab 1\nBob,0\n");
    cr_assert_str_eq(class_file("edited-1-import.csv"), "typed in");
    cr_assert_str_empty(class_file("edited-1-grades.csv"));
}

#define EARLIER_LABS(grade) \
    "login,name,Lab 3,Lab 2,Lab 1\ns101,Ann,70,100," grade "\ns102,Bo,80,100,\n"
#define ONE_SECTION(grade) "login,name,section,Kernels (week 2)\ns101,Ann,2," grade "\ns102,Bo,2,\n"
#define BESIDE_A_QUIZ(grade) \
    "login,Pre-lab 1,Lab 1 (quiz),Lab 1 - Sums,Grade\ns101,4,5," grade ",88\n"

Test(roster, your_own_is_not_taken_for_a_worksheet_or_its_quiz_for_the_lab)
{
    hand_in("answer s101/lab1.cu");
    assert_filled(EARLIER_LABS(""), "", EARLIER_LABS("100"));
    assert_filled(ONE_SECTION(""), "COLUMN=Kernels", ONE_SECTION("100"));
    assert_filled(BESIDE_A_QUIZ("9"), "", BESIDE_A_QUIZ("100"));
    assert_filled("login,Grade\ns101,\n", "", "login,Grade\ns101,100\n");
}
