demo: all
	$(JLT) run --csv $(BUILD)/demo.csv --profile $(BUILD)/demo.jlt examples/latency.jl
	@echo; echo "Every instance and pass has a row in $(BUILD)/demo.csv"
	@echo "docs/latency.md finds the cause, starting from: $(JLT) report $(BUILD)/demo.jlt"
