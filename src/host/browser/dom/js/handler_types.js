'use strict';

// The `on…` properties of elements and documents.

const { defineHandlers } = require('../../../common/js/handlers.js');

const TYPES =
  `abort animationcancel animationend animationiteration animationstart auxclick beforeinput beforetoggle blur
  cancel canplay change click close contextmenu copy cut dblclick drag dragend dragenter dragleave dragover dragstart
  drop ended error focus formdata gotpointercapture input invalid keydown keypress keyup load loadeddata loadedmetadata
  loadstart lostpointercapture mousedown mouseenter mouseleave mousemove mouseout mouseover mouseup paste pause play
  pointercancel pointerdown pointerenter pointerleave pointermove pointerout pointerover pointerup progress reset resize
  scroll scrollend select selectionchange selectstart submit timeupdate toggle transitioncancel transitionend
  transitionrun transitionstart wheel`.split(/\s+/);

/** The handlers that a body element holds for its window. */
const WINDOW_TYPES =
  `beforeunload blur error focus hashchange load message messageerror offline online pagehide pageshow
  popstate rejectionhandled resize scroll storage unhandledrejection unload`.split(/\s+/);

/** @type {(type: Function, more?: string[]) => void} */
function defineEventHandlers({ prototype }, more = []) {
  defineHandlers(prototype, [...TYPES, ...more]);
}

module.exports = { TYPES, WINDOW_TYPES, defineEventHandlers };
