/**
 * Runs inside Chromium: gives a script a fresh realm in a blank same-origin frame, which costs a small part of a
 * navigation and shares the top page's scheduler.
 *
 * The script must be steady: it logs at least once, only primitives, and after its first line never waits for time to
 * pass. It is then over once tasks of the lowest priority keep running with nothing logged between them.
 *
 * @param {string} source
 * @returns {Promise<string>} What the script logged.
 */
export async function runInRealm(source) {
  const QUIET_TASKS = 25;
  const frame = document.body.appendChild(document.createElement('iframe'));
  const realm = /** @type {typeof globalThis} */ (/** @type {unknown} */ (frame.contentWindow));
  const { scheduler } = /** @type {any} */ (globalThis);
  let output = '';

  await new Promise((logged, fail) => {
    realm.console.log = (...values) => {
      output += `${values.map(String).join(' ')}\n`;
      logged(undefined);
    };
    realm.onerror = (message) => void (output || fail(new Error(`the script did not start: ${message}`)));
    // Like the parser's task, a message task passes on no timer nesting and no priority.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      realm.document.body.append(Object.assign(realm.document.createElement('script'), { text: source }));
    };
    port2.postMessage(null);
  });

  for (let quiet = 0; quiet < QUIET_TASKS;) {
    const before = output.length;
    await scheduler.postTask(() => {}, { priority: 'background' });
    quiet = output.length === before ? quiet + 1 : 0;
  }
  frame.remove();
  return output;
}
