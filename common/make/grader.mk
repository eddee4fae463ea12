# `make grade`, and the grader's tests and benchmark.

GRADER := $(BUILD)/bin/grade
# What every program that judges, or reads a rubric, links.
GRADER_CORE := $(call objects,common/harness/rounding.c \
    $(wildcard $(patsubst %,grader/%/*.c,judge scoring report) labs/*/spec.c))
GRADER_COMMANDS := $(call objects,$(patsubst %,grader/commands/%.c,main grade hint submit vet))
DRIVER := $(call objects,grader/driver/driver.c)
GRADER_VERSION := $(BUILD)/grader-version.txt

# With no line information, a finding names the student's line and never the driver's.
$(DRIVER): EXTRA_CFLAGS = $(CUDA_INCLUDE) -g0
$(DRIVER): $(TOOLKIT_STAMP)
$(call objects,grader/judge/cases.c grader/judge/values.c): EXTRA_CFLAGS = $(CUDA_INCLUDE)

link_with_core = $(CC) $(CFLAGS) $(filter %.o,$^) $(SUBMISSION_LIB) $(WARPSIM_LIBS) -lcriterion -o $@
GRADER_CORE_NEEDS := $(GRADER_CORE) $(SUBMISSION_LIB) $(WARPSIM_LIB) $(SUPPORT_LIB)

$(GRADER): $(GRADER_COMMANDS) $(GRADER_CORE_NEEDS)
	@mkdir -p $(@D)
	$(Q)$(link_with_core)

# Verdicts are cached under this, so any change to what judges them grades everything again.
$(GRADER_VERSION): $(GRADER) $(DRIVER) $(MISSING_FUNCTION) $(RUNTIME_LIB)
	$(Q)cat $^ | sha256sum | cut -c 1-16 >$@

# Runs a command with all that $(GRADER) expects in its environment.
GRADER_ENVIRONMENT = DRIVER_LINK='$(DRIVER) $(MISSING_FUNCTION) -rdynamic -ldl' \
    DEFAULT_REPORT='$(BUILD)/report'
WITH_GRADER = $(GRADER_ENVIRONMENT) $(WITH_BACKEND)

.PHONY: grade grader hint submit watch

grader: $(GRADER_VERSION)
	@:

## grade: grade every lab (LAB=3 SEED= FROM= REPORT= MIN_SCORE= EXERCISES= BACKEND=sim)
## hint: give the next hint for the first exercise that fails (LAB=3)
## submit: pack your files into a zip to hand in, and say what they score (LAB=3)
# They wait for a `make labN` in the same call, since they turn to the lab last built.
grade hint submit: $(FIND_CARD) | $(filter $(LAB_GOALS),$(MAKECMDGOALS))
	$(Q)+$(MAKE_REST) grader
	$(Q)$(WITH_GRADER) $(GRADER) $@

## watch: run and grade a lab each time that its file is saved (LAB=3)
watch: | $(READY)
	$(Q)+grader/commands/watch.sh

TEST_NEEDS += $(GRADER_VERSION) $(RUN_LAB) $(FIND_CARD) $(MISSING_FUNCTION) $(WARPSIM) \
    $(foreach folder,$(LAB_FOLDERS),$(call harness_link,$(folder),sim))
TEST_LINK += $(call objects,grader/judge/check.c common/harness/rounding.c) $(SUBMISSION_LIB)
GPU_TESTS += test-gpu-grader
BENCHMARKS += bench-loop
.PHONY: test-seeds test-gpu-grader bench-loop

### test-seeds: grade every sample answer under 20 seeds (slow)
test-seeds:
	$(Q)SEEDS="$$(seq 20)" $(MAKE) test ONLY='*_lab*/*'

test-gpu-grader: $(FIND_CARD)
	$(Q)grader/tests/on-card.sh $(FIND_CARD)

bench-loop: | $(READY)
	$(Q)grader/tests/bench-loop.sh $(SIM_NVCC_FLAGS)
