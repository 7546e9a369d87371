'use strict';

// The `on…` properties of elements and documents.

const { handlerNames } = require('native:page');
const { defineHandlers, eventTypeOf } = require('../../../common/js/handlers.js');

const TYPES = handlerNames('element').map(eventTypeOf);

/** The handlers that a body or a frameset holds for its window. */
const WINDOW_TYPES = handlerNames('body').map(eventTypeOf);

/** Made once, for all the interfaces that have them. */
const shared = {};
defineHandlers(shared, TYPES);
const DESCRIPTORS = Object.getOwnPropertyDescriptors(shared);

/** @type {(type: Function, more?: string[]) => void} */
function defineEventHandlers({ prototype }, more = []) {
  defineHandlers(Object.defineProperties(prototype, DESCRIPTORS), more);
}

module.exports = { TYPES, WINDOW_TYPES, defineEventHandlers };
