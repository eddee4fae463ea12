<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cuda-labs">
  <testsuite name="lab1" time="0" tests="3" failures="0" errors="0" skipped="0">
    <testcase classname="lab1" name="lab1 simple_sum correct" time="0" file="run/students/leeann_1/lab1.cu" line="9">
      <system-out>70 of 70 points</system-out>
    </testcase>
    <testcase classname="lab1" name="lab1 simple_sum safe" time="0" file="run/students/leeann_1/lab1.cu" line="9">
      <system-out>30 of 30 points</system-out>
    </testcase>
    <testcase classname="lab1" name="lab1 simple_sum efficient" time="0" file="run/students/leeann_1/lab1.cu" line="9">
      <system-out>0 of 0 points</system-out>
    </testcase>
  </testsuite>
</testsuites>
