// The start of the page's views.

showHead();
const tables = new Tables(), heatMap = new HeatMap(), flame = new Flame("flame", readFrames(), blockLook);
if (data.calls) showCalls(data.calls);
showTimeline();
showNavigation();

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
address.watch(["q"], () => heatMap.search(address.get("q")));
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  searchBox.focus();
});
