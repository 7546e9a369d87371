'use strict';

const { isNode } = require('native:host');

/**
 * The error of a web API that both hosts have, in the words of the host that is running.
 * @param {new (message: string) => Error} Type
 * @param {string} action what Chromium says it failed to do, such as "construct 'URL'"
 * @param {string} reason Chromium's
 * @param {string} code Node's
 * @param {string} [message] Node's, where it is not the same as the reason
 */
const refusal = (Type, action, reason, code, message = reason) =>
  isNode ? Object.assign(new Type(message), { code }) : new Type(`Failed to ${action}: ${reason}`);

module.exports = { refusal };
