'use strict';

// The `on…` properties of elements and documents.

const { bodyHandlers, elementHandlers } = require('native:page');
const { defineHandlers, eventTypeOf } = require('../../../web/js/handlers.js');

const TYPES = elementHandlers().map(eventTypeOf);

/** The handlers that a body or a frameset holds for its window. */
const WINDOW_TYPES = bodyHandlers().map(eventTypeOf);

/** Made once, for all the interfaces that have them. */
const shared = {};
defineHandlers(shared, TYPES);
const DESCRIPTORS = Object.getOwnPropertyDescriptors(shared);

/** @type {(type: Function, more?: string[]) => void} */
function defineEventHandlers({ prototype }, more = []) {
  defineHandlers(Object.defineProperties(prototype, DESCRIPTORS), more);
}

module.exports = { TYPES, WINDOW_TYPES, defineEventHandlers };
