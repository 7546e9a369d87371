'use strict';

// There is no image decoder here, so `createImageBitmap` only fails, but it does so when and how Chromium would.

const { noteUnsupported } = require('native:engine');
const { readBlob } = require('native:net');
const { domError, unsupported } = require('../../web/js/webidl.js');
const { isBlob } = require('../../web/js/blob.js');

/** @param {unknown} source */
function createImageBitmap(source) {
  return new Promise((_, reject) => {
    if (!isBlob(source)) throw unsupported('images');
    const message = noteUnsupported('The source image could not be decoded: renderloop supports no image format.');
    const error = domError('InvalidStateError', message);
    readBlob(() => reject(error));
  });
}

module.exports = { createImageBitmap };
