// For cases that leave their page. What a document logs while it is left may never arrive, so the next one logs it.
const note = (line) => void (sessionStorage.journal = `${sessionStorage.journal ?? ''}${line}\n`);
const visit = (sessionStorage.visit = Number(sessionStorage.visit ?? 0) + 1);
const afterLoad = (steps) => addEventListener('load', () => setTimeout(steps));
const shorten = (url) => url.replace(/^.*\//, '');
sessionStorage.base ??= history.length;
for (const line of sessionStorage.journal?.trim().split('\n') ?? []) console.log('  before:', line);
delete sessionStorage.journal;
console.log(
  `${visit}: "${location.search}${location.hash}" by ${performance.getEntriesByType('navigation')[0].type},`,
  `from "${shorten(document.referrer)}", state ${JSON.stringify(history.state)}, ${history.length - sessionStorage.base} added`,
);
