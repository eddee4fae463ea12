// What a run keeps from one pass to the next. A file of a few spaces is empty to the grader, so it
// needs no nvcc, and its length tells one version from another.
#include "grader/course/class/tests/download.h"

#define WITH_ROSTER "ROSTER=\"$SCRATCH/roster.csv\""

static const char *pass(const char *from, const char *arguments)
{
    const shell_result run = grade_class(from, arguments);
    assert_status(run, 0);
    return run.output;
}

Test(class_store, a_later_download_adds_and_an_older_one_takes_nothing_back)
{
    hand_in("put ann_1_10_lab1.cu bob_2_11_lab1.cu cy_3_12_lab1.cu; cd ..; mkdir late mail; "
            "printf ' ' >late/roybob_LATE_2_20_lab1-1.cu; put "
            "late/{di_LATE_4_21_lab1.cu,cy_3_22_x.pdf}; "
            "printf '  ' >mail/Ann.cu; touch -d tomorrow mail/Ann.cu");
    pass("in", "");
    assert_contains(pass("late", ""), "4 students; 2 to grade");
    assert_contains(pass("in", ""), "This download has older work");
    const char *grades = class_file("grades.csv");
    assert_contains(grades, "ann,1,false,build-failed,0,100,ann_1,");
    assert_contains(grades, "bob,2,true,build-failed,0,100,bob_2,lab1-1.cu,");
    assert_contains(grades,
                    "cy,3,false,build-failed,0,100,cy_3,lab1.cu,\"The earlier work still counts");
    assert_contains(grades, "di,4,true,");
    cr_assert_str_eq(class_file("students/bob_2/lab1.cu"), " ");

    assert_contains(pass("mail", ""), "came as \"Ann\"");
    cr_assert_str_eq(class_file("students/ann_1/lab1.cu"), "  ");
    assert_contains(pass("late", "SEED=5"), "4 students; 4 to grade");
    assert_contains(grade_class("out", "SEED=5").output, "would be written over");
    assert_contains(grade_class("out/students", "SEED=5").output, "would be written over");
    assert_status(shell("rm -r \"$SCRATCH\"/out/received/di_4"), 0);
    assert_contains(pass(NULL, "SEED=5"), "di (4): 0 -> absent");
}

Test(class_store, dates_order_the_downloads_that_have_no_numbers)
{
    hand_in("for day in 1 2 3; do file=\"A B_7_assignsubmission_file/lab1.cu\"; put \"$file\"; "
            "printf %${day}s >\"$file\"; touch -d 2025-01-0$day \"$file\"; zip -qr ../$day.zip .; "
            "done");
    pass("2.zip", "");
    assert_contains(pass("1.zip", ""), "is older by its date");
    cr_assert_str_eq(class_file("students/A-B_7/lab1.cu"), "  ");
    assert_lacks(pass("3.zip", ""), "older");
    cr_assert_str_eq(class_file("students/A-B_7/lab1.cu"), "   ");
}

Test(class_store, import_csv_follows_the_scores_or_says_that_it_does_not)
{
    hand_in("put ann/lab1.cu bob/lab1.cu");
    scratch_file("roster.csv", "Name,Quiz\nann,\n");
    assert_status(grade_class("in", WITH_ROSTER), 2);
    cr_assert_str_empty(class_file("class.json"));

    scratch_file("roster.csv", "Name,Sums\nann,\nbob,7\n");
    assert_contains(pass("in", WITH_ROSTER " COLUMN=Sums OUT_OF=10"), "bob keeps `7`");
    hand_in("put ../out/overrides/ann.txt; echo 58.5 >../out/overrides/ann.txt");
    assert_contains(pass("in", ""), "from the export that you gave");
    cr_assert_str_eq(class_file("import.csv"), "Name,Sums\nann,5.85\nbob,7\n");

    const char *const edited = "Name,Sums\nann,5.85\nbob,80\n";
    scratch_file("out/import.csv", edited);
    scratch_file("out/overrides/ann.txt", "60");
    assert_contains(pass("in", ""), "may be out of date");
    cr_assert_str_eq(class_file("import.csv"), edited);
    pass("in", "ROSTER=\"$SCRATCH/out/import.csv\"");
    cr_assert_str_eq(class_file("import.csv"), "Name,Sums\nann,6\nbob,80\n");
    cr_assert_str_eq(class_file("edited-1-import.csv"), edited);
    cr_assert_str_empty(class_file("edited-1-grades.csv"));
}

Test(class_store, an_override_reaches_the_student_and_gives_way_to_better_work)
{
    hand_in("put ann/lab1.cu bob/notes.pdf cy/lab1.cu; cd ..; put out/overrides/{ann,bob}.txt "
            "out/overrides/cy.cu; "
            "printf '\\r\\n58,5\\xc2\\xa0good\\tstart\\r\\n# asked twice\\r\\n' "
            ">out/overrides/ann.txt; "
            "echo '10/100' >out/overrides/bob.txt");
    pass("in", "");
    assert_contains(class_file("grades.csv"), "ann,,false,awarded,58.5,100,");
    assert_contains(class_file("students/ann/index.html"), "set the score to 58.5");
    assert_contains(class_file("students/ann/results.json"), "\"reason\": \"good start\"");
    assert_contains(class_file("students/bob/index.html"), "set the score to 10");

    hand_in("answer ann/lab1.cu; put bob/lab1.cu; echo >cy/lab1.cu");
    const char *said = pass("in", "");
    assert_contains(said, "The override of 58.5 was for earlier work");
    assert_contains(said, "This override was for earlier work. The resubmission has 0 points");
    assert_contains(said, "has handed in other work since");
    cr_assert_str_eq(class_file("moved.csv"), "student,before,after\nann,58.5,100\n");
    assert_lacks(class_file("students/ann/index.html"), "58.5");

    scratch_file("out/overrides/ann.txt", "58.5 it was late");
    assert_contains(pass("in", ""), "below the 100 points that the grader settled");
    assert_contains(class_file("grades.csv"), "ann,,false,awarded,58.5,100,");
}

Test(class_store, a_chosen_file_has_its_headers_and_gives_way_to_better_work)
{
    hand_in("answer ann/kernel.cu '1i #include \"util.cuh\"\n/cudaFree/d'; put bob/lab1.cu "
            "ann/util.cuh ../out/overrides/ann.cu; cp ann/kernel.cu ../out/overrides/ann.cu");
    pass("in", "");
    assert_contains(class_file("grades.csv"), "ann,,false,graded,70,100,ann,overrides/ann.cu,");

    hand_in("rm ann/*; put ann/lab1.cu");
    assert_contains(pass("in", ""), "other work since the override, with 0 points");
    assert_contains(class_file("grades.csv"), "ann,,false,graded,70,100,ann,overrides/ann.cu,");

    hand_in("answer ann/lab1.cu");
    assert_contains(pass("in", ""), "overrides/ann.cu was for earlier work, and earns 70");
    assert_contains(class_file("grades.csv"), "ann,,false,graded,100,100,ann,lab1.cu,");

    scratch_file("out/overrides/ann.cu", "");
    assert_contains(pass(NULL, ""), "ann: 100 -> 0");
}

Test(class_store, the_order_of_the_downloads_does_not_decide_what_counts)
{
    hand_in("put ann_1_10_lab1.cu bob_2_11_lab1.cu ../late/bob_2_20_x.pdf ../mail/ann.cu; "
            "echo >../mail/ann.cu; touch -d yesterday ann_*");
    pass("late", "");
    assert_contains(pass("in", ""), "bob (2): build-failed. The earlier work still counts");
    pass("mail", "");
    hand_in("touch -d tomorrow ann_*");
    assert_contains(pass("in", ""), "This download has older work");
    cr_assert_str_eq(class_file("students/ann_1/lab1.cu"), "\n");
}

Test(class_store, an_override_that_is_in_doubt_is_refused)
{
    hand_in("put ann/lab1.cu bob/lab1.cu ../out/overrides/ann.txt");
    const char *const texts[] = {"8/10", "7 out of 10", "101",      "-5",  "1,000",
                                 "1e2",  "5.5.5",       "good: 85", "# 85"};
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++) {
        scratch_file("out/overrides/ann.txt", texts[i]);
        const shell_result run = grade_class("in", "");
        assert_status(run, 2);
        assert_contains(run.output, "overrides/ann.txt:1: error");
    }
}

// stored-run/ was written by release c3bb9e7, from model-written answers, with SEED=77.
Test(class_store, a_run_of_the_last_release_opens_whole)
{
    assert_status(shell("cp -r grader/course/class/tests/stored-run \"$SCRATCH/out\""), 0);
    const char *import = class_file("import.csv");
    hand_in("put new_LATE_5_20_lab1.cu");
    assert_contains(pass("in", "SEED=77"), "import.csv is left as it was");
    cr_assert_str_eq(class_file("import.csv"), import);
    cr_assert_str_eq(class_file("moved.csv"), "student,before,after\nnew (5),absent,0\n");
    const char *grades = class_file("grades.csv");
    assert_contains(grades,
                    "'=di,4,false,build-failed,0,100,di_4,di_lab1.cu,di_lab1.cu is the only");
    assert_contains(grades,
                    "foxcy,3,false,awarded,40,100,foxcy_3,,\"There is no lab1.cu, only notes.pdf. "
                    "The instructor gave 40 points. showed it in class\"\n"
                    "leeann,1,false,graded,100,100,leeann_1,lab1.cu,\n");
    assert_contains(grades, "raybob,2,true,graded,70,100,raybob_2,lab1.cu,\n");

    hand_in("put raybob_2_30_lab1.cu");
    pass("in", "SEED=77 ROSTER=\"$SCRATCH/out/import.csv\"");
    assert_contains(class_file("import.csv"),
                    "\"Lee, Ann\",1,A,10\n\"Ray, Bob\",2,A,0\n\"Fox, Cy\",3,A,4\n");
}

// The disk grows by a page after each failure, so that every write is the one that fails once.
Test(class_store, a_full_disk_at_any_step_loses_nothing)
{
    skip_unless_mounts_work();
    hand_in("put a_1_1_lab1.cu b_2_2_lab1.cu ../late/c_3_4_lab1.cu; echo >../late/b_2_3_lab1.cu; "
            "mkdir ../out");
    scratch_file("roster.csv", "Name,Lab 1\na,\nb,\nc,\n");
    scratch_file(
        "fill.sh",
        "set -e; export LAB=1 REPORT=$SCRATCH/out; mount -t tmpfs none \"$REPORT\"\n"
        "FROM=$SCRATCH/in " WITH_ROSTER " build/bin/grade grade-class >/dev/null\n"
        "size=$(du -sk \"$REPORT\" | cut -f1)\n"
        "until mount -o remount,size=$((size += 4))k \"$REPORT\"\n"
        "    FROM=$SCRATCH/late build/bin/grade grade-class; do\n"
        "    [[ $(grep -c '^[ab],.*,0,' \"$REPORT/grades.csv\") == 2 && $size -lt 1000 ]]\n"
        "    grep -q '^b,0' \"$REPORT/import.csv\"\n"
        "done\n"
        "cat \"$REPORT\"/{import,moved}.csv; find \"$REPORT\" -name '*draft*' -o -name 'edited*'; "
        "echo end");
    const shell_result run = shell("unshare -rm bash \"$SCRATCH/fill.sh\"");
    assert_status(run, 0);
    assert_contains(run.output, "No space left on device");
    assert_contains(run.output, "a,0\nb,0\nc,0\nstudent,before,after\nc (3),absent,0\nend\n");
}
