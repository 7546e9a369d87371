'use strict';

// There is no image decoder here, so `createImageBitmap` only fails, but it does so when and how Chromium would.

const { readBlob } = require('native:net');
const { DOMException } = require('../../common/js/dom_exception.js');
const { isBlob } = require('../net/js/blob.js');

/** @param {unknown} source */
function createImageBitmap(source) {
  return new Promise((_, reject) => {
    if (!isBlob(source)) throw new DOMException('renderloop does not support images.', 'NotSupportedError');
    const message = 'The source image could not be decoded: renderloop supports no image format.';
    const error = new DOMException(message, 'InvalidStateError');
    readBlob(() => reject(error));
  });
}

module.exports = { createImageBitmap };
