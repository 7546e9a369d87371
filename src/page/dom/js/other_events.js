'use strict';

// The events of forms, animations and the page.

const { Event, FLAGS, stateOf } = require('../../../web/js/event.js');
const { domError } = require('../../../web/js/webidl.js');
const { eventType, fieldsOf } = require('../../../web/js/event_type.js');

const ui = () => require('./ui_events.js');

/**
 * The names that `document.createEvent` knows, in the singular.
 * @type {Map<string, () => new (type: string) => any>}
 */
const LEGACY_TYPES = new Map(
  Object.entries({
    event: () => Event,
    htmlevent: () => Event,
    customevent: () => require('../../../web/js/custom_event.js').CustomEvent,
    messageevent: () => require('../../../web/js/message_event.js').MessageEvent,
    uievent: () => ui().UIEvent,
    mouseevent: () => ui().MouseEvent,
    keyboardevent: () => ui().KeyboardEvent,
    focusevent: () => ui().FocusEvent,
    compositionevent: () => ui().CompositionEvent,
    dragevent: () => ui().DragEvent,
    textevent: () => ui().TextEvent,
    wheelevent: () => ui().WheelEvent,
    beforeunloadevent: () => module.exports.BeforeUnloadEvent,
    hashchangeevent: () => module.exports.HashChangeEvent,
    storageevent: () => module.exports.StorageEvent,
    svgevent: () => Event,
  }),
);

/** @param {string} name */
function createEvent(name) {
  const type = LEGACY_TYPES.get(name.toLowerCase().replace(/s$/, ''))?.();
  if (!type) throw domError('NotSupportedError', `The provided event type ('${name}') is invalid.`);
  const event = new type('');
  /** @type {import('../../../web/js/event.js').EventState} */ (stateOf(event)).flags |= FLAGS.UNINITIALIZED;
  return event;
}

const BeforeUnloadEvent = eventType(
  'BeforeUnloadEvent',
  {},
  {
    members: {
      get returnValue() {
        return fieldsOf(this).returnValue ?? '';
      },
      set returnValue(text) {
        fieldsOf(this).returnValue = `${text}`;
      },
    },
  },
);

module.exports = {
  AnimationEvent: eventType('AnimationEvent', { animationName: '', elapsedTime: 0, pseudoElement: '' }),
  AnimationPlaybackEvent: eventType('AnimationPlaybackEvent', { currentTime: null, timelineTime: null }),
  BeforeUnloadEvent,
  FormDataEvent: eventType('FormDataEvent', { formData: null }),
  HashChangeEvent: eventType('HashChangeEvent', { oldURL: '', newURL: '' }),
  PageTransitionEvent: eventType('PageTransitionEvent', { persisted: false }),
  PopStateEvent: eventType('PopStateEvent', { state: null }),
  StorageEvent: require('./storage_event.js').StorageEvent,
  SubmitEvent: eventType('SubmitEvent', { submitter: null }),
  ToggleEvent: eventType('ToggleEvent', { oldState: '', newState: '' }),
  TransitionEvent: eventType('TransitionEvent', { propertyName: '', elapsedTime: 0, pseudoElement: '' }),
  createEvent,
};
