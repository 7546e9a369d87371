'use strict';

// `select` and `option`. What is selected is worked out when asked, so moving options needs no bookkeeping.

const { childVersion, getAttribute, parentOf, peekState, stateOf, textOf } = require('native:dom');
const { anyChange, elementCollection } = require('./collections.js');
const { changed, isDisabled } = require('./controls.js');
const { formOf } = require('./form_owner.js');
const { changeAttribute, changes, insert, listeners, remove, splitTokens } = require('./mutation.js');
const { setText } = require('./node.js');
const { hasAttribute, toInteger } = require('./reflect.js');
const { search } = require('./search.js');
const { nearest } = require('./selectors.js');

/** @import { Node } from 'native:dom' */

/** Counts the choices of scripts and the user. */
let choices = 0;

/**
 * Keeps a list in a select's state until `version` changes.
 * @type {(list: Node, key: string, version: number, compute: () => Node[]) => Node[]}
 */
function remembered(list, key, version, compute) {
  const state = stateOf(list);
  if (state[key]?.version !== version) state[key] = { version, nodes: compute() };
  return state[key].nodes;
}

/** @param {Node} list */
const liveOptions = (list) => search(list, 'option');

/** @param {Node} list */
const optionsOf = (list) => remembered(list, 'optionList', changes.elements, () => liveOptions(list).all());

/** @type {(option: Node) => boolean} */
const isMarked = (option) => peekState(option)?.selected ?? hasAttribute(option, 'selected');

/** @param {Node} list */
const markedIn = (list) => search(list, 'option', { key: '/marked', attributes: ['selected'], test: isMarked });

/**
 * With `undefined`, the attribute decides again.
 * @type {(option: Node, selected: boolean | undefined) => void}
 */
function mark(option, selected) {
  stateOf(option).selected = selected;
  listeners.searches?.attributeChanged(option, 'selected');
  choices++;
}

/** @param {Node} list */
function firstEnabled(list) {
  const options = liveOptions(list);
  let index = 0;
  while (index < options.size() && isDisabled(options.at(index))) index++;
  return options.at(index);
}

/** @param {Node} option */
const labelText = (option) => splitTokens(textOf(option)).join(' ');

/** @param {Node} option */
const optionValue = (option) => getAttribute(option, 'value') ?? labelText(option);

/**
 * https://html.spec.whatwg.org/#selectedness-setting-algorithm
 * @param {Node} list
 */
function selectedOf(list) {
  return remembered(list, 'selectedList', anyChange() + choices, () => {
    const marked = markedIn(list);
    if (hasAttribute(list, 'multiple')) return marked.all();
    const mayBeEmpty = toInteger(getAttribute(list, 'size'), 1) > 1 || stateOf(list).emptiedAt === childVersion(list);
    const chosen = marked.at(marked.size() - 1) ?? (mayBeEmpty ? undefined : firstEnabled(list));
    return chosen ? [chosen] : [];
  });
}

/** @param {Node} option */
function isSelected(option) {
  const list = nearest(option, 'select');
  return list && !hasAttribute(list, 'multiple') ? selectedOf(list)[0] === option : isMarked(option);
}

/**
 * Selects one option alone, or none.
 * @type {(list: Node, chosen: Node | undefined) => void}
 */
function choose(list, chosen) {
  for (const option of markedIn(list).all()) mark(option, false);
  if (chosen) mark(chosen, true);
  stateOf(list).emptiedAt = chosen ? undefined : childVersion(list);
  choices++;
  changed(list);
}

/** @param {Node} list */
function resetSelect(list) {
  choose(list, undefined);
  stateOf(list).emptiedAt = undefined;
  for (const option of optionsOf(list)) mark(option, undefined);
}

/** @type {(list: Node, index: number) => Node | undefined} */
const selectedAt = (list, index) =>
  hasAttribute(list, 'multiple') ? markedIn(list).at(index) : selectedOf(list)[index];

/** @param {Node} list */
function selectValue(list) {
  const option = selectedAt(list, 0);
  return option ? optionValue(option) : '';
}

const Select = {
  get options() {
    return (stateOf(this).options ??= elementCollection(liveOptions(this)));
  },
  get selectedOptions() {
    return (stateOf(this).selectedOptions ??= elementCollection({
      size: () => (hasAttribute(this, 'multiple') ? markedIn(this).size() : selectedOf(this).length),
      at: (index) => selectedAt(this, index),
    }));
  },
  get length() {
    return liveOptions(this).size();
  },
  set length(length) {
    optionsOf(this)
      .slice(length >>> 0)
      .forEach(remove);
  },
  get selectedIndex() {
    const option = selectedAt(this, 0);
    return option ? liveOptions(this).indexOf(option) : -1;
  },
  set selectedIndex(index) {
    choose(this, liveOptions(this).at(index | 0));
  },
  get value() {
    return selectValue(this);
  },
  set value(value) {
    choose(
      this,
      optionsOf(this).find((option) => optionValue(option) === `${value}`),
    );
  },

  /** @param {number} index */
  item(index) {
    return liveOptions(this).at(index >>> 0) ?? null;
  },

  /**
   * @param {Node} option
   * @param {Node | number | null} [before]
   */
  add(option, before = null) {
    const next = (typeof before === 'number' ? liveOptions(this).at(before) : before) ?? null;
    insert((next && parentOf(next)) ?? this, option, next);
  },

  /** @param {number} [index] */
  remove(index = undefined) {
    const node = index === undefined ? this : liveOptions(this).at(index | 0);
    if (node) remove(node);
  },
};

const OptionMembers = {
  get text() {
    return labelText(this);
  },
  set text(text) {
    setText(this, `${text}`);
  },
  get label() {
    return getAttribute(this, 'label') ?? labelText(this);
  },
  set label(label) {
    changeAttribute(this, 'label', `${label}`);
  },
  get value() {
    return optionValue(this);
  },
  set value(value) {
    changeAttribute(this, 'value', `${value}`);
  },
  get selected() {
    return isSelected(this);
  },
  set selected(selected) {
    const list = nearest(this, 'select');
    if (selected && list && !hasAttribute(list, 'multiple')) choose(list, this);
    mark(this, !!selected);
  },
  get index() {
    const list = nearest(this, 'select');
    return list ? liveOptions(list).indexOf(this) : 0;
  },
  get form() {
    const list = nearest(this, 'select');
    return list && formOf(list);
  },
};

module.exports = {
  OptionMembers,
  Select,
  choose,
  isSelected,
  optionsOf,
  resetSelect,
  selectValue,
  selectedOf,
};
