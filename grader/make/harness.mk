# The host programs that call a lab's functions.

HARNESS_SHARED := $(filter-out common/harness/backend_%,$(wildcard common/harness/*.c))
HARNESS_LIB_sim := $(BUILD)/lib/libharness_sim.a
HARNESS_LIB_gpu := $(BUILD)/lib/libharness_gpu.a
COLD_CACHE := $(BUILD)/obj/common/harness/cold_cache.o

$(HARNESS_LIB_sim): $(call objects,$(HARNESS_SHARED) common/harness/backend_sim.c)
$(HARNESS_LIB_gpu): $(call objects,$(HARNESS_SHARED) common/harness/backend_gpu.c) $(COLD_CACHE)

# $(call harness_link,03-atomic-sum,sim), or gpu, names what becomes that lab's harness when it is
# linked with a student's object, the back end's runtime and -lm.
harness_link = $(call objects,labs/$(1)/harness.c) $(HARNESS_LIB_$(2)) $(SUPPORT_LIB)

# With no line information, a finding names the student's line and never the harness's.
HARNESS_OBJECTS := $(call objects,$(wildcard common/harness/*.c labs/*/harness.c))
$(HARNESS_OBJECTS): EXTRA_CFLAGS = $(CUDA_INCLUDE) -g0
$(HARNESS_OBJECTS): $(TOOLKIT_STAMP)

$(COLD_CACHE): common/harness/cold_cache.cu common/harness/cold_cache.h $(TOOLKIT_STAMP)
	$(WRITE) $(RUN_NVCC) -arch=all-major -Wno-deprecated-gpu-targets -Icommon -c $< -o $(OUTPUT)

# For tests: each harness on the simulator, with the skeleton and with the solution. A warning in
# either is an error here, except that a skeleton does not use its parameters yet.
HARNESS_TRIALS := $(BUILD)/harness-trials
STRICT_NVCC_FLAGS := -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror

# $(call harness_trial,labs,03-atomic-sum,MORE_FLAGS)
define harness_trial
TEST_NEEDS += $(HARNESS_TRIALS)/$(1)/$(2)
$(HARNESS_TRIALS)/$(1)/$(2).o: $(wildcard $(1)/$(2)/lab*.cu) labs/$(2)/lab.h common/warpsim/card.h $(TOOLKIT_STAMP)
	$$(WRITE) $$(RUN_NVCC) $(SIM_NVCC_FLAGS) $(STRICT_NVCC_FLAGS) $(3) -Ilabs/$(2) -c $$< -o $$(OUTPUT)
$(HARNESS_TRIALS)/$(1)/$(2): $(HARNESS_TRIALS)/$(1)/$(2).o $(call harness_link,$(2),sim) \
                             $(RUNTIME_LIB) | $(WARPSIM)
	$$(WRITE) $(CC) $$^ $(SIM_LINK_FLAGS) -o $$(OUTPUT)
endef
$(foreach lab,$(patsubst solutions/%/,%,$(dir $(wildcard solutions/*/lab*.cu))), \
    $(eval $(call harness_trial,labs,$(lab),-Xcompiler -Wno-unused-parameter)) \
    $(eval $(call harness_trial,solutions,$(lab))))

include grader/make/card.mk
