# `make labN`: compile a student's file, link it with the lab's harness, and run it.
# The compiler runs in the sandbox and fills a cache that `make grade` shares: see grader/build.

LAB_FOLDERS := $(notdir $(patsubst %/lab.h,%,$(wildcard labs/[0-9]*-*/lab.h)))
lab_number = $(patsubst 0%,%,$(firstword $(subst -, ,$(1))))
LAB_GOALS := $(foreach folder,$(LAB_FOLDERS),lab$(call lab_number,$(folder)))

GRADER := $(BUILD)/bin/grade
FIND_CARD := $(BUILD)/bin/find-card
SUBMISSION_LIB := $(BUILD)/lib/libsubmission.a
MISSING_FUNCTION := $(call objects,grader/driver/missing.c)
GPU_LINK_FLAGS := -lcudart_static -lstdc++ -lm -ldl -lpthread -lrt

# All of the program but its main(), which the tests link too.
GRADER_OBJECTS := $(call objects,$(shell find grader -name '*.c' -not -path '*/tests/*' \
    -not -path 'grader/driver/*' -not -path '*/kit/template/*' -not -path grader/main.c \
    -not -name find_card.c -not -name harness.c -not -name spec.c) \
    common/harness/rounding.c)
$(SUBMISSION_LIB): $(GRADER_OBJECTS)

$(FIND_CARD): grader/commands/find_card.c $(TOOLKIT_STAMP)
	@mkdir -p $(@D)
	$(Q)$(CC) $(C_STANDARD) $(C_WARNINGS) $(CUDA_INCLUDE) $< -o $@.$$$$ \
	    -L"$$(common/make/toolkit.sh lib)" $(filter-out -lstdc++,$(GPU_LINK_FLAGS)); mv $@.$$$$ $@

# The programs read their options from the environment, so no shell ever sees a file's name.
# $(value) keeps make itself from expanding a `$` in one.
override FROM := $(value FROM)
override REPORT := $(value REPORT)
export FROM REPORT
WITH_COMPILERS = BUILD='$(BUILD)' HOST_COMPILER="$$(common/make/toolkit.sh host)" \
    SIM_NVCC_FLAGS='$(SIM_NVCC_FLAGS)'
WITH_BACKEND = $(WITH_COMPILERS) WARPSIM='$(WARPSIM)' SIM_LINK_FLAGS='$(SIM_LINK_FLAGS)' \
    GPU_LINK_FLAGS='$(GPU_LINK_FLAGS)' grader/commands/with-backend.sh $(FIND_CARD)

# A second make builds what the chosen back end needs, on every core unless -j says otherwise.
# The lock lets several of these commands run at once in one checkout.
MAKE_REST = flock $(BUILD)/make.lock $(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j"$$(nproc)")

lab_link = $(call harness_link,$(filter $(1)-% 0$(1)-%,$(LAB_FOLDERS)),$(2)) $(MISSING_FUNCTION)
NEEDS_sim := $(WARPSIM) $(RUNTIME_LIB)

define lab_needs
.PHONY: lab$(1)-needs-$(2)
lab$(1)-needs-$(2): $(call lab_link,$(1),$(2)) $(GRADER) $(NEEDS_$(2))
	@:
endef
$(foreach number,$(LAB_GOALS:lab%=%),$(foreach backend,sim gpu, \
    $(eval $(call lab_needs,$(number),$(backend)))))

.PHONY: $(LAB_GOALS) try-compiler

try-compiler: $(GRADER) $(TOOLKIT_STAMP)
	$(Q)$(WITH_COMPILERS) $(GRADER) try-compiler

## lab3: build lab 3 and run its harness (BACKEND=sim|gpu N= SEED= FROM=); likewise each lab
$(LAB_GOALS): lab%: $(FIND_CARD)
	$(Q)+SIM_HARNESS='$(call lab_link,$*,sim)' GPU_HARNESS='$(call lab_link,$*,gpu)' \
	    $(WITH_BACKEND) bash -c '"$$@" $@-needs-$$CHOSEN_BACKEND && $(GRADER) lab $*' - $(MAKE_REST)
