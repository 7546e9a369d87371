'use strict';

// What a document is told of where it was opened from: https://w3c.github.io/webappsec-referrer-policy/.

const { originOf } = require('native:page');
const { withoutFragment } = require('../../../../web/js/fetch/http.js');
const { isBlank } = require('./content.js');

/** @param {import('./navigation.js').Request} request */
function referrerFor({ initiator, url, referrerPolicy }) {
  const from = initiator.referrer ?? initiator.url;
  if (!from.startsWith('http')) return '';
  const [whole, origin] = [withoutFragment(from), `${originOf(from)}/`];
  const isSameOrigin = isBlank(url) || originOf(from) === originOf(url);
  const isDowngrade = from.startsWith('https:') && /^http:\/\/(?!localhost[:/])/.test(url);
  switch (referrerPolicy?.toLowerCase()) {
    case 'no-referrer':
      return '';
    case 'no-referrer-when-downgrade':
      return isDowngrade ? '' : whole;
    case 'origin':
      return origin;
    case 'origin-when-cross-origin':
      return isSameOrigin ? whole : origin;
    case 'same-origin':
      return isSameOrigin ? whole : '';
    case 'strict-origin':
      return isDowngrade ? '' : origin;
    case 'unsafe-url':
      return whole;
    default:
      return isSameOrigin ? whole : isDowngrade ? '' : origin;
  }
}

module.exports = { referrerFor };
