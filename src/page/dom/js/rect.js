'use strict';

const { cloneAs, defineInterface } = require('../../../web/js/webidl.js');

class DOMRect {
  constructor(x = 0, y = 0, width = 0, height = 0) {
    this.x = +x;
    this.y = +y;
    this.width = +width;
    this.height = +height;
  }

  get top() {
    return Math.min(this.y, this.y + this.height);
  }

  get right() {
    return Math.max(this.x, this.x + this.width);
  }

  get bottom() {
    return Math.max(this.y, this.y + this.height);
  }

  get left() {
    return Math.min(this.x, this.x + this.width);
  }

  toJSON() {
    const { x, y, width, height, top, right, bottom, left } = this;
    return { x, y, width, height, top, right, bottom, left };
  }

  [cloneAs]() {
    return ['page/dom/js/rect.js', [this.x, this.y, this.width, this.height]];
  }
}
defineInterface(DOMRect);

/** @param {number[]} state */
const revive = (state) => new DOMRect(...state);

module.exports = { DOMRect, revive };
