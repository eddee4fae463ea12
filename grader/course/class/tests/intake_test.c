// Downloads as the platforms make them, and as students fill them.
#include "grader/course/class/tests/download.h"
#include "support/memory.h"

static void assert_rows(const char *from, const char *const *rows)
{
    assert_status(grade_class(from, ""), 0);
    const char *grades = class_file("grades.csv");
    size_t expected = 1, lines = 0;
    for (; *rows; rows++, expected++) assert_contains(grades, *rows);
    for (const char *at = grades; *at; at++) lines += *at == '\n';
    cr_assert_eq(lines, expected, "%s", grades);
}

Test(intake, a_canvas_download)
{
    hand_in("put aa_1_10_lab1.cu bb_LATE_2_11_Lab1-3.CU müllerzoë_3_12_lab1-$(cat "
            "/proc/sys/kernel/random/uuid).cu "
            "cc_4_13_notes.pdf dd_5_text.html ee_6_14_lab1.cu __MACOSX/._aa_1_10_lab1.cu stray.txt "
            "x/deep/er/lab1.cu x/__MACOSX/._lab1.cu LATE_anon_q7Z_18_lab1.cu; echo x "
            ">ee_6_15_lab1-1.cu; "
            "zip -qr inner.zip x; zip -q ff_7_16_work.zip inner.zip; rm -r x inner.zip; "
            "echo x >gg_8_17_lab1.zip; zip -qr ../class.zip .");
    assert_rows("class.zip",
                (const char *[]){
                    "aa,1,false,build-failed,0,100,aa_1,lab1.cu,lab1.cu is empty. Was it saved?\n",
                    "bb,2,true,build-failed,0,", "müllerzoë,3,false,build-failed,0,",
                    "cc,4,false,missing,,100,cc_4,,\"There is no lab1.cu, only notes.pdf.\"",
                    "dd,5,false,missing,,", "ee,6,false,ambiguous,,",
                    "work.zip/inner.zip/x/deep/er/lab1.cu", "gg,8,false,unreadable,,",
                    "anon,q7Z,true,build-failed,0,", NULL});
    assert_contains(class_file("index.html"), "stray.txt names no student");
}

Test(intake, a_moodle_download_in_each_of_its_shapes)
{
    hand_in("put \"wrap/Zoë O'Neil_11_assignsubmission_file/lab1.cu\" 'wrap/A "
            "B_12_assignsubmission_file_/src/lab1.cu' "
            "'wrap/A B_13_assignsubmission_file_lab1.cu' 'wrap/C "
            "D_14_assignsubmission_onlinetext/onlinetext.html' "
            "'wrap/A B_13_assignsubmission_onlinetext_onlinetext.html'; zip -qr ../class.zip .");
    assert_rows("class.zip",
                (const char *[]){"Zoë O'Neil,11,false,build-failed,0,",
                                 "A B,12,false,build-failed,0,", "A B,13,false,build-failed,0,",
                                 "C D,14,false,missing,,", NULL});
}

Test(intake, folders_and_checkouts)
{
    hand_in("put ann/labs/01-simple-sum/lab1.cu ann/.git/lab1.cu bob/bob_lab1.cu cy/kernel.cu; "
            "mkdir di ed; "
            "answer ann/solutions/01-simple-sum/lab1.cu; ln -s \"$right\" ed/lab1.cu");
    assert_rows("in",
                (const char *[]){
                    "ann,,false,build-failed,0,100,ann,labs/01-simple-sum/lab1.cu,lab1.cu is empty",
                    "bob_lab1.cu is the only file named for this lab", "cy,,false,missing,,",
                    "di,,false,missing,,", "ed,,false,unreadable,,", NULL});
    hand_in("put ann/common/warpsim/{a..z}.cu ann/labs/01-simple-sum/{answer,examples/hello}.cu "
            "ann/{solutions/01-simple-sum/answers,grader/tests/answers}/lab1-{a..z}.cu; "
            "echo x >ann/labs/01-simple-sum/answer.cu");
    assert_contains(grade_class("in", "").output, "not graded: labs/01-simple-sum/answer.cu.");
    hand_in("put ../out/overrides/cy.cu");
    assert_contains(grade_class("in", "").output, "cy: missing -> 0");
}

Test(intake, names_never_become_formulas_or_markup)
{
    hand_in("put '=1+1/lab1.cu' '@x;-2/lab1.cu' '<b onload=x>/<i>.txt'");
    assert_rows("in", (const char *[]){"\n'=1+1,", "\n\"'@x;'-2\",", "\n<b onload=x>,", NULL});
    assert_lacks(class_file("index.html"), "<b onload");
    assert_lacks(class_file("index.html"), "<i>");
}

Test(intake, a_students_archive_stays_within_its_folder_and_its_limits)
{
    hand_in("put lab1.cu; tar cPf aa_1_1_w.tar --transform \"s|^|$SCRATCH/escaped-|\" lab1.cu; "
            "tar cPf bb_2_2_w.tar --transform 's|^|../../../escaped-|' lab1.cu; "
            "zip -q 0.zip lab1.cu; for i in 1 2 3; do zip -qm $i.zip $((i - 1)).zip; done; mv "
            "3.zip cc_3_3_w.zip; "
            "truncate -s 2M dd_4_4_lab1.cu; truncate -s 1G big; tar cSf ee_5_5_w.tar big lab1.cu; "
            "rm big lab1.cu");
    assert_rows("in",
                (const char *[]){"aa,1,false,unreadable,,", "leads out of its folder",
                                 "limit of 3 archives", "limit of 1 MB", "limit of 512 MB", NULL});
    cr_assert_str_empty(shell("find \"$SCRATCH\" -name 'escaped*'").output);
}

Test(intake, what_is_no_class_is_refused_and_nothing_is_written)
{
    hand_in(
        "put aa_1_1_lab1.cu bb_2_2_lab1.cu ../one/lab1.cu; mkdir ../empty; zip -qr ../class.zip .; "
        "head -c -30 ../class.zip >../cut.zip");
    const char *const cases[][2] = {{"cut.zip", "cut short"},
                                    {"one", "one student's work"},
                                    {"empty", "holds no submissions"},
                                    {"nowhere", "No such file"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const shell_result run = grade_class(cases[i][0], "");
        assert_status(run, 2);
        assert_contains(run.output, cases[i][1]);
    }
    assert_status(shell("test -e \"$SCRATCH/out\""), 1);
    hand_in("put ../out/grades.csv");
    assert_contains(grade_class("in", "").output, "not from a class run");
}

Test(intake, headers_are_put_where_their_includes_look)
{
    hand_in(
        "put aa_1_1_lab1-1.cu aa_1_2_util-1.cuh w/src/{lab1.cu,lab.h,unused.h,sub/a.cuh,sub/b.h} "
        "w/include/c.h; "
        "echo '#include \"util.cuh\"' >aa_1_1_lab1-1.cu; "
        "printf '#include \"%s\"\\n' lab.h sub/a.cuh ../include/c.h /etc/passwd >w/src/lab1.cu; "
        "printf '# include \"%s\"\\n' b.h a.cuh >w/src/sub/a.cuh; mkdir one; mv aa_* one");
    const char *const pick =
        "LAB=1 FROM=\"$SCRATCH/in/%s\" build/bin/grade pick \"$SCRATCH/%s/lab1.cu\" && "
        "cd \"$SCRATCH/%s\" && find . -type f | sort | xargs && cat lab1.cu";
    const char *placed = shell(pick, "w", "w", "w").output;
    assert_contains(placed, "./lab1.cu ./sub/a.cuh ./sub/b.h ./up/include/c.h\n");
    assert_contains(placed, "#include \"up/include/c.h\"");
    assert_status(grade_class("in/one", ""), 0);
    assert_status(shell("test -e \"$SCRATCH/out/students/aa_1/util.cuh\""), 0);
}
