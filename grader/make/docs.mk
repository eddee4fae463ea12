# The handouts, as a site and as PDFs. docs/handouts.md says how a page is written.

EXAMPLES := $(BUILD)/examples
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

# $(call outputs_in,FOLDERS) names what the pages in those folders show.
outputs_in = $(patsubst %,$(EXAMPLES)/%.txt,$(wildcard $(1:%=%/examples/*.cu) $(1:%=%/faulty/*.cu))) \
    $(patsubst %/notes.md,$(EXAMPLES)/%/harness.txt,$(wildcard $(1:%=%/notes.md)))
TEST_NEEDS += $(call outputs_in,docs/site docs/site/findings $(wildcard labs/* solutions/[0-9]*))

# The program says which examples the chosen pages have, so that `make docs LAB=3` runs no others.
## docs: build the handouts' site in build/docs/html (LAB=3 EDITION=instructor COURSE=)
## handouts: build one PDF a lab in build/handouts (the same options)
### check-lab: check a lab's skeleton, solution, harness and handout (LAB=12)
.PHONY: docs handouts check-lab outputs
outputs: $(call outputs_in,$(PAGE_FOLDERS)) ; @:
docs handouts check-lab: $(GRADER_NEEDS)
	$(Q)common/setup/require.sh $@; folders=$$($(GRADER) page-folders $@ | xargs); $(MAKE) outputs PAGE_FOLDERS="$$folders"
	$(Q)$(GRADER) $@ $(BUILD)/$@$(if $(filter instructor,$(EDITION)),-instructor)
