// An error's message does not depend on the comments and line breaks around the code that fails.
const [nothing, object] = [undefined, { inner: {} }];
const attempts = [
  () => {
    nothing(); // a comment (with a call)
  },
  () => object.inner.missing(1),
  () => {
    const made = new /* a comment */ object.missing(
      () => String(1),
    )
  },
  () => { String(1); if (object) object.missing (); String(2); },
  () => nothing.field /* no Error( here */,
  () => {
    throw new Error( // the script's own words, which happen to be those of an engine, stay as they are
      'empty array',
    );
  },
];
for (const attempt of attempts) {
  try {
    attempt();
  } catch (error) {
    console.log(error.message);
  }
}
