using first = { [Symbol.dispose]() { throw 1; } };
await using second = { [Symbol.asyncDispose]: () => Promise.reject(2) };
throw 3;
