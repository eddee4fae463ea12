# Grading a whole class. docs/class.md describes it.

override ROSTER := $(value ROSTER)
override COLUMN := $(value COLUMN)
export ROSTER COLUMN

.PHONY: grade-class class-needs test-slurm bench-class

class-needs: $(GRADER_VERSION) $(FIND_CARD)
	@:

### grade-class: grade a download (LAB=3 FROM= ROSTER= COLUMN= REPORT= SEED= JOBS= SLURM=)
grade-class: export BACKEND := $(or $(BACKEND),sim)
grade-class: | $(READY)
	$(Q)common/setup/require.sh $@
	@mkdir -p $(BUILD)
	$(Q)+$(MAKE_REST) class-needs
	$(Q)$(WITH_GRADER) $(GRADER) grade-class

BENCHMARKS += bench-class

### test-slurm: start a one-node Slurm on loopback, and grade a class on it (as root)
test-slurm: | $(READY)
	$(Q)common/setup/require.sh $@
	$(Q)grader/course/class/tests/on-slurm.sh

bench-class: | $(READY)
	$(Q)grader/course/class/tests/bench.sh $(SIM_NVCC_FLAGS)
