'use strict';
// Node's `stream/consumers`.

const { Buffer } = require('../buffer/class.js');

/** @param {AsyncIterable<any>} stream */
async function buffer(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(Buffer.from(chunk));
  return Buffer.concat(chunks);
}

/** @param {AsyncIterable<any>} stream */
async function text(stream) {
  const decoder = new (require('../../../../web/js/encoding.js').TextDecoder)();
  let all = '';
  for await (const chunk of stream) all += typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
  return all + decoder.decode();
}

/** @type {(stream: AsyncIterable<any>) => Promise<unknown>} */
const json = async (stream) => JSON.parse(await text(stream));

/** @type {(stream: AsyncIterable<any>) => Promise<ArrayBuffer>} */
const arrayBuffer = async (stream) => new Uint8Array(await buffer(stream)).buffer;

module.exports = { arrayBuffer, buffer, json, text };
