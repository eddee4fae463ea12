# The commands that only start the program.

LAB_FOLDERS := $(notdir $(patsubst %/lab.h,%,$(wildcard labs/[0-9]*-*/lab.h)))
lab_number = $(patsubst 0%,%,$(firstword $(subst -, ,$(1))))

## lab3: build lab 3 and run its harness (BACKEND=sim|gpu N= SEED= FROM=); likewise each lab
define lab_rule
.PHONY: lab$(2)
lab$(2): $(GRADER_NEEDS) $(WARPSIM) $(foreach backend,sim $(if $(MAY_USE_CARD),gpu),$(call harness_link,$(1),$(backend)))
	$(Q)$(GRADER) lab $(2) '$(call harness_link,$(1),sim)' '$(call harness_link,$(1),gpu)'
TEST_NEEDS += $(call harness_link,$(1),sim)
endef
$(foreach folder,$(LAB_FOLDERS),$(eval $(call lab_rule,$(folder),$(call lab_number,$(folder)))))

## grade: grade every lab (LAB=3 SEED= FROM= REPORT= MIN_SCORE= EXERCISES= BACKEND=sim)
## hint: give the next hint for the first exercise that fails (LAB=3)
## submit: pack your files into a zip to hand in, and say what they score (LAB=3)
## watch: run and grade a lab each time that its file is saved (LAB=3)
## editor: write build/compile_commands.json, for completion in an editor
### grade-class: grade a download (LAB=3 FROM= ROSTER= COLUMN= REPORT= SEED= JOBS= SLURM=)
COMMANDS := grade hint submit watch editor try-compiler grade-class
$(COMMANDS): $(GRADER_NEEDS) ; $(Q)$(GRADER) $@
grader: $(GRADER_NEEDS) ; @:

### test-seeds: grade every sample answer under 20 seeds (slow)
test-seeds: ; $(Q)SEEDS="$$(seq 20)" $(MAKE) test ONLY='*_lab*/*'

.PHONY: $(COMMANDS) grader test-seeds

GPU_TESTS += test-gpu-grader
BENCHMARKS += bench-loop bench-class
test-gpu-grader: $(BUILD)/card/find_gpu ; $(Q)grader/tests/on-card.sh $<
bench-loop: ; $(Q)grader/tests/bench-loop.sh $(SIM_NVCC_FLAGS)
bench-class: ; $(Q)grader/course/class/tests/bench.sh $(SIM_NVCC_FLAGS)
### test-slurm: start a one-node Slurm on loopback, and grade a class on it (as root)
test-slurm: ; $(Q)common/setup/require.sh $@ && grader/course/class/tests/on-slurm.sh
