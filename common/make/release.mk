# What leaves the instructor's checkout. docs/instructors.md describes it.

override TO := $(value TO)
export TO

.PHONY: release gradescope update

### release: build the students' copy, build/release.tar.gz (LABS="1 2 3" TO=their-repository)
### gradescope: build an autograder, build/gradescope-lab3.zip (LAB=3 SEED=)
release gradescope: export BACKEND := sim
release gradescope: $(FIND_CARD)
	$(Q)+$(MAKE_REST) grader
	$(Q)$(WITH_GRADER) $(GRADER) $@

## update: take in a later release, and keep your own files (FROM=release.tar.gz)
update:
	$(Q)grader/course/release/update.sh "$$FROM" .
