// Sums up a campaign.

/** @import { Result } from './campaign.mjs' */

const MEANINGS = {
  same: 'agree, with one real output',
  race: 'agree, with several real outputs (races)',
  proved: 'are proved to have one outcome, which is the real one',
  listed: 'have a complete search with several outcomes, and no real one besides',
  incomplete: 'have a search that says that it is incomplete',
  stalled: 'have a rare real outcome that only wider bounds list',
  unchecked: 'could not be run',
  different: 'differ',
};

/** The verdicts that need no second look, whose seeds are left out. */
const UNREMARKABLE = ['same', 'proved', 'listed', 'incomplete'];

/** @param {Result[]} results */
export function summarise(results) {
  const lines = [`${results.length} programs`];
  for (const [verdict, meaning] of Object.entries(MEANINGS)) {
    const found = results.filter((result) => result.verdict === verdict);
    if (found.length === 0 && verdict !== 'different') continue;
    lines.push(
      row(found, meaning, !UNREMARKABLE.includes(verdict)),
      ...details(verdict, found).map((line) => `    ${line}`),
    );
  }
  const raceFree = results.filter(({ program }) => program.raceFree);
  const doubted = raceFree.filter(({ verdict }) => verdict !== 'proved' && verdict !== 'same');
  if (raceFree.length > 0) lines.push(row(doubted, `of the ${raceFree.length} without a race are left in doubt`, true));
  return lines.join('\n');
}

/**
 * @param {string} verdict
 * @param {Result[]} results Those with that verdict.
 */
function details(verdict, results) {
  if (verdict === 'incomplete' || verdict === 'unchecked')
    return breakDown(results, ({ reasons }) => (reasons ?? []).map(withoutNumbers));
  if (UNREMARKABLE.includes(verdict)) return [];
  return breakDown(results, ({ program, passed }) => [
    ...(program.style ? [`in the style "${program.style}"`] : []),
    ...(passed ? ['pass --check'] : []),
  ]);
}

/** @param {string} reason */
const withoutNumbers = (reason) => reason.replace(/\d+/g, 'N');

/**
 * @param {Result[]} results
 * @param {(result: Result) => string[]} traitsOf
 */
function breakDown(results, traitsOf) {
  const having = (/** @type {string} */ trait) => results.filter((result) => traitsOf(result).includes(trait));
  return [...new Set(results.flatMap(traitsOf))].sort().map((trait) => row(having(trait), trait, true));
}

/**
 * @param {Result[]} results
 * @param {string} meaning
 * @param {boolean} withSeeds
 */
function row(results, meaning, withSeeds) {
  const seeds = withSeeds && results.length > 0 ? `: ${results.map(({ seed }) => seed).join(' ')}` : '';
  return `${String(results.length).padStart(6)} ${meaning}${seeds}`;
}
