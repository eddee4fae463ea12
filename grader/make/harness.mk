# The host programs that call a lab's functions.

HARNESS_SHARED := $(filter-out common/harness/backend_%,$(wildcard common/harness/*.c common/spec/*.c))
$(BUILD)/lib/libharness_sim.a: $(call objects,$(HARNESS_SHARED) common/harness/backend_sim.c)
$(BUILD)/lib/libharness_gpu.a: $(call objects,$(HARNESS_SHARED) common/harness/backend_gpu.c) $(BUILD)/card/cold_cache.o

# $(call harness_link,03-atomic-sum,sim), or gpu, names what a student's object is linked with.
harness_link = $(call objects,labs/$(1)/spec.c labs/$(1)/harness.c) $(BUILD)/lib/libharness_$(2).a $(SUPPORT_LIB)

# With no line information, a finding names the student's line and never the harness's.
HARNESS_OBJECTS := $(call objects,common/spec/invoke.c $(wildcard common/harness/*.c labs/*/harness.c))
$(HARNESS_OBJECTS): EXTRA_CFLAGS = $(CUDA_INCLUDE) -g0
$(HARNESS_OBJECTS): $(TOOLKIT_STAMP)
$(BUILD)/card/cold_cache.o: common/harness/cold_cache.cu common/harness/cold_cache.h $(TOOLKIT_STAMP)
	$(WRITE) $(RUN_NVCC) -arch=all-major -Wno-deprecated-gpu-targets -Icommon -c $< -o $(OUTPUT)

# For tests: each harness on the simulator, with the skeleton and with the solution. A warning in
# either is an error here, except that a skeleton does not use its parameters yet.
define strict_harness
TEST_NEEDS += $(BUILD)/harnesses/$(1)/$(2)
$(BUILD)/harnesses/$(1)/$(2).o: $(wildcard $(1)/$(2)/lab*.cu) labs/$(2)/lab.h common/warpsim/card.h $(TOOLKIT_STAMP)
	$$(WRITE) $$(RUN_NVCC) $(SIM_NVCC_FLAGS) -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror$(3) -Ilabs/$(2) -c $$< -o $$(OUTPUT)
$(BUILD)/harnesses/$(1)/$(2): $(BUILD)/harnesses/$(1)/$(2).o $(call harness_link,$(2),sim) $(RUNTIME_LIB) | $(WARPSIM)
	$$(WRITE) $(CC) $$^ -rdynamic -lffi -ldl $(SIM_LINK_FLAGS) -o $$(OUTPUT)
endef
SOLVED_LABS := $(notdir $(patsubst %/,%,$(dir $(wildcard solutions/*/lab*.cu))))
$(foreach lab,$(SOLVED_LABS),$(eval $(call strict_harness,solutions,$(lab))) \
    $(eval $(call strict_harness,labs,$(lab), -Xcompiler -Wno-unused-parameter)))

include grader/make/card.mk
