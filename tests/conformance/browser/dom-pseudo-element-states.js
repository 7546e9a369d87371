// Each pseudo-element may be followed only by the states that it can have.
const STATES = `active checked corner-present current decrement disabled double-button enabled end focus focus-visible
  focus-within horizontal hover increment no-button only-child single-button start target-after target-before
  target-current vertical window-inactive not(:hover) not(:checked) is(:checked)`.split(/\s+/);
const ELEMENTS = `cue file-selector-button scroll-marker scroll-marker-group search-text selection scroll-button(up)
  view-transition-old(a) -webkit-slider-thumb -webkit-scrollbar -webkit-scrollbar-thumb -webkit-resizer`.split(/\s+/);

function isValid(selector) {
  try {
    return document.querySelector(selector) === null;
  } catch {
    return false;
  }
}

for (const name of ELEMENTS) console.log(`${name}: ${STATES.filter((state) => isValid(`p:target::${name}:${state}`))}`);
