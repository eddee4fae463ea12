# What leaves the instructor's checkout. docs/instructors.md describes it.

.PHONY: release gradescope update

### release: build the students' copy, build/release.tar.gz (LABS="1 2 3" TO=their-repository)
### gradescope: build an autograder, build/gradescope-lab3.zip (LAB=3 SEED=)
release gradescope: $(GRADER_NEEDS) ; $(Q)$(GRADER) $@

## update: take in a later release, and keep your own files (FROM=release.tar.gz)
update:
	$(Q)grader/course/release/update.sh "$$FROM" .
