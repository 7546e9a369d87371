// A page's synchronous request can have no timeout and no response type.
function attempt(name, steps) {
  const request = new XMLHttpRequest();
  try {
    console.log(`${name}: ${steps(request, () => request.open('GET', 'assets/hello.txt', false))}`);
  } catch (error) {
    console.log(`${name}: ${error.name}`);
  }
}
attempt('timeout first', (request, open) => ((request.timeout = 5), open()));
attempt('timeout last', (request, open) => (open(), (request.timeout = 5)));
attempt('type first', (request, open) => ((request.responseType = 'json'), open()));
attempt('type last', (request, open) => (open(), (request.responseType = 'json')));
attempt('text as XML', (request, open) => (open(), request.send(), request.responseXML));
