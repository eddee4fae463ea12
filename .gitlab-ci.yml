# Grades every lab on each push. This is feedback: the grade of record is the instructor's own run.
grade:
  image: debian:12
  timeout: 20 minutes
  interruptible: true
  cache:
    key:
      files:
        - common/setup/wheels/13.0.txt
    paths:
      - .toolkit/
  script:
    - apt-get update -qq && apt-get install -y -q --no-install-recommends make
    - make setup
    # Add MIN_SCORE=60 to fail the job below that percentage.
    - make grade SHOW_SEED=no
  artifacts:
    when: always
    paths:
      - build/report/
    reports:
      junit: build/report/junit.xml
