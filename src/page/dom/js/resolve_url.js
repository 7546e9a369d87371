'use strict';

const { resolveUrlIn } = require('native:dom');
const { baseUrl, resolve } = require('native:net');
const { page } = require('./state.js');

/**
 * Makes a URL of the page's absolute. Its query is written in the page's encoding.
 * @type {(address: string) => string | undefined}
 */
const resolveUrl = (address) =>
  page.encoding === 'UTF-8' ? resolve(address) : resolveUrlIn(page.encoding, address, baseUrl());

module.exports = { resolveUrl };
