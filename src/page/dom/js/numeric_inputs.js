'use strict';

// The input types whose values stand for numbers: https://html.spec.whatwg.org/#dates-and-times.

const [SECOND, DAY] = [1000, 86_400_000];
const NUMBER = /^-?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?$/i;

/** @param {string} text */
const parseNumber = (text) => (NUMBER.test(text) && Number.isFinite(+text) ? +text : NaN);

/** @param {string} text */
function parseDate(text) {
  const [, year, month, day] = /^(\d{4,})-(\d\d)-(\d\d)$/.exec(text)?.map(Number) ?? [];
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return year > 0 && date.getUTCMonth() === month - 1 ? +date : NaN;
}

/** @param {string} text */
function parseMonth(text) {
  const date = new Date(parseDate(`${text}-01`));
  return (date.getUTCFullYear() - 1970) * 12 + date.getUTCMonth();
}

/**
 * Week 1 is the one with 4 January, and a week belongs to the year of its Thursday.
 * @param {string} text
 */
function parseWeek(text) {
  const [, year, week] = /^(\d{4,})-W(\d\d)$/.exec(text) ?? [];
  const fourth = new Date(parseDate(`${year}-01-04`));
  const monday = +fourth + (7 * (+week - 1) - ((fourth.getUTCDay() + 6) % 7)) * DAY;
  return new Date(monday + 3 * DAY).getUTCFullYear() === +year ? monday : NaN;
}

/** @param {string} text */
function parseTime(text) {
  const [, hours, minutes, seconds = '0'] = /^([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d{1,3})?))?$/.exec(text) ?? [];
  return Math.round(((+hours * 60 + +minutes) * 60 + +seconds) * SECOND);
}

/** @param {string} text */
function parseDateAndTime(text) {
  const [, date = '', time = ''] = /^([-\d]+)[T ](.+)$/.exec(text) ?? [];
  return parseDate(date) + parseTime(time);
}

/**
 * `parse` gives NaN for invalid text. The `step` attribute counts in `unit`s, from `base`, and is `step` by default.
 * @type {Record<string, { parse(text: string): number, unit: number, step: number, base: number } | undefined>}
 */
const NUMERIC_TYPES = Object.setPrototypeOf(
  {
    number: { parse: parseNumber, unit: 1, step: 1, base: 0 },
    range: { parse: parseNumber, unit: 1, step: 1, base: 0 },
    date: { parse: parseDate, unit: DAY, step: 1, base: 0 },
    month: { parse: parseMonth, unit: 1, step: 1, base: 0 },
    week: { parse: parseWeek, unit: 7 * DAY, step: 1, base: -3 * DAY },
    time: { parse: parseTime, unit: SECOND, step: 60, base: 0 },
    'datetime-local': { parse: parseDateAndTime, unit: SECOND, step: 60, base: 0 },
  },
  null,
);

module.exports = { NUMBER, NUMERIC_TYPES };
