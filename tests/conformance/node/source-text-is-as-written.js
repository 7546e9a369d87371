// A function's text is as it was written, whatever syntax it has and wherever it came from.
async function loop(items) {
  outer: inner: for /* each */ await (const item of items) continue outer;
  await /* one */ using /* more */ resource = await import('node:os');
}
console.log(String(loop));
console.log(String(eval(`(${loop})`)) === String(loop), String(new Function(`return ${loop}`)()) === String(loop));
console.log(eval("async function unused() { for await (const item of []); } '\ud800'").charCodeAt(0));
