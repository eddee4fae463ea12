# `make grade`, and the grader's tests and benchmark.

SPECS := $(call objects,$(wildcard labs/*/spec.c))
GRADER_LIBS := -lcriterion -lnettle -larchive -lcsv -lseccomp
DRIVER := $(call objects,grader/driver/driver.c)
GRADER_VERSION := $(BUILD)/grader-version.txt

# With no line information, a finding names the student's line and never the driver's.
$(DRIVER): EXTRA_CFLAGS = $(CUDA_INCLUDE) -g0
$(DRIVER): $(TOOLKIT_STAMP)
$(call objects,grader/judge/cases.c grader/judge/values.c): EXTRA_CFLAGS = $(CUDA_INCLUDE)

$(GRADER): $(call objects,grader/main.c) $(SPECS) $(GRADER_OBJECTS) $(WARPSIM_LIB) $(SUPPORT_LIB)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(filter %.o,$^) $(WARPSIM_LIBS) $(GRADER_LIBS) -o $@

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

TEST_NEEDS += $(GRADER_VERSION) $(FIND_CARD) $(MISSING_FUNCTION) $(WARPSIM) \
    $(foreach folder,$(LAB_FOLDERS),$(call harness_link,$(folder),sim))
TEST_LINK += $(SPECS) $(SUBMISSION_LIB)
TEST_LIBS += $(GRADER_LIBS)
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
