import js from '@eslint/js';
import globals from 'globals';

const builtins = ['src/{script,web,page,node}/**/*.js'];
const viewer = ['src/{view,serve}/**/*.{js,mjs}'];
const tools = ['tools/**/*.mjs', 'eslint.config.mjs'];

export default [
  { ignores: ['target/', 'tests/conformance/'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      'no-var': 'error',
      'prefer-const': ['error', { destructuring: 'all' }],
    },
  },
  {
    // A script may replace any host global, so builtins are given only the language's own.
    files: builtins,
    languageOptions: { sourceType: 'commonjs' },
    rules: { strict: ['error', 'global'] },
  },
  { files: viewer, languageOptions: { globals: globals.browser } },
  { files: tools, languageOptions: { globals: globals.nodeBuiltin } },
  // These hand functions to Chromium.
  { files: ['tools/runtimes/{delayed-page,page,realm}.mjs'], languageOptions: { globals: globals.browser } },
  {
    // Examples, demos, benchmarks and tests: scripts for any of the hosts.
    ignores: [...builtins, ...viewer, ...tools],
    languageOptions: { globals: { ...globals.browser, ...globals.worker, ...globals.node } },
    rules: { 'no-redeclare': ['error', { builtinGlobals: false }] },
  },
];
