let depth = 0;
function dive() {
  depth++;
  dive();
}

try {
  dive();
} catch (error) {
  console.log(`${error.name} after ${depth} calls`);
}

function hop(count) {
  if (count < 2 * depth) queueMicrotask(() => hop(count + 1));
  else console.log(`no error after ${count} calls`);
}
setTimeout(hop, 0, 0);
