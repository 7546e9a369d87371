// Paints the timeline's grid, bars and arrows.

/** @import { Story } from './story.js' */
/** @import { Scale } from './timeline.js' */

export const AXIS_HEIGHT = 20;
export const ROW_HEIGHT = 20;
export const LANE_PADDING = 4;
export const MAX_ROWS = 3;
const MAX_ARROWS = 400;

/**
 * @typedef {object} Sheet
 * @property {CanvasRenderingContext2D} pen
 * @property {number} width
 * @property {Record<string, string>} colours
 * @property {Story} story
 * @property {Scale} scale
 * @property {{ from: number, width: number }} view
 * @property {number[]} tops
 */

export class Drawing {
  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
  }

  /** @param {number} height */
  draw(height) {
    Object.assign(this.sheet.pen, { font: '600 11px system-ui, sans-serif', textBaseline: 'middle' });
    this.#grid(height);
    this.#bars();
    this.#arrows();
  }

  /** @param {number} position */
  #x(position) {
    const { view, width } = this.sheet;
    return ((position - view.from) / view.width) * width;
  }

  /** @param {number} height */
  #grid(height) {
    const { pen, width, colours, scale, view, tops } = this.sheet;
    const rough = Math.max(1, (view.width / width) * 90);
    const power = 10 ** Math.floor(Math.log10(rough));
    const gap = power * ([1, 2, 5].find((factor) => power * factor >= rough) ?? 10);
    pen.fillStyle = colours.note;
    for (let at = Math.ceil(view.from / gap) * gap; at < view.from + view.width; at += gap) {
      pen.globalAlpha = 1;
      pen.fillText(scale.label(at), this.#x(at) + 4, AXIS_HEIGHT / 2);
      pen.globalAlpha = 0.15;
      pen.fillRect(this.#x(at), 0, 1, height);
    }
    for (const top of tops) pen.fillRect(0, top, width, 1);
    pen.globalAlpha = 1;
  }

  #bars() {
    const { pen, width, colours, story, scale, tops } = this.sheet;
    /** The last pixel that was painted at each height, so that a crowd of tiny bars is drawn as one. */
    const painted = new Map();
    story.spans.depth.forEach((depth, work) => {
      const [left, right] = [Math.max(-4, this.#x(scale.began[work])), Math.min(width + 4, this.#x(scale.over[work]))];
      if (depth < 0 || depth >= MAX_ROWS || right < 0 || left > width) return;
      const top = tops[story.data.works.thread[work]] + LANE_PADDING + depth * ROW_HEIGHT;
      if (painted.get(top) === Math.floor(right)) return;
      painted.set(top, Math.floor(right));
      const length = Math.max(2, right - left - 1);
      pen.fillStyle = colours[story.word(work, 'family')];
      pen.beginPath();
      pen.roundRect(left, top + 1, length, ROW_HEIGHT - 2, 3);
      pen.fill();
      if (length < 32) return;
      pen.fillStyle = colours.paper;
      pen.fillText(this.#shorten(story.word(work, 'title'), length - 8), Math.max(0, left) + 4, top + ROW_HEIGHT / 2);
    });
  }

  /**
   * @param {string} text
   * @param {number} room
   */
  #shorten(text, room) {
    let shown = text;
    for (let length = text.length - 1; length > 0 && this.sheet.pen.measureText(shown).width > room; length--) {
      shown = `${text.slice(0, length)}…`;
    }
    return shown;
  }

  #arrows() {
    const { pen, width, colours, story, scale, tops } = this.sheet;
    const { origin, thread, cause } = story.data.works;
    const middle = (/** @type {number} */ lane) => tops[lane] + LANE_PADDING + ROW_HEIGHT / 2;
    const crossing = [];
    for (let work = 0; work < origin.length; work++) {
      if (origin[work] === thread[work] || scale.began[work] < 0) continue;
      const isRelayed = story.word(cause[work], 'sort') === 'message' && story.word(work, 'sort') !== 'message';
      const [from, to] = [this.#x(isRelayed ? scale.over[cause[work]] : scale.made[work]), this.#x(scale.began[work])];
      if (to >= 0 && from <= width) crossing.push([from, middle(origin[work]), to, middle(thread[work])]);
    }
    pen.strokeStyle = pen.fillStyle = colours.note;
    pen.lineWidth = 1.25;
    const stride = Math.ceil(crossing.length / MAX_ARROWS);
    for (let index = 0; index < crossing.length; index += stride) this.#arrow(crossing[index]);
  }

  /** @param {number[]} ends */
  #arrow([x1, from, x2, to]) {
    const { pen } = this.sheet;
    const edge = (Math.sign(to - from) * (ROW_HEIGHT - 2)) / 2;
    const [y1, tip] = [from + edge, to - edge];
    const angle = Math.atan2(tip - y1, x2 - x1);
    pen.beginPath();
    pen.moveTo(x1, y1);
    pen.lineTo(x2, tip);
    pen.stroke();
    pen.beginPath();
    pen.arc(x1, y1, 2.5, 0, 2 * Math.PI);
    pen.moveTo(x2, tip);
    for (const side of [-0.45, 0.45]) pen.lineTo(x2 - 7 * Math.cos(angle + side), tip - 7 * Math.sin(angle + side));
    pen.fill();
  }
}
