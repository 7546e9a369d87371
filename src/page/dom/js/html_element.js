'use strict';

// The base interfaces of HTML, SVG and MathML elements.

const { documentOf, getAttribute, stateOf } = require('native:dom');
const { defineInterface, refuse } = require('../../../web/js/webidl.js');
const { createText } = require('./character_data.js');
const { Element } = require('./element.js');
const { HtmlGeometry } = require('./geometry.js');
const { defineEventHandlers } = require('./handler_types.js');
const { include } = require('./mixins.js');
const { changeAttribute, insert, replaceAll } = require('./mutation.js');
const { reflect } = require('./reflect.js');
const { nearest } = require('./selectors.js');
const { createHtmlElement } = require('./tags.js');

const StyledAndFocusable = {
  get dataset() {
    return (stateOf(this).dataset ??= require('./dataset.js').dataset(this));
  },
  get style() {
    return (stateOf(this).style ??= require('./style.js').inlineStyle(this));
  },
  set style(text) {
    require('./style.js').setStyleText(this, `${text ?? ''}`);
  },
  get tabIndex() {
    return require('./focus.js').tabIndexOf(this);
  },
  set tabIndex(index) {
    changeAttribute(this, 'tabindex', `${index | 0}`);
  },
  focus() {
    require('./focus.js').focus(this);
  },
  blur() {
    require('./focus.js').blur(this);
  },
};

/** @param {Function} type */
function defineBase(type) {
  include(type, StyledAndFocusable);
  reflect(type, { strings: 'nonce role ariaLabel', flags: 'autofocus' });
  defineEventHandlers(type);
  defineInterface(type);
}

class HTMLElement extends Element {
  get innerText() {
    return require('./rendered_text.js').renderedText(this);
  }

  set innerText(value) {
    const document = documentOf(this);
    const fragment = require('./fragment.js').createFragment(document);
    `${value ?? ''}`.split(/\r\n?|\n/).forEach((line, index) => {
      if (index > 0) insert(fragment, createHtmlElement(document, 'br'), null);
      if (line !== '') insert(fragment, createText(document, line), null);
    });
    replaceAll(this, fragment);
  }

  get contentEditable() {
    const value = getAttribute(this, 'contenteditable');
    return value === null ? 'inherit' : value.toLowerCase() || 'true';
  }

  set contentEditable(value) {
    changeAttribute(this, 'contenteditable', value === 'inherit' ? null : `${value}`);
  }

  get isContentEditable() {
    const host = nearest(this, '[contenteditable]');
    return host !== null && getAttribute(host, 'contenteditable') !== 'false';
  }

  get draggable() {
    return getAttribute(this, 'draggable') === 'true';
  }

  set draggable(value) {
    changeAttribute(this, 'draggable', `${!!value}`);
  }

  get spellcheck() {
    const host = nearest(this, '[spellcheck]');
    return host === null || getAttribute(host, 'spellcheck') !== 'false';
  }

  set spellcheck(value) {
    changeAttribute(this, 'spellcheck', `${!!value}`);
  }

  get translate() {
    const host = nearest(this, '[translate]');
    return host === null || getAttribute(host, 'translate') !== 'no';
  }

  set translate(value) {
    changeAttribute(this, 'translate', value ? 'yes' : 'no');
  }

  click() {
    require('./activation.js').click(this, false);
  }
}
include(HTMLElement, HtmlGeometry);
reflect(HTMLElement, { strings: 'accessKey dir inputMode lang title', flags: 'hidden inert' });
refuse(HTMLElement, ['attachInternals', 'hidePopover', 'showPopover', 'togglePopover']);
defineBase(HTMLElement);

class SVGElement extends Element {
  get ownerSVGElement() {
    const parent = require('native:dom').parentOf(this);
    return parent && nearest(parent, 'svg');
  }
}
refuse(SVGElement, ['getBBox', 'getScreenCTM']);

class MathMLElement extends Element {}

/**
 * Most pages have neither, so each is finished on first use.
 * @template {Function} T
 * @param {T} type
 */
function finished(type) {
  if (!Object.hasOwn(type.prototype, 'style')) defineBase(type);
  return type;
}

module.exports = {
  HTMLElement,
  get SVGElement() {
    return finished(SVGElement);
  },
  get MathMLElement() {
    return finished(MathMLElement);
  },
};
