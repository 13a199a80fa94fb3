// The view, as the address holds it: "#tab=methods&q=sort". A control only changes the address, and
// each view draws what it finds there, so a reload, the Back button and a link all take one path.

/** @typedef {Record<string, string | undefined>} ViewChanges an empty or undefined value removes its key */

/** These only narrow a selection, so they end with it. */
const NARROWING_KEYS = ["at", "on"];

class Address {
  constructor() {
    this.values = new URLSearchParams(location.hash.slice(1));
    /** @type {{ keys: string[], draw: () => void }[]} */
    this.watchers = [];
    this.timer = 0;
    // It comes at once, where hashchange would leave time for the timer to store the old view.
    addEventListener("popstate", () => {
      clearTimeout(this.timer);
      this.timer = 0;
      this.show(new URLSearchParams(location.hash.slice(1)));
    });
  }

  /**
   * It comes from a link, so it may be anything.
   * @param {string} key
   */
  get(key) {
    return this.values.get(key) ?? "";
  }

  /**
   * Calls `draw` now, and whenever one of the keys changes.
   * @param {string[]} keys
   * @param {() => void} draw
   */
  watch(keys, draw) {
    this.watchers.push({ keys, draw });
    draw();
  }

  /**
   * A step that the Back button undoes.
   * @param {ViewChanges} changes
   */
  go(changes) {
    const next = this.changed(changes);
    if (Object.keys(changes).concat(NARROWING_KEYS).every((key) => next.get(key) === this.values.get(key))) return;
    if (this.timer) this.store("replaceState");
    this.show(next);
    this.store("pushState");
  }

  /**
   * For typing, dragging and arrow keys: browsers limit how often the history changes.
   * @param {ViewChanges} changes
   */
  adjust(changes) {
    this.show(this.changed(changes));
    this.timer ||= setTimeout(() => this.store("replaceState"), 100);
  }

  /**
   * A real link, which can be copied or opened in another tab.
   * @param {ViewChanges} changes
   * @param {Node | string} content
   * @param {string} [target] the id of an element to scroll to
   */
  link(changes, content, target) {
    const made = document.createElement("a");
    const renew = () => made.setAttribute("href", `#${this.changed(changes)}`);
    renew();
    made.onfocus = made.onpointerenter = renew;
    made.onclick = (event) => {
      event.stopPropagation();
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.go(changes);
      if (target) document.getElementById(target)?.scrollIntoView({ block: "nearest" });
    };
    made.append(content);
    return made;
  }

  /**
   * Opens a link on the part of the page that its last key belongs to. After a reload or Back, the
   * browser restores the position itself.
   * @param {(key: string) => string | undefined} partOf gives the id of an element
   */
  scrollOnArrival(partOf) {
    const arrive = () => {
      const id = [...this.values.keys()].map(partOf).filter(Boolean).pop();
      if (id && !history.state) document.getElementById(id)?.scrollIntoView();
      if (location.protocol !== "about:") history.replaceState("seen", "");
    };
    addEventListener("hashchange", arrive);
    arrive();
  }

  /** @param {ViewChanges} changes */
  changed(changes) {
    const next = new URLSearchParams(this.values);
    if ("sel" in changes) for (const key of NARROWING_KEYS) next.delete(key);
    // The latest change comes last, and tells what a link is about.
    for (const [key, value] of Object.entries(changes)) {
      next.delete(key);
      if (value) next.append(key, value);
    }
    return next;
  }

  /** @param {URLSearchParams} next */
  show(next) {
    const last = this.values;
    this.values = next;
    for (const { keys, draw } of this.watchers) if (keys.some((key) => last.get(key) !== next.get(key))) draw();
  }

  /** @param {"pushState" | "replaceState"} how */
  store(how) {
    clearTimeout(this.timer);
    this.timer = 0;
    // A notebook shows the page in a frame that has no address of its own.
    if (location.protocol !== "about:") history[how]("seen", "", `#${this.values}`);
  }
}

const address = new Address();
