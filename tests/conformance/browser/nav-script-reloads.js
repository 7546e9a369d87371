// A program that is one script is the page at its URL, and runs again after a reload or with another query.
const visit = (sessionStorage.visit = Number(sessionStorage.visit ?? 0) + 1);
console.log(visit, `"${location.search}"`, document.readyState, typeof marker);
window.marker = true;
onload = () => setTimeout(() => (visit === 1 ? location.reload() : visit === 2 && location.assign('?last')));
