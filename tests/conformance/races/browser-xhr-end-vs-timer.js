// A request tells of its headers with the first chunk, and may end in that task or in a later one.
const request = new XMLHttpRequest();
request.open('GET', 'assets/browser-reply.json');
request.onreadystatechange = () => {
  console.log('state', request.readyState);
  if (request.readyState === 2) setTimeout(() => console.log('timer'));
};
request.send();
