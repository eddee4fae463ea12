# Grading a whole class. docs/class.md describes it.

GRADE_CLASS := $(BUILD)/bin/grade-class

$(GRADE_CLASS): $(call objects,$(wildcard grader/course/class/*.c $(patsubst %,grader/course/class/%/*.c,intake \
                                                        report roster))) $(GRADER_CORE_NEEDS)
	@mkdir -p $(@D)
	$(Q)$(link_with_core) -larchive -lcsv

override ROSTER := $(value ROSTER)
override COLUMN := $(value COLUMN)
export ROSTER COLUMN

.PHONY: grade-class class-needs test-slurm bench-class

class-needs: $(GRADE_CLASS) $(GRADER_VERSION) $(FIND_CARD)
	@:

### grade-class: grade a download (LAB=3 FROM= ROSTER= COLUMN= REPORT= SEED= JOBS= SLURM=)
grade-class: export BACKEND := $(or $(BACKEND),sim)
grade-class: | $(READY)
	$(Q)common/setup/require.sh $@
	@mkdir -p $(BUILD)
	$(Q)+$(MAKE_REST) class-needs
	$(Q)$(WITH_GRADER) $(GRADE_CLASS) class

TEST_NEEDS += $(GRADE_CLASS)
BENCHMARKS += bench-class

### test-slurm: start a one-node Slurm on loopback, and grade a class on it (as root)
test-slurm: | $(READY)
	$(Q)common/setup/require.sh $@
	$(Q)grader/course/class/tests/on-slurm.sh

bench-class: | $(READY)
	$(Q)grader/course/class/tests/bench.sh $(SIM_NVCC_FLAGS)
