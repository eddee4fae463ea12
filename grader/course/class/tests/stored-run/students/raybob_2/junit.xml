<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cuda-labs">
  <testsuite name="lab1" time="0" tests="3" failures="1" errors="0" skipped="0">
    <testcase classname="lab1" name="lab1 simple_sum correct" time="0" file="run/students/raybob_2/lab1.cu" line="9">
      <system-out>70 of 70 points</system-out>
    </testcase>
    <testcase classname="lab1" name="lab1 simple_sum safe" time="0" file="run/students/raybob_2/lab1.cu" line="13">
      <failure message="simple_sum(a = 140533065, b = -803193224) has a fault: 8 bytes of device memory are never freed [leak]">simple_sum(a = 140533065, b = -803193224) has a fault: 8 bytes of device memory are never freed [leak]

run/students/raybob_2/lab1.cu:13: warning: 8 bytes of device memory are never freed [leak]
   |
13 |     cudaMalloc(&#38;device_terms, sizeof terms);
   |     ^ allocated here
   |
   = help: call cudaFree() on it when it is no longer needed, on every path out of the function

run/students/raybob_2/lab1.cu:14: warning: 4 bytes of device memory are never freed [leak]
   |
14 |     cudaMalloc(&#38;device_sum, sizeof sum);
   |     ^ allocated here
   |
   = help: call cudaFree() on it when it is no longer needed, on every path out of the function
</failure>
      <system-out>0 of 30 points</system-out>
    </testcase>
    <testcase classname="lab1" name="lab1 simple_sum efficient" time="0" file="run/students/raybob_2/lab1.cu" line="9">
      <system-out>0 of 0 points</system-out>
    </testcase>
  </testsuite>
</testsuites>
