// "/" goes to the search of the section that the reader is in, or else to the page's first.

/** @type {HTMLElement | null} */
let lastUsedSection = null;
for (const type of ["pointerdown", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    lastUsedSection = target instanceof Element ? target.closest("section") : null;
  });
}

/** The section last used while it is still in view, or else the one that was scrolled to. */
function currentSection() {
  const heightInView = (/** @type {Element} */ section) => {
    const { top, bottom } = section.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  };
  const inView = [...document.querySelectorAll("section")].filter((section) => heightInView(section) > 0);
  if (lastUsedSection && inView.includes(lastUsedSection)) return lastUsedSection;
  return scrollY ? inView.sort((a, b) => heightInView(b) - heightInView(a))[0] : undefined;
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement) return;
  const search = 'input[type="search"]';
  const box = currentSection()?.querySelector(search) ?? document.querySelector(search);
  if (!(box instanceof HTMLInputElement)) return;
  event.preventDefault();
  box.focus();
  box.select();
});
