demo: $(JLT)
	$(JLT) run --csv $(BUILD)/demo.csv --profile $(BUILD)/demo.jlt examples/latency.jl
	@echo; echo "Every instance and pass has a row in $(BUILD)/demo.csv"
