'use strict';

// Tells an image from any other file, and reads its size. No pixels are decoded.

const { bitmapSize, getAttribute, peekState } = require('native:dom');
const { decode } = require('native:text');
const { noLayout } = require('./geometry.js');
const { changeAttribute } = require('./mutation.js');
const { toInteger } = require('./reflect.js');

/** @import { Node } from 'native:dom' */

/**
 * The width and height, which are NaN if only layout could tell. Nothing for a file that is no image.
 * @type {(reply: import('native:net').Reply) => number[] | undefined}
 */
function sizeOfImage({ body, contentType }) {
  if (!contentType.startsWith('image/svg+xml')) return bitmapSize(body);
  const tag = /<svg\s[^>]*/.exec(decode(body))?.[0];
  if (!tag?.includes('xmlns')) return undefined;
  const sizes = [/\swidth=["'](\d+)(?:px)?["']/, /\sheight=["'](\d+)(?:px)?["']/];
  return sizes.map((size) => Number(size.exec(tag)?.[1]));
}

/** @type {(image: Node, axis: 0 | 1) => number} */
function naturalSize(image, axis) {
  const size = peekState(image)?.loaded?.[axis] ?? 0;
  return Number.isNaN(size) ? noLayout('the size of an SVG image') : size;
}

/** @type {(image: Node, axis: 0 | 1) => number} */
function shownSize(image, axis) {
  const given = toInteger(getAttribute(image, axis ? 'height' : 'width'), -1);
  return given >= 0 ? given : naturalSize(image, axis);
}

const Picture = {
  get complete() {
    return !getAttribute(this, 'src') || peekState(this)?.request === undefined;
  },
  get naturalWidth() {
    return naturalSize(this, 0);
  },
  get naturalHeight() {
    return naturalSize(this, 1);
  },
  get width() {
    return shownSize(this, 0);
  },
  set width(width) {
    changeAttribute(this, 'width', `${width >>> 0}`);
  },
  get height() {
    return shownSize(this, 1);
  },
  set height(height) {
    changeAttribute(this, 'height', `${height >>> 0}`);
  },
};

module.exports = { Picture, sizeOfImage };
