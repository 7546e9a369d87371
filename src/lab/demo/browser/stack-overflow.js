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
  if (count < depth + 100) queueMicrotask(() => hop(count + 1));
  else console.log(`no error after ${count} calls`);
}
setTimeout(hop, 0, 0);
