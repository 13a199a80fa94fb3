// The start of the page's views.

showHead();
const tables = new Tables(), heatMap = new HeatMap(), flame = new Flame("flame", readFrames(), blockLook);
if (data.calls) showCalls(data.calls);
showTimeline();
showNavigation();
