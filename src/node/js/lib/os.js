'use strict';
// Node's `os`.

const native = require('native:os');
const { arch, platform } = require('native:process');
const { refuse } = require('./errors.js');

/** @returns {Record<string, string | undefined>} */
const env = () => require('../../process/js/process.js').env;

function cpus() {
  return native.processors().map(([model = 'unknown', megahertz = 0, [user, nice, sys, idle, irq]]) => ({
    model,
    speed: Math.trunc(megahertz),
    times: { user, nice, sys, idle, irq },
  }));
}

/** @param {string} netmask */
function prefixLength(netmask) {
  const parts = netmask.split(/[.:]+/).map((part) => parseInt(part || '0', netmask.includes(':') ? 16 : 10));
  return parts.map((part) => part.toString(2).replaceAll('0', '')).join('').length;
}

function networkInterfaces() {
  /** @type {Record<string, object[]>} */
  const interfaces = {};
  for (const [name, index, address, netmask, hardware, internal] of native.networkAddresses()) {
    const family = address.includes(':') ? 'IPv6' : 'IPv4';
    const mac = hardware || '00:00:00:00:00:00';
    const scope = family === 'IPv6' && { scopeid: /^fe[89ab]/.test(address) ? index : 0 };
    const cidr = `${address}/${prefixLength(netmask)}`;
    (interfaces[name] ??= []).push({ address, netmask, family, mac, internal, cidr, ...scope });
  }
  return interfaces;
}

function userInfo() {
  const uid = require('../../process/js/process.js').geteuid();
  const account = native.account();
  if (!account) throw require('./errors.js').coded(Error, 'ERR_SYSTEM_ERROR', `No account has the user id ${uid}`);
  const [gid, username, homedir, shell] = account;
  return { uid, gid, username, homedir, shell };
}

const os = {
  EOL: '\n',
  devNull: '/dev/null',
  constants: require('./os-constants.js'),
  arch: () => arch,
  availableParallelism: () => native.usableProcessors(),
  cpus,
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] ? 'LE' : 'BE'),
  freemem: () => native.availableBytes(),
  homedir: () => env().HOME ?? userInfo().homedir,
  hostname: () => native.names()[1],
  loadavg: () => native.loadAverages(),
  machine: () => arch.replace('x64', 'x86_64').replace('arm64', 'aarch64'),
  networkInterfaces,
  platform: () => platform,
  release: () => native.names()[2],
  tmpdir: () => (env().TMPDIR || env().TMP || env().TEMP || '/tmp').replace(/(.)\/$/, '$1'),
  totalmem: () => native.totalBytes(),
  type: () => (platform === 'linux' ? 'Linux' : native.names()[0]),
  uptime: () => native.uptime(),
  userInfo,
  version: () => native.names()[3],
};
refuse(os, 'os', ['getPriority', 'setPriority']);

module.exports = os;
