// An upload's events come before the response's. abort() and a synchronous send fire theirs before they return.
function watched() {
  const xhr = new XMLHttpRequest();
  xhr.onreadystatechange = () => xhr.readyState !== 3 && console.log('state', xhr.readyState);
  for (const type of ['loadstart', 'abort', 'error', 'load', 'loadend']) {
    xhr.addEventListener(type, () => console.log(type));
    xhr.upload.addEventListener(type, (e) => console.log('upload', type, e.loaded, e.total));
  }
  return xhr;
}
const now = watched();
now.open('GET', 'assets/planets.json', false);
queueMicrotask(() => console.log('microtask'));
now.send();
console.log('returned', now.status, JSON.parse(now.responseText).planets.length);

const aborted = watched();
aborted.open('POST', 'assets/planets.json');
aborted.send('abc');
aborted.abort();
console.log('returned', aborted.readyState);

const posted = watched();
posted.open('POST', 'assets/planets.json');
posted.responseType = 'arraybuffer';
posted.send('abc');
posted.onloadend = () => {
  console.log(posted.statusText, posted.response.byteLength);
  const failing = watched();
  failing.open('GET', 'data:no-comma');
  failing.send();
};
