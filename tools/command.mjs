// What the tools' command lines have in common.

/** A mistake in the call or the set-up, which needs no stack trace. */
export class UsageError extends Error {}

/**
 * Runs a tool, and exits with 0 if it passed, 1 if it did not and 2 if it was called wrongly.
 * @param {() => Promise<boolean>} main
 */
export async function runTool(main) {
  try {
    process.exitCode = (await main()) ? 0 : 1;
  } catch (error) {
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
    if (!(error instanceof UsageError) && !code?.startsWith('ERR_PARSE_ARGS')) throw error;
    console.error(`error: ${message}`);
    process.exitCode = 2;
  }
}

/**
 * @param {string} option
 * @param {string} text
 */
export function positiveInteger(option, text) {
  if (!/^[1-9]\d*$/.test(text)) throw new UsageError(`--${option} takes a positive integer, not '${text}'`);
  return Number(text);
}
