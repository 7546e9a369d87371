// A view that its buffer has shrunk away from cannot be cloned. A long chain of prototypes is no obstacle.
for (const View of [Uint8Array, DataView]) {
  const buffer = new ArrayBuffer(4, { maxByteLength: 8 });
  const view = new View(buffer, 2, 2);
  buffer.resize(1);
  try {
    structuredClone(view);
  } catch (error) {
    console.log(View.name, error.name);
  }
}
let heir = {};
for (let i = 0; i < 15000; i++) heir = Object.create(heir);
console.log(JSON.stringify(structuredClone(heir)));
