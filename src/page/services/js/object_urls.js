'use strict';

// A page's `blob:` URLs.

const { createBlobUrl, revokeBlobUrl } = require('native:net');
const { bytesOf, isBlob } = require('../../../web/js/blob.js');

/** @type {typeof import('host:object_urls')} */
const service = {
  createObjectURL(blob) {
    if (!isBlob(blob)) throw new TypeError("Failed to execute 'createObjectURL' on 'URL': Overload resolution failed.");
    return createBlobUrl(blob.type, bytesOf(blob));
  },
  revokeObjectURL: (url) => revokeBlobUrl(`${url}`),
};

module.exports = service;
