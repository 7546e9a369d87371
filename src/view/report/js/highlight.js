// Enough of a lexer to colour a script or a page. It never changes the text.

/** @typedef {{ kind: string, text: string }} Token */

const KEYWORDS =
  'async await break case catch class const continue default delete do else export extends false finally for from ' +
  'function if import in instanceof let new null of return static super switch this throw true try typeof undefined ' +
  'var void while yield';

/** @param {Record<string, string>} patterns */
function lexer(patterns) {
  const groups = Object.entries(patterns).map(([kind, pattern]) => `(?<${kind}>${pattern})`);
  return new RegExp(groups.join('|'), 'g');
}

const SCRIPT_TOKENS = lexer({
  comment: String.raw`//.*|/\*[^]*?(?:\*/|$)`,
  string: String.raw`"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\x60(?:[^\x60\\]|\\[^])*\x60?`,
  number: String.raw`\b\d[\w.]*`,
  keyword: String.raw`(?<![\w$.])(?:${KEYWORDS.replaceAll(' ', '|')})(?![\w$])`,
  call: String.raw`(?<![\w$])[\w$]+(?=\()`,
});

// An HTML parser would take a comment's opening, written out in this file, for the start of one.
const PAGE_TOKENS = lexer({
  comment: String.raw`<[!]--[^]*?(?:-->|$)`,
  script: String.raw`(?<=>)(?<=[<]script\b[^<>]{0,500}>)[^]*?(?=<[/]script|$)`,
  keyword: String.raw`<[/!]?[\w-]+|>`,
  string: String.raw`(?<==)"[^"\n]*"`,
});

/**
 * @param {string} text
 * @param {RegExp} pattern
 * @returns {Generator<Token>}
 */
function* tokensOf(text, pattern) {
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    const [kind] = Object.entries(match.groups ?? {}).find(([, part]) => part !== undefined) ?? [''];
    yield { kind: '', text: text.slice(end, match.index) };
    if (kind === 'script') yield* tokensOf(match[0], SCRIPT_TOKENS);
    else yield { kind, text: match[0] };
    end = match.index + match[0].length;
  }
  yield { kind: '', text: text.slice(end) };
}

/**
 * The tokens of each line. Plain text has the kind ''.
 * @param {string} text
 * @param {boolean} isPage
 */
export function highlight(text, isPage) {
  /** @type {Token[][]} */
  const lines = [[]];
  for (const token of tokensOf(text, isPage ? PAGE_TOKENS : SCRIPT_TOKENS)) {
    token.text.split('\n').forEach((part, index) => {
      if (index > 0) lines.push([]);
      if (part) lines[lines.length - 1].push({ kind: token.kind, text: part });
    });
  }
  return lines;
}
