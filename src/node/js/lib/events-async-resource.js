'use strict';
// An emitter whose listeners run in the async context that it was made in.

const { AsyncResource } = require('./async_hooks.js');
const EventEmitter = require('./events.js');
const { validateString } = require('./validators.js');

class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  /** @param {any} [options] or a name */
  constructor(options = {}) {
    const { name, ...others } = typeof options === 'string' ? { name: options } : options;
    if (new.target === EventEmitterAsyncResource) validateString(name, 'options.name');
    super(others);
    this.#resource = Object.assign(new AsyncResource(name || new.target.name, others), { eventEmitter: this });
  }

  /** @param {unknown[]} args */
  emit(...args) {
    return this.#resource.runInAsyncScope(super.emit, this, ...args);
  }

  emitDestroy() {
    this.#resource.emitDestroy();
  }

  get asyncId() {
    return this.#resource.asyncId();
  }

  get triggerAsyncId() {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource() {
    return this.#resource;
  }
}

module.exports = EventEmitterAsyncResource;
