# Writing a lab. docs/new-lab.md describes it.

.PHONY: new-lab tables check-lab

### new-lab: add a small working lab (NAME=saxpy), or a copy of one to vary (NAME= LIKE=3)
### tables: bring the docs' tables and charts up to date with each spec.c and results.csv
new-lab tables: $(GRADER) ; $(Q)$(GRADER) $@

### check-lab: check a lab's skeleton, solution, harness and handout (LAB=12)
check-lab: $(GRADER_NEEDS) $(if $(LAB),docs-needs $(call notes_outputs,$(DOCS_LABS)))
	$(Q)common/setup/require.sh $@ && $(GRADER) $@
