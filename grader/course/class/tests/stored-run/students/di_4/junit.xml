<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cuda-labs">
  <testsuite name="lab1" time="0" tests="3" failures="3" errors="0" skipped="0">
    <testcase classname="lab1" name="lab1 simple_sum correct" time="0" file="run/students/di_4/lab1.cu" line="1">
      <failure message="run/students/di_4/lab1.cu is empty. Was it saved? ">run/students/di_4/lab1.cu is empty. Was it saved?

</failure>
      <system-out>0 of 70 points</system-out>
    </testcase>
    <testcase classname="lab1" name="lab1 simple_sum safe" time="0" file="run/students/di_4/lab1.cu" line="1">
      <failure message="run/students/di_4/lab1.cu is empty. Was it saved? ">run/students/di_4/lab1.cu is empty. Was it saved?

</failure>
      <system-out>0 of 30 points</system-out>
    </testcase>
    <testcase classname="lab1" name="lab1 simple_sum efficient" time="0" file="run/students/di_4/lab1.cu" line="1">
      <failure message="run/students/di_4/lab1.cu is empty. Was it saved? ">run/students/di_4/lab1.cu is empty. Was it saved?

</failure>
      <system-out>0 of 0 points</system-out>
    </testcase>
  </testsuite>
</testsuites>
