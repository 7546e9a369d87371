// A script whose source is only spaces fetches nothing, and fails in a task that is queued at once.
const script = document.createElement('script');
script.setAttribute('src', ' ');
script.onerror = () => console.log('error');
setTimeout(() => console.log('earlier timer'));
document.body.append(script);
setTimeout(() => console.log('later timer'));
