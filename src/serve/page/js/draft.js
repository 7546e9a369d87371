// What the editor holds, and its form as the fragment of a link.

export const HOST_NAMES = { browser: 'Browser', node: 'Node', node10: 'Node 10' };
export const KIND_NAMES = { script: 'Script', module: 'Module', page: 'Page' };

/**
 * @typedef {object} Draft
 * @property {string} code
 * @property {keyof typeof KIND_NAMES} kind
 * @property {keyof typeof HOST_NAMES} host
 * @property {string} input
 */

/** @type {Draft} */
export const FIRST_DRAFT = {
  code: `console.log('start');

for (const n of [1, 2]) {
  setTimeout(() => {
    console.log('timer', n);
    Promise.resolve().then(() => console.log('then', n));
  });
}

async function later() {
  await null;
  console.log('after await');
}
later();

console.log('end');
`,
  kind: 'script',
  host: 'browser',
  input: '',
};

/**
 * The host comes last, because programs that find links in text drop a final `.` or `*`.
 * @param {Draft} draft
 */
export function fragmentOf({ code, input, kind, host }) {
  return `#${new URLSearchParams({ code, ...(input && { input }), kind, host })}`;
}

/** @param {string} link A whole link, or only its fragment. */
export function fieldsOf(link) {
  return new URLSearchParams(link.slice(link.indexOf('#') + 1));
}

/**
 * @param {URLSearchParams} fields
 * @returns {Draft | undefined}
 */
export function draftIn(fields) {
  const code = fields.get('code');
  if (code === null) return undefined;
  const [kind, host] = [keyIn(KIND_NAMES, fields.get('kind')), keyIn(HOST_NAMES, fields.get('host'))];
  return { code, input: fields.get('input') ?? '', kind: kind ?? 'script', host: host ?? 'browser' };
}

/**
 * @template {string} Key
 * @param {Record<Key, string>} names
 * @param {string | null} key
 */
function keyIn(names, key) {
  return /** @type {Key[]} */ (Object.keys(names)).find((it) => it === key);
}
