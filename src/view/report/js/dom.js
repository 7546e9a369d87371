// Making elements. A string always becomes a text node, so a script's text can never become markup.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  fill(element, children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/**
 * @param {string} label What it does, for a tooltip and for screen readers.
 * @param {() => void} action
 * @param {...Child} children
 */
export function makeButton(label, action, ...children) {
  const element = make('button', '', ...children);
  element.title = element.ariaLabel = label;
  element.addEventListener('click', action);
  return element;
}

/**
 * A titled box.
 * @param {string} name
 * @param {Child[]} heading
 * @param {HTMLElement} body
 */
export function makePanel(name, heading, body) {
  body.classList.add('body');
  return make('section', `panel ${name}`, make('h2', '', ...heading), body);
}
