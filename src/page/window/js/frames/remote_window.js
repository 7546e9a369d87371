'use strict';

// Stands for a window in another renderer, so that the tree of frames can treat it as any other. What concerns that
// window is sent there; the rest, such as its last events, is its own renderer's business.

const { queueTask } = require('native:page');
const { pack } = require('native:ports');
const { report } = require('native:sites');

/** @import { Frame } from 'native:iframes' */
/** @import { FrameState, Purpose } from 'native:sites' */
/** @import { Message } from '../window_messaging.js' */

/** @type {(() => void)[]} As in Chromium, a `postMessage` leaves only once its sender's task has ended. */
const outbox = [];

function sendWaitingMessages() {
  for (const send of outbox.splice(0)) send();
}

class RemoteWindow {
  /**
   * @param {number} frameId
   * @param {FrameState} state
   */
  constructor(frameId, state) {
    this.frameId = frameId;
    this.state = state;
    // No window here shares it, whatever its text: the state of a frame that has crashed or is moving is out of date.
    this.origin = { text: state.origin, partition: state.origin };
  }

  /** @type {(purpose: Purpose, details: object, ...values: import('native:ports').Packed[]) => void} */
  tell(purpose, details, ...values) {
    report({ Relay: { frame: this.frameId, purpose } }, [pack(details), ...values]);
  }

  /** @param {Message} message */
  receiveMessage({ packed, wanted, sender }) {
    const [source, origin] = [sender?.frame?.id, sender?.origin.text];
    // No window in another renderer has the sender's origin.
    if (wanted === '/') return;
    outbox.push(() => this.tell('PostMessage', { wanted, source, origin }, packed));
    queueTask(() => outbox.shift()?.(), 'forward');
  }

  /** @param {Frame} child */
  delayLoad({ id }) {
    this.tell('ChildLoading', { id, step: 'started' });
    return () => this.tell('ChildLoading', { id, step: 'finished' });
  }

  /** @param {Frame} child */
  fireLoadFor({ id }) {
    this.tell('ChildLoading', { id, step: 'loaded' });
  }

  describe() {
    return { origin: this.origin, url: this.state.url, baseUrl: this.state.url };
  }

  encoding() {
    return 'UTF-8';
  }

  announce() {}
  announceLeaving() {}
  announceUnload() {}
  setHidden() {}
  end() {}
}

module.exports = { RemoteWindow, sendWaitingMessages };
