# Writing a lab. docs/new-lab.md describes it.

.PHONY: new-lab check-lab

### new-lab: add a small working lab (NAME=saxpy), or a copy of one to vary (NAME= LIKE=3)
new-lab: | $(READY)
	$(Q)grader/course/kit/new-lab.sh

### check-lab: check a lab's skeleton, solution, harness and handout (LAB=12)
check-lab: $(GRADER_VERSION)
	$(Q)[[ -n $${LAB:-} ]] || { echo "Say which lab, as in: make check-lab LAB=3" >&2; exit 2; }
	$(Q)common/setup/require.sh $@
	$(Q)$(GRADER) vet
	$(Q)+$(MAKE) docs-needs EDITION=instructor
	$(Q)OUTPUTS=$(EXAMPLES) grader/course/kit/check-pages.sh $(STAGE_DOCS) $(DOCS_LABS)
