'use strict';

const { fire } = require('../../../../web/js/dispatch.js');
const { Event } = require('../../../../web/js/event.js');
const { pageDocument } = require('../page_document.js');

/**
 * Fires one of the events of a page's life at its proper target.
 * @param {string} type
 */
function firePageEvent(type) {
  const document = pageDocument();
  switch (type) {
    case 'readystatechange':
      return fire(document, new Event(type));
    case 'DOMContentLoaded':
    case 'visibilitychange':
      return fire(document, new Event(type, { bubbles: true }));
    case 'pageshow':
    case 'pagehide': {
      const { PageTransitionEvent } = require('../other_events.js');
      return fire(globalThis, new PageTransitionEvent(type, { bubbles: true, cancelable: true }), document);
    }
    case 'beforeunload':
      return fireBeforeUnload();
    default:
      return fire(globalThis, new Event(type), document);
  }
}

/** Returns whether a listener asks to stay. */
function fireBeforeUnload() {
  const event = new (require('../other_events.js').BeforeUnloadEvent)('beforeunload', { cancelable: true });
  return !fire(globalThis, event, pageDocument()) || `${event.returnValue}` !== '';
}

module.exports = { fireBeforeUnload, firePageEvent };
