// Moving within the document: `popstate` is synchronous for a new fragment, and `hashchange` is a task.
onpopstate = (e) => console.log('popstate', location.hash, JSON.stringify(e.state));
onhashchange = (e) => console.log('hashchange', e.newURL.split('#')[1]);
onload = () => setTimeout(() => {
  history.pushState({ step: 1 }, '', '?q=1');
  location.hash = 'two';
  console.log('assigned', location.search, location.hash, history.state);
  setTimeout(() => history.back(), 40);
}, 20);
