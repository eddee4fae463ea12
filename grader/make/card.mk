# What runs on a real card. solutions/tests/extra/card_test.c asks for the solutions' programs.

CARD := $(BUILD)/card
CARD_ARCH := native
card_lab = labs/$(firstword $(subst /, ,$*))
# A lab whose target ends in `a` runs on that chip alone, and `native` would not give it `wgmma`.
only_chip = $(firstword $(shell sed -n 's/.*\.target = "\([0-9]*a\)".*/\1/p' $(wildcard $(card_lab)/spec.c) /dev/null))
card_code = $(or $(foreach chip,$(only_chip),-arch=compute_$(chip) -code=sm_$(chip)),-arch=$(CARD_ARCH))
CARD_NVCC = $(RUN_NVCC) -O2 -std=c++17 $(card_code) -lineinfo -Icommon -I$(card_lab)
CARD_HEADERS := $(wildcard common/spec/*.h common/bench/*h common/harness/*h labs/*/lab.h) $(TOOLKIT_STAMP)

$(CARD)/find_gpu: common/setup/find_gpu.cu $(TOOLKIT_STAMP)
	$(WRITE) $(RUN_NVCC) -Wno-deprecated-gpu-targets $< -o $(OUTPUT)
$(CARD)/same_bytes.o: common/bench/same_bytes.cu $(CARD_HEADERS)
	$(WRITE) $(CARD_NVCC) -c $< -o $(OUTPUT)
# The benchmark's own build of the specs uses every core, since it works out answers at 2^28 elements.
$(CARD)/bench.o: $(wildcard common/spec/*.c common/bench/*.c labs/*/spec.c) $(CARD_HEADERS)
	$(WRITE) $(CC) $(C_STANDARD) $(C_WARNINGS) $(CUDA_INCLUDE) -O3 -fopenmp -nostdlib -r $(filter %.c,$^) -o $(OUTPUT)

define card_rules
$(CARD)/$(1)/solution.o: $(CARD)/%/solution.o: $(wildcard solutions/$(1)/lab*.cu) $(CARD_HEADERS)
	$$(WRITE) $$(CARD_NVCC) -c $$< -o $$(OUTPUT)
$(CARD)/$(1)/harness: $(CARD)/$(1)/solution.o $(call harness_link,$(1),gpu)
	$$(WRITE) $$(CARD_NVCC) $$^ -Xcompiler -rdynamic -lffi -o $$(OUTPUT)
endef
$(foreach lab,$(SOLVED_LABS),$(eval $(call card_rules,$(lab))))

# A peer is linked with the libraries whose headers it finds.
peer_libraries = $$($(CARD_NVCC) -M $< | sed -n 's,.*/\(cublas\)_v2\.h.*,-l\1,p; s,.*/\(cusparse\)\.h.*,-l\1,p; s,.*/nppdefs\.h.*,-lnppif -lnppc,p')
$(CARD)/%/bench: solutions/%/peer.cu $(CARD)/%/solution.o $(CARD)/bench.o $(CARD)/same_bytes.o $(BUILD)/lib/libharness_gpu.a $(SUPPORT_LIB)
	$(WRITE) $(CARD_NVCC) $^ -Xcompiler -rdynamic -lffi -lgomp $(peer_libraries) \
	    -Xlinker -rpath="$$(common/make/toolkit.sh lib)" -o $(OUTPUT)

# A solution's own test programs include it.
$(patsubst solutions/%.cu,$(CARD)/%,$(wildcard solutions/[0-9]*/tests/*.cu)): $(CARD)/%: solutions/%.cu $(wildcard solutions/*/lab*.cu) $(CARD_HEADERS)
	$(WRITE) $(CARD_NVCC) $< -o $(OUTPUT)

$(CARD)/time_on_card: $(call objects,solutions/tests/speed/time_on_card.c) $(CARD)/bench.o $(CARD)/same_bytes.o $(BUILD)/lib/libharness_gpu.a $(SUPPORT_LIB)
	$(WRITE) $(RUN_NVCC) $^ -lffi -lgomp -o $(OUTPUT)
$(call objects,solutions/tests/speed/time_on_card.c): EXTRA_CFLAGS = $(CUDA_INCLUDE)
$(call objects,solutions/tests/speed/time_on_card.c): $(TOOLKIT_STAMP)
