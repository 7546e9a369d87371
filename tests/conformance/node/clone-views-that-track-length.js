// The clone of a view that was given no length grows and shrinks with its buffer, as the view did.
const buffer = new ArrayBuffer(4, { maxByteLength: 8 });
const views = structuredClone([new Uint8Array(buffer, 1), new Float16Array(buffer), new DataView(buffer), new Uint8Array(buffer, 0, 4)]);
views[0].buffer.resize(8);
console.log(views.map((view) => view.byteLength));
