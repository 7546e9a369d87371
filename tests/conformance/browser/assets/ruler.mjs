let ruler = Promise.resolve();
for (let i = 1; i <= 6; i++) ruler = ruler.then(() => console.log(`module microtask ${i}`));
