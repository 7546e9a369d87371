'use strict';

const { eventType } = require('../../../web/js/event_type.js');

/** The events that `XMLHttpRequest`, its upload and `FileReader` all have. */
const PROGRESS_EVENTS = ['loadstart', 'progress', 'abort', 'error', 'load', 'loadend'];

const ProgressEvent = eventType('ProgressEvent', { lengthComputable: false, loaded: 0, total: 0 });

/** @param {string} type */
function progressEvent(type, loaded = 0, total = 0, lengthComputable = total > 0) {
  return new ProgressEvent(type, { lengthComputable, loaded, total });
}

module.exports = { PROGRESS_EVENTS, ProgressEvent, progressEvent };
