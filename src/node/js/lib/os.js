'use strict';
// Node's `os`. Facts about the machine are read from /proc through `fs`, so a sealed run learns none of them.

const { arch, networkAddresses, platform } = require('native:process');
const { refuse } = require('./errors.js');

/** @type {(path: string) => string} */
const read = (path) => require('../../io/js/fs.js').readFileSync(path, 'utf8').trim();

/** @type {(text: string, name: string) => string[]} */
const valuesOf = (text, name) =>
  Array.from(text.matchAll(new RegExp(`^${name}\\s*:\\s*(.*)$`, 'gm')), (match) => match[1]);

/** @type {(name: string) => number} */
const memory = (name) => parseInt(valuesOf(read('/proc/meminfo'), name)[0]) * 1024;

/** @returns {Record<string, string | undefined>} */
const env = () => require('../../process/js/process.js').env;

function cpus() {
  const info = read('/proc/cpuinfo');
  const [models, speeds] = [valuesOf(info, 'model name'), valuesOf(info, 'cpu MHz')];
  return Array.from(read('/proc/stat').matchAll(/^cpu\d+ (.*)$/gm), ([, ticks], index) => {
    const [user, nice, sys, idle, , irq] = ticks.split(' ').map((count) => Number(count) * 10);
    return {
      model: models[index] ?? 'unknown',
      speed: parseInt(speeds[index]) || 0,
      times: { user, nice, sys, idle, irq },
    };
  });
}

function availableParallelism() {
  const ranges = valuesOf(read('/proc/self/status'), 'Cpus_allowed_list')[0].split(',');
  return ranges
    .map((range) => range.split('-').map(Number))
    .reduce((count, [first, last = first]) => count + last - first + 1, 0);
}

/** @param {string} netmask */
function prefixLength(netmask) {
  const parts = netmask.split(/[.:]+/).map((part) => parseInt(part || '0', netmask.includes(':') ? 16 : 10));
  return parts.map((part) => part.toString(2).replaceAll('0', '')).join('').length;
}

function networkInterfaces() {
  /** @type {Record<string, object[]>} */
  const interfaces = {};
  for (const { name, index, address, netmask, internal } of networkAddresses()) {
    const family = address.includes(':') ? 'IPv6' : 'IPv4';
    const mac = (!internal && read(`/sys/class/net/${name.split(':')[0]}/address`)) || '00:00:00:00:00:00';
    const scope = family === 'IPv6' && { scopeid: /^fe[89ab]/.test(address) ? index : 0 };
    const cidr = `${address}/${prefixLength(netmask)}`;
    (interfaces[name] ??= []).push({ address, netmask, family, mac, internal, cidr, ...scope });
  }
  return interfaces;
}

function userInfo() {
  const uid = require('../../process/js/process.js').geteuid();
  const accounts = read('/etc/passwd')
    .split('\n')
    .map((line) => line.split(':'));
  const account = accounts.find((fields) => Number(fields[2]) === uid);
  if (!account) throw require('./errors.js').coded(Error, 'ERR_SYSTEM_ERROR', `No account has the user id ${uid}`);
  return { uid, gid: Number(account[3]), username: account[0], homedir: account[5], shell: account[6] };
}

const os = {
  EOL: '\n',
  devNull: '/dev/null',
  constants: require('./os-constants.js'),
  arch: () => arch,
  availableParallelism,
  cpus,
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] ? 'LE' : 'BE'),
  freemem: () => memory('MemAvailable'),
  homedir: () => env().HOME ?? userInfo().homedir,
  hostname: () => read('/proc/sys/kernel/hostname'),
  loadavg: () => read('/proc/loadavg').split(' ', 3).map(Number),
  machine: () => arch.replace('x64', 'x86_64').replace('arm64', 'aarch64'),
  networkInterfaces,
  platform: () => platform,
  release: () => read('/proc/sys/kernel/osrelease'),
  tmpdir: () => (env().TMPDIR || env().TMP || env().TEMP || '/tmp').replace(/(.)\/$/, '$1'),
  totalmem: () => memory('MemTotal'),
  type: () => (platform === 'linux' ? 'Linux' : read('/proc/sys/kernel/ostype')),
  uptime: () => parseFloat(read('/proc/uptime')),
  userInfo,
  version: () => read('/proc/sys/kernel/version'),
};
refuse(os, 'os', ['getPriority', 'setPriority']);

module.exports = os;
