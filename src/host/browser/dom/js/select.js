'use strict';

// `select` and `option`. What is selected is worked out when asked, so moving options needs no bookkeeping.

const { childVersion, getAttribute, parentOf, peekState, stateOf, textOf } = require('native:dom');
const { anyChange, cachedItems, elementCollection } = require('./collections.js');
const { changed, formOf, isDisabled } = require('./controls.js');
const { changeAttribute, changes, insert, remove, splitTokens } = require('./mutation.js');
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
    const marked = optionsOf(list).filter(isMarked);
    if (hasAttribute(list, 'multiple')) return marked;
    const mayBeEmpty = toInteger(getAttribute(list, 'size'), 1) > 1 || stateOf(list).emptiedAt === childVersion(list);
    const chosen = marked.pop() ?? (mayBeEmpty ? undefined : optionsOf(list).find((option) => !isDisabled(option)));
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
  for (const option of optionsOf(list)) stateOf(option).selected = option === chosen;
  stateOf(list).emptiedAt = chosen ? undefined : childVersion(list);
  choices++;
  changed(list);
}

/** @param {Node} list */
function resetSelect(list) {
  choose(list, undefined);
  stateOf(list).emptiedAt = undefined;
  for (const option of optionsOf(list)) stateOf(option).selected = undefined;
}

/** @param {Node} list */
const selectValue = (list) => selectedOf(list).map(optionValue)[0] ?? '';

const Select = {
  get options() {
    return (stateOf(this).options ??= elementCollection(liveOptions(this)));
  },
  get selectedOptions() {
    return elementCollection(
      cachedItems(
        () => selectedOf(this),
        () => anyChange() + choices,
      ),
    );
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
    return optionsOf(this).indexOf(selectedOf(this)[0]);
  },
  set selectedIndex(index) {
    choose(this, optionsOf(this)[index | 0]);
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
    stateOf(this).selected = !!selected;
    choices++;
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
