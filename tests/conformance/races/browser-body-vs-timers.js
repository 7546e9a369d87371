// A body trails its headers by a task or more.
fetch('assets/browser-reply.json').then((response) => {
  response.text().then(() => console.log('body'));
  setTimeout(() => {
    console.log('first');
    setTimeout(() => console.log('second'));
  });
});
