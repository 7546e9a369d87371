'use strict';
// Modules that libraries take hold of as they load, and often never call. Each function refuses by name.

const { refuse } = require('../../js/lib/errors.js');
const { refused } = require('../../js/lib/refused.js');

const DNS =
  'Resolver getDefaultResultOrder getServers lookup lookupService resolve resolve4 resolve6 resolveAny resolveCname ' +
  'resolveMx resolveNs resolvePtr resolveSrv resolveTxt reverse setDefaultResultOrder setServers';

const CODECS = 'Deflate DeflateRaw Gzip Gunzip Inflate InflateRaw Unzip BrotliCompress BrotliDecompress'.split(' ');

/** @param {string} codec */
function namesForCodec(codec) {
  const verb = codec[0].toLowerCase() + codec.slice(1);
  return `${codec} create${codec} ${verb} ${verb}Sync`;
}

/** @type {Record<string, string>} */
const FUNCTIONS = {
  cluster: 'Worker disconnect fork setupPrimary',
  dgram: 'Socket createSocket',
  dns: DNS,
  'dns/promises': DNS,
  http:
    'Agent ClientRequest IncomingMessage OutgoingMessage Server ServerResponse createServer get request ' +
    'validateHeaderName validateHeaderValue',
  http2: 'Http2ServerRequest Http2ServerResponse connect createSecureServer createServer',
  https: 'Agent Server createServer get request',
  tls: 'SecureContext Server TLSSocket checkServerIdentity connect createSecureContext createServer getCiphers',
  v8: 'Deserializer Serializer deserialize getHeapSnapshot getHeapStatistics serialize setFlagsFromString',
  'v8.promiseHooks': 'createHook onAfter onBefore onInit onSettled',
  zlib: `crc32 ${CODECS.map(namesForCodec).join(' ')}`,
};

const METHODS =
  'ACL BIND CHECKOUT CONNECT COPY DELETE GET HEAD LINK LOCK M-SEARCH MERGE MKACTIVITY MKCALENDAR MKCOL MOVE NOTIFY ' +
  'OPTIONS PATCH POST PROPFIND PROPPATCH PURGE PUT QUERY REBIND REPORT SEARCH SOURCE SUBSCRIBE TRACE UNBIND UNLINK ' +
  'UNLOCK UNSUBSCRIBE';

/**
 * What is read, and not called, as a library loads.
 * @type {Record<string, () => object>}
 */
const VALUES = {
  cluster: () => ({ isPrimary: true, isMaster: true, isWorker: false, workers: {} }),
  dns: () => ({ promises: placeholder('dns/promises') }),
  http: () => ({ METHODS: METHODS.split(' '), maxHeaderSize: 16384 }),
  http2: () => ({ constants: {} }),
  v8: () => ({ promiseHooks: placeholder('v8.promiseHooks') }),
  zlib: () => ({ constants: {} }),
};

/** @type {Record<string, object>} */
const made = {};

/** @param {string} name */
function placeholder(name) {
  if (made[name] === undefined) refuse((made[name] = VALUES[name]?.() ?? {}), name, FUNCTIONS[name].split(' '));
  return made[name];
}

module.exports = { fetch: refused('fetch'), placeholder };
