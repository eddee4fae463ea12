# The handouts, as a site and as PDFs. docs/handouts.md says how a page is written.

STAGE_DOCS := $(GRADER)
EXAMPLES := $(BUILD)/examples
export EDITION ?= student
.PRECIOUS: $(EXAMPLES)/%.cu.o

# A page shows what its examples really print. They are compiled apart from being run, so that a
# change to the simulator costs no run of nvcc.
$(EXAMPLES)/%.cu.o: %.cu common/harness/cuda_check.h common/warpsim/card.h $(TOOLKIT_STAMP)
	$(WRITE) $(RUN_NVCC) $(SIM_NVCC_FLAGS) -c $< -o $(OUTPUT)

$(EXAMPLES)/%.cu.txt: %.cu $(EXAMPLES)/%.cu.o $(WARPSIM) $(RUNTIME_LIB) | $(GRADER)
	$(Q)$(CC) $(@:.txt=.o) $(SIM_LINK_FLAGS) -o $(@:.cu.txt=)
	$(Q)$(GRADER) run-example $< $(@:.cu.txt=) >$(OUTPUT)

$(EXAMPLES)/solutions/%/harness.txt: $(BUILD)/harnesses/solutions/% $(WARPSIM)
	$(WRITE) { echo '$$ make lab$(call lab_number,$*) BACKEND=sim FROM=solutions'; \
	    $(WARPSIM) --run $< 2>/dev/null || (($$? == 1)); } >$(OUTPUT)

# $(call outputs_in,FOLDERS) names the output of each example that those folders hold.
outputs_in = $(patsubst %,$(EXAMPLES)/%.txt, \
    $(wildcard $(addsuffix /examples/*.cu,$(1)) $(addsuffix /faulty/*.cu,$(1))))
# $(call notes_outputs,LAB_FOLDERS) likewise, for the instructor's notes.
notes_outputs = $(call outputs_in,$(1:%=solutions/%)) \
    $(patsubst %/notes.md,$(EXAMPLES)/%/harness.txt,$(wildcard $(1:%=solutions/%/notes.md)))

# LAB= may be 3, 03, lab3 or 03-atomic-sum. If it names no lab, stage-docs says so.
DOCS_LABS := $(if $(LAB),$(filter $(LAB:lab%=%)-% 0$(LAB:lab%=%)-% $(LAB),$(LAB_FOLDERS)),$(LAB_FOLDERS))
FOR_INSTRUCTOR := $(filter instructor,$(EDITION))

.PHONY: docs handouts docs-needs handouts-needs

handouts-needs: $(STAGE_DOCS) $(call outputs_in,$(DOCS_LABS:%=labs/%)) \
                $(if $(FOR_INSTRUCTOR),$(call notes_outputs,$(DOCS_LABS)))
	@:

docs-needs: handouts-needs $(call outputs_in,docs/site docs/site/findings)
	@:

## docs: build the handouts' site in build/docs/html (LAB=3 EDITION=instructor COURSE=)
## handouts: build one PDF a lab in build/handouts (the same options)
docs handouts: %: %-needs
	$(Q)common/setup/require.sh $@
	$(Q)$(GRADER) $@ $(BUILD)/$@$(if $(FOR_INSTRUCTOR),-instructor)

TEST_NEEDS += $(STAGE_DOCS) $(call notes_outputs,$(LAB_FOLDERS)) \
    $(call outputs_in,docs/site docs/site/findings $(LAB_FOLDERS:%=labs/%))
