// Talks to the server. The token stays in this origin's storage, where a link that is opened in a new tab finds it.

/** @import { Data } from '../../../view/report/js/story.js' */
/** @import { Draft } from './draft.js' */

/** @typedef {{ chapter: string, title: string, draft: Draft }} Example */
/** @typedef {{ part: string, lines: string[] }} Difference */
/** @typedef {{ stdout: string, stderr: string, exit: number, differences?: Difference[] }} Ending */
/** @typedef {Ending & { isUsual: boolean, departure: number | null, causes: string[] | null, replay: string }} Outcome */

/**
 * Lines are counted from 0.
 * @typedef {object} Answers
 * @property {Ending & { story: Data }} run
 * @property {{ runs: (Ending & { host: Draft['host'] })[], firstDifference: number | null, verdict: string }} compare
 * @property {{ outcomes: Outcome[], leftOut: number, verdict: string }} explore
 */

export class TokenNeeded extends Error {}

/** @param {string} token */
export function keepToken(token) {
  localStorage.setItem('token', token);
}

/** @returns {Promise<Example[]>} */
export function fetchExamples() {
  return fetchJson('/examples.json');
}

/**
 * @template {keyof Answers} Action
 * @param {Action} action
 * @param {Draft & { replay?: string }} job
 * @param {AbortSignal} signal Stops the script.
 * @returns {Promise<Answers[Action]>}
 */
export function submitJob(action, job, signal) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(localStorage.getItem('token') ?? '')}` };
  return fetchJson('/jobs', { method: 'POST', headers, body: JSON.stringify({ action, ...job }), signal });
}

/**
 * @param {string} path
 * @param {RequestInit} [request]
 */
async function fetchJson(path, request) {
  const response = await fetch(path, request).catch((cause) => {
    throw new Error('the server does not answer; is `renderloop serve` still running?', { cause });
  });
  if (response.status === 401) throw new TokenNeeded();
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
