'use strict';

// The members of those elements that do more than mirror attributes, form controls and tables aside.

const { documentOf, getAttribute, stateOf, textOf } = require('native:dom');
const { getHandler, setHandler } = require('../../../web/js/handlers.js');
const { page } = require('./state.js');
const { WINDOW_TYPES } = require('./handler_types.js');
const { changeAttribute } = require('./mutation.js');
const { setText } = require('./node.js');
const { toUrl } = require('./reflect.js');
const { HTML, contentOf, createHtmlElement } = require('./tags.js');

/** @import { Node } from 'native:dom' */

const OwnText = {
  get text() {
    return textOf(this);
  },
  set text(value) {
    setText(this, `${value}`);
  },
};

/** @type {(link: Node) => any} */
const urlOf = (link) => require('../../../web/js/url.js').URL.parse(toUrl(getAttribute(link, 'href')));

const Hyperlink = Object.defineProperties(
  {
    toString() {
      return toUrl(getAttribute(this, 'href'));
    },
    get origin() {
      return urlOf(this)?.origin ?? '';
    },
  },
  Object.getOwnPropertyDescriptors(OwnText),
);
for (const part of ['protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash']) {
  Object.defineProperty(Hyperlink, part, {
    get() {
      return urlOf(this)?.[part] ?? '';
    },
    set(value) {
      const url = urlOf(this);
      if (url) changeAttribute(this, 'href', Object.assign(url, { [part]: value }).href);
    },
    configurable: true,
  });
}

/** A body's `onload` and its kin are the window's. */
function windowHandlers() {
  const members = {};
  for (const type of WINDOW_TYPES) {
    Object.defineProperty(members, `on${type}`, {
      get() {
        return documentOf(this) === page.document ? getHandler(globalThis, type) : null;
      },
      set(handler) {
        if (documentOf(this) === page.document) setHandler(globalThis, type, handler);
      },
      configurable: true,
    });
  }
  return members;
}

const Script = {
  get async() {
    return require('./loader/scripts.js').isAsync(this);
  },
  set async(value) {
    stateOf(this).keepsOrder = true;
    changeAttribute(this, 'async', value ? '' : null);
  },
};

const Template = {
  get content() {
    return contentOf(this);
  },
};

const Gauge = {
  get max() {
    return Number(getAttribute(this, 'max')) || 1;
  },
  set max(value) {
    changeAttribute(this, 'max', `${+value}`);
  },
  get value() {
    return Math.max(0, Math.min(Number(getAttribute(this, 'value')) || 0, Number(getAttribute(this, 'max')) || 1));
  },
  set value(value) {
    changeAttribute(this, 'value', `${+value}`);
  },
};

const toggles = () => require('./toggle.js');

const Dialog = {
  get returnValue() {
    return stateOf(this).returnValue ?? '';
  },
  set returnValue(value) {
    stateOf(this).returnValue = `${value}`;
  },
  show() {
    toggles().showDialog(this, false);
  },
  showModal() {
    toggles().showDialog(this, true);
  },
  /** @param {unknown} [result] */
  close(result = undefined) {
    toggles().closeDialog(this, result);
  },
  /** @param {unknown} [result] */
  requestClose(result = undefined) {
    toggles().requestClose(this, result);
  },
};

/**
 * A constructor such as `Image`.
 * @type {(name: string, tag: string, fill: (element: Node, values: any[]) => void) => Function}
 */
function factory(name, tag, fill) {
  /** @param {unknown[]} values */
  function construct(...values) {
    const element = createHtmlElement(require('./page_document.js').pageDocument(), tag);
    fill(element, values);
    return element;
  }
  const { prototype } = require('./interfaces.js').interfaceFor(HTML, tag);
  return Object.defineProperties(construct, { name: { value: name }, prototype: { value: prototype } });
}

module.exports = {
  Dialog,
  Gauge,
  Hyperlink,
  OwnText,
  Script,
  Template,
  windowHandlers,
  get Image() {
    return factory('Image', 'img', (image, sizes) => {
      sizes.slice(0, 2).forEach((size, index) => changeAttribute(image, index ? 'height' : 'width', `${size >>> 0}`));
    });
  },
  get Option() {
    return factory('Option', 'option', (option, [text = '', value, isDefault, selected]) => {
      setText(option, `${text}`);
      if (value !== undefined) changeAttribute(option, 'value', `${value}`);
      if (isDefault) changeAttribute(option, 'selected', '');
      stateOf(option).selected = !!selected;
    });
  },
};
