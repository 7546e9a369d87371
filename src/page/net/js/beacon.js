'use strict';

// https://w3c.github.io/beacon/

const net = require('native:net');
const { requireArguments } = require('../../../web/js/webidl.js');
const { Body } = require('../../../web/js/fetch/body.js');

const ACTION = "execute 'sendBeacon' on 'Navigator'";

/**
 * @param {string} url
 * @param {unknown} [data]
 */
function sendBeacon(url, data = null) {
  requireArguments(arguments.length, 1, ACTION);
  const target = net.resolve(`${url}`);
  if (target === undefined) throw new TypeError(`Failed to ${ACTION}: The URL argument is ill-formed or unsupported.`);
  if (!/^https?:/.test(target)) throw new TypeError(`Failed to ${ACTION}: Beacons are only supported over HTTP(S).`);
  return net.sendBeacon(target, data === null ? null : Body.from(data).bytes);
}

module.exports = { sendBeacon };
