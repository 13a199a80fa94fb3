#!/bin/sh
# views.sh BUILD [INSTANCES]: how jlt report, hist and why scale.
# The status is that of the last comparison that failed or missed its target.
set -eu
cd "$1/bench"
instances=${2:-100000}
status=0

./views_input $((instances / 10)) views-small.jlt
./views_input "$instances" views-large.jlt
for view in "report" "report --by cell --format csv" "hist --pass Pass3" "hist --method f7" \
    "why 'Val{999}'"; do
    ./compare -n 3 -t 12 "jlt $view: ten times the instances" \
        "../bin/jlt $view views-small.jlt" "../bin/jlt $view views-large.jlt" || status=$?
done
rm views-small.jlt views-large.jlt
exit $status
